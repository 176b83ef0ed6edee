#include "offcenter/sampler/core/decimal.h"

#include <array>
#include <bit>
#include <cstring>

#include "offcenter/sampler/core/wipe.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {
namespace {

// Past this, GMP's subquadratic conversion is faster.
constexpr size_t kMaxWords = 32;

constexpr uint64_t kChunk = 10'000'000'000'000'000'000U;
constexpr uint64_t kEight = 100'000'000;

// Divides by kChunk in place, and returns the remainder. After Möller and Granlund, "Improved division by
// invariant integers", which needs a divisor with its top bit set.
uint64_t DivideByChunk(std::span<mp_limb_t> limbs) {
  constexpr auto kInverse = static_cast<uint64_t>(~__uint128_t{0} / kChunk);
  uint64_t rest = 0;
  for (size_t i = limbs.size(); i-- > 0;) {
    const __uint128_t estimate = __uint128_t{rest} * kInverse + (__uint128_t{rest} << 64 | limbs[i]);
    uint64_t quotient = static_cast<uint64_t>(estimate >> 64) + 1;
    rest = limbs[i] - quotient * kChunk;
    const uint64_t over = rest > static_cast<uint64_t>(estimate) ? UINT64_MAX : 0;
    quotient += over;
    rest += over & kChunk;
    if (rest >= kChunk) [[unlikely]] {
      ++quotient;
      rest -= kChunk;
    }
    limbs[i] = quotient;
  }
  return rest;
}

// The eight digits of a number below 10^8, one in each byte, with the first in the lowest. Each step halves
// the fields, and its product divides all of them at once.
uint64_t DigitsOf(uint64_t value) {
  const uint64_t fours = value / 10000 | value % 10000 << 32;
  const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
  return tens | (twos - 10 * tens) << 8;
}

// All but the first `skipped`. The number of digits decides no branch, as it would be mispredicted.
char* WriteDigits(uint64_t digits, int skipped, char* out) {
  const uint64_t text = digits >> (8 * skipped) | 0x3030303030303030;
  std::memcpy(out, &text, sizeof text);
  return out + 8 - skipped;
}

char* WriteLastSixteen(uint64_t value, char* out) {
  return WriteDigits(DigitsOf(value % kEight), 0, WriteDigits(DigitsOf(value / kEight % kEight), 0, out));
}

char* WriteWord(uint64_t value, char* out) {
  const auto first = [&](uint64_t top) {
    const uint64_t digits = DigitsOf(top);
    return WriteDigits(digits, std::countr_zero(digits | uint64_t{1} << 56) / 8, out);
  };
  if (value < kEight) return first(value);
  if (value < kEight * kEight) return WriteDigits(DigitsOf(value % kEight), 0, first(value / kEight));
  return WriteLastSixteen(value, first(value / (kEight * kEight)));
}

char* WriteByGmp(std::span<const uint64_t> value, char* out) {
  Integer number;
  LoadWords(value, number);
  mpz_get_str(out, 10, number.get_mpz_t());
  Wipe(number);
  return out + std::strlen(out);
}

}  // namespace

char* WriteDecimal(std::span<const uint64_t> value, char* out) {
  if (value.size() > kMaxWords) return WriteByGmp(value, out);
  const uint64_t sign = SignWord(value.back());
  *out = '-';
  out += sign & 1;
  if (value.size() == 1) return WriteWord((value[0] ^ sign) - sign, out);

  std::array<mp_limb_t, kMaxWords> limbs;
  std::array<mp_limb_t, kMaxWords + 1> chunks;
  size_t count = 0;
  for (size_t size = Magnitude(value, limbs.data()); size > 1; size -= limbs[size - 1] == 0 ? 1 : 0)
    chunks[count++] = DivideByChunk({limbs.data(), size});
  out = WriteWord(limbs[0], out);
  for (size_t i = count; i-- > 0;)
    out = WriteLastSixteen(chunks[i], WriteDigits(DigitsOf(chunks[i] / (kEight * kEight)), 5, out));
  WipeLimbs(limbs.data(), 1);
  WipeLimbs(chunks.data(), count);
  return out;
}

}  // namespace offcenter::internal
