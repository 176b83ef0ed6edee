// The largest eigenvalue of one slot's matrix, in ball arithmetic. Internal.
#pragma once

#include <optional>

#include "offcenter/peikert/lattice/slot_matrix.h"

namespace offcenter::internal {

// Encloses that of a nonzero positive semidefinite matrix, to about a fifth of the precision. It may stop
// early below `to_beat`.
std::optional<Ball> LargestEigenvalue(SlotMatrix matrix, const Ball& to_beat, long precision);

}  // namespace offcenter::internal
