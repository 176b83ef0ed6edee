// The steps in vector code. The draw is the integer nearest to c + y, and all but the narrow step enclose the
// offset y by the series of series_bound.h. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "offcenter/sampler/core/double_pair.h"
#include "offcenter/sampler/quantile/coarse_normal.h"
#include "offcenter/sampler/quantile/normal_table.h"
#include "offcenter/sampler/quantile/series_bound.h"
#include "offcenter/sampler/quantile/sum_step.h"

namespace offcenter::internal::quantile {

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

struct FineBatch {
  static constexpr size_t kMaxSize = 256;
  static constexpr double kSigmaLimit = 0x1p64;  // from here on it decides nothing

  template <typename T>
  using Column = std::array<T, kMaxSize>;

  // The arguments: 1 ≤ σ ≤ 2^900, right to one part in 2^100; 96 digits; and |center| ≤ 1/2, right to 2^-53.
  alignas(64) Column<double> sigma_high;
  Column<double> sigma_low;
  Column<uint64_t> leading;
  Column<uint64_t> following;
  Column<double> center;
  // The results. Where y is within `radius` of whole + rest, the draw is whole + nearest, or open if that is
  // NaN.
  Column<double> whole;
  Column<double> rest;
  Column<double> radius;
  Column<double> nearest;
  // An argument: how much further each center may be off.
  double center_radius;
};

// They need rounding to nearest, but for those in doubles. Where there is no enclosure, an offset is NaN.
struct Kernels {
  static constexpr int64_t kOpen = std::numeric_limits<int64_t>::min();
  static constexpr double kGreatestCenter = 0x1p50;
  static constexpr size_t kFloatGroup = 16;
  static constexpr double kSettleLimit = 0x1p60;

  // Those of ActiveSimd().
  static const Kernels& Active();

  const NormalTable* table;
  CoarseNormal coarse;

  // In floats, from 32 digits. Each σ is at least 1, or NaN, and right to one part in 2^23. Each count is a
  // multiple of kFloatGroup. The second returns one radius for all.
  void (*enclose_coarsely)(const CoarseNormal& coarse, const float* widths, const uint32_t* leading,
                           size_t count, double* y, double* radius);
  float (*enclose_at_width)(const CoarseNormal& coarse, float sigma, const uint32_t* leading, size_t count,
                            float* y);

  // In doubles, from 32 digits. They take any doubles, NaN too, in any rounding mode, and decide only where
  // 1 ≤ σ < 2^31 and |c| ≤ kGreatestCenter. The first gives the intervals by which the others decide.
  void (*enclose)(const NormalTable& table, const SeriesBatch& batch, double* y, double* radius);
  // The draw, or kOpen.
  int64_t (*decide_one)(const NormalTable& table, double sigma, double center, const uint8_t* leading);
  // Writes the draws to `out`, lists those that stay open in rising order, and returns their number.
  size_t (*decide)(const NormalTable& table, const SeriesBatch& batch, int64_t* out, uint32_t* open);

  // By a sum of weights. It takes any doubles, and writes only the draws that it decides: none unless
  // 0.0999 ≤ least_sigma ≤ σ < 1 and |c| ≤ kGreatestCenter.
  void (*decide_narrow)(double least_sigma, const SeriesBatch& batch, int64_t* out);

  // In pairs of doubles. The first turns the arguments of `size` draws into their results. The second takes
  // those of one draw, with σ < kSettleLimit.
  void (*decide_fine)(const NormalTable& table, size_t size, FineBatch& batch);
  Settled (*settle_fine)(const NormalTable& table, DoublePair sigma, double center, uint64_t leading,
                         uint64_t following);
};

}  // namespace offcenter::internal::quantile
