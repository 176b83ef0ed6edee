// The sampling core of the hardened Ziggurat, for hosts and for firmware. This file stands alone, is both C99
// and C++, and uses no floating point, division, allocation or library call. It needs a table and a source of
// bytes. docs/internals/stream.md defines the output, and docs/reference/timing.md says what each of the two
// forms hides.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Marks each secret that is made public. The valgrind check defines it.
#ifndef OFFCENTER_DECLASSIFY
#define OFFCENTER_DECLASSIFY(variable) ((void)0)
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define OFFCENTER_HZ_INLINE static inline __attribute__((always_inline))
#else
#define OFFCENTER_HZ_INLINE static inline
#endif

// Clang unrolls the loops over limbs by itself, and does worse when told to.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__OPTIMIZE_SIZE__)
#define OFFCENTER_HZ_UNROLL _Pragma("GCC unroll 5")
#else
#define OFFCENTER_HZ_UNROLL
#endif

// A 64-bit processor multiplies words in one instruction, and compares them without a branch.
#if defined(__SIZEOF_INT128__) && !defined(OFFCENTER_HZ_NO_INT128)
#define OFFCENTER_HZ_WIDE
#endif

enum {
  OFFCENTER_HZ_TRIAL_BYTES = 6,
  OFFCENTER_HZ_MAX_LIMBS = 5,
  OFFCENTER_HZ_SQUARINGS = 16,
};

// A fraction is `limbs` words, least significant first, over 2^(64·limbs). Heights are exact integers:
// rectangle i covers 0 ≤ x < widths[i] and floors[i] ≤ y < floors[i+1], and the curve is y = peak·ρ(x).
typedef struct offcenter_hz_table {
  uint32_t rectangles;         // a power of two
  uint32_t limbs;              // 2 to OFFCENTER_HZ_MAX_LIMBS
  uint32_t degree;             // of the Taylor polynomial
  uint64_t peak;               // the height of the curve at 0
  const uint32_t* widths;      // rectangles + 1 entries; the last is 0
  const uint64_t* floors;      // rectangles + 1 entries; the first is 0
  const uint64_t* rate;        // 1/(2σ²·2^16), as a fraction with one more limb
  const uint64_t* factorials;  // degree + 1 fractions 1/k!, with all ones for 1
  const uint64_t* rhos;        // null, or the result of offcenter_hz_gaussian for each x < widths[0]
} offcenter_hz_table;

// Returns the next `count` random bytes, at most 46. They must stay valid until the next call.
typedef const uint8_t* (*offcenter_hz_source)(void* context, size_t count);

// Hides a value from the optimiser, which could otherwise turn a mask back into a branch.
OFFCENTER_HZ_INLINE uint64_t offcenter_hz_opaque(uint64_t value) {
#if defined(__GNUC__)
  __asm__("" : "+r"(value));
  return value;
#else
  volatile uint64_t copy = value;
  return copy;
#endif
}

// 1 if a < b, else 0, for a and b below 2^63.
OFFCENTER_HZ_INLINE uint64_t offcenter_hz_less(uint64_t a, uint64_t b) { return (a - b) >> 63; }

// a - b - *borrow, with the new borrow.
OFFCENTER_HZ_INLINE uint64_t offcenter_hz_subtract(uint64_t a, uint64_t b, uint64_t* borrow) {
  const uint64_t difference = a - b - *borrow;
#ifdef OFFCENTER_HZ_WIDE
  *borrow = (uint64_t)(a < b) | (uint64_t)(a - b < *borrow);
#else
  *borrow = ((~a & b) | (~(a ^ b) & difference)) >> 63;
#endif
  return difference;
}

// The low word of a·b + c + *carry. The high word replaces *carry.
OFFCENTER_HZ_INLINE uint64_t offcenter_hz_multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t* carry) {
#ifdef OFFCENTER_HZ_WIDE
  // Written out, since GCC spills 128-bit sums to memory.
  const __uint128_t product = (__uint128_t)a * b;
  uint64_t low = (uint64_t)product + c;
  uint64_t high = (uint64_t)(product >> 64) + (low < c);
  low += *carry;
  high += low < *carry;
  *carry = high;
  return low;
#else
  const uint64_t half = 0xFFFFFFFF;
  const uint64_t low = (a & half) * (b & half) + (c & half) + (*carry & half);
  const uint64_t left = (a >> 32) * (b & half) + (low >> 32) + (c >> 32);
  const uint64_t right = (a & half) * (b >> 32) + (left & half) + (*carry >> 32);
  *carry = (a >> 32) * (b >> 32) + (left >> 32) + (right >> 32);
  return right << 32 | (low & half);
#endif
}

