// What Lazy-CDT and Taylor-CDT try before the full cdf: F in doubles, with a proven bound on the error.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal::cdt {

// The u of the error bounds: the relative error of one rounding, in any mode. proofs/samplers/cdt.py proves
// the bounds on rounding.
inline constexpr double kRoundoff = 0x1p-52;

class Estimate {
 public:
  virtual ~Estimate() = default;

  // Within error() of F(t), for |t| < 2^30.
  virtual double Cdf(double t) const = 0;
  virtual double error() const = 0;
  virtual size_t bytes() const = 0;
  // Adds what is slow to compute, if anything.
  virtual void Save(Tables& /*tables*/) const {}
};

// How far the grid of tables extends on each side.
inline int64_t GridReach(double sigma) { return 3 + static_cast<int64_t>(9.5 * sigma); }

// An estimate leaves out the points that are K + 1/2 or more from the center, for this K > 8.4σ. They have
// probability at most 2ρ(K) < kEstimateTail, and to leave them out moves the cdf by no more than that.
inline int64_t EstimateReach(double sigma) { return 1 + static_cast<int64_t>(8.4 * sigma); }
inline constexpr double kEstimateTail = 0x1p-49;

// An R with |F^(k)(t)|/k! ≤ 1/R^k for all real t and k ≥ 1. It also holds when far points are left out as
// above.
//
// Moving the center by iy multiplies each weight by a constant and by exp(iθx), θ = y/σ². So F - 1/2 becomes
// E[±exp(iθX)/2] / E[exp(iθX)], whose denominator has modulus at least 1 - θ²·Var/2. Hence |F - 1/2| ≤ 1 for
// |y| ≤ σ²/√Var, and Cauchy's estimate applies. Var ≤ E(X-c)², which grows with σ, and by Poisson summation
// is within one part in 10^6 of σ² for σ ≥ 1. On Cauchy's circle the points left out are still K + 1/2 - R
// away, which is more than 1.1·max(σ, 1), so without them E(X-c)² is only smaller.
inline double AnalyticRadius(double sigma) { return sigma * sigma / (1.001 * std::max(sigma, 1.0)); }

}  // namespace offcenter::internal::cdt
