// The numbers of a block of the isochronous sampler's draws, limb by limb. Internal; compiled once for each
// Highway target.
#if defined(OFFCENTER_TAILS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_TAILS_INL_H_
#undef OFFCENTER_TAILS_INL_H_
#else
#define OFFCENTER_TAILS_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/hardened/isochronous_table.h"
#include "offcenter/sampler/secret/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

constexpr size_t kLanes = hn::MaxLanes(Tag());
// The most vectors that a step takes at once, so that their chains overlap.
constexpr size_t kWays = 4;
constexpr size_t kGroup = kWays * kLanes;
constexpr size_t kBlockDraws = 64;

using Column = uint64_t[kBlockDraws];

// What the polynomials take: s = k + f.
template <int n>
struct Argument {
  Vector k;
  Vector f[n];  // most significant limb first
};

// They give H(s) with its least significant limb first, modulo the weight of the limb after the last. Limbs
// are below 2^60, and have not yet passed on their carries.
//
// Each kind has Evaluate<n>(table, size, argument_at, take), for a multiple of kWays·kLanes draws. It calls
// argument_at(j) and later take(j, limbs), once for the vector of draws from j on.

template <int kBits = kLimbBits>
HWY_INLINE Vector Limb(Vector value) {
  return value & Splat((uint64_t{1} << kBits) - 1);
}

template <int kBits = kLimbBits>
HWY_INLINE Vector Carry(Vector value) {
  return hn::ShiftRight<kBits>(value);
}

// digits/2^shift, right to at least a limb, for digits below 2^63 and a shift that is not negative, or that
// may be.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
// These processors give 0 for every count from 64 on, which takes in the negative ones.
HWY_INLINE Vector ShiftedDown(Vector digits, Vector shift) { return hn::Shr(digits, shift); }
HWY_INLINE Vector ShiftedEitherWay(Vector digits, Vector shift) {
  return hn::Shr(digits, shift) | hn::Shl(digits, Splat(0) - shift);
}
#else
HWY_INLINE Vector ShiftedDown(Vector digits, Vector shift) { return hn::Shr(digits, ShiftCount(shift)); }
HWY_INLINE Vector ShiftedEitherWay(Vector digits, Vector shift) {
  return hn::Shl(ShiftedDown(digits, shift), ShiftCount(Splat(0) - shift));
}
#endif

// 1 if some lane is negative, and otherwise 0.
HWY_INLINE uint64_t AnyLane(Vector flags) {
#if HWY_TARGET == HWY_SCALAR
  return hn::GetLane(flags) >> 63;
#else
  const hn::RebindToSigned<Tag> d;
  return secret_word::Opaque(0 - hn::CountTrue(d, hn::BitCast(d, flags) < hn::Zero(d))) >> 63;
#endif
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
