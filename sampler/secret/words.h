// Operations on one word that holds a secret. lanes-inl.h has those on vectors. Internal.
#pragma once

#include <cstdint>

// Marks each secret that is made public. The valgrind check defines it.
#ifndef OFFCENTER_DECLASSIFY
#define OFFCENTER_DECLASSIFY(variable) ((void)0)
#endif

namespace offcenter::internal::secret_word {

// Hides a value from the optimiser, which could otherwise turn a mask into a branch or a loop counter.
[[gnu::always_inline]] inline uint64_t Opaque(uint64_t value) {
  __asm__("" : "+r"(value));
  return value;
}

// Makes public whether the flag is set, so that the caller may branch. Say beside each call why that is safe.
[[gnu::always_inline]] inline bool Reveal(uint64_t flag) {
  flag = Opaque(flag);
  OFFCENTER_DECLASSIFY(flag);
  return flag != 0;
}

}  // namespace offcenter::internal::secret_word
