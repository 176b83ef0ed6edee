// Peikert's sampler for a covariance S. The coordinates have the covariance Σ = (B·S⁻¹·B*)⁻¹ around c·C, with
// C = S⁻¹·B*·Σ. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/lattice/covariance.h"

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/rounding/factors.h"

namespace offcenter::internal {

// The options are as in LatticeParameters. Both throw InvalidArgument if the two matrices do not fit
// together.
FactorProblem CovarianceProblem(const Basis& basis, const Covariance& covariance,
                                const LatticeOptions& options);
std::unique_ptr<LatticeMethod> BuildWithCovariance(const Basis& basis, const Covariance& covariance,
                                                   const LatticeOptions& options, const Tables& saved);
// Of six significant digits, and above r² times the largest eigenvalue of B·S⁻¹·B*.
Rational LeastScale(const Basis& basis, const Covariance& covariance, const Width& r);

// Bounds each coordinate of a unit vector's image under a projection that is orthogonal for S⁻¹.
double ProjectionStretch(const Covariance& covariance);

}  // namespace offcenter::internal
