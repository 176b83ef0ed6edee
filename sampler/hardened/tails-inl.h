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

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
