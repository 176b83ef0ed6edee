// Checks σ against a basis, and finds the factors for Klein's routes by the quickest way that is good enough.
// Internal.
#pragma once

#include <optional>

#include "offcenter/peikert/methods/klein/fast_route.h"

#include "offcenter/peikert/methods/klein/ball_factors.h"

namespace offcenter::internal::klein {

Rational LeastSigma(const Basis& basis, const LatticeOptions& options);

// At least one is set.
struct SetUp {
  std::optional<FastFactors> fast;
  std::optional<BallFactors> balls;
};

// Throws OutOfRange, naming the least σ, if the width is too small.
SetUp ComputeSetUp(const LatticeParameters& parameters);

}  // namespace offcenter::internal::klein
