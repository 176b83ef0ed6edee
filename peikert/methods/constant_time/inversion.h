// The integer draws of a constant-time vector. Each inverts a cdf from its leading bytes alone, in constant
// time, and says whether some draw needed more. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/secret/runs.h"

namespace offcenter::internal {

// log₂ of the bound on one draw's distance, for σ ≤ 64.
inline int InversionDistanceLog2(int security) { return -security - 53; }

// One draw in Arb: the one that every center from `lower` to `upper` gives, if they agree.
std::optional<Integer> InvertExactly(const Width& width, const Rational& lower, const Rational& upper,
                                     size_t leading_bytes, int security, Rng& rng);

// Around 0, by a scan of the whole cdf.
class CenteredScan {
 public:
  static constexpr size_t kLeadingBytes = 8;
  // It reads and writes whole groups of draws.
  static constexpr size_t kGroup = 32;

  explicit CenteredScan(const Width& width);

  // The bytes are aligned as words are. Returns nonzero if a draw is undecided, and `out` is then of no use.
  uint64_t Invert(const uint8_t* bytes, size_t count, uint64_t* out) const {
    return kernel_(tails_, bytes, count, out);
  }
  // Bounds the probability of that, for one draw.
  double undecided() const { return 0x1p-63 * static_cast<double>(count_); }
  size_t table_bytes() const { return tails_.bytes(); }

 private:
  using Kernel = uint64_t (*)(const Runs& tails, const uint8_t* bytes, size_t count, uint64_t* out);
  static Kernel ChooseScanKernel();

  // The numbers ⌊2^64·P(X ≤ -j)⌋ for j = 1, 2, ..., up to the first 0.
  Runs tails_;
  size_t count_;
  Kernel kernel_;
};

// Around centers that are known to within 2^-accuracy, by the isochronous sampler's kernel. Its precision is
// what keeps undecided draws rare, whatever λ.
class UncertainRounding {
 public:
  static constexpr size_t kLeadingBytes = 10;
  static constexpr int kLeastAccuracy = 57;

  // σ is from 1.2 to 64.
  UncertainRounding(const Width& width, int accuracy);

  // Draw i is around fractions[i]/2^64. The result is as CenteredScan's.
  uint64_t Invert(const uint8_t* bytes, const uint64_t* fractions, size_t count, int64_t* out) const {
    return kernel_(table_, bytes, fractions, count, out);
  }
  double undecided() const { return undecided_; }
  size_t table_bytes() const { return table_.bytes(); }

 private:
  IsochronousTable table_;
  IsochronousFractionKernel kernel_;
  double undecided_;
};

}  // namespace offcenter::internal
