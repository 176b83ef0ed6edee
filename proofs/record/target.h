// One more Highway target, of one lane, whose vectors are Recorded. Include it before any kernel.
#pragma once

#include <type_traits>

#include "offcenter/proofs/record/recorded.h"
#include "offcenter/third_party/highway_targets.h"

#include <hwy/highway.h>

namespace hwy::N_RECORDED {

// For the names in templates that are never instantiated.
using namespace hwy::HWY_NAMESPACE;

using offcenter::proofs::Recorded;

struct Tag {};
// Both depend on their arguments, or else the compiler would check templates that nothing here uses.
template <typename T, size_t kLanes>
using CappedTag = std::enable_if_t<kLanes == 1, Tag>;
template <typename D>
using Vec = std::enable_if_t<std::is_same_v<D, Tag>, Recorded>;

inline Recorded Zero(Tag /*tag*/) { return 0; }
inline Recorded Set(Tag /*tag*/, double value) { return value; }
inline Recorded LoadU(Tag /*tag*/, const double* from) { return *from; }
inline void StoreU(Recorded value, Tag /*tag*/, double* to) { *to = value.stored(); }

inline Recorded Neg(Recorded a) { return Recorded::Of("neg", {a}); }
inline Recorded Abs(Recorded a) { return Recorded::Of("abs", {a}); }
inline Recorded Trunc(Recorded a) { return Recorded::Of("trunc", {a}); }
inline Recorded Min(Recorded a, Recorded b) { return Recorded::Of("min", {a, b}); }
inline Recorded Max(Recorded a, Recorded b) { return Recorded::Of("max", {a, b}); }
// Each proof says whether it takes these to be fused.
inline Recorded MulAdd(Recorded a, Recorded b, Recorded c) { return Recorded::Of("mul_add", {a, b, c}); }
inline Recorded MulSub(Recorded a, Recorded b, Recorded c) { return Recorded::Of("mul_sub", {a, b, c}); }
inline Recorded NegMulAdd(Recorded a, Recorded b, Recorded c) {
  return Recorded::Of("neg_mul_add", {a, b, c});
}

// For narrow_arithmetic-inl.h.
inline Recorded HalfToThe(Tag /*tag*/, Recorded rounded) {
  return Recorded::Of("half_to_the", {rounded - 0x1.8p52});
}

}  // namespace hwy::N_RECORDED

// The fused operations are those of a target that has them.
#undef HWY_NAMESPACE
#define HWY_NAMESPACE N_RECORDED
#undef HWY_TARGET
#define HWY_TARGET HWY_AVX2
#include "offcenter/sampler/core/doubles-inl.h"

// Other kernels take the branches of the scalar target, which has no shuffles.
#undef HWY_TARGET
#define HWY_TARGET HWY_SCALAR
