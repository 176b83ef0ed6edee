// The polynomials are fitted by any means, and then proved. docs/internals/error-budget/constant-klein.md has
// the steps.
#include "offcenter/peikert/methods/constant_klein/offset_table.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::constant_klein {
namespace {

using Coefficients = std::vector<Ball>;

constexpr long kFitBits = 192;
// Each polynomial is proved up to this |x|, a little beyond its octave.
constexpr double kExtent = 65.0 / 64;
// Of the kernel's τ: offsets-inl.h.
constexpr double kLogError = 0x1p-59;

Ball BallOf(double value) {
  Ball ball;
  arb_set_d(ball, value);
  return ball;
}

// Exactly the ball's midpoint, less 1/2.
Rational BelowMiddle(const Ball& ball) {
  fmpq_t exact;
  fmpq_init(exact);
  arf_get_fmpq(exact, arb_midref(ball));
  mpq_class value;
  fmpq_get_mpq(value.get_mpq_t(), exact);
  fmpq_clear(exact);
  return mpq_class(value - mpq_class(1, 2));
}

// The high part is a multiple of 2^-45.
DoublePair OnGrid(Ball value) {
  const double high = (value.Nearest() + OffsetTable::kMagic) - OffsetTable::kMagic;
  arb_sub(value, value, BallOf(high), kFitBits);
  return {high, value.Nearest()};
}

// exp(-τ) at the x of this octave.
Ball ProbabilityAt(size_t octave, const Ball& x) {
  Ball p;
  arb_add_ui(p, x, 3, kFitBits);
  arb_mul_2exp_si(p, p, static_cast<long>(octave) - 2);
  arb_neg(p, p);
  arb_exp(p, p, kFitBits);
  return p;
}

// Roughly ln F(t - 1/2), for t below 1. The normaliser's first harmonic is all that doubles can see.
double RoughLogCdf(double r, double t) {
  using std::numbers::pi;
  double sum = 0;
  for (double x = t - 0.5, term = 1; term > 0x1p-56 * sum; --x) sum += term = std::exp(-x * x / (2 * r * r));
  return std::log(sum /
                  (r * std::sqrt(2 * pi) * (1 - 2 * std::exp(-2 * pi * pi * r * r) * std::cos(2 * pi * t))));
}

// Newton's method in doubles, and one more step in Arb.
Ball FitQuantile(const Width& width, const Ball& p) {
  constexpr double kStep = 0x1p-15;
  const double r = width.ApproximateSigma();
  const double tau = -std::log(p.Nearest());
  double t = -r * std::sqrt(2 * tau);
  double slope = 0;
  for (int round = 0; round < 7; ++round) {
    slope = (RoughLogCdf(r, t + kStep) - RoughLogCdf(r, t - kStep)) / (2 * kStep);
    t -= (RoughLogCdf(r, t) + tau) / slope;
  }
  Ball quantile = BallOf(t);
  Ball excess;
  arb_div(excess, Cdf(width, BelowMiddle(quantile), 80 + static_cast<long>(1.5 * tau)), p, kFitBits);
  arb_sub_ui(excess, excess, 1, kFitBits);
  arb_sub(quantile, quantile, BallOf(excess.Nearest() / slope), kFitBits);
  return quantile;
}

// Through Chebyshev's points, by divided differences. The coefficients are exact.
Coefficients Fit(const Width& r, size_t octave) {
  constexpr size_t kCount = OffsetTable::kTerms;
  std::vector<Ball> nodes;
  Coefficients terms;
  for (size_t i = 0; i < kCount; ++i) {
    nodes.push_back(BallOf(kExtent * std::cos(std::numbers::pi * (static_cast<double>(i) + 0.5) / kCount)));
    terms.push_back(FitQuantile(r, ProbabilityAt(octave, nodes[i])));
  }
  Ball gap;
  for (size_t order = 1; order < kCount; ++order) {
    for (size_t i = kCount - 1; i >= order; --i) {
      arb_sub(gap, nodes[i], nodes[i - order], kFitBits);
      arb_sub(terms[i], terms[i], terms[i - 1], kFitBits);
      arb_div(terms[i], terms[i], gap, kFitBits);
    }
  }
  for (size_t node = kCount - 1; node-- > 0;) {
    for (size_t i = node; i + 1 < kCount; ++i) arb_submul(terms[i], terms[i + 1], nodes[node], kFitBits);
  }
  for (Ball& term : terms) arb_get_mid_arb(term, term);
  return terms;
}

// Σ k·|c_k|·x^(k-1), for k from 2 on.
double Bend(const Coefficients& terms, double x) {
  double sum = 0;
  for (size_t k = terms.size() - 1; k >= 2; --k)
    sum = (sum + static_cast<double>(k) * std::abs(terms[k].Nearest())) * x;
  return sum * (1 + 0x1p-40);
}

// Whether E = F(P - 1/2) - exp(-τ) is below 2^-65 in size, up to kExtent. On Bernstein's ellipse with ρ = 2,
// |Im P| ≤ 2r gives |E| ≤ 10. Then E is within 40·2^-74 of its interpolant at 75 Chebyshev points, which is
// at most 3.8 times the greatest of those values.
bool IsProved(const Width& r, size_t octave, const Coefficients& terms) {
  constexpr long kDegree = 74;
  const double imaginary = 0.75 * kExtent * (std::abs(terms[1].Nearest()) + Bend(terms, 1.25 * kExtent));
  if (!(imaginary < 1.99 * r.ApproximateSigma())) return false;
  Ball x;
  Ball value;
  for (long node = 0; node <= kDegree; ++node) {
    arb_cos_pi(x, Ball(Rational(node, kDegree), 96), 96);
    arb_mul(x, x, BallOf(kExtent), 96);
    arb_zero(value);
    for (size_t k = terms.size(); k-- > 0;) {
      arb_mul(value, value, x, 96);
      arb_add(value, value, terms[k], 96);
    }
    Ball excess = Cdf(r, BelowMiddle(value), 76);
    arb_add_error_mag(excess, arb_radref(value));  // F's slope is below 1
    arb_sub(excess, excess, ProbabilityAt(octave, x), 96);
    arb_abs(excess, excess);
    if (!(3.8 * excess.UpperDouble() + 40 * 0x1p-74 < 0x1p-65)) return false;
  }
  return true;
}

// Term k of the part in plain doubles is rounded, passes k - K + 1 roundings of Horner's rule, and misses the
// low part of x, which is at most 2^-52, in k - K factors. The paired part adds less than 2^-90.
double HornerError(const Coefficients& terms) {
  double sum = 0;
  for (size_t k = OffsetTable::kPairedTerms; k < terms.size(); ++k)
    sum += std::abs(terms[k].Nearest()) * static_cast<double>(2 + 3 * (k - OffsetTable::kPairedTerms));
  return 0x1p-53 * sum + 0x1p-90;
}

void FillLogarithms(OffsetTable& table) {
  Ball log;
  arb_const_log2(log, kFitBits);
  table.log_of_2 = OnGrid(log);
  for (size_t i = 0; i < 8; ++i) {
    const double inverse = 16 / static_cast<double>(17 + 2 * i);
    arb_log(log, BallOf(inverse), kFitBits);
    table.inverses.Set(i, inverse);
    table.log_high.Set(i, OnGrid(log).high);
    table.log_low.Set(i, OnGrid(log).low);
  }
}

}  // namespace

