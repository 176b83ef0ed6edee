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
#include <memory>
#include <vector>

#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/secret/runs.h"

namespace offcenter::internal {

// A long number is a sum of limb[i]·2^(52i).
inline constexpr int kLimbBits = 52;
inline constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;
inline constexpr uint64_t kTopBit = uint64_t{1} << (kLimbBits - 1);
inline constexpr int kMaxLimbs = 6;
// A table's precision exceeds the digits of p.
inline constexpr int kMaxDrawBytes = kMaxLimbs * kLimbBits / 8;
inline constexpr int kSegmentBits = 4;
inline constexpr int kSegments = 1 << kSegmentBits;
inline constexpr int kScaleBits = 28;
// The scan compares p with H at the multiples of 15/16.
inline constexpr int kStepSixteenths = 15;
// The scan reads p in windows of kWindowBits. A threshold keeps from kKeyBits + 1 to 62 of its bits.
inline constexpr int kKeyBits = 16;
inline constexpr int kWindowBits = 62 - kKeyBits;
inline constexpr int kMaxWindows = (kMaxLimbs * kLimbBits + kWindowBits - 1) / kWindowBits;

// H on each segment, in units and in powers of x, lowest degree first.
using Polynomials = std::array<std::vector<Integer>, kSegments>;

// Each of these three holds the coefficients of H in x, highest degree first, with the least significant limb
// first. A coefficient has the fewest limbs that its sum in Horner's rule fits.

// For a multiplier of 32 bits. A top limb is a signed 32-bit number, and the others are in [0, 2^28), so that
// a column of products fits a 64-bit lane.
struct NarrowPolynomials {
  static constexpr int kBits = 28;
  static constexpr int kMostLimbs = 11;
  // Horner's rule takes up to this many coefficients between carries.
  static constexpr int kMaxPower = 4;

  // One limb of one coefficient, for each segment.
  struct alignas(64) Row {
    std::array<uint32_t, kSegments> segment;
  };

  int limbs = 0;  // the least number that holds the table's precision
  // For n = 1, 2, ..., steps_at[n] coefficients have n rows.
  std::vector<Row> rows;
  std::array<int, kMostLimbs + 1> steps_at{};
};

// For a multiplier of 52 bits, in two's complement.
struct WidePolynomials {
  struct alignas(64) Row {
    std::array<uint64_t, kSegments> segment;
  };

  // From an odd degree. For n = 1, 2, ..., pairs_at[n] pairs of coefficients have n rows each.
  std::vector<Row> rows;
  std::array<int, kMaxLimbs + 1> pairs_at{};
  uint64_t error = 0;  // bounds that of evaluating them, in units
};

// For one draw at a time.
struct LoneTable {
  static constexpr int kMaxWords = 5;
  static constexpr int kLineWords = 8;
  // A saved polynomial has at most 256 terms.
  static constexpr size_t kMaxCoefficientWords = size_t{256} * kMaxWords;

  struct alignas(64) Line {
    std::array<uint64_t, kLineWords> words;
  };

  // A number whose leading digits are d, with the first of them in place e, has the key e·2^(kKeyDigits-1) +
  // d.
  static constexpr int kKeyDigits = 23;
  struct alignas(64) Keys {
    std::array<int32_t, sizeof(Line) / sizeof(int32_t)> keys;
  };

  int words = 0;                 // of p and H, at least 2
  std::vector<Keys> thresholds;  // zeros fill the last
  // In whole words, from an odd degree. For n = 1, 2, ..., pairs_at[n] pairs of them have n words. Each
  // kLineWords words take kSegments lines, as differences: a segment's are the XOR of the lines whose index
  // has no other bits.
  std::vector<Line> coefficients;
  std::array<int, kMaxWords + 1> pairs_at{};
  // With IFMA, word j of such a line is a limb of a coefficient whose degree is j mod kLineWords. For n = 1,
  // 2, ..., groups_at[n] groups of kLineWords coefficients have n limbs.
  std::vector<Line> groups;
  std::array<int, kMaxLimbs + 1> groups_at{};
};

// What the batch kernel needs to compare p with H at one precision.
struct TailTable {
  int draw_bytes = 0;  // p has 8·draw_bytes random digits, and then a 1
  int precision = 0;   // p and H are in units of 2^-precision, and p is cut to those
  int limbs = 0;       // the least number that holds `precision` bits, a sign and one spare
  // Whether the kernels for AVX-512 may use its multiplier of 52 bits.
  bool has_ifma = false;

