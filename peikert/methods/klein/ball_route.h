// Klein's sampler in ball arithmetic: slow, for any size, and the reference for the fast routes. Internal.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "offcenter/peikert/methods/klein/ball_factors.h"
#include "offcenter/peikert/methods/klein/widths.h"

namespace offcenter::internal::klein {

class BallRoute {
 public:
  // With an extra_radius of 1 or more, no double enters a draw.
  explicit BallRoute(const LatticeParameters& parameters) : parameters_(parameters) {}
  BallRoute(const BallRoute&) = delete;
  BallRoute& operator=(const BallRoute&) = delete;
  ~BallRoute();

  // Lets the draws start from factors that are computed already.
  void Adopt(BallFactors factors) const { Keep(std::move(factors)); }

  // The coordinates of a vector.
  std::vector<Integer> Draw(const Center& center, const Key& key) const;

 private:
  struct Stage;
  class Walk;

  const Stage* Keep(BallFactors factors) const;

  LatticeParameters parameters_;
  // The factors computed so far, the latest first. There is no lock, so a fork cannot leave one held.
  mutable std::atomic<const Stage*> stages_ = nullptr;
};

}  // namespace offcenter::internal::klein
