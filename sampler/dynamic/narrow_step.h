// The step below σ = 1, in vector code: the sum of sum_step.h, with a fixed number of weights. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/dynamic/series_step.h"

namespace offcenter::internal::dynamic {

// The kernels take any doubles, NaN too, and need rounding to nearest. They decide only where least_sigma ≤ σ
// < 1 and |c| ≤ SeriesKernels::kGreatestCenter, for a least_sigma of 0.0999 or more.
struct NarrowKernels {
  // Those of ActiveSimd().
  static NarrowKernels Active();

  // The draw, or SeriesKernels::kOpen.
  int64_t (*decide_one)(double least_sigma, double sigma, double center, const uint8_t* leading);
  // Writes the draws that it decides, and leaves the others as they are.
  void (*decide)(double least_sigma, const SeriesBatch& batch, int64_t* out);
};

}  // namespace offcenter::internal::dynamic
