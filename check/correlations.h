// Whether the parts of whitened vectors along any two secret directions are correlated. A covariance that is
// wrong off its diagonal may leave all their variances right. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"
#include "offcenter/check/fourier.h"

namespace offcenter::internal {

class Correlations {
 public:
  // For a rank of at least 2.
  Correlations(size_t rank, size_t degree);

  // A vector along the geometry's directions.
  void Add(std::span<const Complex> along);
  Finding Test(const Smoothness& smoothness) const;

 private:
  size_t rank_;
  size_t degree_;
  size_t slot_count_;
  uint64_t count_ = 0;
  std::vector<Complex> products_;  // for each pair of rows, and each slot
};

}  // namespace offcenter::internal
