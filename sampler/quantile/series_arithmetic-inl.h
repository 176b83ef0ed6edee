// The two series, in doubles or floats. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_QUANTILE_SERIES_ARITHMETIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_QUANTILE_SERIES_ARITHMETIC_INL_H_
#undef OFFCENTER_QUANTILE_SERIES_ARITHMETIC_INL_H_
#else
#define OFFCENTER_QUANTILE_SERIES_ARITHMETIC_INL_H_
#endif

#include "offcenter/sampler/core/doubles-inl.h"
#include "offcenter/sampler/quantile/series_bound.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::quantile::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
struct Interval {
  hn::Vec<D> middle;
  hn::Vec<D> radius;
};

// Encloses the a(n) of normal_table.h, from a node's entries and distance = node - n.
//
// n is within 1/2 of the true one, in the same segment, which moves a by at most (65/128)·g. The polynomial
// is off by kQuarticError. As much again covers all the rounding in this file, fused or not, with that of the
// table, σ and c: proofs/samplers/series.py proves it.
template <class D>
HWY_INLINE Interval<D> EncloseDeviation(D d, hn::Vec<D> a, hn::Vec<D> slope, hn::Vec<D> distance) {
  const auto u = distance * slope;
  const auto a2 = a * a;
  const auto u2 = u * u;
  const auto third = hn::MulAdd(a2, hn::Set(d, 2.0 / 6), hn::Set(d, 1.0 / 6));
  const auto fourth_over_a = hn::MulAdd(a2, hn::Set(d, 6.0 / 24), hn::Set(d, 7.0 / 24));
  const auto higher = hn::MulAdd(a, hn::MulAdd(fourth_over_a, u2, hn::Set(d, 0.5)), third * u);
  return {hn::MulAdd(higher, u2, a + u),
          hn::MulAdd(slope, hn::Set(d, 0.51), hn::Set(d, 2 * series::kQuarticError))};
}

// The series of series_bound.h over w, with `first` in the place of its first term σ. The radius is `radius`
// plus the remainder.
template <class D>
HWY_INLINE Interval<D> SumSeries(D d, hn::Vec<D> sigma, hn::Vec<D> w, hn::Vec<D> first, hn::Vec<D> radius) {
  const auto inverse = hn::Set(d, 1.0) / sigma;
  const auto inverse2 = inverse * inverse;
  const auto inverse3 = inverse2 * inverse;
  const auto w2 = w * w;
  const auto second = hn::MulAdd(w2, hn::Set(d, series::kSecondOfSquare), hn::Set(d, series::kSecond));
  const auto factor = hn::MulAdd(second, inverse3, hn::MulAdd(inverse, hn::Set(d, series::kFirst), first));
  const auto remainder = hn::MulAdd(w2, w2, hn::Set(d, series::kRemainderOffset));
  const auto scale = inverse3 * (inverse2 * hn::Set(d, series::kPaddedRemainderScale));
  return {factor, hn::MulAdd(remainder, scale, radius)};
}

// Encloses y, if σ ≥ 1. The radius of w must have room for the rounding here.
template <class D>
HWY_INLINE Interval<D> EncloseOffset(D d, hn::Vec<D> sigma, const Interval<D>& w) {
  const auto [factor, radius] = SumSeries(d, sigma, w.middle, sigma, sigma * w.radius);
  return {w.middle * factor, radius};
}

// c + y is within `reach` of the integer (whole - kUnitMagic) + (nearest - kUnitMagic).
template <class D>
struct RoundedSum {
  hn::Vec<D> whole;
  hn::Vec<D> nearest;
  hn::Vec<D> reach;
};

template <class D>
HWY_INLINE RoundedSum<D> RoundSum(D d, hn::Vec<D> center, const Interval<D>& y) {
  const auto rounder = hn::Set(d, kUnitMagic);
  const auto whole = center + rounder;
  const auto rest = (center - (whole - rounder)) + y.middle;
  const auto nearest = rest + rounder;
  return {whole, nearest, hn::Abs(rest - (nearest - rounder)) + y.radius};
}

}  // namespace offcenter::internal::quantile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
