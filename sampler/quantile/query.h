// A width and a center, checked and put in the form that the steps take. Internal.
#pragma once

#include <cstdint>
#include <optional>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/quantile/counters.h"
#include "offcenter/sampler/quantile/digits.h"
#include "offcenter/sampler/quantile/double_pair.h"
#include "offcenter/sampler/quantile/series_step.h"

namespace offcenter::internal::dynamic {

enum class Convention { kSigma, kS };

// An approximate σ between these needs no exact comparison with the limits.
inline constexpr double kClearOfLeast = 0.1 * (1 + 0x1p-40);
inline constexpr double kClearOfGreatest = 0x1p800;

// Where it may fit int64, a draw lies within 34σ + 1 of its center (digits.h). It does fit if an approximate
// |c| + 34σ is below kClearOfInt64.
inline constexpr int kReach = 34;
inline constexpr double kClearOfInt64 = 0x1.fffp62;

// σ over the width: 1, or 1/√(2π) to one part in 2^106.
constexpr DoublePair SigmaScale(Convention convention) {
  return convention == Convention::kSigma ? DoublePair{1, 0}
                                          : DoublePair{0x1.9884533d43651p-2, -0x1.cbc0d30ebfd15p-56};
}

// σ to one part in 2^100, if the width is from 2^-900 to 2^900, and otherwise as if it were the nearer of
// those. All three need rounding to nearest. The last refuses a width that is out of range.
inline DoublePair SigmaOf(DoublePair width, Convention convention) {
  if (width.high > 0x1p900) width = {0x1p900, 0};
  if (convention == Convention::kSigma) return width;
  const DoublePair scale = SigmaScale(convention);
  const DoublePair product = ExactProduct(width.high, scale.high);
  return ExactSum(product.high, product.low + (width.high * scale.low + width.low * scale.high));
}
DoublePair SigmaOf(const Width& width);
DoublePair CheckedSigma(const Width& width);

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

// These refuse what is not finite.
Width WidthOf(double width, Convention convention);
Rational CenterFrom(double center);

void RequireDynamicWidth(const Width& width);
// Whether |c| + 34σ + 1 < 2^63, and the refusal if not.
bool DrawsFitInt64(const Width& width, const Rational& center);
void RequireDrawsFitInt64(const Width& width, const Rational& center);

// All that the steps in doubles know. The center is an integer plus `fraction`.
struct Approximation {
  // The draw less that integer, if the steps after the series can tell it.
  std::optional<int64_t> Settle(const NormalTable& table, const Digits& digits,
                                DynamicCounters& counters) const;
  // The same, with the series first.
  std::optional<int64_t> Decide(const SeriesKernels& kernels, const Digits& digits,
                                DynamicCounters& counters) const;

  DoublePair sigma;  // right to one part in 2^100
  double fraction;   // at most 1/2 in magnitude, and right to 2^-53
};

// One draw that the series has left open, for doubles. Throws unless all such draws fit int64.
int64_t SettleDoubles(const SeriesKernels& kernels, Convention convention, double width, double center,
                      const Digits& digits, DynamicCounters& counters);

// Exact numbers, which it borrows.
class ExactQuery {
 public:
  ExactQuery(const Width& width, const Rational& center);

  const Integer& whole() const { return whole_; }
  const Approximation& approximation() const { return approximation_; }

  Integer Decide(const SeriesKernels& kernels, const Digits& digits, DynamicCounters& counters) const;
  // The draw, after the series has left it open.
  Integer Settle(const NormalTable& table, const Digits& digits, DynamicCounters& counters) const;

 private:
  Integer Complete(std::optional<int64_t> offset, const NormalTable& table, const Digits& digits,
                   DynamicCounters& counters) const;

  const Width& width_;
  const Rational& center_;
  Integer whole_;
  Approximation approximation_;
};

}  // namespace offcenter::internal::dynamic
