#include <cstring>

#include "offcenter/peikert/methods/constant_time/inversion.h"
#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/constant_time/inversion_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/secret/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

// min(p, 1 - p) lies strictly between word/2^64 and (word + 1)/2^64. So the draw's size is the number of
// tails above the word, unless one equals it. Only a difference of 0 turns negative when 1 is taken from it.
uint64_t ScanTails(std::span<const uint64_t> tails, const uint8_t* bytes, size_t count, uint64_t* out) {
  constexpr size_t kLanes = hn::MaxLanes(Tag());
  constexpr size_t kWays = 4;
  static_assert(CenteredScan::kGroup % (kWays * kLanes) == 0);
  Vector ties = Splat(0);
  for (size_t i = 0; i < count; i += kWays * kLanes) {
    Vector words[kWays];
    Vector mirrored[kWays];
    Vector above[kWays];
    for (size_t w = 0; w < kWays; ++w) {
      alignas(64) uint64_t lanes[kLanes];
      std::memcpy(lanes, bytes + (i + w * kLanes) * sizeof(uint64_t), sizeof lanes);
      mirrored[w] = IsNegative(Read(lanes));
      words[w] = Read(lanes) ^ mirrored[w];
      above[w] = Splat(0);
    }
    for (const uint64_t tail : tails) {
      HWY_UNROLL(4)
      for (size_t w = 0; w < kWays; ++w) {
        const Vector difference = Opaque(words[w] - Splat(tail));
        above[w] = above[w] + hn::ShiftRight<63>(difference);
        ties = ties | hn::AndNot(difference, difference - Splat(1));
      }
    }
    for (size_t w = 0; w < kWays; ++w)
      hn::StoreU(mirrored[w] - (above[w] ^ mirrored[w]), Tag(), out + i + w * kLanes);
  }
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
