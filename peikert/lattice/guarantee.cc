#include "offcenter/peikert/lattice/guarantee.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "offcenter/sampler/core/error.h"

namespace offcenter {

// Let the two laws have the ratio 1 + d, with |d| ≤ δ. Under the true law d has the mean 0, so by Taylor's
// theorem (1 + d)^a has a mean of at most 1 + a(a - 1)·δ²·(1 + δ)^(a-2)/2. The divergence of order a is the
// root of degree a - 1 of that mean, is at most 1 + δ, and multiplies over the queries. The last factor
// covers the rounding here.
Guarantee::Total Guarantee::Over(double queries, int security) const {
  if (!(queries >= 1 && queries <= 0x1p512))
    throw OutOfRange("the number of queries must be from 1 to 2^512");
  const int order = 2 * security;
  const double delta = std::exp2(ratio_log2);
  const double excess = order * (order - 1.0) / 2 * delta * delta * std::pow(1 + delta, order - 2);
  const double log_divergence = std::min(std::log1p(excess) / (order - 1), std::log1p(delta));
  const auto summed = [&](double log2) { return std::min(0.0, log2 + std::log2(queries)); };
  return {summed(distance_log2), order, queries * log_divergence * std::numbers::log2e * 1.0001,
          summed(draws_log2)};
}

}  // namespace offcenter
