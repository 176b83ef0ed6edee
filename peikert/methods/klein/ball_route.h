// Klein's sampler in ball arithmetic: slow, for any size, and the reference for the fast routes. Internal.
#pragma once

#include <functional>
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

  // Another stream's draw at a leaf, or nothing if the balls are too wide.
  using LeafDraw = std::function<std::optional<Integer>(size_t step, const Ball& center, const Ball& width,
                                                        long precision)>;

  // The coordinates of a vector.
  std::vector<Integer> Draw(const Center& center, const Key& key, const LeafDraw& leaf = nullptr) const;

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
