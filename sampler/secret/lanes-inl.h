// Operations on 64-bit lanes that hold secrets. Highway's one-lane fallback compares and selects with
// branches, so it gets versions of its own. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_SECRET_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_SECRET_LANES_INL_H_
#undef OFFCENTER_SECRET_LANES_INL_H_
#else
#define OFFCENTER_SECRET_LANES_INL_H_
#endif

#include <bit>
#include <cstdint>

#include "offcenter/sampler/secret/words.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<uint64_t>;
using Vector = hn::Vec<Tag>;
// Lanes of 32 bits.
using Halves = hn::ScalableTag<uint32_t>;
using HalfVector = hn::Vec<Halves>;
constexpr size_t kHalves = hn::MaxLanes(Halves());

HWY_INLINE Vector Splat(uint64_t value) { return hn::Set(Tag(), value); }
HWY_INLINE Vector Read(const uint64_t* from) { return hn::Load(Tag(), from); }
HWY_INLINE void Write(Vector value, uint64_t* to) { hn::Store(value, Tag(), to); }

// A row is 2^kRowBits numbers of 32 bits, aligned to its size.
constexpr int kRowBits = 4;

// `yes` where the mask is all ones, `no` where it is zero.
HWY_INLINE Vector Select(Vector mask, Vector yes, Vector no) { return no ^ (mask & (yes ^ no)); }

// Both versions below have:
//   Opaque(a)      a, hidden from the optimiser, which could turn a mask into a branch or a loop counter
//   Less(a, b)     all ones where a < b as signed numbers; a - b must not overflow
//   Tally(n, a, b) n + 1 where Less(a, b), and n elsewhere
//   Product(a, b)  of the signed low halves
//   ShiftCount(a)  the nearest number from 0 to 63, as Highway leaves longer shifts undefined; |a| < 2^31
//   Picker(s)(row) row[s] for each 32-bit half of s, without an address that depends on s
//   LessHalves(a, b), EqualHalves(a, b)  all ones in each lane of 32 bits where that holds, for signed
//   numbers Shuffle(from, i)                     from[i] in each such lane, for i < kHalves and an aligned
//   `from`

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Vector Opaque(Vector value) { return Splat(secret_word::Opaque(hn::GetLane(value))); }

HWY_INLINE Vector Less(Vector a, Vector b) { return Opaque(Splat(0) - hn::ShiftRight<63>(a - b)); }

HWY_INLINE Vector Tally(Vector count, Vector a, Vector b) { return count - Less(a, b); }

HWY_INLINE Vector Product(Vector a, Vector b) {
  return Splat(int64_t{static_cast<int32_t>(hn::GetLane(a))} * static_cast<int32_t>(hn::GetLane(b)));
}

HWY_INLINE Vector ShiftCount(Vector count) {
  return hn::AndNot(Less(count, Splat(0)), count | Less(Splat(63), count)) & Splat(63);
}

HWY_INLINE HalfVector LessHalves(HalfVector a, HalfVector b) {
  const int64_t difference =
      int64_t{static_cast<int32_t>(hn::GetLane(a))} - static_cast<int32_t>(hn::GetLane(b));
  return hn::Set(Halves(), static_cast<uint32_t>(secret_word::Sign(difference)));
}

HWY_INLINE HalfVector EqualHalves(HalfVector a, HalfVector b) {
  return hn::Set(Halves(), static_cast<uint32_t>(secret_word::Sign(uint64_t{hn::GetLane(a ^ b)} - 1)));
}

HWY_INLINE HalfVector Shuffle(const uint32_t* from, HalfVector /*indices*/) {
  return hn::Set(Halves(), *from);
}

class Picker {
 public:
  HWY_INLINE explicit Picker(Vector indices) {
    for (int half = 0; half < 2; ++half) {
      const Vector index = hn::ShiftRightSame(indices, 32 * half);
      shift_[half] = hn::ShiftLeft<5>(index & Splat(1));
      for (int bit = 1; bit < kRowBits; ++bit) set_[half][bit] = Less(Splat(0), index & Splat(1 << bit));
    }
  }

  HWY_INLINE Vector operator()(const uint32_t* row) const {
    const auto pick = [&](int half) { return hn::Shr(Among<kRowBits>(row, half), shift_[half]); };
    return (pick(0) & Splat(0xFFFFFFFF)) | hn::ShiftLeft<32>(pick(1));
  }

