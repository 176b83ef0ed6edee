// Klein's fast factors as the tables of a saved sampler, which docs/saved-samplers.md lists. Internal.
#pragma once

#include <optional>

#include "offcenter/peikert/methods/klein/fast_route.h"

namespace offcenter::internal::klein {

void SaveFactors(const FastFactors& factors, Tables& tables);

// Nothing unless every table is there. Throws ParseError for one that cannot be right.
std::optional<FastFactors> LoadFactors(const LatticeParameters& parameters, const Tables& tables);

}  // namespace offcenter::internal::klein
