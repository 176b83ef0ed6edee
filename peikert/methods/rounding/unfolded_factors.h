// Arb's factors as those of the dense route. Internal.
#pragma once

#include "offcenter/peikert/methods/rounding/factors.h"

namespace offcenter::internal {

// In the order of the coordinates. For N ≥ 2.
DenseFactors Unfolded(const FactorProblem& problem, const Factors& factors, size_t precision);

}  // namespace offcenter::internal
