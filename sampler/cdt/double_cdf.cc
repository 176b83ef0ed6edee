#include "offcenter/sampler/cdt/double_cdf.h"

#include <cmath>

#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::cdt {
namespace {

constexpr double kGreatestRate = 0.25;

// exp(f·rate·2^squarings) for |f| ≤ 1/2, without libm, which promises no bound. The result and its reciprocal
// are within TiltError·u relatively.
template <typename Real>
Real Tilt(Real f, Real rate, int squarings) {
  const Real y = f * rate;
  Real tilt = 1;
  for (int k = 10; k > 0; --k) tilt = 1 + y / k * tilt;
  for (int i = 0; i < squarings; ++i) tilt *= tilt;
  return tilt;
}

double TiltError(int squarings) { return std::ldexp(4, squarings); }

// The share of the j ≤ last in the sum of weights[|j|]·tilt^j. No factor or product leaves the range e^±250,
// so none overflows or underflows.
template <typename Real>
Real ShareUpTo(int64_t last, const std::vector<double>& weights, Real tilt) {
  // The cut falls on one side of j = 0. Beyond it lie the terms with |j| ≥ cut on that side.
  const size_t cut = last < 0 ? -last : last + 1;
  const Real near_ratio = last < 0 ? 1 / tilt : tilt;
  const Real far_ratio = last < 0 ? tilt : 1 / tilt;
  Real near_power = 1;
  Real far_power = 1;
  Real far_side = weights[0];
  const auto sum = [&](size_t from, size_t to) {
    Real near_side = 0;
    for (size_t j = from; j < std::min(to, weights.size()); ++j) {
      near_power *= near_ratio;
      far_power *= far_ratio;
      near_side += weights[j] * near_power;
      far_side += weights[j] * far_power;
    }
    return near_side;
  };
  const Real within = sum(1, cut);
  const Real beyond = sum(cut, weights.size());
  const Real rest = within + far_side;
  return (last < 0 ? beyond : rest) / (beyond + rest);
}

// Everything is positive, so relative errors add. A term has those of up to K tilts, K + 1 products and its
// weight, and a sum adds 2K more. The quotient is at most 1 and has the errors of two sums and its own.
double ShareError(int64_t reach, int squarings) {
  const double sum_error = static_cast<double>(reach) * (TiltError(squarings) + 3) + 2;
  return (2 * sum_error + 1) * kRoundoff;
}

}  // namespace

DoubleCdf::DoubleCdf(const Width& width) {
  constexpr long kPrecision = 128;
  const Ball sigma = SigmaBall(width, kPrecision);
  const int64_t reach = EstimateReach(width.ApproximateSigma());
  Weights weights(sigma, Ball(), kPrecision);
  for (int64_t j = 0; j <= reach; ++j, weights.Next()) weights_.push_back(weights.value().Nearest());

  Ball rate;
  arb_sqr(rate, sigma, kPrecision);
  arb_inv(rate, rate, kPrecision);
  for (rate_ = -rate.Nearest(); rate_ < -kGreatestRate; rate_ /= 2) ++squarings_;

  error_ = ShareError(reach, squarings_) + kEstimateTail;
}

// With t = last + f, the points are f + j, and those with j ≤ last count. Their weights are
// ρ(j)·exp(-f/σ²)^j, up to a common factor.
double DoubleCdf::Cdf(double t) const {
  const int64_t last = std::llround(t);
  return ShareUpTo(last, weights_, Tilt(t - static_cast<double>(last), rate_, squarings_));
}

}  // namespace offcenter::internal::cdt
