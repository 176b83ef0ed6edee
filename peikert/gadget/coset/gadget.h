// The rational numbers that the gadget's samplers start from. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/peikert/gadget/coset/gadget_options.h"
#include "offcenter/ring/gadget.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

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
mpq_class LeastGadgetVariance(int64_t base, const mpq_class& r);

}  // namespace offcenter::internal
