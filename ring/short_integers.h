// The passes over a small center that is new for each draw, as a preimage's is, in vector code. Internal.
#pragma once

#include <cstdint>
#include <span>

namespace offcenter::internal {

// Whether all are from 0 to limit - 1, for a positive limit.
bool AreResidues(std::span<const int64_t> values, int64_t limit);

// Writes the values, or their negatives, in both forms. Both are of no use unless it returns true, which says
// that all fit.
bool ToShorts(std::span<const int64_t> values, bool negate, int16_t* shorts, double* doubles);

}  // namespace offcenter::internal
