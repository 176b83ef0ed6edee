#include "offcenter/check/bounds.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace offcenter::internal {
namespace {

// ln Poisson(k; mean) = LogPoissonPeak(k) - Deviance(k, mean), and neither part cancels at large k.
double Deviance(double k, double mean) {
  if (k == 0) return mean;
  const double gap = k - mean;
  return k * (std::abs(gap) < mean / 2 ? std::log1p(gap / mean) : std::log(k) - std::log(mean)) - gap;
}

// ln Poisson(k; k). From 16 on, Stirling's series is right to 10^-9.
double LogPoissonPeak(double k) {
  if (k >= 16) return -std::log(2 * std::numbers::pi * k) / 2 - (1 - 1 / (30 * k * k)) / (12 * k);
  double power_over_factorial = 1;
  for (int i = 1; i <= k; ++i) power_over_factorial *= k / i;
  return std::log(power_over_factorial) - k;
}

double LogFactorial(uint64_t count) {
  const auto k = static_cast<double>(count);
  return count == 0 ? 0 : k * std::log(k) - k - LogPoissonPeak(k);
}

// ln(1 + i/a) for a = exp(log_a), which may be far too small for a double.
double LogStep(double i, double log_a) {
  return log_a < -40 ? std::log(i) - log_a : std::log1p(i * std::exp(-log_a));
}

// Σ ln(1 + i/a) for i < count. From 64 on, Stirling's series is right to 10^-7.
double LogRise(double log_a, uint64_t count) {
  constexpr uint64_t kTerms = 64;
  double sum = 0;
  for (uint64_t i = 1; i < std::min(count, kTerms); ++i) sum += LogStep(static_cast<double>(i), log_a);
  if (count <= kTerms) return sum;
  const auto rest = static_cast<double>(count - kTerms);
  const double b = std::exp(log_a) + kTerms;
  return sum + rest * (LogStep(kTerms, log_a) - 1) + (b + rest - 0.5) * std::log1p(rest / b) +
         (1 / (b + rest) - 1 / b) / 12;
}

struct Tilted {
  double sum = 0;
  double largest = 0;
};

// Over the terms Poisson(k; mean)·exp(t·Deviance(k, mean)). Each is at most exp(-(1-t)·Deviance), which is
// log-concave, so those left out are lost in rounding.
Tilted TiltPoisson(double mean, double t) {
  Tilted tilted;
  for (const int step : {-1, 1}) {
    for (int64_t k = static_cast<int64_t>(mean) + (step > 0 ? 1 : 0); k >= 0; k += step) {
      const double decay = (1 - t) * Deviance(static_cast<double>(k), mean);
      const double term = std::exp(LogPoissonPeak(static_cast<double>(k)) - decay);
      tilted.sum += term;
      tilted.largest = std::max(tilted.largest, term);
      if (decay > 40) break;
    }
  }
  return tilted;
}

// The log of the factor by which the lattice can raise a continuous Gaussian's moment generating function,
// when the tilted Gaussian is at least scale·σ wide.
double LatticeSlack(const Smoothness& smoothness, double scale) {
  return std::log1p(smoothness.Epsilon(scale)) - std::log1p(-smoothness.Epsilon());
}

}  // namespace

double Bonferroni(double log_p, double tests) { return std::min(0.0, log_p + std::log(tests)); }

// The ratio of each term to the one before it falls, so a geometric series bounds the tail.
double BinomialExcess(uint64_t count, uint64_t trials, Chance chance) {
  const auto n = static_cast<double>(trials);
  const auto k = static_cast<double>(count);
  const auto rest = static_cast<double>(trials - count);
  const double ratio = rest * chance.yes / ((k + 1) * chance.no);
  if (count == 0 || !(ratio < 1)) return 0;
  const double log_term = LogPoissonPeak(k) + LogPoissonPeak(rest) - LogPoissonPeak(n) -
                          Deviance(k, n * chance.yes) - Deviance(rest, n * chance.no);
  return std::min(0.0, log_term - std::log1p(-ratio));
}

double Binomial(uint64_t count, uint64_t trials, Chance chance) {
  return Bonferroni(std::min(BinomialExcess(count, trials, chance),
                             BinomialExcess(trials - count, trials, {chance.no, chance.yes})),
                    2);
}

// Chernoff's bound on half the statistic, D = Σ Deviance. The counts are independent Poisson variables given
// that they sum to n, so E exp(tD) is a sum of products of tilted terms, over Poisson(n; n). The other cells
// fix the count of the likeliest one, whose term is at most its largest; their own sums then run freely.
ChiSquare TestCounts(std::span<const uint64_t> counts, std::span<const double> probabilities) {
  const auto n = static_cast<double>(std::accumulate(counts.begin(), counts.end(), uint64_t{0}));
  if (n == 0 || counts.size() < 2) return {0, 0};
  double deviance = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    deviance += Deviance(static_cast<double>(counts[i]), n * probabilities[i]);
  }
  const double typical = static_cast<double>(counts.size() - 1) / 2;
  if (deviance <= typical) return {std::max(0.0, 2 * deviance), 0};

  const double t = std::min(1 - typical / deviance, 0.95);  // best in the χ² limit; any t is valid
  const size_t likeliest = std::ranges::max_element(probabilities) - probabilities.begin();
  double log_p = -t * deviance - LogPoissonPeak(n);
  Tilted tilted;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (i == 0 || probabilities[i] != probabilities[i - 1]) tilted = TiltPoisson(n * probabilities[i], t);
    log_p += std::log(i == likeliest ? tilted.largest : tilted.sum);
  }
  return {2 * deviance, std::min(0.0, log_p)};
}

