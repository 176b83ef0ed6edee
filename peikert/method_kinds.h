// From a LatticeAlgorithm to its method. Internal.
#pragma once

#include "offcenter/peikert/lattice/method.h"

namespace offcenter::internal {

// Throws InvalidArgument for a number that is no enumerator.
const MethodKind& KindOf(LatticeAlgorithm algorithm);

}  // namespace offcenter::internal
