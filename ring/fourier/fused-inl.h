// Integers in the last bits of doubles. Compiled once for each target.
#if defined(OFFCENTER_RING_FUSED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_FUSED_INL_H
#undef OFFCENTER_RING_FUSED_INL_H
#else
#define OFFCENTER_RING_FUSED_INL_H
#endif

#include "offcenter/sampler/core/doubles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// How many steps of its own binade `sum` lies above `magic`.
template <typename Tag>
HWY_INLINE hn::Vec<hn::RebindToSigned<Tag>> StepsAbove(Tag /*tag*/, hn::Vec<Tag> sum, hn::Vec<Tag> magic) {
  return hn::BitCast(hn::RebindToSigned<Tag>(), sum) - hn::BitCast(hn::RebindToSigned<Tag>(), magic);
}

// Both are exact for integers from -2^51 to 2^51 - 1.
template <typename Tag>
HWY_INLINE hn::Vec<hn::RebindToUnsigned<Tag>> NarrowToWords(Tag tag, hn::Vec<Tag> integers) {
#if HWY_TARGET == HWY_AVX3
  // Highway's conversion truncates, and takes more steps to saturate.
  if constexpr (hn::MaxLanes(Tag()) == 8) return {_mm512_maskz_cvtpd_epi64(UINT8_MAX, integers.raw)};
#endif
  const hn::RebindToUnsigned<Tag> word_tag;
  const auto magic = hn::Set(tag, kUnitMagic);
  return hn::BitCast(word_tag, integers + magic) - hn::BitCast(word_tag, magic);
}
template <typename Tag>
HWY_INLINE hn::Vec<Tag> NarrowToDoubles(Tag tag, hn::Vec<hn::RebindToUnsigned<Tag>> words) {
  if (HWY_TARGET != HWY_AVX2) return hn::ConvertTo(tag, hn::BitCast(hn::RebindToSigned<Tag>(), words));
  const auto magic = hn::Set(tag, kUnitMagic);
  return hn::BitCast(tag, words + hn::BitCast(hn::RebindToUnsigned<Tag>(), magic)) - magic;
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
