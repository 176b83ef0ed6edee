#include "offcenter/ring/fourier/words.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {
namespace {

// out = kKeep·out + terms, or out - terms.
template <bool kKeep, bool kNegate>
void Accumulate(Words terms, size_t count, MutableWords out) {
  if (terms.width == 1 && out.width == 1) {
    for (size_t i = 0; i < count; ++i)
      out.data[i] = (kKeep ? out.data[i] : 0) + (kNegate ? -terms.data[i] : terms.data[i]);
    return;
  }
  if (!kKeep && out.width == 1) {
    for (size_t i = 0; i < count; ++i) out.data[i] = terms.data[i * terms.width];
    return;
  }
  if (terms.width <= 2 && out.width == 2) {
    for (size_t i = 0; i < count; ++i, terms.data += terms.width, out.data += 2) {
      const uint64_t upper = terms.width == 1 ? SignWord(terms.data[0]) : terms.data[1];
      const __uint128_t term = __uint128_t{upper} << 64 | terms.data[0];
      const __uint128_t sum =
          (kKeep ? __uint128_t{out.data[1]} << 64 | out.data[0] : 0) + (kNegate ? -term : term);
      out.data[0] = static_cast<uint64_t>(sum);
      out.data[1] = static_cast<uint64_t>(sum >> 64);
    }
    return;
  }
  for (size_t i = 0; i < count; ++i, terms.data += terms.width, out.data += out.width) {
    const uint64_t sign = SignWord(terms.data[terms.width - 1]);
    __uint128_t sum = kNegate ? 1 : 0;
    for (size_t w = 0; w < out.width; ++w, sum >>= 64) {
      const uint64_t term = w < terms.width ? terms.data[w] : sign;
      sum += kNegate ? ~term : term;
      if (kKeep) sum += out.data[w];
      out.data[w] = static_cast<uint64_t>(sum);
    }
  }
}

}  // namespace

bool IsZero(Words values, size_t count) {
  return std::all_of(values.data, values.data + count * values.width,
                     [](uint64_t word) { return word == 0; });
}

long MagnitudeBits(Words values, size_t count) {
  // With no stride, the compiler vectorises it.
  if (values.width == 1) {
    uint64_t any = 0;
#pragma GCC unroll 4
    for (const uint64_t word : std::span(values.data, count)) any |= word ^ (word << 1);
    return static_cast<long>(std::bit_width(any >> 1));
  }
  const size_t top = values.width - 1;
  for (size_t w = values.width; w-- > 0;) {
    uint64_t any = 0;
    for (const uint64_t* at = values.data; at < values.data + count * values.width; at += values.width)
      any |= at[w] ^ SignWord(at[top]);
    if (any != 0) return static_cast<long>(64 * w + std::bit_width(any));
  }
  return 0;
}

long double NormBound(Words values, size_t count) {
  return std::ldexp(std::sqrt(static_cast<long double>(count)) * (1 + 0x1p-20L),
                    static_cast<int>(MagnitudeBits(values, count)));
}

size_t WidthFor(long double bound) { return bound < 0x1p63L ? 1 : (std::ilogb(bound) + 1) / 64 + 1; }

void CopyWords(Words values, size_t count, MutableWords out) {
  if (values.width != out.width) return Accumulate<false, false>(values, count, out);
  std::copy_n(values.data, count * out.width, out.data);
}

void AddWords(Words terms, size_t count, MutableWords out) { Accumulate<true, false>(terms, count, out); }
void SubtractWords(Words terms, size_t count, MutableWords out) { Accumulate<true, true>(terms, count, out); }

}  // namespace offcenter::internal
