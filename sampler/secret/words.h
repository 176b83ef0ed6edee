// Operations on one word that holds a secret. lanes-inl.h has those on vectors. Internal.
#pragma once

#include <array>
#include <cstdint>

namespace offcenter::internal::secret_word {

// Hides a value from the optimiser, which could otherwise turn a mask into a branch or a loop counter.
[[gnu::always_inline]] inline uint64_t Opaque(uint64_t value) {
  __asm__("" : "+r"(value));
  return value;
}

// All ones if the top bit is set, and otherwise 0.
[[gnu::always_inline]] inline uint64_t Sign(uint64_t value) {
  return Opaque(static_cast<uint64_t>(static_cast<int64_t>(value) >> 63));
}

// All ones if the value is 0, and otherwise 0.
[[gnu::always_inline]] inline uint64_t IsZero(uint64_t value) { return Sign(~value & (value - 1)); }

// a + b + carry, with the new carry. A 64-bit processor compares words without a branch.
[[gnu::always_inline]] inline uint64_t Add(uint64_t a, uint64_t b, uint64_t& carry) {
  const uint64_t first = a + b;
  const uint64_t sum = first + carry;
  carry = static_cast<uint64_t>(first < a) + static_cast<uint64_t>(sum < first);
  return sum;
}

// sum += addend, with the least significant word first.
template <int n>
[[gnu::always_inline]] inline void AddTo(std::array<uint64_t, n>& sum,
                                         const std::array<uint64_t, n>& addend) {
#ifdef __x86_64__
  // GCC makes slow code of a chain of carries, and slower still of its own intrinsic.
  if constexpr (n == 2) {
    __asm__("add %2, %0; adc %3, %1"
            : "+&r"(sum[0]), "+&r"(sum[1])
            : "rme"(addend[0]), "rme"(addend[1])
            : "cc");
    return;
  } else if constexpr (n == 3) {
    __asm__("add %3, %0; adc %4, %1; adc %5, %2"
            : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2])
            : "rme"(addend[0]), "rme"(addend[1]), "rme"(addend[2])
            : "cc");
    return;
  } else if constexpr (n == 4) {
    __asm__("add %4, %0; adc %5, %1; adc %6, %2; adc %7, %3"
            : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2]), "+&r"(sum[3])
            : "rme"(addend[0]), "rme"(addend[1]), "rme"(addend[2]), "rme"(addend[3])
            : "cc");
    return;
  } else if constexpr (n == 5) {
    __asm__("add %5, %0; adc %6, %1; adc %7, %2; adc %8, %3; adc %9, %4"
            : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2]), "+&r"(sum[3]), "+&r"(sum[4])
            : "rme"(addend[0]), "rme"(addend[1]), "rme"(addend[2]), "rme"(addend[3]), "rme"(addend[4])
            : "cc");
    return;
  }
#endif
  uint64_t carry = 0;
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) sum[i] = Add(sum[i], addend[i], carry);
}

// a - b - borrow, with the new borrow.
[[gnu::always_inline]] inline uint64_t Subtract(uint64_t a, uint64_t b, uint64_t& borrow) {
  const uint64_t first = a - b;
  const uint64_t difference = first - borrow;
  borrow = static_cast<uint64_t>(a < b) + static_cast<uint64_t>(first < borrow);
  return difference;
}

// The low word of a·b.
[[gnu::always_inline]] inline uint64_t Multiply(uint64_t a, uint64_t b, uint64_t& high) {
  const __uint128_t product = __uint128_t{a} * b;
  high = Opaque(static_cast<uint64_t>(product >> 64));
  return Opaque(static_cast<uint64_t>(product));
}

// The low word of a·b + c + high. The high word replaces `high`. Without the barriers GCC spills the product.
[[gnu::always_inline]] inline uint64_t MultiplyAdd(uint64_t a, uint64_t b, uint64_t c, uint64_t& high) {
  const __uint128_t product = __uint128_t{a} * b;
  const uint64_t first = Opaque(static_cast<uint64_t>(product)) + c;
  const uint64_t low = first + high;
  high = Opaque(static_cast<uint64_t>(product >> 64)) + static_cast<uint64_t>(first < c) +
         static_cast<uint64_t>(low < first);
  return low;
}

// Null but in the probes of tests/constant_time. Through it they tell valgrind what is public, so that they
// can run the very objects that ship.
inline uint64_t (*volatile declassify_hook)(uint64_t) = nullptr;

// Makes a value public, so that the caller may branch on it. Say beside each call why that is safe.
[[gnu::always_inline]] inline uint64_t Declassify(uint64_t value) {
  value = Opaque(value);
  if (const auto hook = declassify_hook) [[unlikely]]
    value = hook(value);
  return value;
}

// The same for whether a flag is set.
[[gnu::always_inline]] inline bool Reveal(uint64_t flag) { return Declassify(flag) != 0; }

}  // namespace offcenter::internal::secret_word
