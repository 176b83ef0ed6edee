// The leading bits of an exact number, without allocating. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal::dynamic {

inline constexpr size_t kMaxMantissaWords = 65;

// Writes the words of a fraction m in [1/2, 1), least significant first, and returns the e for which m·2^e is
// the positive `value`, to two units in m's last place.
long Mantissa(const Rational& value, std::span<uint64_t> words);

// An e with |value| < 2^e, which is at most 1 more than the least.
inline long BitsAbove(const Rational& value) {
  return static_cast<long>(mpz_sizeinbase(value.numerator().get_mpz_t(), 2)) -
         static_cast<long>(mpz_sizeinbase(value.denominator().get_mpz_t(), 2)) + 1;
}

}  // namespace offcenter::internal::dynamic
