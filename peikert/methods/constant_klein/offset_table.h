// The quantile function at the public width r, as polynomials that are picked inside registers. Internal.
//
// With the F of quantile/cdf.h, let H(p) be the t with F(t - 1/2) = p, so that H(1 - p) = -H(p). For p < 1/2
// it is a polynomial P in τ = -ln p on each of seven octaves, from [1/2, 1) on. The variable is
// x = 2m - 3 in [-1, 1), where m in [1, 2) is the mantissa of τ.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/double_pair.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/secret/word_row.h"

namespace offcenter::internal::constant_klein {

struct OffsetTable {
  static constexpr size_t kLeadingBytes = 8;
  // A draw is undecided if 2^64·min(p, 1 - p) is below this.
  static constexpr uint64_t kLeastWord = 32;
  static constexpr size_t kOctaves = 7;
  static constexpr size_t kTerms = 25;
  // So many of the lowest have two parts. The high ones, and those of the logarithms, are multiples of 2^-45.
  static constexpr size_t kPairedTerms = 5;
  static constexpr double kMagic = kUnitMagic * 0x1p-45;
  // Bounds |H| and |P| over r, at every word.
  static constexpr double kReach = 10;

  // For r from 1 to 4.5.
  explicit OffsetTable(const Width& r);

  size_t table_bytes() const { return sizeof(*this); }

  // For the logarithm: a number near the inverse of each eighth of [1, 2), and its own logarithm.
  WordRow inverses;
  WordRow log_high;
  WordRow log_low;
  DoublePair log_of_2 = {};

  std::array<WordRow, kTerms> high;
  std::array<WordRow, kPairedTerms> low;
  // For p from 2^-e up, the kernel's H is within error + slack·2^(e-64), with the slack of its octave.
  double error = 0;
  WordRow slack;
  // Bounds the chance that a draw is undecided because of the slack, or of kLeastWord.
  double undecided = 0;
};

}  // namespace offcenter::internal::constant_klein
