// The tests of gadget preimages that need no trapdoor. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"
#include "offcenter/check/vector_moments.h"

namespace offcenter::internal {

// Of the first d polynomials, of the rest of the top block, and of all others. The first two differ only
// under dropped digits.
struct BlockSigmas {
  double first;
  double top;
  double bottom;
};

class Moments {
 public:
  // For vectors of `columns` polynomials. The top block is those from `first`, which may be 0, to before
  // `top`.
  Moments(size_t degree, size_t first, size_t top, size_t columns);

  // Takes each coefficient over its σ.
  void Add(std::span<const double> x);
  uint64_t count() const { return vectors_.count(); }

  // Both need a vector, and the tests need smoothness.Epsilon() < 1.
  std::vector<Finding> Test(const Smoothness& smoothness) const;
  std::vector<CheckReport::Bar> Bars() const;

 private:
  size_t degree_;
  size_t first_;
  size_t top_;
  std::vector<double> squares_;  // of each polynomial, summed over the vectors
  VectorMoments vectors_;
};

}  // namespace offcenter::internal
