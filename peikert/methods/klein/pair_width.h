// The width of one of Klein's integer draws, as the steps in doubles take it. Internal.
#pragma once

#include "offcenter/sampler/quantile/double_pair.h"

namespace offcenter::internal::klein {

using dynamic::DoublePair;

struct PairWidth {
  static constexpr double kLeast = 0.41;
  static constexpr double kLimit = 0x1p57;
  static constexpr double kGreatestError = 0x1p-60;

  DoublePair sigma;
  double error;  // relative
};

}  // namespace offcenter::internal::klein
