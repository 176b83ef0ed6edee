#include "offcenter/sampler/hardened/tail_polynomial.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal {
namespace {

constexpr long kTailBoundPrecision = 64;

// A degree at which interpolation in the points cos(jπ/n) is within 2^-bits.
//
// H(s) is a part of Σ ρ(s + 1/2 + j) over the whole sum. Take |Im s| ≤ y = min(2.9σ², 8σ). By Poisson's
// formula the whole sum is then σ√(2π)·(1 ± 0.23), for σ ≥ 1.2, and the part is at
// most 1.01·σ√(2π)·exp(y²/2σ²). So H is analytic there and below M = 2·exp(y²/2σ²). That strip holds the
// Bernstein ellipse of parameter R = 2y/radius > 2, and the error is at most 4M·R^-n/(R - 1) (Trefethen,
// Approximation Theory and Approximation Practice).
long InterpolationDegree(const Width& width, const Rational& radius, long bits) {
  const Ball sigma = SigmaBall(width, kTailBoundPrecision);
  Ball deviations(Rational(29, 10), kTailBoundPrecision);  // y/σ
  arb_mul(deviations, deviations, sigma, kTailBoundPrecision);
  arb_min(deviations, deviations, Ball(Integer(8)), kTailBoundPrecision);
  Ball ellipse;
  arb_mul(ellipse, deviations, sigma, kTailBoundPrecision);
  arb_div(ellipse, ellipse, Ball(Rational(radius.mpq() / 2), kTailBoundPrecision), kTailBoundPrecision);
  Ball error;
  arb_sqr(error, deviations, kTailBoundPrecision);
  arb_mul_2exp_si(error, error, -1);
  arb_exp(error, error, kTailBoundPrecision);
  arb_mul_2exp_si(error, error, 3 + bits);
  long degree = 0;
  for (; error.UpperDouble() > 1; ++degree) arb_div(error, error, ellipse, kTailBoundPrecision);
  return degree;
}

// The Chebyshev coefficients of the interpolant of degree n to H(middle + radius·x).
std::vector<Ball> Interpolate(const Width& width, const Rational& middle, const Rational& radius, long n,
                              long precision) {
  std::vector<Ball> cosines(2 * n);
  for (long j = 0; j <= n; ++j) {
    arb_cos_pi(cosines[j], Ball(Rational(j, n), precision), precision);
    if (j > 0) cosines[2 * n - j] = cosines[j];
  }
  std::vector<Ball> values;
  for (long j = 0; j <= n; ++j) {
    Ball node;
    arb_get_mid_arb(node, cosines[j]);
    Ball value = Tail(width, middle.mpq() + radius.mpq() * node.Lower().mpq(), precision);
    // Moving the node to its midpoint changes H by less than it moves x, since |H'| < 1/2σ.
    arb_add_error_mag(value, arb_radref(cosines[j]));
    if (j % n == 0) arb_mul_2exp_si(value, value, -1);
    values.push_back(std::move(value));
  }
  std::vector<Ball> series(n + 1);
  for (long k = 0; k <= n; ++k) {
    for (long j = 0; j <= n; ++j) arb_addmul(series[k], values[j], cosines[j * k % (2 * n)], precision);
    arb_div_si(series[k], series[k], n, precision);
    if (k % n != 0) arb_mul_2exp_si(series[k], series[k], 1);
  }
  return series;
}

// Σ series[k]·T_k(x) in powers of x.
std::vector<Integer> ToPowers(const std::vector<Integer>& series) {
  std::vector<Integer> powers(series.size());
  std::vector<Integer> current(series.size() + 1);   // T_k
  std::vector<Integer> previous(series.size() + 1);  // T_{k-1}, where T_{-1} = x
  current[0] = 1;
  previous[1] = 1;
  for (size_t k = 0; k < series.size(); ++k) {
    for (size_t i = 0; i <= k; ++i) powers[i] += series[k] * current[i];
    previous[0] = -previous[0];
    for (size_t i = 1; i <= k + 1; ++i) previous[i] = 2 * current[i - 1] - previous[i];
    std::swap(previous, current);
  }
  return powers;
}

}  // namespace

Ball Tail(const Width& width, const Rational& s, long precision) {
  return Cdf(width, Rational(-s.mpq() - mpq_class(1, 2)), precision);
}

// In units of 2^-bits: interpolation costs 1, dropping the last terms at most tolerance - 1, and rounding
// each Chebyshev coefficient less than 1, since |T_k| ≤ 1. The change to powers of x is exact.
std::vector<Integer> TailPolynomial(const Width& width, const Rational& middle, const Rational& radius,
                                    long bits, long tolerance) {
  const long degree = InterpolationDegree(width, radius, bits);
  return Refine(bits + 32, "a polynomial for the cdf",
                [&](long precision) -> std::optional<std::vector<Integer>> {
                  std::vector<Integer> series;
                  for (Ball& term : Interpolate(width, middle, radius, degree, precision)) {
                    arb_mul_2exp_si(term, term, bits);
                    if (mag_cmp_2exp_si(arb_radref(term), -2) > 0) return std::nullopt;
                    Fmpz nearest;
                    arf_get_fmpz(nearest, arb_midref(term), ARF_RND_NEAR);
                    series.push_back(ToInteger(nearest));
                  }
                  for (Integer dropped = 0; series.size() > 1; series.pop_back()) {
                    dropped += abs(series.back()) + 1;
                    if (dropped > tolerance - 1) break;
                  }
                  return ToPowers(series);
                });
}

// The polynomial is within e + 1 of the interpolant of degree n, and Markov's inequality bounds the
// derivative of their difference. The interpolant's own error is a sum of T_k whose weights add up to 1 and
// halve with each k past n, and |T_k'| ≤ k².
double SlopeErrorFactor(const Width& width, const Rational& radius, long bits, size_t terms) {
  const auto degree =
      static_cast<double>(std::max<size_t>(InterpolationDegree(width, radius, bits) + 3, terms));
  return degree * degree;
}

// T_k leads with 2^(k-1) and is at most 1. So a multiple of it takes away nearly all of the last term, at a
// small part of that term's size.
std::vector<Integer> Economize(std::vector<Integer> polynomial, Integer tolerance) {
  Integer taken;
  for (size_t k = polynomial.size(); k-- > 1; polynomial.pop_back()) {
    const Integer multiple = polynomial[k] / (Integer(1) << (k - 1));
    taken = multiple << (k - 1);
    tolerance -= abs(multiple) + abs(polynomial[k] - taken);
    if (tolerance < 0) break;
    for (size_t j = 1; 2 * j <= k; ++j) {
      taken *= -static_cast<long>((k - 2 * j + 2) * (k - 2 * j + 1));
      taken /= 4 * j * (k - j);
      polynomial[k - 2 * j] -= taken;
    }
  }
  return polynomial;
}

}  // namespace offcenter::internal
