// The sum of sum_step.h with a fixed number of weights, for σ < 1.
// Internal; compiled once for each Highway target.
#if defined(OFFCENTER_QUANTILE_NARROW_ARITHMETIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_QUANTILE_NARROW_ARITHMETIC_INL_H_
#undef OFFCENTER_QUANTILE_NARROW_ARITHMETIC_INL_H_
#else
#define OFFCENTER_QUANTILE_NARROW_ARITHMETIC_INL_H_
#endif

#include <numbers>

#include "offcenter/sampler/core/doubles-inl.h"
#include "offcenter/sampler/quantile/sum_step.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::quantile::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The first weight left out on a side is below exp(-7·8/2) < 2^-40.3, and each further one 2900 times
// smaller.
inline constexpr int kReach = 7;

// 2^-k, for the k in the low bits of `rounded`.
template <class D>
HWY_INLINE hn::Vec<D> HalfToThe(D d, hn::Vec<D> rounded) {
  const hn::RebindToUnsigned<D> du;
  return hn::BitCast(d, hn::ShiftLeft<52>(hn::Set(du, 1023) - hn::BitCast(du, rounded)));
}

// The polynomial and the bound of sum_step.cc.
template <class D>
HWY_INLINE hn::Vec<D> ExpOfMinus(D d, hn::Vec<D> x) {
  const auto rounder = hn::Set(d, kUnitMagic);
  const auto rounded = hn::MulAdd(x, hn::Set(d, std::numbers::log2e), rounder);
  const auto r = hn::MulSub(rounded - rounder, hn::Set(d, std::numbers::ln2), x);
  const auto r2 = r * r;
  const auto r4 = r2 * r2;
  const auto pair = [&](size_t i) HWY_ATTR {
    return hn::MulAdd(hn::Set(d, kInverseFactorials[i + 1]), r, hn::Set(d, kInverseFactorials[i]));
  };
  const auto quad = [&](size_t i) HWY_ATTR { return hn::MulAdd(pair(i + 2), r2, pair(i)); };
  const auto sum = hn::MulAdd(hn::MulAdd(pair(12), r4, quad(8)), r4 * r4, hn::MulAdd(quad(4), r4, quad(0)));
  return sum * HalfToThe(d, rounded);
}

// ups[j] sums the weights of 0 to j, and downs[j] those of -1 to -j.
//
// The rounding is that of SummedCdf, for each weight with b·j² ≤ 254. The others are below 2^-180. To keep
// them from underflowing, the ratio of two weights is taken as at least 2^-100, which adds at most that to
// any.
template <class D>
HWY_INLINE void SumWeights(D d, hn::Vec<D> sigma, hn::Vec<D> twice_fraction, hn::Vec<D> (&ups)[kReach + 1],
                           hn::Vec<D> (&downs)[kReach + 1]) {
  const auto one = hn::Set(d, 1.0);
  const auto b = hn::Set(d, 0.5) / (sigma * sigma);
  auto up_ratio = ExpOfMinus(d, b * (one - twice_fraction));
  auto down_ratio = ExpOfMinus(d, b * (one + twice_fraction));
  const auto step = up_ratio * down_ratio;
  const auto least_ratio = hn::Set(d, 0x1p-100);
  ups[0] = one;
  downs[0] = hn::Zero(d);
  auto up = one;
  auto down = one;
#pragma GCC unroll 8
  for (int j = 1; j <= kReach; ++j) {
    up = up * up_ratio;
    down = down * down_ratio;
    ups[j] = ups[j - 1] + up;
    downs[j] = downs[j - 1] + down;
    up_ratio = hn::Max(up_ratio * step, least_ratio);
    down_ratio = hn::Max(down_ratio * step, least_ratio);
  }
}

}  // namespace offcenter::internal::quantile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
