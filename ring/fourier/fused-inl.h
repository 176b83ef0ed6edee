// Fused multiply-adds that round once on every target. Compiled once for each target.
#if defined(OFFCENTER_RING_FUSED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_FUSED_INL_H
#undef OFFCENTER_RING_FUSED_INL_H
#else
#define OFFCENTER_RING_FUSED_INL_H
#endif

#include <cmath>

#include "offcenter/third_party/highway_targets.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// c + a·b and c - a·b with one rounding. Highway's scalar target would round twice.
#if HWY_TARGET == HWY_SCALAR
template <typename V>
HWY_INLINE V Fma(V a, V b, V c) {
  return V(std::fma(a.raw, b.raw, c.raw));
}
template <typename V>
HWY_INLINE V Fnma(V a, V b, V c) {
  return V(std::fma(-a.raw, b.raw, c.raw));
}
#else
static_assert(HWY_ARCH_X86 || HWY_ARCH_ARM_A64, "MulAdd must be fused");
template <typename V>
HWY_INLINE V Fma(V a, V b, V c) {
  return hn::MulAdd(a, b, c);
}
template <typename V>
HWY_INLINE V Fnma(V a, V b, V c) {
  return hn::NegMulAdd(a, b, c);
}
#endif

// Adding it rounds a number below 2^51 to an integer, which then stands in the sum's last bits.
inline constexpr double kUnitMagic = 0x1.8p52;

// How many steps of its own binade `sum` lies above `magic`.
template <typename Tag>
HWY_INLINE hn::Vec<hn::RebindToSigned<Tag>> StepsAbove(Tag /*tag*/, hn::Vec<Tag> sum, hn::Vec<Tag> magic) {
  return hn::BitCast(hn::RebindToSigned<Tag>(), sum) - hn::BitCast(hn::RebindToSigned<Tag>(), magic);
}

// Both are exact for integers from -2^51 to 2^51 - 1.
template <typename Tag>
HWY_INLINE hn::Vec<hn::RebindToUnsigned<Tag>> NarrowToWords(Tag tag, hn::Vec<Tag> integers) {
  const hn::RebindToUnsigned<Tag> word_tag;
  const auto magic = hn::Set(tag, kUnitMagic);
  return hn::BitCast(word_tag, integers + magic) - hn::BitCast(word_tag, magic);
}
template <typename Tag>
HWY_INLINE hn::Vec<Tag> NarrowToDoubles(Tag tag, hn::Vec<hn::RebindToUnsigned<Tag>> words) {
  const auto magic = hn::Set(tag, kUnitMagic);
  return hn::BitCast(tag, words + hn::BitCast(hn::RebindToUnsigned<Tag>(), magic)) - magic;
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
