#include "offcenter/check/vector_moments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace offcenter::internal {

void VectorMoments::Add(std::span<const double> x) {
  for (size_t m = 0; m < x.size(); ++m) sums_[m] += x[m];
  longest_ = std::max(longest_, std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
  products_ += std::inner_product(x.begin(), x.end(), previous_.begin(), 0.0);
  previous_.assign(x.begin(), x.end());
  ++count_;
}

Finding VectorMoments::TestMean(const Smoothness& smoothness) const {
  const auto n = static_cast<double>(count_);
  const double drift = std::inner_product(sums_.begin(), sums_.end(), sums_.begin(), 0.0) / n;
  return {"mean", TestLengthOfSum(drift, count_, smoothness),
          Printed("it lies %.3g sigma from the center, expected about %.3g", std::sqrt(drift / n),
                  std::sqrt(smoothness.dimension / n))};
}

Finding VectorMoments::TestExtreme(const Smoothness& smoothness) const {
  return {"extreme", Bonferroni(TestLengthOfSum(longest_, 1, smoothness), static_cast<double>(count_)),
          Printed("the farthest vector lies %.4g sigma from its center, a typical one %.4g",
                  std::sqrt(longest_), std::sqrt(smoothness.dimension))};
}

// The products of neighbours are one form of all the vectors, with eigenvalues between -1 and 1.
Finding VectorMoments::TestNeighbours(const Smoothness& smoothness) const {
  return {"neighbours", TestForm(products_, count_, {0, smoothness.dimension / 2, -1, 1}, smoothness),
          Printed("successive vectors have correlation %+.2g",
                  products_ / static_cast<double>(count_) / smoothness.dimension)};
}

}  // namespace offcenter::internal
