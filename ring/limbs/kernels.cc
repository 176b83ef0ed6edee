#include "offcenter/ring/limbs/kernels.h"

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ring/limbs/kernels.cc"
#include <hwy/foreach_target.h>

#include "offcenter/ring/fourier/butterflies-inl.h"
#include "offcenter/ring/limbs/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L, size_t kLimbs>
LimbKernels LimbKernelsWith() {
  using B = Butterflies<L, LimbArithmetic<L, kLimbs>>;
  return {&LimbConversion<L>::Load, &B::template Transform<false>, &B::template Transform<true>,
          &MultiplyLimbs<L, kLimbs>, &LimbConversion<L>::Split};
}

// The commonest two counts are unrolled, and stay in registers.
LimbKernels LimbKernelsFor(size_t lanes, size_t limbs) {
  constexpr size_t kLanes = HWY_LANES(double);
  if (lanes == 1) return LimbKernelsWith<1, 0>();
  if (limbs == 3) return LimbKernelsWith < kLanes, kLanes == 1 ? 0 : 3 > ();
  if (limbs == 4) return LimbKernelsWith < kLanes, kLanes == 1 ? 0 : 4 > ();
  return LimbKernelsWith<kLanes, 0>();
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

LimbKernels ChooseLimbKernels(const SlotLayout& layout, Precision precision) {
  const ScopedSimd scope(layout.simd());
  return OFFCENTER_CHOOSE_KERNEL(LimbKernelsFor)(layout.lanes(), precision.limbs);
}

}  // namespace offcenter::internal
#endif
