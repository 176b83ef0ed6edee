// A rational lattice is sampled and checked as an integer one that is Basis::scale() times as large. These
// stretch the rest of the problem with it, exactly. Internal.
#pragma once

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/peikert/lattice/covariance.h"

namespace offcenter::internal {

Width Stretched(const Width& width, const Basis& basis);
// Throws InvalidArgument beside a Gram matrix.
Covariance Stretched(const Covariance& covariance, const Basis& basis);
// The center is not secret. Under a Gram matrix it is coordinates, which stay.
Center Stretched(const Center& center, const Basis& basis);

}  // namespace offcenter::internal
