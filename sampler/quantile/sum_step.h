// The step for narrow Gaussians: the few weights that matter, summed in doubles. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace offcenter::internal::quantile {

inline constexpr std::array<double, 14> kInverseFactorials = [] {
  std::array<double, 14> values{};
  double factorial = 1;
  for (size_t k = 0; k < values.size(); ++k) {
    values[k] = 1 / factorial;
    factorial *= static_cast<double>(k + 1);
  }
  return values;
}();

// A draw that holds for every center less than `margin` from the given one. The margin may be 0 or less.
struct Settled {
  int64_t value;
  double margin;
};

class SummedCdf {
 public:
  static constexpr double kSigmaLimit = 4;
  static constexpr double kError = 0x1p-35;

  // For 0.0999 ≤ σ < kSigmaLimit, right to one part in 2^51, and |center| ≤ 1/2, right to 2^-53.
  SummedCdf(double sigma, double center);

  int reach() const { return reach_; }
  // Within kError of cdf(v), for -reach() - 1 ≤ v ≤ reach().
  double At(int v) const { return (sums_[v + reach_ + 1] - sums_[0]) / total(); }
  // For every p with these first 32 digits.
  Settled Settle(uint32_t leading) const;

 private:
  static constexpr int kMaxReach = 31;

  double total() const { return sums_[2 * reach_ + 1] - sums_[0]; }

  int reach_;
  double inverse_slope_;  // the center must move by at least this for each unit of the cdf
  // The steps of the cdf, measured from the one below 0, so that the two sides are summed side by side.
  std::array<double, 2 * kMaxReach + 2> sums_;
};

}  // namespace offcenter::internal::quantile
