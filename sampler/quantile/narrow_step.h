// The step below σ = 1, in vector code: the sum of sum_step.h, with a fixed number of weights. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/quantile/series_step.h"

namespace offcenter::internal::dynamic {

// Writes the draws that it decides, and leaves the others as they are. It takes any doubles, NaN too, and
// needs rounding to nearest. It decides only where least_sigma ≤ σ < 1 and |c| ≤
// SeriesKernels::kGreatestCenter, for a least_sigma of 0.0999 or more.
void DecideNarrow(double least_sigma, const SeriesBatch& batch, int64_t* out);

}  // namespace offcenter::internal::dynamic
