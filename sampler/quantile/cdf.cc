#include "offcenter/sampler/quantile/cdf.h"

#include <cmath>
#include <numbers>
#include <optional>

namespace offcenter::internal {
namespace {

// For what the recurrences lose. This choice, like all that use doubles here, affects only how tight an
// enclosure is.
constexpr long kGuardBits = 40;
constexpr long kBoundPrecision = 32;

// The x/σ at which ρ(x) = 2^-bits.
double Deviations(long bits) { return std::sqrt(2 * std::numbers::ln2 * static_cast<double>(bits)); }

// How many terms the series needs, unless it cannot reach the precision or the sum is cheaper.
std::optional<long> SeriesTerms(double sigma, long precision) {
  const double gain = 2 * std::log2(2 * std::numbers::pi * sigma);
  const double most = sigma * Deviations(precision) / 2 - 10;
  double remainder_log2 = 2;
  for (long terms = 1; static_cast<double>(terms) < most; ++terms) {
    const double step = std::log2(static_cast<double>(2 * terms * (2 * terms - 1))) / 2 - gain;
    if (step >= 0) break;
    remainder_log2 += step;
    if (remainder_log2 < static_cast<double>(-precision - 2)) return terms;
  }
  return std::nullopt;
}

// F(t) from the tail bound alone, if that is enough.
std::optional<Ball> FarTail(const Width& width, const Rational& t, long precision) {
  const bool upper = t.mpq() >= 0;
  const Ball k(upper ? Integer(t.Floor() + 1) : Rational(-t.mpq()).Floor());
  Ball deviations;
  arb_div(deviations, k, SigmaBall(width, kBoundPrecision), kBoundPrecision);
  // ρ(k) ≤ 2^-precision once (k/σ)² ≥ 2·precision.
  arb_sqr(deviations, deviations, kBoundPrecision);
  if (arb_ge(deviations, Ball(Integer(2 * precision))) == 0) return std::nullopt;
  Ball value(Integer(upper ? 1 : 0));
  arb_add_error_2exp_si(value, -precision);
  return value;
}

}  // namespace

Ball Rho(const Ball& x, const Ball& sigma, long precision) {
  Ball rho;
  arb_div(rho, x, sigma, precision);
  arb_sqr(rho, rho, precision);
  arb_mul_2exp_si(rho, rho, -1);
  arb_neg(rho, rho);
  arb_exp(rho, rho, precision);
  return rho;
}

Weights::Weights(const Ball& sigma, const Ball& x, long precision)
    : precision_(precision), value_(Rho(x, sigma, precision)) {
  arb_sqr(decay_, sigma, precision);
  arb_inv(decay_, decay_, precision);
  arb_neg(decay_, decay_);
  arb_set_d(ratio_, 0.5);
  arb_add(ratio_, ratio_, x, precision);
  arb_mul(ratio_, ratio_, decay_, precision);
  arb_exp(ratio_, ratio_, precision);
  arb_exp(decay_, decay_, precision);
}

// Sums over the points frac(t) + i with -reach ≤ i < reach. The others have probability at most 2ρ(reach),
// and to leave out an event moves no probability by more than its own.
Ball CdfBySum(const Width& width, const Rational& t, long precision) {
  const long reach = 1 + static_cast<long>(width.ApproximateSigma() * Deviations(precision + 2));
  precision += kGuardBits;
  const Ball sigma = SigmaBall(width, precision);
  const Integer last = t.Floor();
  Weights weights(sigma, Ball(Rational(t.mpq() - last - reach), precision), precision);
  Ball below;
  Ball total;
  for (long i = -reach; i < reach; ++i, weights.Next()) {
    Ball& sum = i <= last ? below : total;
    arb_add(sum, sum, weights.value(), precision);
  }
  arb_add(total, total, below, precision);
  arb_div(below, below, total, precision);
  Ball omitted = Rho(Ball(Integer(reach)), sigma, kBoundPrecision);
  arb_mul_2exp_si(omitted, omitted, 1);
  arb_add_error(below, omitted);
  return below;
}

// The midpoint Euler–Maclaurin formula with m terms. With w = (t + 1/2)/σ and He the Hermite polynomials,
//   Σ_{j≥0} ρ(t-j) / σ√(2π) = Φ(w) - φ(w)·Σ_{k=1..m} B_2k(1/2)/(2k)! · He_{2k-1}(w)/σ^2k ± ε,
// and the same formula over the whole line puts the normaliser at 1 ± ε. The periodic Bernoulli function in
// the remainder is at most 2ζ(2m)·(2m)!/(2π)^2m, and ∫|He_2m|·φ ≤ √((2m)!) by Cauchy–Schwarz, so
// ε = 4·√((2m)!)/(2πσ)^2m will do.
Ball CdfBySeries(const Width& width, const Rational& t, long terms, long precision) {
  precision += kGuardBits;
  const Ball sigma = SigmaBall(width, precision);
  const Ball x(Rational(t.mpq() + mpq_class(1, 2)), precision);
  Ball w;
  arb_div(w, x, sigma, precision);
  Ball variance;
  arb_sqr(variance, sigma, precision);

  Ball even(Integer(1));   // He_{2k-2}(w)
  Ball odd = w;            // He_{2k-1}(w)
  Ball scale(Integer(1));  // 1/((2k)!·σ^2k)
  Ball correction;
  Ball term;
  Ball part;
  for (long k = 1; k <= terms; ++k) {
    arb_div_si(scale, scale, 2 * k * (2 * k - 1), precision);
    arb_div(scale, scale, variance, precision);
    arb_bernoulli_ui(term, 2 * k, precision);
    arb_mul_2exp_si(part, term, 1 - 2 * k);
    arb_sub(term, part, term, precision);  // B_2k(1/2) = (2^(1-2k) - 1)·B_2k
    arb_mul(term, term, scale, precision);
    arb_addmul(correction, term, odd, precision);
    arb_mul_si(even, even, 1 - 2 * k, precision);
    arb_addmul(even, w, odd, precision);
    arb_mul_si(odd, odd, -2 * k, precision);
    arb_addmul(odd, w, even, precision);
  }

  Ball two_pi;
  arb_const_pi(two_pi, precision);
  arb_mul_2exp_si(two_pi, two_pi, 1);
  arb_rsqrt(part, two_pi, precision);
  arb_mul(correction, correction, part, precision);
  Ball value;
  arb_rsqrt_ui(part, 2, precision);
  arb_mul(part, part, w, precision);
  arb_hypgeom_erf(value, part, precision);
  arb_add_ui(value, value, 1, precision);
  arb_mul_2exp_si(value, value, -1);
  arb_submul(value, correction, Rho(x, sigma, precision), precision);

  Ball epsilon;
  arb_fac_ui(epsilon, 2 * terms, kBoundPrecision);
  arb_sqrt(epsilon, epsilon, kBoundPrecision);
  arb_mul(part, two_pi, sigma, kBoundPrecision);
  arb_pow_ui(part, part, 2 * terms, kBoundPrecision);
  arb_div(epsilon, epsilon, part, kBoundPrecision);
  arb_mul_2exp_si(epsilon, epsilon, 2);
  Ball normaliser(Integer(1));
  arb_add_error(normaliser, epsilon);
  arb_add_error(value, epsilon);
  arb_div(value, value, normaliser, precision);
  return value;
}

Ball Cdf(const Width& width, const Rational& t, long precision) {
  if (std::optional<Ball> value = FarTail(width, t, precision)) return *std::move(value);
  const std::optional<long> terms = SeriesTerms(std::min(width.ApproximateSigma(), 0x1p1000), precision);
  return terms ? CdfBySeries(width, t, *terms, precision) : CdfBySum(width, t, precision);
}

}  // namespace offcenter::internal
