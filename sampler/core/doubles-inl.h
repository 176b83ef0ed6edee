// Vectors of doubles: multiply-adds that round once, and the pairs of double_pair.h. Internal; compiled once
// for each Highway target.
#if defined(OFFCENTER_DOUBLES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_DOUBLES_INL_H_
#undef OFFCENTER_DOUBLES_INL_H_
#else
#define OFFCENTER_DOUBLES_INL_H_
#endif

#include <cmath>

#include "offcenter/sampler/core/double_pair.h"
#include "offcenter/third_party/highway_targets.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using AllLanes = hn::ScalableTag<double>;
using OneLane = hn::CappedTag<double, 1>;

// c + a·b and c - a·b with one rounding. Highway's scalar target would round twice.
#if HWY_TARGET == HWY_SCALAR
template <typename V>
HWY_INLINE V Fma(V a, V b, V c) {
  return V(std::fma(a.raw, b.raw, c.raw));
}
template <typename V>
HWY_INLINE V Fnma(V a, V b, V c) {
  return V(std::fma(-a.raw, b.raw, c.raw));
}
#else
static_assert(HWY_ARCH_X86 || HWY_ARCH_ARM_A64, "MulAdd must be fused");
template <typename V>
HWY_INLINE V Fma(V a, V b, V c) {
  return hn::MulAdd(a, b, c);
}
template <typename V>
HWY_INLINE V Fnma(V a, V b, V c) {
  return hn::NegMulAdd(a, b, c);
}
#endif

template <class D>
struct Pair {
  hn::Vec<D> high;
  hn::Vec<D> low;
};

// A template from outside a target's code could not inline its vector operations.
template <class D>
HWY_INLINE Pair<D> ExactSum(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
  const auto sum = a + b;
  const auto b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

template <class D>
HWY_INLINE Pair<D> ExactProduct([[maybe_unused]] D d, hn::Vec<D> a, hn::Vec<D> b) {
#if HWY_TARGET == HWY_SCALAR
  const DoublePair product = internal::ExactProduct(a.raw, b.raw);  // std::fma may be emulated
  return {hn::Set(d, product.high), hn::Set(d, product.low)};
#else
  const auto product = a * b;
  return {product, hn::MulSub(a, b, product)};
#endif
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
