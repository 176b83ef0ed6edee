// The vector loops of the dense layer. They need rounding to nearest. Internal.
#pragma once

#include <cstddef>

#include "offcenter/ring/dense/planes.h"

namespace offcenter::internal::dense {

struct Kernels {
  // Those of ActiveSimd().
  static const Kernels& Active();

  // Adds to one panel of `sum` the columns `depth` of the plane `left`, times those rows of one panel
  // `right`. The new terms are added up first, in any order. `left` has the rows of `sum`.
  void (*multiply_add)(double* sum, const double* left, const double* right, size_t rows, Range depth);

  // The rest take whole planes. The first moves the nearest multiple of R, of numbers below 2^70, up a plane.
  void (*carry)(double* lower, double* upper, size_t size);
  // to = keep·to + factor·from.
  void (*combine)(double keep, double* to, double factor, const double* from, size_t size);
  double (*largest)(const double* plane, size_t size);
  double (*squares)(const double* plane, size_t size);
};

}  // namespace offcenter::internal::dense
