// The normal quantile to five digits, by polynomials that fit in a few vector registers. Internal.
//
// For p's leading word u, let n = min(u, 2^32 - 1 - u), so that the nearer tail is from n/2^32 to (n+1)/2^32.
// The kernel rounds n to a float, keeps kCellBits of its fraction, and evaluates its octave's polynomial
// there. So it has 2^19 results, and tests/sampler/quantile/steps_test.cc holds each against the true
// quantile at both ends of its cell.
#pragma once

#include <array>

#include "offcenter/sampler/quantile/normal_table.h"

namespace offcenter::internal::quantile {

struct CoarseNormal {
  static constexpr int kOctaves = 16;  // from the median outward, down to n = 2^15
  static constexpr int kTerms = 6;
  static constexpr int kCellBits = 15;
  static constexpr double kError = 4e-5;
  // Over σ: the rounding of an offset in floats, with that of σ. proofs/samplers/series.py proves it.
  static constexpr double kOffsetRounding = 0x1p-19;
  static constexpr double kReach = 4.33;  // bounds the size of a quantile within the octaves

  explicit CoarseNormal(const NormalTable& table);

  // The size of the quantile is Σ terms[t][octave]·x^t, for the middle 1.5 + x of a cell of n's mantissa.
  alignas(64) std::array<std::array<float, kOctaves>, kTerms> terms;
};

}  // namespace offcenter::internal::quantile
