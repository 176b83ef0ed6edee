// Widths and centers in the forms that the steps take. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/double_pair.h"

namespace offcenter::internal::quantile {

inline constexpr size_t kMaxMantissaWords = 65;

// Writes the words of a fraction m in [1/2, 1), least significant first, and returns the e for which m·2^e is
// the positive `value`, to two units in m's last place. It does not allocate.
long Mantissa(const Rational& value, std::span<uint64_t> words);

// An e with |value| < 2^e, which is at most 1 more than the least.
inline long BitsAbove(const Rational& value) {
  return static_cast<long>(BitLength(value.numerator())) - static_cast<long>(BitLength(value.denominator())) +
         1;
}

enum class Convention { kSigma, kS };

// σ over the width: 1, or 1/√(2π) to one part in 2^106.
constexpr DoublePair SigmaScale(Convention convention) {
  return convention == Convention::kSigma ? DoublePair{1, 0}
                                          : DoublePair{0x1.9884533d43651p-2, -0x1.cbc0d30ebfd15p-56};
}

// σ to one part in 2^100, if the width is from 2^-900 to 2^900, and otherwise as if it were the nearer of
// those. Both need rounding to nearest.
inline DoublePair SigmaOf(DoublePair width, Convention convention) {
  if (width.high > 0x1p900) width = {0x1p900, 0};
  if (convention == Convention::kSigma) return width;
  const DoublePair scale = SigmaScale(convention);
  const DoublePair product = ExactProduct(width.high, scale.high);
  return ExactSum(product.high, product.low + (width.high * scale.low + width.low * scale.high));
}
DoublePair SigmaOf(const Width& width);

// Sets `whole` to an integer nearest to the center, and returns the rest: exactly, for a double below 2^63 in
// magnitude, and otherwise to 2^-54.
inline double SplitCenter(double center, int64_t& whole) {
  whole = static_cast<int64_t>(center);
  const double fraction = center - static_cast<double>(whole);
  const int carry = static_cast<int>(fraction > 0.5) - static_cast<int>(fraction < -0.5);
  whole += carry;
  return fraction - carry;
}
double SplitCenter(const Rational& center, Integer& whole);

// The ball's midpoint, to one part in 2^105.
DoublePair NearestPair(const Ball& value);
// The integer nearest to the ball's midpoint, or 0 if that is not finite.
Integer NearestInteger(const Ball& value);

// A width that is a ball, as the steps in doubles take it.
struct PairWidth {
  static constexpr double kLeast = 0.41;
  static constexpr double kLimit = 0x1p57;
  static constexpr double kGreatestError = 0x1p-60;

  // Nothing past those limits.
  static std::optional<PairWidth> Of(const Ball& sigma);

  DoublePair sigma;
  double error;  // relative
};

}  // namespace offcenter::internal::quantile