 private:
  // The right pair of 2^kBits entries.
  template <int kBits>
  HWY_INLINE Vector Among(const uint32_t* entries, int half) const {
    if constexpr (kBits == 1) {
      return Splat(entries[0] | uint64_t{entries[1]} << 32);
    } else {
      return Select(set_[half][kBits - 1], Among<kBits - 1>(entries + (1 << (kBits - 1)), half),
                    Among<kBits - 1>(entries, half));
    }
  }

  Vector shift_[2];
  Vector set_[2][kRowBits];
};

#else

HWY_INLINE Vector Opaque(Vector value) { return value; }

HWY_INLINE Vector Less(Vector a, Vector b) {
  const hn::RebindToSigned<Tag> d;
  return hn::BitCast(Tag(), hn::VecFromMask(d, hn::Lt(hn::BitCast(d, a), hn::BitCast(d, b))));
}

HWY_INLINE Vector Tally(Vector count, Vector a, Vector b) {
  if constexpr (HWY_TARGET != HWY_AVX3) return count - Less(a, b);
  // One masked addition.
  const hn::RebindToSigned<Tag> d;
  return hn::IfThenElse(hn::RebindMask(Tag(), hn::Lt(hn::BitCast(d, a), hn::BitCast(d, b))), count + Splat(1),
                        count);
}

HWY_INLINE Vector Product(Vector a, Vector b) {
  const hn::Repartition<int32_t, Tag> d;
  return hn::BitCast(Tag(), hn::MulEven(hn::BitCast(d, a), hn::BitCast(d, b)));
}

// A high half is 0 or -1, and becomes 0.
HWY_INLINE Vector ShiftCount(Vector count) {
  const hn::Repartition<int32_t, Tag> d;
  return hn::BitCast(Tag(), hn::Min(hn::Max(hn::BitCast(d, count), hn::Zero(d)), hn::Set(d, 63)));
}

HWY_INLINE HalfVector LessHalves(HalfVector a, HalfVector b) {
  const hn::RebindToSigned<Halves> d;
  return hn::BitCast(Halves(), hn::VecFromMask(d, hn::Lt(hn::BitCast(d, a), hn::BitCast(d, b))));
}

HWY_INLINE HalfVector EqualHalves(HalfVector a, HalfVector b) {
  return hn::VecFromMask(Halves(), hn::Eq(a, b));
}

HWY_INLINE HalfVector Shuffle(const uint32_t* from, HalfVector indices) {
  return hn::TableLookupLanes(hn::Load(Halves(), from), hn::IndicesFromVec(Halves(), indices));
}

// A permutation picks from each register's worth of the row, and the higher bits choose among those.
class Picker {
 public:
  HWY_INLINE explicit Picker(Vector indices)
      : lanes_(
            hn::IndicesFromVec(Halves(), hn::BitCast(Halves(), indices) & hn::Set(Halves(), kHalves - 1))) {
    for (int bit = kLaneBits; bit < kRowBits; ++bit) {
      set_[bit] = hn::TestBit(hn::BitCast(Halves(), indices), hn::Set(Halves(), 1 << bit));
    }
  }

  HWY_INLINE Vector operator()(const uint32_t* row) const { return hn::BitCast(Tag(), Among<kRowBits>(row)); }

 private:
  static constexpr int kLaneBits = std::countr_zero(kHalves);

  template <int kBits>
  HWY_INLINE hn::Vec<Halves> Among(const uint32_t* entries) const {
    if constexpr (kBits == kLaneBits) {
      return hn::TableLookupLanes(hn::Load(Halves(), entries), lanes_);
    } else {
      return hn::IfThenElse(set_[kBits - 1], Among<kBits - 1>(entries + (1 << (kBits - 1))),
                            Among<kBits - 1>(entries));
    }
  }

  decltype(hn::IndicesFromVec(Halves(), hn::Zero(Halves()))) lanes_;
  hn::Mask<Halves> set_[kRowBits];
};

#endif

HWY_INLINE Vector IsNegative(Vector value) {
  if constexpr (HWY_TARGET != HWY_AVX3) return Less(value, Splat(0));
  // One shift, where a comparison would go through a mask register.
  return hn::BitCast(Tag(), hn::ShiftRight<63>(hn::BitCast(hn::RebindToSigned<Tag>(), value)));
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
