// The tests that need only how many samples fell in each cell. Internal.
#pragma once

#include <cstdint>
#include <vector>

#include "offcenter/check/cells.h"
#include "offcenter/check/findings.h"

namespace offcenter::internal {

struct Histogram {
  const Cells& cells;
  const std::vector<uint64_t>& counts;
  uint64_t total;

  Finding TestChiSquare() const;
  Finding TestEachCell() const;
  // The mean, the variance, the skewness and the kurtosis.
  std::vector<Finding> TestMoments() const;
  Finding TestTails() const;
  // At most about 60, over ±4σ.
  std::vector<CheckReport::Bar> Bars() const;
};

}  // namespace offcenter::internal
