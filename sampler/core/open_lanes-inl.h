// The draws that a kernel leaves open, as bits, so that its loop has no branch to mispredict. Internal;
// compiled once for each Highway target.
#if defined(OFFCENTER_OPEN_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_OPEN_LANES_INL_H_
#undef OFFCENTER_OPEN_LANES_INL_H_
#else
#define OFFCENTER_OPEN_LANES_INL_H_
#endif

#include <algorithm>
#include <bit>
#include <cstring>

#include "offcenter/third_party/highway_targets.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// For up to kMost draws, in vectors of kLanes. Each vector has whole bytes.
template <size_t kMost, size_t kLanes>
class OpenLanes {
 public:
  template <typename D, typename Mask>
  HWY_INLINE void Note(D d, size_t first, Mask is_decided) {
    hwy::HWY_NAMESPACE::StoreMaskBits(d, is_decided, decided_ + first * kSpacing / 8);
  }

  // Once the first `count` are noted. Returns how many are open.
  HWY_INLINE size_t List(size_t count, uint16_t* open) {
    constexpr uint64_t kUsed = kLanes >= 8 ? UINT64_MAX : UINT64_MAX / 255 * ((1 << kLanes) - 1);
    const size_t bytes = count * kSpacing / 8;
    std::memset(decided_ + bytes, 255, sizeof(uint64_t));
    size_t listed = 0;
    for (size_t byte = 0; byte < bytes; byte += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, decided_ + byte, sizeof word);
      for (word = ~word & kUsed; word != 0; word &= word - 1) {
        const size_t bit = 8 * byte + std::countr_zero(word);
        open[listed++] = static_cast<uint16_t>(bit / 8 * 8 / kSpacing + bit % 8);
      }
    }
    return listed;
  }

 private:
  static constexpr size_t kSpacing = std::max<size_t>(1, 8 / kLanes);  // bits for each draw

  uint8_t decided_[kMost * kSpacing / 8 + sizeof(uint64_t)];
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
