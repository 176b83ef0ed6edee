// Builds the constant-time route, or refuses what does not fit it. Not constant time. Internal.
#pragma once

#include "offcenter/peikert/methods/constant_time/limits.h"
#include "offcenter/peikert/methods/constant_time/secret_route.h"

namespace offcenter::internal {

// The limits that need no factors.
void RequireConstantTimeSizes(size_t rank, size_t columns, size_t degree, const Width& width,
                              const LatticeOptions& options);

// `factors` are the problem's first.
SecretRoute MakeSecretRoute(const LatticeParameters& parameters, const FactorProblem& problem,
                            Factors factors, const PublicLimits& limits, bool has_feedback);

}  // namespace offcenter::internal
