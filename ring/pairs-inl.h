// Vectors of doubles, or of pairs of doubles, under one interface. Internal; compiled once for each target.
#if defined(OFFCENTER_RING_PAIRS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_PAIRS_INL_H
#undef OFFCENTER_RING_PAIRS_INL_H
#else
#define OFFCENTER_RING_PAIRS_INL_H
#endif

#include <cstddef>

#include "offcenter/sampler/core/doubles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// In memory, a pair's low part lies `gap` doubles after its high part.
template <class D, bool kPaired>
struct Real;

template <class D>
struct Real<D, false> {
  static HWY_INLINE Real Load(const double* from, size_t /*gap*/) { return {hn::LoadU(D(), from)}; }
  static HWY_INLINE Real Broadcast(const double* from, size_t /*gap*/) { return {hn::Set(D(), *from)}; }
  HWY_INLINE void Store(double* to, size_t /*gap*/) const { hn::StoreU(high, D(), to); }

  HWY_INLINE Real Half() const { return {high * hn::Set(D(), 0.5)}; }
  HWY_INLINE Real operator+(Real b) const { return {high + b.high}; }
  HWY_INLINE Real operator-(Real b) const { return {high - b.high}; }
  HWY_INLINE Real operator*(Real b) const { return {high * b.high}; }
  // This plus or minus a·b, fused or not.
  HWY_INLINE Real Plus(Real a, Real b) const { return {hn::MulAdd(a.high, b.high, high)}; }
  HWY_INLINE Real Minus(Real a, Real b) const { return {hn::NegMulAdd(a.high, b.high, high)}; }

  hn::Vec<D> high;
};

// With e = 2^-53, and the roundoff u = 8e²: a product drops low·low and rounds twice, for 6e²·|ab|, and its
// low part is below 3e·|ab|. A sum rounds only the two additions of low parts, for 3e²·|a| + 7e²·|b| even if
// b is such a product. Normal is exact: `rest` is the smaller, or else the high parts have cancelled, and
// left a multiple of its last place.
template <class D>
struct Real<D, true> {
  using V = hn::Vec<D>;

  static HWY_INLINE Real Load(const double* from, size_t gap) {
    return {hn::LoadU(D(), from), hn::LoadU(D(), from + gap)};
  }
  static HWY_INLINE Real Broadcast(const double* from, size_t gap) {
    return {hn::Set(D(), from[0]), hn::Set(D(), from[gap])};
  }
  HWY_INLINE void Store(double* to, size_t gap) const {
    hn::StoreU(high, D(), to);
    hn::StoreU(low, D(), to + gap);
  }

  HWY_INLINE Real Half() const { return {high * hn::Set(D(), 0.5), low * hn::Set(D(), 0.5)}; }
  HWY_INLINE Real operator+(Real b) const {
    const auto sum = ExactSum(D(), high, b.high);
    return Normal(sum.high, sum.low + (low + b.low));
  }
  HWY_INLINE Real operator-(Real b) const { return *this + Real{hn::Neg(b.high), hn::Neg(b.low)}; }
  HWY_INLINE Real operator*(Real b) const {
    const Real product = Product(*this, b);
    return Normal(product.high, product.low);
  }
  HWY_INLINE Real Plus(Real a, Real b) const { return *this + Product(a, b); }
  HWY_INLINE Real Minus(Real a, Real b) const { return *this - Product(a, b); }

  static HWY_INLINE Real Normal(V first, V rest) {
    const V sum = first + rest;
    return {sum, rest - (sum - first)};
  }
  static HWY_INLINE Real Product(Real a, Real b) {
    const V product = a.high * b.high;
    return {product, Fma(a.high, b.low, Fma(a.low, b.high, Fma(a.high, b.high, hn::Neg(product))))};
  }

  V high, low;
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
