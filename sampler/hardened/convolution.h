// The isochronous sampler around 0, and all of a wide draw but its X_0. Internal.
//
// No branch or address depends on the random bytes, without exception. Drawing allocates nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/hardened/centered_table.h"
#include "offcenter/sampler/hardened/convolution_plan.h"

namespace offcenter::internal {

class Convolution {
 public:
  static constexpr int kMaxSecurity = 280;
  // The most draws that AddUpperLevels takes.
  static constexpr size_t kMaxDraws = 64;

  // Throws OutOfRange unless 1.2 ≤ σ ≤ 2^49. Not constant time.
  Convolution(const Width& width, int security);

  void Sample(Rng& rng, std::span<int64_t> out) const;
  // Adds t_1·(X_1 + ...) to each of `sums`, from leading_bytes() each.
  void AddUpperLevels(const uint8_t* bytes, std::span<int64_t> sums) const { Add(bytes, 0, sums); }

  const ConvolutionPlan& plan() const { return plan_; }
  size_t levels() const { return plan_.multipliers.size() + 1; }
  // What one draw takes from the main stream.
  size_t leading_bytes() const { return levels() * plan_.draw_bytes; }
  // At any center. At most -(λ + 2).
  double distance_log2() const { return plan_.distance_log2; }
  // No draw around 0 is larger.
  int64_t max_magnitude() const;
  size_t table_bytes() const { return table_.bytes(); }

 private:
  // X_0 counts `first` times.
  void Add(const uint8_t* bytes, int64_t first, std::span<int64_t> sums) const;

  ConvolutionPlan plan_;
  CenteredTable table_;
  CenteredKernel kernel_;
};

}  // namespace offcenter::internal
