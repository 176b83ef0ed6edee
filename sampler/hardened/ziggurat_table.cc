#include "offcenter/sampler/hardened/ziggurat_table.h"

#include <algorithm>
#include <optional>

#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal {
namespace {

constexpr uint64_t kArea = uint64_t{1} << 32;
constexpr long kPrecision = 96;
constexpr TableId kSaved = {"hardened.rectangles", 1, NumberType::kInteger};

// The least integer x with ρ(x) < 1/ratio, for a rational ratio > 1. There is no tie, as ρ(x) is
// transcendental.
uint32_t FirstBelow(const Width& width, const Rational& ratio) {
  const Integer last = Refine(64, "the width of a rectangle", [&](long precision) {
    Ball x(ratio, precision);
    arb_log(x, x, precision);
    arb_mul_2exp_si(x, x, 1);
    arb_sqrt(x, x, precision);
    arb_mul(x, x, SigmaBall(width, precision), precision);
    return x.Floor();
  });
  return static_cast<uint32_t>(last.get_ui() + 1);
}

// Stacks the rectangles on the base one, under a curve of height `peak`. True if they reach the peak.
bool Stack(const Width& width, uint64_t peak, HardenedTable& table) {
  table.peak = peak;
  for (size_t i = 1; i < table.floors.size(); ++i) {
    const uint32_t below = table.widths[i - 1];
    const uint64_t floor = table.floors[i - 1] + (below == 0 ? 0 : kArea / below);
    table.floors[i] = floor;
    table.widths[i] = floor < peak ? FirstBelow(width, Rational(Integer(peak), Integer(floor))) : 0;
  }
  return table.floors.back() >= peak;
}

// A higher peak widens every rectangle and so lowers every floor: bisection finds the greatest that is
// reached. A saved peak takes two steps to prove, in place of about forty to find.
void Partition(const Width& width, int security, int rectangles, const Tables* saved, HardenedTable& table) {
  table.widths.resize(rectangles + 1);
  table.floors.resize(rectangles + 1);
  table.widths[0] = FirstBelow(width, Integer(Integer(1) << (security + 2)));
  uint64_t reached = 1;
  uint64_t missed = kArea * rectangles;
  if (const Table* found = FindSaved(saved, kSaved, rectangles + 1)) {
    const uint64_t peak = found->IntegerAt(0, 1, static_cast<int64_t>(missed - 1));
    if ((peak + 1 < missed && Stack(width, peak + 1, table)) || !Stack(width, peak, table))
      found->RefuseEntry(0);
    return;
  }
  while (missed - reached > 1) {
    const uint64_t peak = reached + (missed - reached) / 2;
    (Stack(width, peak, table) ? reached : missed) = peak;
  }
  Stack(width, reached, table);
}

void AppendLimbs(const Integer& value, size_t limbs, std::vector<uint64_t>& out) {
  out.resize(out.size() + limbs);
  mpz_export(&out[out.size() - limbs], nullptr, -1, sizeof(uint64_t), 0, 0, value.get_mpz_t());
}

// floor(2^bits / 2σ²).
Integer ScaledRate(const Width& width, long bits) {
  const mpq_class scaled = mpq_class(Integer(1) << bits) / (width.value().mpq() * width.value().mpq());
  if (!width.is_s()) return Rational(scaled / 2).Floor();
  return Refine(bits + 64, "the rate of the Gaussian", [&](long precision) {
    Ball rate;
    arb_const_pi(rate, precision);
    arb_mul(rate, rate, Ball(Rational(scaled), precision), precision);
    return rate.Floor();
  });
}

// Fills in the constants of offcenter_hz_gaussian, and returns a bound on its absolute error.
//
// Inside the base rectangle x²/2σ² < (λ+2)·ln 2, so z < 0.7·(λ+2)/2^16 < 2^-8. The series alternates, and its
// remainder is below the first term left out. In units of the last place, with n limbs: z is low by under 2
// (x² < 2^64), and a Horner step adds at most 1 + n and shrinks earlier errors by z, which leaves exp(-z)
// within n + 4. A squaring at most doubles the error and adds n, so the result is within 2^16·(remainder + 2n
// + 4).
mpq_class FillGaussian(const Width& width, int security, HardenedTable& table) {
  table.limbs = (security + 32 + 63) / 64;
  const long bits = 64L * table.limbs;
  AppendLimbs(ScaledRate(width, bits + 64 - OFFCENTER_HZ_SQUARINGS), table.limbs + 1, table.rate);
  const Integer one = Integer(1) << bits;
  const mpq_class z = (mpq_class(7, 10) * (security + 2)) >> OFFCENTER_HZ_SQUARINGS;
  const mpq_class allowed = mpq_class(1) >> (security + 24);
  mpq_class term = 1;
  Integer factorial = 1;
  for (int k = 1; term > allowed; ++k) {
    AppendLimbs(factorial == 1 ? Integer(one - 1) : Integer(one / factorial), table.limbs, table.factorials);
    factorial *= k;
    term *= z / k;
  }
  return (term + (mpq_class(2 * table.limbs + 4) >> bits)) << OFFCENTER_HZ_SQUARINGS;
}

// A narrow Gaussian often takes the height test, and reading all its values is faster than computing one.
void FillRhos(HardenedTable& table) {
  constexpr uint32_t kMaxEntries = 96;
  if (table.widths[0] > kMaxEntries) return;
  const offcenter_hz_table view = table.View();
  // The minimum changes nothing, but shows the compiler that the core's arrays are long enough.
  const size_t limbs = std::min<size_t>(table.limbs, OFFCENTER_HZ_MAX_LIMBS);
  table.rhos.resize(table.widths[0] * limbs);
  for (uint32_t x = 0; x < table.widths[0]; ++x)
    offcenter_hz_gaussian(&view, limbs, x, &table.rhos[x * limbs]);
}

double UpperLog2(Ball value) {
  arb_log_base_ui(value, value, 2, kPrecision);
  return value.UpperDouble();
}

// A value with |x| < W = widths[0] is accepted with weight peak·(ρ(x) ± ε), where ε is the Gaussian
// function's error plus one step of u in the rectangle that the curve crosses. The true weights sum to at
// least σ√(2π), so the distance is at most (2W-1)·ε/σ√(2π), plus 2ρ(W) ≤ 2^-(λ+1) for the tails. The first
// term is below 2^-(λ+3), since ε < 2^-(λ+7.8) and (2W-1)/σ√(2π) < 16. The step's share of ε is below
// 2^-(λ+18): the peak is at least the base's height, which is above 2^32/22σ, and a rectangle that starts
// under the peak has a width of at least 1 and at least σ√(2/peak), so none is 2^14 times as tall as the
// peak.
double DistanceLog2(const Width& width, int security, const HardenedTable& table, const mpq_class& error) {
  uint64_t tallest = 0;
  for (size_t i = 1; i < table.floors.size(); ++i) {
    tallest = std::max(tallest, table.floors[i] - table.floors[i - 1]);
  }
  const mpq_class step = (mpq_class(tallest) / table.peak) >> (64L * table.limbs);
  Ball distance(Rational((error + step) * (2L * table.widths[0] - 1)), kPrecision);
  Ball mass;
  arb_const_pi(mass, kPrecision);
  arb_mul_2exp_si(mass, mass, 1);
  arb_sqrt(mass, mass, kPrecision);
  arb_mul(mass, mass, SigmaBall(width, kPrecision), kPrecision);
  arb_div(distance, distance, mass, kPrecision);
  arb_add(distance, distance, Ball(Rational(mpq_class(1) >> (security + 1)), kPrecision), kPrecision);
  return UpperLog2(distance);
}

}  // namespace

