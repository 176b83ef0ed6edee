#include <gtest/gtest.h>
#include <mpfr.h>

#include <cfenv>
#include <cmath>
#include <random>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/rejection/rejection_step.h"
#include "offcenter/tests/peikert/refusal.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter::testing {
namespace {

using Numbers = std::vector<int64_t>;

// To 1024 bits, by MPFR.
mpq_class Exp(const mpq_class& x) {
  mpfr_t value;
  mpfr_init2(value, 1024);
  mpfr_set_q(value, x.get_mpq_t(), MPFR_RNDN);
  mpfr_exp(value, value, MPFR_RNDN);
  mpq_class result;
  mpfr_get_q(result.get_mpq_t(), value);
  mpfr_clear(value);
  return result;
}

// The M at which the seed's first decision would be a tie.
mpq_class TiedRepetitions(uint64_t seed, const Integer& sigma, bool bimodal, const IntegerVector& z,
                          const IntegerVector& v) {
  Rng rng = Rng::FromSeed(seed);
  Integer u = rng();
  SideStream side = rng.Side(0);
  for (int i = 1; i < 16; ++i) u = (u << 64) + side.Word();
  mpq_class cross, square;
  for (size_t i = 0; i < v.size(); ++i) {
    cross += mpq_class(z[i] * v[i]) / (sigma * sigma);
    square += mpq_class(v[i] * v[i]) / (2 * sigma * sigma);
  }
  const mpq_class divisor = bimodal ? mpq_class((Exp(cross) + Exp(-cross)) / 2) : Exp(cross);
  return Exp(square) / divisor / (mpq_class(u) >> 1024);
}

// On both sides of a tie, from where doubles decide to where the side stream does.
void ExpectExactNearATie(uint64_t seed, const Integer& sigma, const Integer& max_norm, bool bimodal,
                         const IntegerVector& z, const IntegerVector& v) {
  const mpq_class tie = TiedRepetitions(seed, sigma, bimodal, z, v);
  for (const int closeness : {8, 26, 27, 28, 29, 31, 33, 36, 40, 52, 63, 65, 130, 900}) {
    for (const int side : {-1, 1}) {
      const mpq_class repetitions = tie * (1 + (mpq_class(side) >> closeness));
      const RejectionStep step(Width::Sigma(sigma), max_norm, {bimodal, repetitions});
      Rng rng = Rng::FromSeed(seed);
      ASSERT_EQ(step.Accept(z, v, rng), side < 0) << seed << " at 2^-" << closeness;
      ASSERT_EQ(rng.position(), 8);
    }
  }
}

IntegerVector Wide(const std::vector<Integer>& values) {
  IntegerVector vector(values);
  vector.Narrow();
  return vector;
}

// A seed whose first u is below 2^-bits, and above a quarter of that.
uint64_t SeedBelow(int bits, uint64_t from) {
  while (Rng::FromSeed(from)() >> (62 - bits) == 0 || Rng::FromSeed(from)() >> (64 - bits) != 0) ++from;
  return from;
}

TEST(RejectionStep, DecidesExactlyNearATie) {
  const uint64_t seed = SeedBelow(6, 0);
  for (const int shift : {0, 40, 100, 300}) {
    const Integer unit = Integer(1) << shift;
    const IntegerVector v = Wide({3 * unit, -4 * unit});
    for (const int z : {-27000, -900, 0, 2, 7000})
      ExpectExactNearATie(seed, 100 * unit, 5 * unit, false, Wide({z * unit + 1, 0}), v);
    for (const int z : {-20, 0, 1, 25})
      ExpectExactNearATie(seed, 5 * unit, 5 * unit, true, Wide({z * unit, 0}), v);
  }
}

TEST(RejectionStep, DecidesExactlyInEveryRoundingMode) {
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    ExpectExactNearATie(SeedBelow(1, mode), 100, 5, false, Wide({-30000, 7}), Wide({3, -4}));
    std::fesetround(FE_TONEAREST);
  }
}

TEST(RejectionStep, SumsWordsThatWouldWrap) {
  for (const size_t length : {1, 2, 5}) {
    const IntegerVector least = Wide(std::vector<Integer>(length, INT64_MIN));
    const IntegerVector greatest = Wide(std::vector<Integer>(length, INT64_MAX));
    ASSERT_EQ(least.words() + greatest.words(), 2);
    ExpectExactNearATie(SeedBelow(2, 0), Integer(1) << 70, Integer(1) << 65, false, greatest, least);
  }
}

