#include "offcenter/ring/short_integers.h"

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ring/short_integers.cc"
#include <hwy/foreach_target.h>
// foreach_target.h goes first.
#include <hwy/highway.h>

// Plain loops, which the compiler vectorises for each target.
HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::short_integers::HWY_NAMESPACE {

bool AreResidues(const int64_t* values, size_t count, int64_t limit) {
  uint64_t outside = 0;
  for (size_t i = 0; i < count; ++i) {
    const auto value = static_cast<uint64_t>(values[i]);
    outside |= value | (static_cast<uint64_t>(limit) - 1 - value);
  }
  return outside >> 63 == 0;
}

bool ToShorts(const int64_t* HWY_RESTRICT values, size_t count, bool negate, int16_t* HWY_RESTRICT shorts,
              double* HWY_RESTRICT doubles) {
  const uint64_t flip = negate ? UINT64_MAX : 0;
  uint64_t biased = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t value = (static_cast<uint64_t>(values[i]) ^ flip) - flip;
    biased |= value + 0x8000;
    shorts[i] = static_cast<int16_t>(value);
    doubles[i] = static_cast<int32_t>(value);
  }
  return biased <= 0xFFFF;
}

}  // namespace offcenter::internal::short_integers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {
namespace short_integers {

auto ChooseAreResidues() { return OFFCENTER_CHOOSE_KERNEL(AreResidues); }
auto ChooseToShorts() { return OFFCENTER_CHOOSE_KERNEL(ToShorts); }

}  // namespace short_integers

bool AreResidues(std::span<const int64_t> values, int64_t limit) {
  return short_integers::ChooseAreResidues()(values.data(), values.size(), limit);
}

bool ToShorts(std::span<const int64_t> values, bool negate, int16_t* shorts, double* doubles) {
  return short_integers::ChooseToShorts()(values.data(), values.size(), negate, shorts, doubles);
}

}  // namespace offcenter::internal
#endif
