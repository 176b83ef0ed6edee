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

// The four digits of each number, one in each byte, with the first in the lowest.
constexpr std::array<uint32_t, 10000> kFourDigits = [] {
  std::array<uint32_t, 10000> table{};
  uint32_t* const entry = table.data();
  for (uint32_t i = 0; i < 10000; ++i)
    entry[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
  return table;
}();

// The same for the eight of a number below 10^8.
uint64_t DigitsOf(uint64_t value) {
  const auto small = static_cast<uint32_t>(value);
  return kFourDigits[small / 10000] | uint64_t{kFourDigits[small % 10000]} << 32;
}

// All but those in the first `skipped` bits. The number of digits decides no branch, as it would be
// mispredicted.
char* WriteDigits(uint64_t digits, unsigned skipped, char* out) {
  const uint64_t text = digits >> skipped | 0x3030303030303030;
  std::memcpy(out, &text, sizeof text);
  return out + 8 - skipped / 8;
}

char* WriteLastSixteen(uint64_t value, char* out) {
  return WriteDigits(DigitsOf(value % kEight), 0, WriteDigits(DigitsOf(value / kEight % kEight), 0, out));
}

[[gnu::always_inline]] inline char* WriteWord(uint64_t value, char* out) {
  const auto first = [&](uint64_t top) {
    const uint64_t digits = DigitsOf(top);
    return WriteDigits(digits, std::countr_zero(digits | uint64_t{1} << 56) & ~7U, out);
  };
  if (value < kEight) return first(value);
  if (value < kEight * kEight) return WriteDigits(DigitsOf(value % kEight), 0, first(value / kEight));
  return WriteLastSixteen(value, first(value / (kEight * kEight)));
}

[[gnu::always_inline]] inline char* WriteSignedWord(uint64_t value, char* out) {
  const uint64_t sign = SignWord(value);
  *out = '-';
  return WriteWord((value ^ sign) - sign, out - static_cast<int64_t>(sign));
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
  if (value.size() == 1) return WriteSignedWord(value[0], out);
  *out = '-';
  out += value.back() >> 63;

  std::array<mp_limb_t, kMaxWords> limbs;
  std::array<mp_limb_t, kMaxWords + 1> chunks;
  size_t count = 0;
  for (size_t size = Magnitude(value, limbs.data()); size > 1; size -= limbs[size - 1] == 0 ? 1 : 0)
    chunks[count++] = DivideByChunk({limbs.data(), size});
  out = WriteWord(limbs[0], out);
  for (size_t i = count; i-- > 0;)
    out = WriteLastSixteen(chunks[i], WriteDigits(DigitsOf(chunks[i] / (kEight * kEight)), 40, out));
  WipeLimbs(limbs.data(), 1);
  WipeLimbs(chunks.data(), count);
  return out;
}

char* WriteDecimals(std::span<const uint64_t> values, size_t words, char separator, char* out) {
  if (words == 1) {
    for (const uint64_t value : values) {
      out = WriteSignedWord(value, out);
      *out++ = separator;
    }
    return out;
  }
  for (size_t i = 0; i < values.size(); i += words) {
    out = WriteDecimal(values.subspan(i, words), out);
    *out++ = separator;
  }
  return out;
}

}  // namespace offcenter::internal
