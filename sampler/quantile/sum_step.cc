#include "offcenter/sampler/quantile/sum_step.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace offcenter::internal::quantile {
namespace {

inline double HalfToThe(int power) {
  return std::bit_cast<double>(static_cast<uint64_t>(1023 - power) << 52);
}

// exp(-x) for 0 ≤ x ≤ 101, with a relative error below (2x + 32)·2^-53. The first term is that of r.
// proofs/samplers/sums.py proves this, and the sum's kError.
template <typename Real, typename Whole>
inline Real ExpOfMinus(Real x) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): x is not negative, and a near miss would do.
  const auto k = static_cast<Whole>(x * std::numbers::log2e + 0.5);
  const Real r = static_cast<Real>(k) * std::numbers::ln2 - x;
  const Real r2 = r * r;
  const Real r4 = r2 * r2;
  const auto pair = [r](size_t i) { return kInverseFactorials[i] + kInverseFactorials[i + 1] * r; };
  const auto quad = [&](size_t i) { return pair(i) + pair(i + 2) * r2; };
  const Real sum = (quad(0) + quad(4) * r4) + (quad(8) + pair(12) * r4) * (r4 * r4);
  return sum * HalfToThe(k);
}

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
template <typename Real, typename Whole>
inline void SumWeights(Real sigma, Real center, int reach, Real* zero) {
  const Real b = 0.5 / (sigma * sigma);
  Real up_ratio = ExpOfMinus<Real, Whole>(b * (1 - 2 * center));
  Real down_ratio = ExpOfMinus<Real, Whole>(b * (1 + 2 * center));
  const Real step = up_ratio * down_ratio;
  Real up = 1;
  Real down = 1;
  Real above = zero[0] = 1;
  Real below = zero[-1] = 0;
  for (int j = 1; j <= reach; ++j) {
    zero[j] = above += up *= up_ratio;
    zero[-1 - j] = below -= down *= down_ratio;
    up_ratio *= step;
    down_ratio *= step;
  }
}

constexpr double kReachPerSigma = 7.5;
constexpr double kExtraReach = 1.5;

}  // namespace

// exact_step.h has the slope from σ = 0.4 on. Up to σ = 1 it is also below 1.001/σ², by cdt/estimate.h.
SummedCdf::SummedCdf(double sigma, double center)
    : reach_(static_cast<int>(kReachPerSigma * sigma + kExtraReach)),
      inverse_slope_(sigma > 0.4 ? sigma : sigma * sigma / 2) {
  SumWeights<double, int>(sigma, center, reach_, sums_.data() + reach_ + 1);
}

// kError leaves 2^-36 to spare for the roundings here.
Settled SummedCdf::Settle(uint32_t leading) const {
  const double low = (leading * 0x1p-32 - kError) * total() + sums_[0];
  const double high = (leading * 0x1p-32 + (0x1p-32 + kError)) * total() + sums_[0];
  int below = 0;
  for (int i = 1; i <= 2 * reach_; ++i) below += sums_[i] <= low ? 1 : 0;
  const double gap = std::min(low - sums_[below], sums_[below + 1] - high);
  return {below - reach_, gap * (inverse_slope_ / total())};
}

}  // namespace offcenter::internal::quantile
