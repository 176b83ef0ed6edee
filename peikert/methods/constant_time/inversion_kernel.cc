#include <utility>

#include "offcenter/peikert/methods/constant_time/inversion.h"
#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/constant_time/inversion_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/secret/runs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

// min(p, 1 - p) lies strictly between word/2^64 and (word + 1)/2^64. So the draw's size is the number of
// tails above the word, unless one equals it.
template <size_t... kWay>
HWY_INLINE Vector ScanGroup(std::index_sequence<kWay...> ways, const Runs& tails, const uint8_t* bytes,
                            uint64_t* out) {
  constexpr size_t kLanes = hn::MaxLanes(Tag());
  const auto given = [bytes](size_t way) HWY_ATTR {
    return hn::LoadU(Tag(), reinterpret_cast<const uint64_t*>(bytes) + way * kLanes);
  };
  const Vector words[] = {given(kWay) ^ IsNegative(given(kWay))...};
  Vector above[] = {Splat(0 * kWay)...};
  const Vector ties = CountAbove(ways, tails, words, above);
  const Vector mirrored[] = {IsNegative(given(kWay))...};
  (hn::StoreU(mirrored[kWay] - (above[kWay] ^ mirrored[kWay]), Tag(), out + kWay * kLanes), ...);
  return ties;
}

uint64_t ScanTails(const Runs& tails, const uint8_t* bytes, size_t count, uint64_t* out) {
  constexpr size_t kWays = 4;
  constexpr size_t kStep = kWays * hn::MaxLanes(Tag());
  static_assert(CenteredScan::kGroup % kStep == 0);
  Vector ties = Splat(0);
  for (size_t i = 0; i < count; i += kStep)
    ties = ties | ScanGroup(std::make_index_sequence<kWays>(), tails, bytes + i * sizeof(uint64_t), out + i);
  return hn::GetLane(hn::SumOfLanes(Tag(), hn::ShiftRight<63>(ties)));
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret

namespace offcenter::internal::HWY_NAMESPACE {
using secret::ScanTails;
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

CenteredScan::Kernel CenteredScan::ChooseScanKernel() { return OFFCENTER_CHOOSE_KERNEL(ScanTails); }

}  // namespace offcenter::internal
#endif
