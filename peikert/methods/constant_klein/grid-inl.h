// Pairs of doubles whose high parts are multiples of one quantum Δ, so that they add exactly. Adding `magic`,
// which is 1.5·2^52·Δ, rounds a number below 2^51·Δ to that grid. Compiled once for each target.
//
// Below, u = 2^-53, and sizes are moduli. A sum is off by u times its low part.
#if defined(OFFCENTER_CONSTANT_KLEIN_GRID_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_CONSTANT_KLEIN_GRID_INL_H
#undef OFFCENTER_CONSTANT_KLEIN_GRID_INL_H
#else
#define OFFCENTER_CONSTANT_KLEIN_GRID_INL_H
#endif

#include <cstddef>

#include "offcenter/sampler/core/doubles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::constant_klein::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using internal::HWY_NAMESPACE::AllLanes;
using internal::HWY_NAMESPACE::Fma;
using internal::HWY_NAMESPACE::Fnma;
using internal::HWY_NAMESPACE::OneLane;

inline constexpr size_t kLanes = hn::MaxLanes(AllLanes());

// a·b - c, with one rounding.
template <typename V>
HWY_INLINE V Fms(V a, V b, V c) {
#if HWY_TARGET == HWY_SCALAR
  return Fma(a, b, hn::Neg(c));
#else
  return hn::MulSub(a, b, c);
#endif
}

// A number on a grid, or a constant with |low| ≤ u·|high|.
template <class D>
struct Parts {
  using V = hn::Vec<D>;

  HWY_INLINE Parts operator+(Parts b) const { return {high + b.high, low + b.low}; }
  HWY_INLINE Parts operator-(Parts b) const { return {high - b.high, low - b.low}; }
  // The same number, with a low part of at most Δ/2.
  HWY_INLINE Parts Carried(V magic) const {
    const V carry = (low + magic) - magic;
    return {high + carry, low - carry};
  }

  V high, low;
};

template <class D>
struct Slot {
  using V = hn::Vec<D>;

  HWY_INLINE Slot operator+(Slot b) const { return {re + b.re, im + b.im}; }
  HWY_INLINE Slot operator-(Slot b) const { return {re - b.re, im - b.im}; }

  // Times a constant, from any grid to that of `magic`. Let ℓ = |low|·|w|. In each part two remainders are at
  // most Δ/2, and the terms in w.low Δ/4 together. So the result's low part is at most ℓ + 2Δ. The seven
  // roundings and the dropped low·low cost a part u·(6Δ + 3ℓ), and the whole less than u·(10Δ + 5ℓ). That has
  // room for a relative error of 2^-105 in w.
  template <bool kHasLow = true>
  HWY_INLINE Slot Times(Slot w, V magic) const {
    // a·b, or its negative, as the magic number plus a multiple of Δ, and the rest of a·b.
    const auto term = [magic](Parts<D> a, Parts<D> b, bool negates) HWY_ATTR {
      const V rounded = negates ? Fnma(a.high, b.high, magic) : Fma(a.high, b.high, magic);
      const V rest = Fma(a.high, b.low, Fms(a.high, b.high, negates ? magic - rounded : rounded - magic));
      return Parts<D>{rounded, kHasLow ? Fma(a.low, b.high, rest) : rest};
    };
    const Parts<D> first = term(im, w.re, false);
    const Parts<D> second = term(re, w.im, true);
    return {term(re, w.re, false) - term(im, w.im, false),
            {first.high - second.high, first.low + second.low}};
  }

  Parts<D> re, im;
};

// The mean of a - t and b + t, with the weight μ for the first, given a - b. If L bounds the low parts of
// those two, and of a and b, then L + 2Δ bounds its own, and it is off by at most u·(9L + 10Δ).
template <class D>
HWY_INLINE Parts<D> WeightedMean(Parts<D> difference, Parts<D> b, Parts<D> t, Parts<D> weight,
                                 hn::Vec<D> magic) {
  const auto two = hn::Set(D(), 2);
  const Parts<D> gap = {Fnma(two, t.high, difference.high), Fnma(two, t.low, difference.low)};
  const auto start = (b.high + magic) + t.high;
  const auto mean = Fma(gap.high, weight.high, start);
  const auto rest = Fma(gap.high, weight.low, Fms(gap.high, weight.high, mean - start));
  return {mean - magic, Fma(gap.low, weight.high, rest + (b.low + t.low))};
}

}  // namespace offcenter::internal::constant_klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
