// The vector loops of numbers in three limbs or more. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/ring/fourier/layout.h"
#include "offcenter/ring/fourier/precision.h"
#include "offcenter/ring/fourier/words.h"

namespace offcenter::internal {

struct LimbKernels {
  // Bit `last_bit` of each of N integers becomes the ulp, and may be negative. They are folded as
  // coefficients if `slot_at` is null; otherwise place i takes integers 2·slot_at[i] and 2·slot_at[i] + 1.
  void (*load)(Words in, const uint32_t* slot_at, size_t degree, long last_bit, Precision precision,
               double* blocks);
  void (*forward)(double* blocks, size_t n, Twiddles twiddles, Precision precision);
  void (*inverse)(double* blocks, size_t n, Twiddles twiddles, Precision precision);
  // out = a·b/2^shift, or out plus that, for a shift that is not negative. A null b is 1.
  void (*multiply)(const double* a, const double* b, size_t n, long shift, bool adds, Precision precision,
                   double* out);
  // Unfolds N coefficients whose ulp is 2^-fraction_bits, for fraction_bits ≥ 1.
  void (*split)(const double* blocks, size_t degree, long fraction_bits, Precision precision,
                MutableWords whole, double* rest);
};

LimbKernels ChooseLimbKernels(const SlotLayout& layout, Precision precision);

}  // namespace offcenter::internal
