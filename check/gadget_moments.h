// The tests of gadget preimages that need no trapdoor. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"

namespace offcenter::internal {

class Moments {
 public:
  // For vectors of `columns` polynomials, of which the first `top` make the top block.
  Moments(size_t degree, size_t top, size_t columns);

  // Takes each coefficient over its σ.
  void Add(std::span<const double> x);
  uint64_t count() const { return count_; }

  // Both need a vector, and the tests need smoothness.Epsilon() < 1.
  std::vector<Finding> Test(const Smoothness& smoothness) const;
  std::vector<CheckReport::Bar> Bars() const;

 private:
  size_t degree_;
  size_t top_;
  uint64_t count_ = 0;
  // Sums over the vectors.
  std::vector<double> sums_;
  std::vector<double> squares_;  // of each polynomial
  double products_ = 0;          // with the vector before
  std::vector<double> previous_;
  double longest_ = 0;  // squared
};

}  // namespace offcenter::internal
