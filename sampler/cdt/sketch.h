// The lookup table in brief, for batches: a few polynomials that stay in registers, where the table would
// come from the second-level cache. Each is checked against every bucket that it stands for, so the sketch
// decides only where the table's bounds do, and the table takes the rest.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "offcenter/sampler/cdt/cdt.h"

namespace offcenter::internal::cdt {

// Bucket m of the lower half has x = m + 1/2, and lies in the segment j with 2^(j-1) ≤ x < 2^j. There
// Q + 1/2 is within radius[j] of Σ coefficients[k][j]·x^k, by Horner's rule in floats, in any rounding mode.
// The upper half is the mirror image.
struct Sketch {
  static constexpr size_t kSegments = 16;
  static constexpr size_t kDegree = 4;
  using Row = std::array<float, kSegments>;

  // For a lookup of two bytes. Nothing if it would leave too many draws to be of use.
  static std::optional<Sketch> Fit(const Buckets& buckets);

  std::array<Row, kDegree + 1> coefficients;
  Row radius;  // 1 where a segment decides nothing
};

}  // namespace offcenter::internal::cdt
