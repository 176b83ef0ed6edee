// The arithmetic of a sketch, for each draw. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_CDT_SKETCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_CDT_SKETCH_INL_H_
#undef OFFCENTER_CDT_SKETCH_INL_H_
#else
#define OFFCENTER_CDT_SKETCH_INL_H_
#endif

#include <hwy/highway.h>

#include "offcenter/sampler/cdt/sketch.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::cdt::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Σ coefficient(k)·x^k.
template <typename V, typename Coefficient>
HWY_INLINE V EvaluateSketch(V x, const Coefficient& coefficient) {
  V y = coefficient(Sketch::kDegree);
  HWY_UNROLL(4)
  for (size_t k = Sketch::kDegree; k > 0; --k) y = hn::MulAdd(y, x, coefficient(k - 1));
  return y;
}

}  // namespace offcenter::internal::cdt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
