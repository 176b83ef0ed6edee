// What the dynamic sampler's kernels share. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_DYNAMIC_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_DYNAMIC_LANES_INL_H_
#undef OFFCENTER_DYNAMIC_LANES_INL_H_
#else
#define OFFCENTER_DYNAMIC_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <cstring>

#include "offcenter/sampler/core/plain_loads-inl.h"
#include "offcenter/sampler/quantile/normal_table.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dynamic::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Lanes = hn::ScalableTag<double>;
using OneLane = hn::CappedTag<double, 1>;

template <class D, class Indices>
HWY_INLINE hn::Vec<D> Lookup(D d, const double* values, Indices indices) {
  return internal::HWY_NAMESPACE::Gather(d, values, indices);
}

// The middle of the range of 2^32·(p - 1/2), from p's leading bytes.
template <class D>
HWY_INLINE hn::Vec<D> FromHalf(D d, const uint8_t* leading) {
  const hn::Rebind<int32_t, D> d32;
  int32_t words[hn::MaxLanes(D())];
  std::memcpy(words, leading, sizeof words);
  return hn::PromoteTo(d, hn::Xor(hn::LoadU(d32, words), hn::SignBit(d32))) + hn::Set(d, 0.5);
}

template <class D>
struct Segment {
  hn::Vec<D> node;
  hn::Vec<hn::RebindToSigned<D>> index;
};

// NormalTable::Index, and its node.
template <class D>
HWY_INLINE Segment<D> FindSegment(D d, hn::Vec<D> n) {
  const hn::RebindToUnsigned<D> du;
  const auto segment = hn::ShiftRight<NormalTable::kShift>(hn::BitCast(du, n));
  return {hn::BitCast(
              d, hn::Or(hn::ShiftLeft<NormalTable::kShift>(segment), hn::Set(du, NormalTable::kHalfSegment))),
          hn::BitCast(hn::RebindToSigned<D>(), segment - hn::Set(du, NormalTable::kFirstSegment))};
}

}  // namespace offcenter::internal::dynamic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
