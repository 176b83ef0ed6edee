// The vector code of pair_balls.h. An array is `stride` high parts, as many low parts and as many radii, and
// the stride is a multiple of 8. Internal.
#pragma once

#include <cstddef>

namespace offcenter::internal::pair_balls {

// Added to each radius. Underflow costs less than 2^-1000 an operation, and no product of radii underflows.
inline constexpr double kLeastRadius = 0x1p-500;

struct Kernels {
  // For the active instruction set.
  static Kernels Choose();

  void (*add)(const double* a, double sign, size_t stride, double* sum);
  void (*add_product)(const double* a, const double* b, double sign, size_t stride, double* sum);
  void (*reciprocal)(const double* a, size_t stride, double* out);
  void (*root)(const double* a, size_t stride, double* out);
};

}  // namespace offcenter::internal::pair_balls
