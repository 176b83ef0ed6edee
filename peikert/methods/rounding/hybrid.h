// The hybrid sampler. With B·B* = L·D·L* and L unit lower triangular, C = B⁻¹·L, A = √(σ²/D - r²) and K = I -
// L. Internal.
#pragma once

#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {

const MethodKind& HybridKind();
FactorProblem HybridProblem(const LatticeParameters& parameters);

}  // namespace offcenter::internal
