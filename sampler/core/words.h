// Integers as a fixed number of words, in two's complement with the least significant first. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal {

// What extends `word` upward: all zeros or all ones.
constexpr uint64_t SignWord(uint64_t word) { return static_cast<uint64_t>(static_cast<int64_t>(word) >> 63); }

// The words that hold every integer up to `value` in magnitude.
inline size_t WordsFor(const Integer& value) {
  const size_t size = mpz_size(value.get_mpz_t());
  return size == 0 ? 1 : size + (mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(size - 1)) >> 63);
}

// Modulo 2^(64·words.size()).
void StoreWords(const Integer& value, std::span<uint64_t> words);
// It reuses the memory of `value`.
void LoadWords(std::span<const uint64_t> words, Integer& value);

// Writes the absolute value to `magnitude`, and returns its size less leading zeros.
size_t Magnitude(std::span<const uint64_t> words, mp_limb_t* magnitude);

static_assert(sizeof(mp_limb_t) == sizeof(uint64_t) && GMP_NAIL_BITS == 0);

}  // namespace offcenter::internal
