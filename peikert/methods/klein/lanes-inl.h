// The vectors of Klein's kernels. Compiled once for each target.
#if defined(OFFCENTER_KLEIN_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_KLEIN_LANES_INL_H
#undef OFFCENTER_KLEIN_LANES_INL_H
#else
#define OFFCENTER_KLEIN_LANES_INL_H
#endif

#include <cstddef>

#include "offcenter/ring/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::klein::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using internal::HWY_NAMESPACE::AllLanes;
using internal::HWY_NAMESPACE::Fma;
using internal::HWY_NAMESPACE::OneLane;
using internal::HWY_NAMESPACE::Real;

inline constexpr size_t kLanes = hn::MaxLanes(AllLanes());

}  // namespace offcenter::internal::klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