// The product of two fractions of n limbs, without the terms a[i]·b[j] with i + j < n - 1. It is too small by
// less than n units in the last place: n - 1 for those terms and 1 for the final cut. `out` may be a or b.
OFFCENTER_HZ_INLINE void offcenter_hz_multiply(size_t n, const uint64_t* a, const uint64_t* b,
                                               uint64_t* out) {
  uint64_t sum[OFFCENTER_HZ_MAX_LIMBS + 1];
  sum[0] = 0;
  OFFCENTER_HZ_UNROLL
  for (size_t i = 0; i < n; ++i) {
    uint64_t carry = 0;
    OFFCENTER_HZ_UNROLL
    for (size_t k = 0; k <= i; ++k)
      sum[k] = offcenter_hz_multiply_add(a[i], b[n - 1 - i + k], sum[k], &carry);
    sum[i + 1] = carry;
  }
  // Opaque, so that the loop does not become a call to memcpy.
  OFFCENTER_HZ_UNROLL
  for (size_t i = 0; i < n; ++i) out[i] = offcenter_hz_opaque(sum[i + 1]);
}

// ρ(x) as exp(-z)^(2^16) with z = x²·rate < 2^-8, for x < widths[0] and n = table->limbs. Squaring stands in
// for the usual shift by a secret amount. The error bound is derived in ziggurat_table.cc.
OFFCENTER_HZ_INLINE void offcenter_hz_gaussian(const offcenter_hz_table* table, size_t n, uint32_t x,
                                               uint64_t* rho) {
  const uint64_t square = (uint64_t)x * x;
  uint64_t z[OFFCENTER_HZ_MAX_LIMBS];
  uint64_t carry = 0;
  offcenter_hz_multiply_add(square, table->rate[0], 0, &carry);
  const uint64_t* coefficient = table->factorials + table->degree * n;
  OFFCENTER_HZ_UNROLL
  for (size_t i = 0; i < n; ++i) {
    z[i] = offcenter_hz_multiply_add(square, table->rate[i + 1], 0, &carry);
    rho[i] = offcenter_hz_opaque(coefficient[i]);
  }
  // Each step stays in [0, 1), since z/(k+1)! < 1/k!.
  while (coefficient != table->factorials) {
    coefficient -= n;
    offcenter_hz_multiply(n, rho, z, rho);
    uint64_t borrow = 0;
    OFFCENTER_HZ_UNROLL
    for (size_t i = 0; i < n; ++i) rho[i] = offcenter_hz_subtract(coefficient[i], rho[i], &borrow);
  }
  for (int i = 0; i < OFFCENTER_HZ_SQUARINGS; ++i) offcenter_hz_multiply(n, rho, rho, rho);
}

// The same from table->rhos, of which it reads every entry.
OFFCENTER_HZ_INLINE void offcenter_hz_look_up(const offcenter_hz_table* table, size_t n, uint32_t x,
                                              uint64_t* rho) {
  OFFCENTER_HZ_UNROLL
  for (size_t i = 0; i < n; ++i) rho[i] = offcenter_hz_opaque(0);
  const uint64_t* entry = table->rhos;
  for (uint32_t other = 0; other < table->widths[0]; ++other, entry += n) {
    const uint64_t mask = offcenter_hz_opaque(0 - offcenter_hz_less(other ^ x, 1));
    OFFCENTER_HZ_UNROLL
    for (size_t i = 0; i < n; ++i) rho[i] |= entry[i] & mask;
  }
}

