// Fills vectors from scattered places. On many processors a gather instruction is several times slower than
// these loads. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_PLAIN_LOADS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_PLAIN_LOADS_INL_H_
#undef OFFCENTER_PLAIN_LOADS_INL_H_
#else
#define OFFCENTER_PLAIN_LOADS_INL_H_
#endif

#include "offcenter/third_party/highway_targets.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Of lanes of 32 or 64 bits. Lane k gets word(first + k).
template <typename D, typename Word>
HWY_INLINE hn::Vec<D> Assemble(D d, const Word& word, size_t first = 0) {
  constexpr size_t kLanes = hn::MaxLanes(D());
  if constexpr (kLanes == 1) {
    return hn::Set(d, word(first));
  } else {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (kLanes == 2) {
      return hn::InterleaveLower(d, hn::Set(d, word(first)), hn::Set(d, word(first + 1)));
    } else if constexpr (kLanes == 4 && sizeof(hn::TFromD<D>) == 4) {
      const auto two = hn::InsertLane(hn::Set(d, word(first)), 1, word(first + 1));
      return hn::InsertLane(hn::InsertLane(two, 2, word(first + 2)), 3, word(first + 3));
    } else {
      const hn::Half<D> half;
      return hn::Combine(d, Assemble(half, word, first + kLanes / 2), Assemble(half, word, first));
    }
#endif
  }
}

// Lane k gets values[lane k of indices].
template <typename D, typename Indices>
HWY_INLINE hn::Vec<D> Gather(D d, const hn::TFromD<D>* values, Indices indices) {
  HWY_ALIGN int64_t places[hn::MaxLanes(D())];
  hn::Store(indices, hn::RebindToSigned<D>(), places);
  return Assemble(d, [&](size_t lane) HWY_ATTR { return values[places[lane]]; });
}

#if HWY_TARGET != HWY_SCALAR
// Each two lanes get the pair at pair(first), pair(first + 2) and so on.
template <typename D, typename Pair>
HWY_INLINE hn::Vec<D> EveryOtherPair(D d, const Pair& pair, size_t first) {
  constexpr size_t kLanes = hn::MaxLanes(D());
  if constexpr (kLanes == 2) {
    return hn::LoadU(d, pair(first));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, EveryOtherPair(half, pair, first + kLanes / 2), EveryOtherPair(half, pair, first));
  }
}
#endif

// Of 64-bit lanes. Lane k of `firsts` gets pair(k)[0], and that of `seconds` pair(k)[1].
template <typename D, typename Pair>
HWY_INLINE void AssemblePairs(D d, const Pair& pair, hn::Vec<D>& firsts, hn::Vec<D>& seconds) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    firsts = hn::Set(d, pair(0)[0]);
    seconds = hn::Set(d, pair(0)[1]);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Vec<D> even = EveryOtherPair(d, pair, 0);
    const hn::Vec<D> odd = EveryOtherPair(d, pair, 1);
    firsts = hn::InterleaveLower(d, even, odd);
    seconds = hn::InterleaveUpper(d, even, odd);
#endif
  }
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