OffsetTable::OffsetTable(const Width& r) {
  FillLogarithms(*this);
  for (size_t octave = 0; octave < kOctaves; ++octave) {
    const Coefficients terms = Fit(r, octave);
    // P' lies between these two, in size.
    const double steepest = std::abs(terms[1].Nearest()) + Bend(terms, kExtent);
    const double flattest = std::abs(terms[1].Nearest()) - Bend(terms, kExtent);
    if (!IsProved(r, octave, terms) || !(steepest < 3 * flattest))
      throw Error("the quantile's polynomials are not accurate enough at " + r.Describe());
    for (size_t k = 0; k < kTerms; ++k) {
      high[k].Set(octave, k < kPairedTerms ? OnGrid(terms[k]).high : terms[k].Nearest());
      if (k < kPairedTerms) low[k].Set(octave, OnGrid(terms[k]).low);
    }
    const double slope = std::ldexp(steepest, 2 - static_cast<int>(octave));  // in τ
    slack.Set(octave, 1.1 * slope);
    error = std::max(error, 1.01 * (HornerError(terms) + slope * kLogError));
  }
  undecided = (17 * (19 * r.ApproximateSigma() + 3) + 2 * kLeastWord) * 0x1p-64;
}

}  // namespace offcenter::internal::constant_klein
