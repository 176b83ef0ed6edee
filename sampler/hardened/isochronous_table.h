// What the isochronous kernel reads. Internal.
//
// With F as in quantile/cdf.h, let H(s) = F(-s - 1/2), which falls from H(0) = 1/2. A draw with p < 1/2 and
// c + 1/2 = m + f, for an integer m and f in [0, 1), is m - #{k ≥ 0 : p < H(f + k)}; one with p > 1/2 is the
// mirror image. A coarse scan finds the only k in doubt, and one polynomial gives H(f + k).
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

// A long number is a sum of limb[i]·2^(28i). Its top limb is a signed 32-bit number, and the others are in
// [0, 2^28), so that a column of products fits a 64-bit lane.
inline constexpr int kLimbBits = 28;
inline constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;
inline constexpr int kMaxLimbs = 11;
inline constexpr int kSegmentBits = 4;
inline constexpr int kSegments = 1 << kSegmentBits;
// Horner's rule takes up to this many coefficients between carries.
inline constexpr int kMaxPower = 4;
// The scan compares p with H at the multiples of 15/16.
inline constexpr int kStepSixteenths = 15;
// A scan threshold keeps from kKeyBits + 1 to kKeyBits + 28 of its bits.
inline constexpr int kKeyBits = 16;

// One limb of one coefficient, for each segment.
struct alignas(64) LimbRow {
  std::array<uint32_t, kSegments> segment;
};

// The same numbers in whole words, for one draw at a time.
struct LoneTable {
  static constexpr int kMaxWords = 5;
  static constexpr int kLineWords = 8;
  // A saved polynomial has at most 256 terms.
  static constexpr size_t kMaxCoefficientWords = size_t{256} * kMaxWords;

  struct alignas(64) Line {
    std::array<uint64_t, kLineWords> words;
  };

  int words = 0;  // of p and H, at least 2
  // Those of each limb start a line, and zeros fill the last.
  std::vector<Line> thresholds;
  // Highest degree first, from an odd one. For n = 1, 2, ..., pairs_at[n] pairs of them have n words. Each
  // kLineWords words take kSegments lines, as differences: a segment's are the XOR of the lines whose index
  // has no other bits.
  std::vector<Line> coefficients;
  std::array<int, kMaxWords + 1> pairs_at{};
};

struct IsochronousTable {
  int draw_bytes = 0;  // p has 8·draw_bytes random digits, and then a 1
  int precision = 0;   // p and H are in units of 2^-precision
  int limbs = 0;       // the least number that holds `precision` bits

  // floor(H(15j/16)·2^precision / 2^(28i)) for j = 1, 2, ..., where i is the highest limb that leaves enough
  // bits. thresholds_at[i] counts those of limb i. A p below the last one is left undecided.
  std::vector<uint64_t> thresholds;
  std::array<int, kMaxLimbs> thresholds_at{};

  // s·scale/2^28 = 2·segment + 1 + x, with x in [-1, 1).
  uint32_t scale = 0;
  // The coefficients of H in x, highest degree first. For n = 1, 2, ..., steps_at[n] of them have n limbs,
  // in n rows, least significant first.
  std::vector<LimbRow> rows;
  std::array<int, kMaxLimbs + 1> steps_at{};
  // The kernel's H is within less than this many units of the true one.
  uint64_t margin = 0;

  LoneTable lone;

  double distance_log2 = 0;
  double undecided_log2 = 0;  // bounds the probability that the kernel leaves a draw undecided

  static int DrawBytes(int security) { return std::max(8, (security + 7) / 8 + 2); }

  // For σ from 1.2 to 64.
  static IsochronousTable Build(const Width& width, int security, const Tables* saved = nullptr);
  // Computes the numbers again, as a table keeps only their layout for the kernel.
  static void Save(const Width& width, int security, Tables& tables);

  size_t bytes() const {
    return sizeof(*this) + sizeof(uint64_t) * thresholds.size() + sizeof(LimbRow) * rows.size() +
           sizeof(LoneTable::Line) * (lone.thresholds.size() + lone.coefficients.size());
  }
};

}  // namespace offcenter::internal
