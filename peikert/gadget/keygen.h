// Generates gadget trapdoors.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

// The defaults are above 120 bits, by the estimate of hardness.h.
struct GadgetParameters {
  size_t degree = 1024;
  Moduli q = 8380417;
  size_t rank = 1;
  int64_t base = 2;
  // Of R's coefficients, with σ from 0.3 to 2^30. A is pseudorandom if module-LWE is hard at this width.
  Width trapdoor_width = Width::Sigma(Rational(16, 5));
  // How many of the lowest digits get no columns, and the bound that tags then have.
  size_t drop = 0;
  Rational tag_bound = kDefaultTagBound;
  GadgetOrder order = GadgetOrder::kRows;
  // The key records these. With a width among them, R is drawn again until that is accepted.
  PreimageParameters preimages = {};
};

// The bound that every key with these parameters keeps its greatest singular value below, and carries as its
// singular_bound(). It is near σ·√N·(√(dk) + √(2d) + log₂(N)/10).
int64_t GadgetSingularBound(const GadgetParameters& parameters);

// Ā = [I | Â] with a uniform Â, and a Gaussian R. It uses up one of the source's vector indices.
GadgetKey GenerateGadgetKey(const GadgetParameters& parameters, Rng& rng);

}  // namespace offcenter