HardenedTable HardenedTable::Build(const Width& width, int security, int rectangles, const Tables* saved) {
  HardenedTable table;
  Partition(width, security, rectangles, saved, table);
  const mpq_class error = FillGaussian(width, security, table);
  FillRhos(table);
  table.gaussian_error_log2 = UpperLog2(Ball(Rational(error), kPrecision));
  table.distance_log2 = DistanceLog2(width, security, table, error);
  return table;
}

void HardenedTable::Save(Tables& tables) const {
  Table& table = tables.Add(kSaved, widths.size());
  table.AddInteger(static_cast<int64_t>(peak));
  for (size_t i = 0; i + 1 < widths.size(); ++i) table.AddInteger(widths[i]);
}

offcenter_hz_table HardenedTable::View() const {
  return {.rectangles = static_cast<uint32_t>(widths.size() - 1),
          .limbs = limbs,
          .degree = static_cast<uint32_t>(factorials.size() / limbs - 1),
          .peak = peak,
          .widths = widths.data(),
          .floors = floors.data(),
          .rate = rate.data(),
          .factorials = factorials.data(),
          .rhos = rhos.empty() ? nullptr : rhos.data()};
}

size_t HardenedTable::bytes() const {
  return sizeof(offcenter_hz_table) + sizeof(uint32_t) * widths.size() +
         sizeof(uint64_t) * (floors.size() + rate.size() + factorials.size() + rhos.size());
}

}  // namespace offcenter::internal
