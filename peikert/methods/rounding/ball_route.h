// A draw in ball arithmetic, at whatever precision it takes. It defines the output; the fast route only finds
// the same coordinates sooner. Internal.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/peikert/methods/rounding/draw.h"
#include "offcenter/sampler/core/fork.h"

#include "offcenter/peikert/methods/rounding/factors.h"

namespace offcenter::internal {

// Draws the next coordinate, if it is the same for all centers between these two.
using BallRounding = std::function<std::optional<Integer>(const Rational& lower, const Rational& upper)>;

// z from the perturbation's integers, if the factors' precision decides it. Coordinates come in the stream's
// order.
std::optional<std::vector<Integer>> RoundInBalls(const Basis& basis, const Factors& factors,
                                                 const Center& center, std::span<const Integer> integers,
                                                 const BallRounding& round);

class BallRoute {
 public:
  BallRoute(FactorProblem problem, IntegerSamplers samplers, int log_w)
      : problem_(std::move(problem)), samplers_(std::move(samplers)), log_w_(log_w) {}

  // z, the vector's coordinates in the basis.
  std::vector<Integer> Round(const Center& center, const Key& perturbation_key,
                             const Key& rounding_key) const;

 private:
  const Factors& FactorsAt(long precision) const;

  FactorProblem problem_;
  IntegerSamplers samplers_;
  int log_w_;
  // By precision, and computed on first need: most samplers never take this route.
  Guarded<std::map<long, Factors>> factors_;
};

}  // namespace offcenter::internal
