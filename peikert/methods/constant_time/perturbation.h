// The integers of a constant-time vector's perturbation, at the width W. Internal.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "offcenter/peikert/methods/constant_time/inversion.h"
#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/hardened/convolution.h"

namespace offcenter::internal {

class PerturbationIntegers {
 public:
  static constexpr int kMaxLogW = 49;
  // No integer that Draw decides is more than this many times W.
  static constexpr int kReach = 32;

  PerturbationIntegers(size_t count, int log_w, int security);
  // Built once for each process.
  static std::shared_ptr<const PerturbationIntegers> Shared(size_t count, int log_w, int security);

  // The room that Draw needs in `out`.
  size_t words() const { return (count_ + CenteredScan::kGroup - 1) & ~(CenteredScan::kGroup - 1); }

  // In constant time. Returns nonzero if a draw is undecided. `bytes` is scratch, with
  // room for KeystreamSize(8·words()).
  uint64_t Draw(const Key& key, uint8_t* bytes, uint64_t* out) const;
  // The same integers, always, and in variable time.
  std::vector<Integer> DrawExactly(const Key& key) const;

  // Bounds for all the draws together: on the chance that they take variable time, and on their distance.
  double undecided() const;
  double distance() const;
  size_t table_bytes() const;

 private:
  size_t count_;
  Width width_;
  int security_;
  // One of these. The scan reads fewer bytes, at any λ, but takes time in proportion to W.
  std::optional<CenteredScan> scan_;
  std::optional<Convolution> wide_;
};

// Where RoundingStream starts.
inline constexpr uint64_t kRoundingBlock = (uint64_t{1} << 62) / kSalsa20Block;

// The keystream comes fastest in whole kilobytes.
inline size_t KeystreamSize(size_t bytes) { return (bytes + 1023) & ~size_t{1023}; }

}  // namespace offcenter::internal
