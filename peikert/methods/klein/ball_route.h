// Klein's sampler in ball arithmetic: slow, for any size, and the reference for the fast routes. Internal.
#pragma once

#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/exact_finish.h"
#include "offcenter/peikert/methods/klein/ball_factors.h"
#include "offcenter/peikert/methods/klein/leaves.h"

namespace offcenter::internal::klein {

class ExactRoute {
 public:
  // With an extra_radius of 1 or more, no double enters a draw.
  explicit ExactRoute(const LatticeParameters& parameters) : parameters_(parameters) {}

  // Lets the draws start from factors that are computed already.
  void Adopt(BallFactors factors) const;

  // The coordinates of a vector.
  std::vector<Integer> Draw(const Center& center, const Key& key) const;

 private:
  struct Stage {
    BallFactors factors;
    std::vector<Ball> widths;
    std::vector<std::optional<quantile::PairWidth>> pair_widths;
  };
  class Walk;

  Stage StageOf(BallFactors factors) const;

  LatticeParameters parameters_;
  FactorCache<Stage> stages_;
};

}  // namespace offcenter::internal::klein
