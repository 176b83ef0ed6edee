// Peikert's and the hybrid sampler in constant time: docs/internals/stream/constant-time.md. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/methods/constant_time/limits.h"
#include "offcenter/peikert/methods/constant_time/secret_route.h"

namespace offcenter::internal {

// For one of those two. Throws OutOfRange, naming the limit, for what does not fit.
std::unique_ptr<LatticeMethod> BuildConstantTime(LatticeAlgorithm algorithm,
                                                 const LatticeParameters& parameters);

// The limits that need no factors.
void RequireConstantTimeSizes(size_t rank, size_t columns, size_t degree, const Width& width,
                              const LatticeOptions& options);

// Refuses what does not fit, and is not constant time itself. `factors` are the problem's first.
SecretRoute MakeSecretRoute(const LatticeParameters& parameters, const FactorProblem& problem,
                            Factors factors, const PublicLimits& limits, bool has_feedback);

}  // namespace offcenter::internal
