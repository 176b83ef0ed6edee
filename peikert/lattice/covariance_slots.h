// A covariance in the Fourier basis, in ball arithmetic. Internal.
#pragma once

#include <vector>

#include "offcenter/peikert/lattice/covariance.h"

#include "offcenter/peikert/lattice/slot_matrix.h"

namespace offcenter::internal {

// One Hermitian matrix for each slot. The transform has the covariance's degree.
std::vector<SlotMatrix> CovarianceSlots(const Covariance& covariance, const BallTransform& transform,
                                        long precision);

}  // namespace offcenter::internal
