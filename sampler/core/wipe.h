// Clears the memory that a number of GMP or FLINT holds now, and leaves the number 0. Internal.
//
// That needs no allocator of ours, and so misses the blocks that the libraries free by themselves: their own
// temporaries, and the old limbs of a number that grew.
#pragma once

#include <cstddef>
#include <cstring>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/third_party/flint.h"

namespace offcenter::internal {

// The barrier keeps the compiler from dropping stores to memory that is about to be freed.
inline void WipeLimbs(mp_limb_t* limbs, size_t count) {
  std::memset(limbs, 0, count * sizeof(mp_limb_t));
  __asm__ volatile("" : : "r"(limbs) : "memory");
}

inline void Wipe(mpz_ptr value) {
  // One that has allocated nothing points to a limb that all such share.
  if (value->_mp_alloc > 0) WipeLimbs(value->_mp_d, value->_mp_alloc);
  value->_mp_size = 0;
}

inline void Wipe(Integer& value) { Wipe(value.get_mpz_t()); }

inline void Wipe(Rational& value) {
  auto& fraction = const_cast<mpq_class&>(value.mpq());
  Wipe(fraction.get_num());
  // One that was moved from may have no limb for a 1, and nothing to wipe.
  if (fraction.get_den().get_mpz_t()->_mp_alloc == 0) return;
  Wipe(fraction.get_den());
  fraction.get_den() = 1;
}

inline void Wipe(fmpz* value) {
  if (COEFF_IS_MPZ(*value)) Wipe(COEFF_TO_PTR(*value));
  fmpz_zero(value);
  __asm__ volatile("" : : "r"(value) : "memory");
}

inline void Wipe(arb_ptr value) {
  if (ARF_HAS_PTR(arb_midref(value)))
    WipeLimbs(ARF_PTR_D(arb_midref(value)), ARF_PTR_ALLOC(arb_midref(value)));
  arb_zero(value);
  WipeLimbs(ARF_NOPTR_D(arb_midref(value)), ARF_NOPTR_LIMBS);
}

inline void Wipe(acb_ptr value) {
  Wipe(acb_realref(value));
  Wipe(acb_imagref(value));
}

}  // namespace offcenter::internal
