// The dynamic sampler at one width, in the shape of the others. Internal.
#pragma once

#include <span>
#include <vector>

#include "offcenter/sampler/dynamic/dynamic.h"

namespace offcenter::internal {

class FixedDynamic {
 public:
  FixedDynamic(const Width& width, const DynamicOptions& options);

  Integer Sample(const Rational& center, Rng& rng) const { return dynamic_.Sample(width_, center, rng); }
  void Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const {
    dynamic_.Sample(width_, center, rng, out);
  }
  void Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const;
  std::vector<Integer> Quantile(std::span<const Rational> centers, std::span<const Probability> p) const {
    return dynamic_.Quantile(std::vector<Width>(centers.size(), width_), centers, p);
  }

  const Width& width() const { return width_; }
  int security() const { return dynamic_.security(); }
  double distance_log2() const { return dynamic_.distance_log2(); }
  size_t table_bytes() const { return dynamic_.table_bytes(); }

 private:
  Dynamic dynamic_;
  Width width_;
  double as_double_;  // 0 unless the width is exactly a double
};

}  // namespace offcenter::internal
