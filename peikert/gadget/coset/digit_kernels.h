// The vector loops of the gadget's samplers. They need rounding to nearest. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

namespace offcenter::internal {

// One draw for each of `size` values: the integer nearest to (top + below)·scale + y, if that is the same
// throughout the radius. Then top loses the draw times `weight`.
struct RoundingBatch {
  static constexpr size_t kMaxSize = 256;
  static constexpr size_t kPadding = 16;  // `size` is a multiple of this

  double* top;
  const double* below;  // null for zeros
  double* draws;        // an open one is written as 0
  double scale;
  double weight;
  double radius;
  size_t size;
};

struct DigitKernels {
  // Those of ActiveSimd().
  static const DigitKernels& Active();

  // Both list the draws that stay open, and return their number. The second adds a radius for each.
  size_t (*round_coarse)(const RoundingBatch& batch, const float* y, uint16_t* open);
  size_t (*round_fine)(const RoundingBatch& batch, const double* y, const double* radii, uint16_t* open);

  // The rest take any size, and integers below 2^51. They return the sum of the values' squares.
  // sums += weight·values.
  double (*weigh)(const int64_t* values, double weight, size_t size, double* sums);
  // sums += values, and packed = scale·packed + values unless that is null.
  double (*add)(const double* values, size_t size, int64_t* sums, double scale, double* packed);
};

}  // namespace offcenter::internal
