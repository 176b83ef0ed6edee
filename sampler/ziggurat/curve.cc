#include "offcenter/sampler/ziggurat/curve.h"

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::ziggurat {
namespace {

constexpr int kDegree = 11;
constexpr auto kInverseFactorials = [] {
  std::array<double, kDegree + 1> inverses{1};
  double factorial = 1;
  for (int i = 1; i <= kDegree; ++i) inverses[i] = 1 / (factorial *= i);
  return inverses;
}();

double HalfToThe(int64_t power) { return std::bit_cast<double>((1023 - power) << 52); }

// ρ = 2^-t with t ≤ 416. Nearly all of the error is that of t, which is five roundings: the distance twice,
// the scale, and two products. The distance's absolute error arises only for σ ≥ 2^13 columns.
// proofs/samplers/ziggurat.py proves the sum of all errors.
template <typename Real, typename Whole>
Real Rho(Real distance, Real scale) {
  const Real t = distance * distance * scale;
  const Whole whole = static_cast<Whole>(2 * t + 1) / 2;
  const Real r = (static_cast<Real>(whole) - t) * std::numbers::ln2;
  Real sum = kInverseFactorials[kDegree];
  for (int i = kDegree - 1; i >= 0; --i) sum = sum * r + kInverseFactorials[i];
  return sum * HalfToThe(whole);
}

}  // namespace

Curve::Curve(const Width& width, int offset_bits) : width_(width) {
  constexpr long kPrecision = 128;
  Ball sigma = SigmaBall(width, kPrecision);
  arb_mul_2exp_si(sigma, sigma, -offset_bits);
  sigma_ = sigma.Nearest();
  Ball scale;
  arb_const_log2(scale, kPrecision);
  arb_mul(scale, scale, sigma, kPrecision);
  arb_mul(scale, scale, sigma, kPrecision);
  arb_inv(scale, scale, kPrecision);
  scale_ = scale.Nearest() / 2;
}

double Curve::Approximate(double distance) const { return Rho<double, int64_t>(distance, scale_); }

Ball Curve::Enclose(const Integer& x, long precision) const {
  return internal::Rho(Ball(x), SigmaBall(width_, precision), precision);
}

}  // namespace offcenter::internal::ziggurat
