// Klein's fast route for N = 1, where a batch of vectors is three matrix products. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/methods/klein/fast_route.h"

namespace offcenter::internal::klein {

// Null if RoundBasis does not take the basis.
std::unique_ptr<FastRoute> MakeDenseRoute(const LatticeParameters& parameters, FastFactors factors);

}  // namespace offcenter::internal::klein
