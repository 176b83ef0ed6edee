// The test of drift for integers, also at widths where Z is not smooth. Internal.
#pragma once

#include <cstddef>
#include <vector>

#include "offcenter/check/cells.h"
#include "offcenter/check/drift.h"
#include "offcenter/check/scale.h"

namespace offcenter::internal {

// From σ = 1.25 on it follows (v - c)/σ. Below, it follows the shares of high, of low and of far values.
class IntegerDrift {
 public:
  IntegerDrift(const Cells& cells, const Scale& scale);

  void Add(double position, size_t cell);
  Finding Test() const;

 private:
  struct Score {
    Drift drift;
    std::vector<double> by_cell;  // empty for the position itself
  };

  std::vector<Score> scores_;
};

}  // namespace offcenter::internal