OFFCENTER_HZ_INLINE uint32_t offcenter_hz_load32(const uint8_t* bytes) {
  return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

OFFCENTER_HZ_INLINE uint64_t offcenter_hz_height_test_with(const offcenter_hz_table* table, size_t n,
                                                           uint32_t x, uint64_t bottom, uint64_t height,
                                                           const uint8_t* u) {
  uint64_t rho[OFFCENTER_HZ_MAX_LIMBS];
  if (table->rhos != NULL) {  // NOLINT(modernize-use-nullptr): C99 has none
    offcenter_hz_look_up(table, n, x, rho);
  } else {
    offcenter_hz_gaussian(table, n, x, rho);
  }
  uint64_t point = 0;
  uint64_t curve = 0;
  uint64_t borrow = 0;
  OFFCENTER_HZ_UNROLL
  for (size_t i = 0; i < n; ++i) {
    const uint64_t word = offcenter_hz_load32(u + 8 * i) | (uint64_t)offcenter_hz_load32(u + 8 * i + 4) << 32;
    offcenter_hz_subtract(offcenter_hz_multiply_add(word, height, 0, &point),
                          offcenter_hz_multiply_add(rho[i], table->peak, 0, &curve), &borrow);
  }
  offcenter_hz_subtract(point + bottom, curve, &borrow);
  return borrow;
}

// 1 if bottom + u·height < peak·ρ(x), where u is the fraction in the given 8·limbs bytes.
static inline uint64_t offcenter_hz_height_test(const offcenter_hz_table* table, uint32_t x, uint64_t bottom,
                                                uint64_t height, const uint8_t* u) {
  // Constant lengths let the compiler keep the limbs in registers.
  if (table->limbs == 2) return offcenter_hz_height_test_with(table, 2, x, bottom, height, u);
  if (table->limbs == 3) return offcenter_hz_height_test_with(table, 3, x, bottom, height, u);
  if (table->limbs == 4) return offcenter_hz_height_test_with(table, 4, x, bottom, height, u);
  return offcenter_hz_height_test_with(table, 5, x, bottom, height, u);
}

// Sets *x from a trial's 32-bit number, and returns 1 if the trial stands. Each x < width stands for exactly
// `height` of the 2^32 numbers, so there is no modulo bias, and rectangles need not have equal areas. Zero
// stands with one sign only.
OFFCENTER_HZ_INLINE uint64_t offcenter_hz_place(uint32_t number, uint32_t negative, uint32_t width,
                                                uint64_t height, uint32_t* x) {
  const uint64_t product = (uint64_t)number * width;
  *x = (uint32_t)(product >> 32);
  return offcenter_hz_less(product & 0xFFFFFFFF, width * height) & ~offcenter_hz_less(*x, negative);
}

OFFCENTER_HZ_INLINE uint32_t offcenter_hz_rectangle(const offcenter_hz_table* table, const uint8_t* trial) {
  return (((uint32_t)trial[4] | (uint32_t)trial[5] << 8) >> 1) & (table->rectangles - 1);
}

OFFCENTER_HZ_INLINE int32_t offcenter_hz_signed(uint32_t x, uint32_t negative) {
  return ((int32_t)x ^ -(int32_t)offcenter_hz_opaque(negative)) + (int32_t)negative;
}

// One draw, not in constant time. A trial takes one of two times, and reads the table at the rectangle that
// it drew. For a secret output, call offcenter_hz_sample_strict.
OFFCENTER_HZ_INLINE int32_t offcenter_hz_sample_two_path(const offcenter_hz_table* table,
                                                         offcenter_hz_source source, void* context) {
  for (;;) {
    const uint8_t* trial = source(context, OFFCENTER_HZ_TRIAL_BYTES);
    const uint32_t negative = trial[4] & 1;
    uint32_t i = offcenter_hz_rectangle(table, trial);
    // A leak that this form accepts: whoever sees addresses learns that |x| < widths[i].
    OFFCENTER_DECLASSIFY(i);
    const uint64_t bottom = table->floors[i];
    const uint64_t height = table->floors[i + 1] - bottom;
    uint32_t x;
    const uint64_t stands =
        offcenter_hz_place(offcenter_hz_load32(trial), negative, table->widths[i], height, &x);
    uint64_t fast = offcenter_hz_opaque(stands & offcenter_hz_less(x, table->widths[i + 1]));
    // The other leak that it accepts: outputs of the slow path tend to be larger.
    OFFCENTER_DECLASSIFY(fast);
    if (fast != 0) return offcenter_hz_signed(x, negative);
    const uint8_t* u = source(context, (size_t)8 * table->limbs);
    uint64_t accept = offcenter_hz_opaque(stands & offcenter_hz_height_test(table, x, bottom, height, u));
    // Safe: trials are independent, so a rejected one says nothing about the output.
    OFFCENTER_DECLASSIFY(accept);
    if (accept != 0) return offcenter_hz_signed(x, negative);
  }
}

// One draw, in constant time. Every trial reads the whole table and takes the height test.
OFFCENTER_HZ_INLINE int32_t offcenter_hz_sample_strict(const offcenter_hz_table* table,
                                                       offcenter_hz_source source, void* context) {
  for (;;) {
    const uint8_t* trial = source(context, OFFCENTER_HZ_TRIAL_BYTES + (size_t)8 * table->limbs);
    const uint32_t negative = trial[4] & 1;
    const uint32_t chosen = offcenter_hz_rectangle(table, trial);
    uint32_t width = 0;
    uint64_t bottom = 0;
    uint64_t top = 0;
    for (uint32_t i = 0; i < table->rectangles; ++i) {
      const uint64_t mask = offcenter_hz_opaque(0 - offcenter_hz_less(i ^ chosen, 1));
      width |= table->widths[i] & (uint32_t)mask;
      bottom |= table->floors[i] & mask;
      top |= table->floors[i + 1] & mask;
    }
    uint32_t x;
    const uint64_t stands = offcenter_hz_place(offcenter_hz_load32(trial), negative, width, top - bottom, &x);
    uint64_t accept = offcenter_hz_opaque(
        stands & offcenter_hz_height_test(table, x, bottom, top - bottom, trial + OFFCENTER_HZ_TRIAL_BYTES));
    // Safe: trials are independent and alike, so their number is independent of the output.
    OFFCENTER_DECLASSIFY(accept);
    if (accept != 0) return offcenter_hz_signed(x, negative);
  }
}
