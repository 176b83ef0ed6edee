#include "offcenter/peikert/methods/klein/transpose.h"

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/klein/transpose.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/peikert/methods/klein/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::klein::HWY_NAMESPACE {
namespace {

HWY_INLINE void Interleave(const uint32_t* HWY_RESTRICT rows, size_t stride, size_t lanes, size_t count,
                           uint32_t* HWY_RESTRICT out) {
  for (size_t i = 0; i < count; ++i) {
    for (size_t lane = 0; lane < lanes; ++lane) out[i * lanes + lane] = rows[lane * stride + i];
  }
}

// The compiler turns the loop into shuffles where it knows the number of lanes.
void TransposeWords(const uint32_t* rows, size_t stride, size_t lanes, size_t count, uint32_t* out) {
  if (lanes == 1) return Interleave(rows, stride, 1, count, out);
  if (lanes == kLanes) return Interleave(rows, stride, kLanes, count, out);
  Interleave(rows, stride, lanes, count, out);
}

}  // namespace

}  // namespace offcenter::internal::klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::klein {

Transpose ChooseTranspose() { return OFFCENTER_CHOOSE_KERNEL(TransposeWords); }

}  // namespace offcenter::internal::klein
#endif