TEST(RejectionStep, DecidesFarOutInTheTails) {
  Rng rng = Rng::FromSeed(1);
  const RejectionStep plain(Width::S(40), 1), bimodal(Width::S(3), 1, {.bimodal = true});
  for (const int bits : {14, 63, 600, 100000}) {
    const IntegerVector far = Wide({Integer(1) << bits});
    EXPECT_TRUE(plain.Accept(far, Wide({-1}), rng));
    EXPECT_FALSE(plain.Accept(far, Wide({1}), rng));
    EXPECT_FALSE(bimodal.Accept(far, Wide({-1}), rng));
  }
}

// Accepted responses have the centered law, and the rejections are one more cell.
TEST(RejectionStep, HidesTheShift) {
  for (const bool bimodal : {false, true}) {
    const double sigma = bimodal ? 2 : 12;
    const int64_t v = 2;
    constexpr int kReach = 100;
    const RejectionStep step(Width::Sigma(sigma), v,
                             {bimodal, std::nullopt, bimodal ? std::nullopt : std::optional(40)});
    std::vector<double> weights;
    for (int x = -kReach; x <= kReach; ++x) weights.push_back(std::exp(-0.5 * std::pow(x / sigma, 2)));
    std::discrete_distribution<int64_t> mask(weights.begin(), weights.end());
    weights.push_back((step.repetitions().ToDouble() - 1) * sigma * std::sqrt(2 * M_PI));
    std::vector<uint64_t> counts(weights.size());
    Rng rng = Rng::FromSeed(5);
    for (int i = 0; i < 200000; ++i) {
      const int64_t z = mask(rng) - kReach + (bimodal && rng() % 2 == 1 ? -v : v);
      ++counts[step.Accept({&z, 1}, {&v, 1}, rng) ? z + kReach : 2 * kReach + 1];
    }
    EXPECT_GT(ChiSquarePValue(counts, weights), kFalseAlarmRate);
  }
}

// The true distance is the mass that the clipping at 1 takes from the centered law.
TEST(RejectionStep, BoundsTheTrueDistanceClosely) {
  for (const double sigma : {3.0, 12.0, 50.0}) {
    const RejectionStep step(Width::Sigma(sigma), 2, {.security = 40});
    double lost = 0;
    for (int z = -2000; z <= 2000; ++z) {
      const auto weight = [&](int x) { return std::exp(-0.5 * std::pow(x / sigma, 2)); };
      lost += std::max(0.0, weight(z) - step.repetitions().ToDouble() * weight(z - 2));
    }
    const double truth = std::log2(lost / (sigma * std::sqrt(2 * M_PI)));
    EXPECT_TRUE(truth < step.distance_log2() && step.distance_log2() < truth + 13) << truth;
    EXPECT_TRUE(-40.01 < step.distance_log2() && step.distance_log2() <= -40);
  }
  const RejectionStep widest(Width::Sigma(Rational::Parse("2^4096")), 1, {.bimodal = true});
  EXPECT_EQ(widest.repetitions(), Rational(65537, 65536));
  EXPECT_EQ(RejectionStep(widest.width(), 1).distance_log2(), -0x1p20);
}

TEST(RejectionStep, RefusesWhatWouldNotHide) {
  const Width width = Width::Sigma(60);
  const auto refuses = [&](const Rational& max_norm, const RejectionOptions& options, const char* cause) {
    ExpectRefusal<InvalidArgument>([&] { return RejectionStep(width, max_norm, options); }, cause);
  };
  refuses(5, {.repetitions = 2.72}, "take 3.045");
  refuses(5, {.repetitions = 2.72}, "set security to 103");
  refuses(60, {true, 1.648}, "too few");
  refuses(5, {.repetitions = 1}, "above 1");
  refuses(70, {}, "too narrow");
  refuses(Rational::Parse("2^99999"), {true}, "too narrow");
  refuses(0, {}, "at least 1");
  refuses(5, {true, std::nullopt, 128}, "no effect");
  refuses(5, {.security = 0}, "security must be");
  const RejectionStep step(width, 5);
  Rng rng = Rng::FromSeed(1);
  ExpectRefusal<OutOfRange>([&] { return step.Accept(Numbers{0, 0}, Numbers{5, 1}, rng); }, "longer than");
  ExpectRefusal<InvalidArgument>([&] { return step.Accept(Numbers{0}, Numbers{1, 1}, rng); }, "one length");
  EXPECT_EQ(rng.position(), 0);
}

}  // namespace
}  // namespace offcenter::testing
