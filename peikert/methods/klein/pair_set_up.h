// Klein's set-up over a ring in pairs of doubles, for N ≥ 2. Each call gives nothing where pairs do not
// settle it, which leaves it to Arb. Internal.
#pragma once

#include <optional>

#include "offcenter/peikert/methods/klein/fast_route.h"

namespace offcenter::internal::klein {

// Encloses the greatest squared Gram-Schmidt norm, to some 50 bits.
std::optional<Ball> LongestRowInPairs(const Basis& basis);

// Only for a width that is large enough.
std::optional<FastFactors> FactorsInPairs(const LatticeParameters& parameters);

}  // namespace offcenter::internal::klein
