// Slopes and distances are in u, and values of H in units. The bounds are computed in doubles, with kSlack
// for their roundings.
#include "offcenter/sampler/hardened/ahead_plan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "offcenter/sampler/hardened/tail_polynomial.h"

namespace offcenter::internal {
namespace {

constexpr double kSlack = 1.001;
// The bounds on a segment hold this far beyond it, in s. The polynomials reach half as far beyond the scan.
constexpr double kOverhang = 0.125;
constexpr int kMostSteps = 4;
constexpr int kLeastBisections = 3;
constexpr int kMostBisections = 8;

struct SegmentBounds {
  // The p that the kernel takes to this segment.
  double least_p;
  double most_p;
  // Of H'/H and |H''/H'|.
  double least_rate;
  double most_rate;
  double bend;
  // Of the value and the slope that the kernel finds in one limb.
  double value_error;
  double slope_error;
};

// Rounds down, for a number of at least 1.
AheadTable::Float ToFloat(const Integer& value) {
  const uint64_t bits = BitLength(value);
  return {Integer(value << kLimbBits >> bits).get_ui(), bits};
}

// The coefficients of polynomial(1 - 2u).
std::vector<Integer> FromTheEnd(std::vector<Integer> polynomial) {
  for (size_t j = 0; j < polynomial.size(); ++j) {
    for (size_t k = polynomial.size() - 1; k > j; --k) polynomial[k - 1] += polynomial[k];
    polynomial[j] <<= j;
    if (j % 2 == 1) polynomial[j] = -polynomial[j];
  }
  return polynomial;
}

// The least shift that keeps the sums of Horner's rule, for H and for its slope, below a quarter of a limb.
uint64_t ShiftToFit(const std::vector<Integer>& polynomial) {
  Integer sum = 0;
  for (size_t k = 0; k < polynomial.size(); ++k) sum += abs(polynomial[k]) * std::max<size_t>(k, 1);
  return std::max<uint64_t>(BitLength(sum), kLimbBits - 2) - (kLimbBits - 2);
}

// With t = s + 1/2, H is a sum over y = t, t + 1, ... of weights ρ(y), but for a divisor that varies by less
// than 2^-39, which kSlack covers. Under those weights let m be the mean of y. Then |H'|/H = m/σ² in s.
//
// The weights of j = y - t fall faster than those of a geometric law with a mean of σ²/t, and than those of
// half a Gaussian. So j has a mean of at most min(σ²/t, σ), and its square one of at most σ². Hence
// |H''/H'| = |mean(y²)/σ² - 1|/m ≤ t/σ² + 1/m. They fall more slowly than those of the whole part of Y - t,
// for a continuous Gaussian Y above t, so m ≥ 0.79σ - 1/2.
void FillRates(double sigma, double length, int segment, SegmentBounds& bounds) {
  const double variance = sigma * sigma;
  const double first = std::max(0.0, segment * length - kOverhang) + 0.5;
  const double last = (segment + 1) * length + kOverhang + 0.5;
  const double least_mean = std::max(first, 0.79 * sigma - 0.5);
  const double most_mean = last + std::min(variance / first, sigma);
  const double grid = 1 << AheadTable::kRateBits;
  bounds.least_rate = std::floor(grid * length * least_mean / variance / kSlack) / grid;
  bounds.most_rate = std::ceil(grid * length * most_mean / variance * kSlack) / grid;
  bounds.bend = kSlack * length * (last / variance + 1 / least_mean);
}

// Of a product whose factors are 1 to within a and b.
double Compound(double a, double b) { return a + b + a * b; }

// In units of H, along its true slope at the root.
struct Outcome {
  double miss;         // how far the last s may be from the root
  double slope_share;  // how far the kernel's inverse slope may be from the true one, relatively
  double unit_bend;    // the bend times the distance that one unit is worth
  double unit_length;  // that distance, in s
};

// Follows the kernel for any p from `least` to `most`, unless some premise fails.
//
// Over a distance d with bend·d ≤ 1/2, the slope changes by a share of less than 1.3·bend·d, and its mean is
// within 0.6·bend·d of that at either end. A step from a distance d, with an inverse slope that is within a
// share θ of the mean's, leaves θ·d and what the error in H makes of it. The kernel keeps its slope between
// the least and the most rate times p, which only brings it nearer to that at the root.
std::optional<Outcome> Follow(const SegmentBounds& bounds, double least, double most, const AheadTable& table,
                              double length, double tail_error) {
  const double slope = least * bounds.least_rate;
  const double noise = bounds.value_error / slope;
  const double spread = Compound(bounds.most_rate / bounds.least_rate - 1, 2 * noise);
  const auto slope_share = [&](double bent) {
    const double share = bounds.slope_error * (1 + 1.3 * bent) / slope;
    return share < 1 ? share / (1 - share) : std::numeric_limits<double>::infinity();
  };
  double distance = std::ldexp(0.5, -table.bisections) + 2 * noise;
  // The root may lie so far outside the segment.
  if (2 * noise * length > kOverhang) return std::nullopt;
  // The share by which the kernel's reciprocal errs, before and after each of its iterations.
  double reciprocal = 0.072;
  for (int step = 0; step < AheadTable::kNewtonSteps; ++step) {
    const double bent = bounds.bend * distance;
    reciprocal = reciprocal * reciprocal + 0x1p-46;
    const double share = Compound(Compound(0.6 * bent, std::min(slope_share(bent), spread)), reciprocal);
    const double stray = (1 + share) * (1 + 0.6 * bent) * noise + 0x1p-50;
    // A longer step would overflow.
    if (bent > 0.5 || (1 + share) * distance + stray > 0.125) return std::nullopt;
    distance = share * distance + stray;
  }
  const double bent = bounds.bend * distance;
  if (bent > 0.5) return std::nullopt;
  // Going from u to s rounds the distance and the inverse slope.
  const double share = Compound(std::min(Compound(1.3 * bent, slope_share(bent)), spread), 0x1p-44);
  distance += 0x1p-45;
  double miss = distance * most * bounds.most_rate;
  for (int step = 0; step < table.steps; ++step) {
    if (bounds.bend * distance > 0.5 || distance * length > kOverhang / 2) return std::nullopt;
    const double left = Compound(share, 0.6 * bounds.bend * distance);
    distance = left * distance + (1 + share) * tail_error / slope;
    miss = left * miss + (1 + share) * tail_error;
  }
  if (share > 0.5) return std::nullopt;
  return Outcome{miss, share, bounds.bend / slope, length / slope};
}

}  // namespace

std::shared_ptr<const AheadTable> PlanAhead(const Width& width, int security, const TailTable& tails,
                                            const Polynomials& polynomials, uint64_t fit_error,
                                            uint64_t tail_error) {
  if (tails.limbs > AheadTable::kMostLimbs) return nullptr;
  AheadTable table;
  const Rational radius(Integer(1) << kScaleBits, tails.scale);
  const double length = 2 * radius.ToDouble();
  table.length = ToFloat(Rational(radius.mpq() << 65).Floor());
  table.length.bits -= 64;
  const Integer least_p = std::max<Integer>(tails.thresholds.back(), 32 * fit_error);
  table.least_p = ToFloat(least_p);
  // A key cuts its number.
  const double below_least = least_p.get_d() / kSlack;

  const size_t full_terms = polynomials[0].size();
  const double fit_slope_error =
      2 * SlopeErrorFactor(width, radius, tails.precision, full_terms) * static_cast<double>(fit_error + 2);
  std::array<SegmentBounds, kSegments> segments{};
  Integer start = Integer(1) << (tails.precision - 1);
  for (int segment = 0; segment < kSegments; ++segment) {
    std::vector<Integer> polynomial = FromTheEnd(polynomials[segment]);
    const Integer end = std::clamp<Integer>(polynomial[0], 1, start);
    const uint64_t least_shift = ShiftToFit(polynomial);
    polynomial = FromTheEnd(Economize(polynomials[segment], Integer(1) << least_shift));
    const uint64_t shift = std::max(least_shift, ShiftToFit(polynomial));
    if (polynomial.size() > AheadTable::kMostTerms) return nullptr;
    table.rows.resize(std::max(table.rows.size(), polynomial.size()));
    for (size_t k = 0; k < polynomial.size(); ++k)
      table.rows[k].segment[segment] = Integer(polynomial[k] >> shift).get_si();
    table.shifts.segment[segment] = shift;
    table.starts.segment[segment] = ToFloat(start).key();

    SegmentBounds& bounds = segments[segment];
    bounds.least_p = segment == kSegments - 1 ? below_least : std::max(below_least, end.get_d() / kSlack);
    bounds.most_p = start.get_d() * kSlack;
    FillRates(width.ApproximateSigma(), length, segment, bounds);
    table.least_rates.segment[segment] =
        static_cast<uint64_t>(std::ldexp(bounds.least_rate, AheadTable::kRateBits));
    table.most_rates.segment[segment] =
        static_cast<uint64_t>(std::ldexp(bounds.most_rate, AheadTable::kRateBits));
    start = end;
  }
  std::ranges::reverse(table.rows);
  // In last places of the limb: fewer terms cost 1, which Markov's inequality carries over to the slope.
  // Cutting p and its key costs 3, and each term 1 for its coefficient and 2 for its step. The slope adds up
  // those of the sums.
  const auto terms = static_cast<double>(table.rows.size());
  for (int segment = 0; segment < kSegments; ++segment) {
    const double place = std::ldexp(1, static_cast<int>(table.shifts.segment[segment]));
    segments[segment].value_error = static_cast<double>(fit_error) + (3 * terms + 4) * place;
    segments[segment].slope_error =
        fit_slope_error +
        (2 * static_cast<double>(full_terms * full_terms) + 2 * terms * (terms + 1)) * place;
  }

  const double budget = std::ldexp(1, tails.precision - security);
  // Fills in the reach and the doubt, and returns whether the table is then secure.
  const auto is_enough = [&] {
    constexpr double kStride = 1.25;
    // A step of s is rounded twice, and so is the difference from p.
    const double step_error = static_cast<double>(tail_error + 4);
    Outcome worst = {};
    double reach = 0;
    for (const SegmentBounds& bounds : segments) {
      double p = bounds.least_p;
      while (p < bounds.most_p) {
        const std::optional<Outcome> outcome = Follow(bounds, p, p * kStride, table, length, step_error);
        if (!outcome) return false;
        // The center and the bounds on s are rounded too.
        reach = std::max(reach, std::ceil(kSlack * (outcome->miss + 4) / (1 - outcome->slope_share)));
        if (reach > budget) return false;
        p *= kStride;
        worst = {std::max(worst.miss, outcome->miss), std::max(worst.slope_share, outcome->slope_share),
                 std::max(worst.unit_bend, outcome->unit_bend),
                 std::max(worst.unit_length, outcome->unit_length)};
      }
    }
    // A draw is undecided if some f + k is that far from the root, and so if p is within the doubt of a value
    // of the cdf.
    const double furthest = worst.miss + 4 + reach * (1 + worst.slope_share);
    const double bent = worst.unit_bend * furthest;
    table.doubt = furthest * (1 + 0.6 * bent);
    const double spacing = std::ldexp(1, tails.precision - 8 * tails.draw_bytes);
    const auto values = static_cast<double>(2 * (tails.thresholds.size() + 1));
    const double units = values * (2 * table.doubt + spacing) + 2 * (least_p.get_d() + spacing);
    if (reach < 1 || bent > 0.5 || worst.unit_length * furthest > kOverhang / 2 || kSlack * units > budget)
      return false;
    table.reach = ToFloat(Integer(reach));
    return true;
  };
  for (table.steps = 1; table.steps <= kMostSteps; ++table.steps) {
    for (table.bisections = kLeastBisections; table.bisections <= kMostBisections; ++table.bisections) {
      if (is_enough()) return std::make_shared<const AheadTable>(std::move(table));
    }
  }
  return nullptr;
}

}  // namespace offcenter::internal
