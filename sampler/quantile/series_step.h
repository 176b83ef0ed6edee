// The first step, in vector code: the series of series_bound.h in doubles, from p's first 32 digits.
// Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "offcenter/sampler/quantile/normal_table.h"

namespace offcenter::internal::dynamic {

// Draw i has σ = widths[i]·scale within one part in 2^51, the center centers[i] within 2^-53, and the leading
// digits at leading[4i].
struct SeriesBatch {
  static constexpr size_t kMaxSize = 256;

  const double* widths;
  double scale;
  const double* centers;
  const uint8_t* leading;
  size_t size;
  double center_radius = 0;  // how much further each center may be off
};

// The kernels take any doubles, NaN too, in any rounding mode. They decide only where 1 ≤ σ < 2^31 and |c| ≤
// kGreatestCenter.
struct SeriesKernels {
  static constexpr int64_t kOpen = std::numeric_limits<int64_t>::min();
  static constexpr double kGreatestCenter = 0x1p50;

  // Those of ActiveSimd().
  static const SeriesKernels& Active();

  const NormalTable* table;
  // The draw, or kOpen.
  int64_t (*decide_one)(const NormalTable& table, double sigma, double center, const uint8_t* leading);
  // Writes the draws to `out`, lists those that stay open in rising order, and returns their number.
  size_t (*decide)(const NormalTable& table, const SeriesBatch& batch, int64_t* out, uint32_t* open);
  // The intervals y ± radius by which the two above decide.
  void (*enclose)(const NormalTable& table, const SeriesBatch& batch, double* y, double* radius);
};

}  // namespace offcenter::internal::dynamic
