// The least σ of Klein's sampler, and the factors that it starts from. Internal.
#pragma once

#include <optional>

#include "offcenter/peikert/lattice/dense_factors.h"
#include "offcenter/peikert/methods/klein/ball_factors.h"
#include "offcenter/peikert/methods/klein/fast_route.h"

namespace offcenter::internal::klein {

Rational LeastSigma(const Basis& basis, const LatticeOptions& options);

// The rest throws OutOfRange, naming the least σ, if the width is too small.

struct SetUp {
  std::optional<FastFactors> fast;   // over a ring, unless every vector needs Arb
  std::optional<BallFactors> balls;  // unless the rest was saved
};
SetUp ComputeSetUp(const LatticeParameters& parameters);

struct DenseSetUp : DenseFactors {
  std::vector<Ball> widths;
};
// Nothing if the precision is too low.
std::optional<DenseSetUp> ComputeDenseSetUp(const LatticeParameters& parameters, size_t precision);

// CoordinateAt of each step.
std::vector<size_t> DrawOrder(const Basis& basis);

}  // namespace offcenter::internal::klein
