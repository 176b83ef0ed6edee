// Peikert's and the hybrid sampler in constant time: docs/stream/constant-time.md. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/lattice/method.h"

namespace offcenter::internal {

// Throws InvalidArgument for another algorithm, and OutOfRange, naming the limit, for what does not fit.
std::unique_ptr<LatticeMethod> BuildConstantTime(LatticeAlgorithm algorithm,
                                                 const LatticeParameters& parameters);

}  // namespace offcenter::internal
