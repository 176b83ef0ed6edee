// Peikert's sampler: C = B⁻¹, K = 0, and A is upper triangular with A*A = σ²(B·B*)⁻¹ - r²I. Internal.
#pragma once

#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {

const MethodKind& PeikertKind();
FactorProblem PeikertProblem(const LatticeParameters& parameters);

// Sets A and the variance from the covariance that the coordinates should have.
Definite FactorPerturbation(SlotMatrix covariance, const Ball& r_squared, long precision, SlotFactors& out);

}  // namespace offcenter::internal
