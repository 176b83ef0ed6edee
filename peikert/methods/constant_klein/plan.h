// The grids of a draw and its error bounds, for every center within the limit. They are worked out in
// constant time, and are as secret as the basis. Internal.
#pragma once

#include <cstdint>

#include "offcenter/peikert/methods/constant_klein/factors.h"

namespace offcenter::internal::constant_klein {

struct Plan {
  Plan(const Factors& factors, int center_bits, int log_w);

  // Nonzero unless each center is within `tolerance`, and the product by the basis is exact.
  uint64_t Fails(double tolerance) const;

  double center_magic;
  SecretArray<double> magics;  // for each polynomial of z
  double center_error = 0;     // of a leaf's center and offset together, but for the table's error
  double low_parts = 0;        // bounds those of the leaves
  double product_error = 0;
};

}  // namespace offcenter::internal::constant_klein
