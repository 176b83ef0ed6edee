// Klein's algorithm on the gadget's lattice, in k steps and exact numbers. Internal.
//
// With G_i = 1 + b² + … + b^(2i-2), the digits z with Σ b^i·z_i = v mod q come from
//
//   step 0:      j   around -v/q          at the width σ·√G_k/q              t = v + q·j
//   step k - i:  z_i around t·b^i/G_(i+1) at the width σ·√(G_i/G_(i+1))      t = t - b^i·z_i
//
// and z_0 = t. Each width is rounded down by RootBelow, and each draw is one of the dynamic sampler.
#pragma once

#include <span>
#include <vector>

#include "offcenter/peikert/gadget/coset/gadget.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter::internal {

// It draws around t·scale, and takes the draw times `weight` off t, which starts as v.
struct DigitStep {
  Width width;
  mpq_class scale;
  int64_t weight;
};

std::vector<DigitStep> DigitSteps(const Gadget::Block& gadget, const mpq_class& variance);

// Each step for all the values before the next. Digit i of value c is at i·values.size() + c.
std::vector<Integer> ExactDigits(std::span<const DigitStep> steps, std::span<const int64_t> values, Rng& rng,
                                 bool by_arb_alone);

// Bounds the distance that `draws` such draws add, with the rounding of their widths.
double DigitDrawsDistance(size_t draws);

}  // namespace offcenter::internal
