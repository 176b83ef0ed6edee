// The gadget g = (1, b, …, b^(k-1)) modulo q, and the rational numbers that its samplers start from.
// Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/peikert/gadget/coset/gadget_options.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

struct Gadget {
  // Throws OutOfRange unless 2 ≤ base < q ≤ 2^62.
  Gadget(int64_t modulus, int64_t digit_base);

  int64_t q;
  int64_t base;
  size_t digits;  // k, the least with b^k ≥ q
};

// Irrational widths and variances become multiples of 2^-kWidthBits.
inline constexpr int kWidthBits = 384;

// Throws OutOfRange unless σ ≤ 2^128.
void RequireGadgetWidth(const Width& width);
// σ², rounded up to such a multiple if the width is given as s.
mpq_class RationalVariance(const Width& width);
// The greatest such multiple whose square is at most `square`.
mpq_class RootBelow(const mpq_class& square);

// Throws OutOfRange if ε or λ is past its limits.
Rational GadgetSmoothing(const GadgetOptions& options);
// r: the least multiple of 2^-16 above the smoothing parameter of Z^dimension.
mpq_class SmoothWidth(size_t dimension, const GadgetOptions& options);
// r²·(b² + 1), the least variance on a coset of the gadget's lattice.
mpq_class LeastGadgetVariance(const Gadget& gadget, const mpq_class& r);

}  // namespace offcenter::internal
