// The tests that any Gaussian vectors must pass, whatever their lattice: of their mean, of the farthest, and
// of successive ones. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"

namespace offcenter::internal {

class VectorMoments {
 public:
  explicit VectorMoments(size_t size) : sums_(size), previous_(size) {}

  // A vector less its center, over σ.
  void Add(std::span<const double> x);
  uint64_t count() const { return count_; }

  Finding TestMean(const Smoothness& smoothness) const;
  Finding TestExtreme(const Smoothness& smoothness) const;
  Finding TestNeighbours(const Smoothness& smoothness) const;

 private:
  std::vector<double> sums_;
  std::vector<double> previous_;
  double longest_ = 0;  // squared
  double products_ = 0;
  uint64_t count_ = 0;
};

}  // namespace offcenter::internal
