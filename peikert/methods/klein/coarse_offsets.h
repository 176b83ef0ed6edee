// The offsets of narrow draws in single precision, with no table. The series of dynamic/series_bound.h is
// only right to some 2^-13 there, so doubles would gain nothing. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

namespace offcenter::internal::klein {

struct CoarseKernels {
  // Each count is a multiple of this.
  static constexpr size_t kGroup = 16;
  // Up to this mean width, fewer than one draw in 300 is left open.
  static constexpr double kGreatestMeanWidth = 32;

  // Those of ActiveSimd().
  static CoarseKernels Active();

  // Encloses each offset Q(p) + 1/2, for every p with those 32 leading digits. Each σ is at least 1, or NaN,
  // and right to one part in 2^23. The radius is NaN where there is no enclosure.
  void (*enclose)(const float* widths, const uint32_t* leading, size_t count, double* middles, double* radii);
  // Takes `lanes` rows of `count` words, `stride` apart, to `count` rows of `lanes`.
  void (*transpose)(const uint32_t* rows, size_t stride, size_t lanes, size_t count, uint32_t* out);
};

}  // namespace offcenter::internal::klein
