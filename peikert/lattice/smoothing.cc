#include "offcenter/peikert/lattice/smoothing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace offcenter::internal {
namespace {

constexpr long kLeastMantissa = 100000;
constexpr long kPerDecade = 9 * kLeastMantissa;

Rational HalfToThe(int exponent) { return {1, Integer(1) << exponent}; }

// The least number of six significant digits above a positive `value`.
Rational SixDigitsAbove(const Rational& value) {
  const long index = SixDigitIndexOfRoot(value.mpq() * value.mpq());
  return SixDigitNumber(SixDigitNumber(index) == value ? index + 1 : index);
}

}  // namespace

Rational SmoothingOf(const LatticeOptions& options) {
  RequireSecurity(options.security);
  if (!options.smoothing) return HalfToThe(options.security + 4);
  const mpq_class& epsilon = options.smoothing->mpq();
  if (epsilon < HalfToThe(512).mpq() || epsilon > HalfToThe(4).mpq()) {
    throw OutOfRange("smoothing = " + options.smoothing->ToDecimal() +
                     " is out of range: it is an epsilon from 2^-512 to 2^-4, such as 2^-35.5");
  }
  return epsilon;
}

Ball SmoothingParameter(size_t dimension, const Rational& epsilon, long precision) {
  Ball eta(Rational(2 * dimension * (1 + 1 / epsilon.mpq())), precision);
  Ball pi;
  arb_const_pi(pi, precision);
  arb_log(eta, eta, precision);
  arb_mul_2exp_si(eta, eta, -1);
  arb_sqrt(eta, eta, precision);
  arb_div(eta, eta, pi, precision);
  return eta;
}

Width RoundingWidth(size_t dimension, const LatticeOptions& options) {
  const Rational epsilon = SmoothingOf(options);
  return Refine(128, "comparing r with the smoothing parameter", [&](long precision) -> std::optional<Width> {
    Ball eta = SmoothingParameter(dimension, epsilon, precision);
    if (!options.r) {
      arb_mul_2exp_si(eta, eta, 6);
      const std::optional<Integer> steps = eta.Floor();
      return steps ? std::optional(Width::Sigma(Rational(*steps + 1, 64))) : std::nullopt;
    }
    const Ball r = SigmaBall(*options.r, precision);
    if (arb_lt(r, eta) != 0 || options.r->CompareSigma(1024) > 0) {
      throw OutOfRange("r = " + r.Upper().ToDecimal() + " is out of range: at this dimension and " +
                       (options.smoothing ? "smoothing" : "security") + " it must be from " +
                       SixDigitsAbove(eta.Upper()).ToDecimal() + " to 1024");
    }
    return arb_gt(r, eta) != 0 ? options.r : std::nullopt;
  });
}

Rational SixDigitNumber(long index) {
  const long step = (index % kPerDecade + kPerDecade) % kPerDecade;
  const long decade = (index - step) / kPerDecade;
  Integer power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(decade));
  const mpq_class mantissa = Rational(kLeastMantissa + step, kLeastMantissa).mpq();
  return decade < 0 ? mpq_class(mantissa / power) : mpq_class(mantissa * power);
}

long SixDigitIndexOfRoot(const mpq_class& square) {
  long decade = 0;
  mpq_class scaled = square;
  for (; scaled < 1; scaled *= 100) --decade;
  for (; scaled >= 100; scaled /= 100) ++decade;
  const Integer ceiling = -Rational(-scaled * kLeastMantissa * kLeastMantissa).Floor();
  return decade * kPerDecade + Integer(sqrt(ceiling - 1)).get_si() + 1 - kLeastMantissa;
}

Rational LeastSigmaAbove(const std::function<std::optional<Ball>(long)>& limit) {
  return Refine(160, "finding the least sigma", [&](long precision) -> std::optional<Rational> {
    std::optional<Ball> least = limit(precision);
    if (!least) return std::nullopt;
    // The limit can be a short decimal itself, which no enclosure would settle. Its product with 1 + e^-20
    // cannot.
    Ball margin(-20, precision);
    arb_exp(margin, margin, precision);
    arb_add_ui(margin, margin, 1, precision);
    arb_mul(*least, *least, margin, precision);
    if (arb_is_positive(*least) == 0 || arb_is_finite(*least) == 0) return std::nullopt;
    const Rational rounded = SixDigitsAbove(least->Lower());
    return rounded == SixDigitsAbove(least->Upper()) ? std::optional(rounded) : std::nullopt;
  });
}

void RequireLeastSigma(const Width& width, const Rational& least) {
  if (width.CompareSigma(least) >= 0) return;
  throw NarrowWidth(
      width.Describe() + " is too small for this basis: the least sigma is " + least.ToDecimal(),
      Rational(least.mpq() / width.value().mpq()).ToDouble() / width.sigma_per_unit());
}

std::string SmoothingRemedy(const Rational& epsilon, const std::function<bool(const Rational&)>& passes) {
  int exponent = 3;
  while (HalfToThe(exponent + 1).mpq() > epsilon.mpq() && passes(HalfToThe(exponent + 1))) ++exponent;
  if (exponent == 3) return "";
  return "; it would pass at smoothing = 2^-" + std::to_string(exponent) +
         ", where a vector's law is only about that close to the Gaussian";
}

// The factors span a ratio of at most K = ((1 + ε)/(1 - ε))^sums, and both laws add up to 1. So each
// probability lies between 1/K and K times the true one, and the distance is at most 1 - 1/K. The last factor
// covers the rounding here.
Guarantee GuaranteeOf(const Rational& epsilon, int sums, double draws_log2) {
  const double log_ratio = 2 * sums * std::atanh(epsilon.ToDouble());
  return {std::log2((std::exp2(draws_log2) - std::expm1(-log_ratio)) * 1.0001),
          std::log2(std::expm1(log_ratio) * 1.0001), draws_log2};
}

}  // namespace offcenter::internal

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
