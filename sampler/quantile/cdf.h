// The one function behind every cumulative table. Internal.
//
// With ρ(x) = exp(-x²/2σ²), let F(t) = Σ_{j≥0} ρ(t-j) / Σ_{j∈Z} ρ(t-j). The discrete Gaussian of center c has
// P(X ≤ v) = F(v - c). F increases strictly, F(t) + F(-1-t) = 1, and since ρ(x+k) ≤ ρ(x)·ρ(k) for x, k ≥ 0,
// each tail is at most ρ(k) for an integer k ≥ 0: F(-k) ≤ ρ(k) and 1 - F(k-1) ≤ ρ(k).
#pragma once

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

Ball Rho(const Ball& x, const Ball& sigma, long precision);

// Encloses F(t), for any σ ≥ 0.1 and any t, with an absolute error near 2^-precision.
Ball Cdf(const Width& width, const Rational& t, long precision);

// The two methods that Cdf chooses between. Each is an enclosure for any arguments, but the sum takes time
// proportional to σ, and the series cannot get below about exp(-2π²σ²).
Ball CdfBySum(const Width& width, const Rational& t, long precision);
Ball CdfBySeries(const Width& width, const Rational& t, long terms, long precision);

// Walks through ρ(x), ρ(x+1), ... with two products a step. After j steps about 2·log₂(j) bits are lost.
class Weights {
 public:
  Weights(const Ball& sigma, const Ball& x, long precision);

  const Ball& value() const { return value_; }
  void Next() {
    arb_mul(value_, value_, ratio_, precision_);
    arb_mul(ratio_, ratio_, decay_, precision_);
  }

 private:
  long precision_;
  Ball value_;
  Ball ratio_;  // of the next value to this one
  Ball decay_;  // exp(-1/σ²)
};

}  // namespace offcenter::internal
