#include "offcenter/sampler/dynamic/sum_step.h"

#include <bit>
#include <numbers>

namespace offcenter::internal::dynamic {
namespace {

// exp(-x) for 0 ≤ x ≤ 101, with a relative error below (2x + 32)·2^-53.
//
// r = k·ln 2 - x is off by at most (2x + 1)·2^-53, and |r| < 0.35. The terms past r^13 are below 2^-57. No
// path through the polynomial has more than 6 roundings before the terms fall under 1/16, the terms sum to
// less than 1.42 in magnitude, and the result is above 0.7.
inline double ExpOfMinus(double x) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): x is not negative, and a near miss would do.
  const int k = static_cast<int>(x * std::numbers::log2e + 0.5);
  const double r = k * std::numbers::ln2 - x;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const auto pair = [r](size_t i) { return kInverseFactorials[i] + kInverseFactorials[i + 1] * r; };
  const auto quad = [&](size_t i) { return pair(i) + pair(i + 2) * r2; };
  const double sum = (quad(0) + quad(4) * r4) + (quad(8) + pair(12) * r4) * (r4 * r4);
  return sum * std::bit_cast<double>(static_cast<uint64_t>(1023 - k) << 52);
}

}  // namespace

// With b = 1/2σ², the weight of ±j over that of 0 is exp(-b·(j² ∓ 2jc)): a product of j² factors
// exp(-b·(1 ∓ 2c)).
//
// Rounding. b is right to 10 parts in 2^53, so an exponent is off by at most 26b·2^-53, and a factor, with
// its product, by (30b + 33)·2^-53. As reach ≤ 7.5σ + 1.5, j² ≤ 961 and b·j² ≤ 254: each weight is right to
// one part in 2^37.7, each sum to one in 2^37.6, and their ratio is off by less than 2^-36.5. Nothing
// underflows.
//
// Truncation. The first weight left out on a side is below exp(-b·reach·(reach + 1)) ≤ exp(-7.5²/2) <
// 2^-40.5, and each further one is at least 6 times smaller, which moves the cdf by less than 2^-39.
SummedCdf::SummedCdf(double sigma, double center) : reach_(static_cast<int>(7.5 * sigma + 1.5)) {
  const double b = 0.5 / (sigma * sigma);
  double up_ratio = ExpOfMinus(b * (1 - 2 * center));
  double down_ratio = ExpOfMinus(b * (1 + 2 * center));
  const double step = up_ratio * down_ratio;
  double* const zero = sums_.data() + reach_ + 1;
  double up = 1;
  double down = 1;
  double above = zero[0] = 1;
  double below = zero[-1] = 0;
  for (int j = 1; j <= reach_; ++j) {
    zero[j] = above += up *= up_ratio;
    zero[-1 - j] = below -= down *= down_ratio;
    up_ratio *= step;
    down_ratio *= step;
  }
}

// kError leaves 2^-36 to spare for the roundings here.
std::optional<int64_t> SummedCdf::Decide(uint32_t leading) const {
  const double low = (leading * 0x1p-32 - kError) * total() + sums_[0];
  const double high = (leading * 0x1p-32 + (0x1p-32 + kError)) * total() + sums_[0];
  int below = 0;
  for (int i = 1; i <= 2 * reach_; ++i) below += sums_[i] <= low ? 1 : 0;
  if (sums_[below] > low || sums_[below + 1] < high) return std::nullopt;
  return below - reach_;
}

}  // namespace offcenter::internal::dynamic