  // floor(H(15j/16)·2^precision / 2^(46i)) for j = 1, 2, ..., where i is the highest window that leaves
  // enough bits. thresholds_at[i] counts those of window i. A p below the last one is left undecided.
  std::vector<uint64_t> thresholds;
  int windows = 0;
  std::array<int, kMaxWindows> thresholds_at{};
  // Those of a window again, if there are more than kMostScanned.
  static constexpr int kMostScanned = 20;
  std::array<Runs, kMaxWindows> runs_at;

  // s·scale/2^kScaleBits = 2·segment + 1 + x, with x in [-1, 1).
  uint32_t scale = 0;
  // The kernel's H is within less than this many units of the true one.
  uint64_t margin = 0;

  NarrowPolynomials narrow;
  WidePolynomials wide;

  size_t heap_bytes() const {
    size_t rows = 0;
    for (const Runs& runs : runs_at) rows += runs.rows.size();
    return sizeof(WordRow) * rows + sizeof(uint64_t) * thresholds.size() +
           sizeof(NarrowPolynomials::Row) * narrow.rows.size() +
           sizeof(WidePolynomials::Row) * wide.rows.size();
  }
};

// A long batch is first inverted in one limb. Of each stretch of rows, the first few in which that leaves a
// draw undecided go into slots, and the slots are inverted at the full precision, be they full or empty.
struct Sieve {
  static constexpr size_t kRowDraws = 8;
  static constexpr size_t kMostRows = 128;
  static constexpr size_t kMostSlots = 16;

  // What it decides also holds for any center within 2^-50.
  TailTable coarse;
  size_t slots = 0;  // with none, there is no sieve
};

// Finds, before the center is known, the s with H(s) = p. A draw is then floor(c + 1/2 - s).
//
// Within p's segment, s = (segment + 1 - u)·length for a u in [0, 1). Bisection and Newton's method find u in
// one limb, and the slope of H there. Steps along that slope, from H at its full precision, do the rest.
struct AheadTable {
  using Row = WidePolynomials::Row;
  // Beyond three limbs the steps would cost more than a lone draw.
  static constexpr int kMostLimbs = 3;
  static constexpr size_t kMostTerms = 48;
  static constexpr int kNewtonSteps = 3;
  static constexpr int kRateBits = 7;

  // digits·2^(bits - kLimbBits), where the digits fill a limb.
  struct Float {
    uint64_t digits = 0;
    uint64_t bits = 0;

    // Keys are in the order of their numbers.
    uint64_t key() const { return (bits << (kLimbBits - 1)) + digits; }
  };

  int steps = 0;
  int bisections = 0;
  Row starts{};  // the key of H where each segment starts, in units
  // The coefficients of H/2^shift in u, highest degree first.
  std::vector<Row> rows;
  Row shifts{};
  // Bounds on 2^kRateBits·H'/H, with the derivative in u.
  Row least_rates{};
  Row most_rates{};
  Float length;
  Float reach;  // s is found to within this many units of H, along the slope that was found
  // A draw is undecided only if its p is below this, or within `doubt` units of a value of the cdf.
  Float least_p;
  double doubt = 0;
};

struct IsochronousTable : TailTable {
  Sieve sieve;
  std::shared_ptr<const AheadTable> ahead;  // or null
  LoneTable lone;

  double distance_log2 = 0;
  double undecided_log2 = 0;  // bounds the probability that a batch or a lone kernel leaves a draw undecided

  static int DrawBytes(int security) { return std::max(8, (security + 7) / 8 + 2); }

  // For σ from 1.2 to 64.
  static IsochronousTable Build(const Width& width, int security, const Tables* saved = nullptr);
  // Computes the numbers again, as a table keeps only their layout for the kernel.
  static void Save(const Width& width, int security, Tables& tables);

  size_t bytes() const {
    return sizeof(*this) + heap_bytes() + sieve.coarse.heap_bytes() +
           sizeof(LoneTable::Line) *
               (lone.thresholds.size() + lone.coefficients.size() + lone.groups.size()) +
           (ahead ? sizeof(AheadTable) + sizeof(AheadTable::Row) * ahead->rows.size() : 0);
  }
};

}  // namespace offcenter::internal
