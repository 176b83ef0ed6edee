// The normal quantile to a few hundred bits, from Taylor series around the nodes of dynamic/normal_table.h.
// That is some ten times as fast as Arb's inverse of erfc. Internal.
#pragma once

#include <cstdint>
#include <vector>

#include "offcenter/sampler/core/fork.h"

#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal::klein {

// Each series is computed when it is first needed. Threads may share it.
class WideQuantiles {
 public:
  // For results of up to this many bits.
  explicit WideQuantiles(long bits);

  // Encloses -Φ⁻¹(n/2^32), for an n from `whole` to whole + 1 ≤ 2^31.
  Ball Deviation(const Ball& n, uint32_t whole, long bits) const;

 private:
  std::vector<Ball> Series(double node) const;

  long bits_;
  std::vector<Lazy<std::vector<Ball>>> series_;
};

}  // namespace offcenter::internal::klein
