// The step for the widest Gaussians: y = σ·Φ⁻¹(p) in fixed point, with as many words as σ needs. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/quantile/normal_table.h"
#include "offcenter/sampler/quantile/operands.h"
#include "offcenter/sampler/quantile/uniform.h"
#include "offcenter/sampler/quantile/wide_table.h"

namespace offcenter::internal::quantile {

// Writes |Φ⁻¹(p)| within kDeviationError·ε, for every p whose first 64·table.words digits are `digits`, least
// significant first. Returns false if p is beyond `normal`.
inline constexpr int kDeviationError = 64;
bool WideDeviation(const NormalTable& normal, const WideTable& table, const uint64_t* digits,
                   uint64_t* deviation);

// One width, from kLeastSigma to 2^kGreatestLog2Sigma, in the form that the step takes.
class WideStep {
 public:
  static constexpr double kLeastSigma = 0x1p40;
  static constexpr long kGreatestLog2Sigma = 4096;

  explicit WideStep(const Width& width);
  WideStep(double width, bool is_s);
  // At the ball's midpoint, and for an endless p.
  explicit WideStep(const Ball& sigma);

  size_t words() const { return table_->words; }

  // Writes the draw as words() words, if it is the same for all centers within `center_radius` of `center`,
  // which is at most 1/2 in magnitude. `rest` is empty, or the first bytes of digits.ReadRest.
  bool Decide(const NormalTable& normal, const Uniform& digits, std::span<const uint8_t> rest, double center,
              double center_radius, uint64_t* draw) const;

  // The offset y is within the radius of an integer plus the rest.
  struct Rest {
    double value;
    double radius;
  };
  // Writes that integer likewise, unless p is beyond `normal`.
  bool Enclose(const NormalTable& normal, const Uniform& digits, std::span<const uint8_t> rest,
               uint64_t* whole, Rest& left) const;

 private:
  // For a width below 2^bits.
  WideStep(long bits, bool is_s);

  template <typename Size>
  bool DecideIn(Size n, const NormalTable& normal, const Uniform& digits, std::span<const uint8_t> rest,
                double center, double center_radius, uint64_t* draw, Rest* left) const;

  const WideTable* table_;
  bool is_s_;
  size_t side_bytes_ = Uniform::kSideBytes;
  long exponent_ = 0;
  std::array<uint64_t, kMaxMantissaWords> mantissa_;
};

}  // namespace offcenter::internal::quantile