// Chernoff's bound, with the score's exact moment generating function.
double TestMean(std::span<const uint64_t> counts, std::span<const double> probabilities,
                std::span<const double> scores) {
  // The observed mean gives way by more than rounding can have moved it.
  constexpr double kMargin = 1e-7;
  double n = 0;
  double observed = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    n += static_cast<double>(counts[i]);
    observed += static_cast<double>(counts[i]) * scores[i];
  }
  if (n == 0) return 0;
  observed /= n;
  const double gap = observed - std::inner_product(scores.begin(), scores.end(), probabilities.begin(), 0.0);
  if (std::abs(gap) <= kMargin) return 0;

  // E exp(t·excess) is convex in t and falls at first. Bisect ln t for the sign of its slope.
  const double total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  double least = 1;
  double low = -25;
  double high = 10;
  for (int round = 0; round < 16; ++round) {
    const double middle = (low + high) / 2;
    const double t = std::exp(middle);
    double value = 0;
    double slope = 0;
    for (size_t i = 0; i < scores.size(); ++i) {
      const double excess = (gap > 0 ? scores[i] - observed : observed - scores[i]) + kMargin;
      const double term = probabilities[i] * std::exp(t * excess);
      value += term;
      slope += term * excess;
    }
    least = std::min(least, value / total);
    (slope < 0 ? low : high) = middle;
  }
  return Bonferroni(n * std::log(std::max(least, 1e-300)), 2);
}

// Pólya's urn, after t draws, gives a value that came c times the chance (θ·p + c)/(θ + t). The ratio of its
// likelihood to the law's has a mean of at most 1 at any stopping time, so by Markov's inequality its inverse
// is a p-value. The ratio falls as any p grows. A θ near n suits counts that scatter twice as much as they
// should, and one near n² a single repeat of a value that is too rare for that.
double TestClumping(std::span<const Tally> tallies) {
  uint64_t n = 0;
  std::vector<Tally> repeated;
  for (const Tally& tally : tallies) {
    n += tally.count;
    if (tally.count > 1) repeated.push_back(tally);
  }
  if (repeated.empty()) return 0;
  const int urns = 2 * static_cast<int>(std::bit_width(n));
  double best = 0;
  for (int urn = 1; urn <= urns; ++urn) {
    const double log_theta = urn * std::numbers::ln2;
    double log_ratio = -LogRise(log_theta, n);
    for (const Tally& tally : repeated) log_ratio += LogRise(log_theta + tally.log_chance, tally.count);
    best = std::max(best, log_ratio);
  }
  return Bonferroni(-best, urns);
}

// Likewise, with the likelihood of these counts if n/m draws each occur m times. The shares 1/(m(m-1)) of all
// m sum to 1.
Copies TestCopies(std::span<const Tally> tallies) {
  uint64_t n = 0;
  uint64_t m = 0;
  for (const Tally& tally : tallies) {
    n += tally.count;
    m = std::gcd(m, tally.count);
  }
  if (m < 2) return {1, 0};
  double log_ratio = LogFactorial(n / m) - LogFactorial(n);
  for (const auto& [count, log_chance] : tallies) {
    const uint64_t copies = count - count / m;
    log_ratio += LogFactorial(count) - LogFactorial(count / m) - static_cast<double>(copies) * log_chance;
  }
  return {m, Bonferroni(-log_ratio, static_cast<double>(m) * static_cast<double>(m - 1))};
}

// By Poisson summation, ε is at most the mass of the dual lattice without its origin. That is at most
// θ^dimension - 1 with θ = Σ_k exp(-2π²·steps²·k²) ≤ 1 + 2/(exp(2π²·steps²) - 1).
double Smoothness::Epsilon(double scale) const {
  const double root = std::numbers::pi * steps * scale;
  return std::expm1(dimension * std::log1p(2 / std::expm1(2 * root * root)));
}

// Chernoff's bound. For a continuous Gaussian, ln E exp(t·(form - trace)) ≤ t²·Σλ²/(1 - 2t·greatest), and
// the tilted Gaussian has variance at least 1/(1 - 2t·least). The lower tail is the upper one of -A.
double TestForm(double sum, uint64_t count, const QuadraticForm& form, const Smoothness& smoothness) {
  const auto n = static_cast<double>(count);
  const double gap = sum - n * form.trace;
  const double widening = gap > 0 ? form.greatest : -form.least;
  const double narrowing = gap > 0 ? -form.least : form.greatest;
  double t = std::abs(gap) / (2 * n * form.sum_of_squares + 3 * widening * std::abs(gap));
  double log_p = 0;
  // A smaller t is better where the lattice is barely smooth.
  for (int round = 0; round < 8; ++round, t /= 2) {
    const double each = t * t * form.sum_of_squares / (1 - 2 * t * widening) +
                        LatticeSlack(smoothness, 1 / std::sqrt(1 + 2 * t * narrowing));
    log_p = std::min(log_p, n * each - t * std::abs(gap));
  }
  return Bonferroni(log_p, 2);
}

// A linear tilt only moves the center, so the sum's moment generating function is a continuous Gaussian's up
// to the slack. Averaging over Gaussian tilts carries that to its squared length, and to the χ² bound.
double TestLengthOfSum(double square, uint64_t count, const Smoothness& smoothness, double sums) {
  const double freedom = sums * smoothness.dimension;
  const double ratio = square / freedom;
  if (ratio <= 1) return 0;
  return std::min(0.0, static_cast<double>(count) * LatticeSlack(smoothness, 1) -
                           freedom * (ratio - 1 - std::log(ratio)) / 2);
}

double TestAlong(double sum, uint64_t count, const Smoothness& smoothness) {
  const auto n = static_cast<double>(count);
  return Bonferroni(n * LatticeSlack(smoothness, 1) - sum * sum / (2 * n), 2);
}

}  // namespace offcenter::internal
