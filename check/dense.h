// Gram-Schmidt in doubles, for a plain basis that is so large that ball arithmetic would take minutes.
// Internal.
#pragma once

#include <vector>

#include "offcenter/check/geometry.h"

namespace offcenter::internal {

// Fills in the geometry's matrices, and returns the logarithms of the diagonal of L. Returns none if the
// basis is small or of a ring, or if its condition could spoil their first six digits.
std::vector<double> MeasureDense(Geometry& geometry);

}  // namespace offcenter::internal
