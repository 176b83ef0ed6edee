// How a wide isochronous draw is made of narrow ones, as docs/internals/stream.md defines it. Internal.
//
// The draw is X_0 + t_1·(X_1 + t_2·(X_2 + ...)). Each X_i has the width b; X_0 has the draw's center, and the
// others 0. After Peikert, Crypto 2010, Theorem 3.1, and Micciancio and Walter, Crypto 2017.
#pragma once

#include <cstdint>
#include <vector>

#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

struct ConvolutionPlan {
  // For σ from 1.2 to 2^49. Up to 64 there is X_0 alone, with b = σ.
  ConvolutionPlan(const Width& width, int security);

  Width base;
  std::vector<int64_t> multipliers;  // from t_1 on
  int draw_bytes;                    // of each X_i
  double distance_log2;
};

}  // namespace offcenter::internal
