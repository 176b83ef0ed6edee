// How one draw of the isochronous sampler starts and ends, in ordinary registers. Internal.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/secret/words.h"

namespace offcenter::internal::lone {

// Least significant word first.
template <int n>
using Number = std::array<uint64_t, n>;

[[gnu::always_inline]] inline uint64_t LoadWord(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// All ones if p > 1/2.
[[gnu::always_inline]] inline uint64_t IsMirrored(const TailTable& table, const uint8_t* bytes) {
  return secret_word::Sign(LoadWord(bytes + table.draw_bytes - 8));
}

// The center, or its negative to within the last bit, plus 1/2. The last word is the whole.
template <int n>
[[gnu::always_inline]] inline Number<n + 1> ReadCenter(uint64_t bits, uint64_t mirrored) {
  // |center| = digits/2^shift. Zero and the subnormals get a wrong leading digit, far below the last word.
  const uint64_t digits = bits << 12 >> 2 | uint64_t{1} << 62;
  const uint64_t shift = 1085 - (bits >> 52 & 0x7FF);
  const uint64_t high = digits >> (shift & 63);
  const uint64_t low = digits << 1 << (~shift & 63);
  const uint64_t negate = secret_word::Sign(bits) ^ mirrored;
  Number<n + 1> center;
  uint64_t above = 0;
#pragma GCC unroll 6
  for (int i = n; i >= 0; --i) {
    const uint64_t here = secret_word::IsZero((shift >> 6) ^ (n - i));
    center[i] = ((high & here) | (low & above)) ^ negate;
    above = here;
  }
  center[n] += center[n - 1] >> 63;
  center[n - 1] ^= uint64_t{1} << 63;
  return center;
}

// The draw, mirrored back, or kUndecided where that mask is set.
[[gnu::always_inline]] inline int64_t Answer(uint64_t draw, uint64_t mirrored, uint64_t undecided) {
  const uint64_t sample = (draw ^ mirrored) - mirrored;
  return static_cast<int64_t>(sample ^ (undecided & (sample ^ static_cast<uint64_t>(kUndecided))));
}

}  // namespace offcenter::internal::lone
