// Klein's fast route for N ≥ 2. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/methods/klein/fast_route.h"

namespace offcenter::internal::klein {

std::unique_ptr<FastRoute> MakeRingRoute(const LatticeParameters& parameters, FastFactors factors);

}  // namespace offcenter::internal::klein
