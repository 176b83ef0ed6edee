#include "offcenter/ring/doubles/kernels.h"

#include <type_traits>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ring/doubles/kernels.cc"
#include <hwy/foreach_target.h>

#include "offcenter/ring/doubles/elementwise-inl.h"
#include "offcenter/ring/doubles/paired_butterflies-inl.h"
#include "offcenter/ring/doubles/plain_butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L, size_t kLimbs>
DoubleKernels DoubleKernelsWith() {
  using B = std::conditional_t<kLimbs == 1, PlainButterflies<L>, PairedButterflies<L>>;
  using E = Elementwise<L, kLimbs>;
  using Common = Elementwise<L, 1>;
  return {&Common::Measure, &Common::MeasureWords, &Common::Subtract, &Common::TakeSteps, &Common::AddPlain,
          &Common::Carry,   &Common::Unfold,       &E::Load,          &E::LoadWords,      &E::LoadSlots,
          &B::Forward,      &B::Inverse,           &E::Multiply,      &E::Split};
}

DoubleKernels DoubleKernelsFor(size_t lanes, size_t limbs) {
  constexpr size_t kLanes = HWY_LANES(double);
  if (lanes == 1) return limbs == 1 ? DoubleKernelsWith<1, 1>() : DoubleKernelsWith<1, 2>();
  return limbs == 1 ? DoubleKernelsWith<kLanes, 1>() : DoubleKernelsWith<kLanes, 2>();
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

DoubleKernels ChooseDoubleKernels(const SlotLayout& layout, size_t limbs) {
  const ScopedSimd scope(layout.simd());
  return OFFCENTER_CHOOSE_KERNEL(DoubleKernelsFor)(layout.lanes(), limbs);
}

}  // namespace offcenter::internal
#endif
