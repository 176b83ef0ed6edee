// One seed has one output, whichever route, instruction set, rounding CDT or thread finds it.
#include <gtest/gtest.h>

#include <cfenv>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/fixtures.h"

#include "offcenter/peikert/methods/peikert/peikert.h"
#include "offcenter/peikert/routes/ball_route.h"
#include "offcenter/peikert/routes/fast_route.h"

namespace offcenter::testing {
namespace {

LatticeOptions WithRadius(double radius) {
  LatticeOptions options;
  options.extra_radius = radius;
  return options;
}

std::vector<Center> VariousCenters(size_t dimension) {
  std::mt19937_64 random(2);
  const std::vector<int64_t> integers = RandomIntegers(dimension, 30, random);
  std::vector<Rational> thirds;
  thirds.reserve(dimension);
  for (const int64_t integer : integers) thirds.emplace_back(integer, 3);
  return {Center(), Center::Around(thirds), Center::Coset(integers)};
}

TEST(Routes, FastRouteMatchesBallArithmetic) {
  struct Case {
    size_t degree, rank;
    int bits;
    double factor;
  };
  for (const Case& c : {Case{1, 1, 5, 1}, Case{1, 7, 5, 1}, Case{2, 2, 5, 1e6}, Case{32, 3, 4, 1},
                        Case{256, 1, 30, 1e8}, Case{128, 2, 6, 1}}) {
    const Basis basis = RandomBasis(c.degree, c.rank, c.bits);
    for (const LatticeAlgorithm algorithm : kAlgorithms) {
      const Width width = TimesLeast(algorithm, basis, c.factor);
      const LatticeSampler reference(algorithm, basis, width, WithRadius(1));
      for (const Simd simd : SupportedSimd()) {
        SCOPED_TRACE(::testing::Message() << c.degree << " " << c.rank << " " << SimdName(simd));
        const ScopedSimd scope(simd);
        const LatticeSampler sampler(algorithm, basis, width);
        for (const Center& center : VariousCenters(basis.dimension())) {
          ASSERT_TRUE(Draw(sampler, center, 2) == Draw(reference, center, 2));
        }
        EXPECT_EQ(sampler.slow_steps().flint_products, 0);
      }
      EXPECT_EQ(reference.slow_steps().ball_roundings, 6 * SupportedSimd().size());
    }
  }
}

TEST(Routes, AVectorLeftOpenHalfWayIsFinishedFromTheSameDigits) {
  const Basis basis = RandomBasis(32, 2, 5);
  const Width width = TimesLeast(LatticeAlgorithm::kHybrid, basis, 2);
  const HybridSampler hesitant(basis, width, WithRadius(0.005));
  EXPECT_TRUE(Draw(hesitant, Center(), 40) == Draw(HybridSampler(basis, width), Center(), 40));
  EXPECT_GT(hesitant.slow_steps().ball_roundings, 5);
  EXPECT_LT(hesitant.slow_steps().ball_roundings, 35);
}

// With the keys held fixed, bisection moves the center to within 2^-90 of where the output changes.
void ExpectRightOrSilentNextToAStep(internal::Precision precision, double sigma) {
  const Basis basis = RandomBasis(32, 1, 3);
  const internal::FactorProblem parameters =
      internal::PeikertProblem({basis, Width::Sigma(sigma), {.r = Width::Sigma(3)}});
  const internal::Factors factors = internal::ComputeFactors(parameters, 192);
  const internal::IntegerSamplers samplers{Ziggurat(Width::Sigma(1L << factors.log_w)),
                                           LazyCdt(parameters.r)};
  const internal::FastRoute fast(factors, basis, samplers, 0);
  const internal::BallRoute ball(parameters, samplers, factors.log_w);
  auto workspace = fast.MakeWorkspace();
  const auto center_at = [](const mpq_class& first) {
    std::vector<Rational> c(32);
    c[0] = first;
    return Center::Around(c);
  };
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const Key key = Key::FromNumber(seed);
    const std::vector<Integer> start = ball.Round(center_at(0), key, key);
    fast.Perturb(key, workspace);
    mpq_class same = 0;
    int silent = 0;
    for (int bit = -4; bit < 90; ++bit) {
      const mpq_class probe = same + std::ldexp(1.0, -bit);
      const std::vector<Integer> z = ball.Round(center_at(probe), key, key);
      if (z == start) same = probe;
      if (fast.Round(center_at(probe), nullptr, key, precision, workspace)) {
        ASSERT_EQ(fast.Coordinates(workspace), z) << "2^-" << bit << " from the step";
      } else {
        ASSERT_GT(bit, 15);
        ++silent;
      }
    }
    EXPECT_GT(silent, 30);
  }
}

TEST(Routes, FastRouteIsRightOrSilentNextToAStep) {
  ExpectRightOrSilentNextToAStep(internal::Precision::kPlain, 0x1p12);
  ExpectRightOrSilentNextToAStep(internal::Precision::kGrid, 0x1p49);
}

TEST(Routes, FlintMultipliesWhatTheTransformCannot) {
  const Basis basis = Basis::Ideal({Integer(1) << 200, 1, -5, Integer(3) << 199});
  const Width width = TimesLeast(LatticeAlgorithm::kPeikert, basis, 1000);
  const PeikertSampler sampler(basis, width);
  EXPECT_TRUE(Draw(sampler, Center(), 3) == Draw(PeikertSampler(basis, width, WithRadius(1)), Center(), 3));
  EXPECT_EQ(sampler.slow_steps().ball_roundings, 0);
  EXPECT_EQ(sampler.slow_steps().flint_products, 3);
}

TEST(Routes, OutputIgnoresRoundingCdtThreadsSplitsAndRoundingMode) {
  const Basis basis = RandomBasis(256, 1, 12);
  const Width width = Width::Sigma(0x1p40);
  const PeikertSampler sampler(basis, width);
  const std::vector<IntegerVector> expected = Draw(sampler, Center(), 60);
  EXPECT_TRUE(Draw(sampler, Center(), 60, 3) == expected);
  for (const Resolver resolver : {Resolver::kTwin, Resolver::kTaylor}) {
    LatticeOptions options;
    options.rounding = resolver;
    options.tables.lookup_bytes = 1;
    EXPECT_TRUE(Draw(PeikertSampler(basis, width, options), Center(), 60) == expected);
  }
  Rng rng = Rng::FromSeed(1);
  rng.SeekVector(17);
  EXPECT_TRUE(sampler.Sample(rng) == expected[17]);
  std::fesetround(FE_UPWARD);
  const IntegerVector rounded_up = sampler.Sample(rng);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(rounded_up == expected[18]);
}

#ifdef __SSE2__
TEST(Routes, OutputIgnoresModesOfTheVectorUnitAlone) {
  const PeikertSampler sampler(RandomBasis(8, 1, 3), Width::Sigma(100));
  const std::vector<double> subnormals(8, 0x1p-1060);
  const std::vector<IntegerVector> expected = Draw(sampler, Center::Around(subnormals), 5);
  const unsigned usual = _mm_getcsr();
  // Down, up, toward zero, and subnormals as zero.
  for (const unsigned mode : {0x2000, 0x4000, 0x6000, 0x8040}) {
    _mm_setcsr(usual | mode);
    const std::vector<IntegerVector> vectors = Draw(sampler, Center::Around(subnormals), 5);
    EXPECT_EQ(_mm_getcsr() & mode, mode);
    _mm_setcsr(usual);
    EXPECT_TRUE(vectors == expected) << mode;
  }
}
#endif

TEST(Routes, APerturbationDrawnAheadGivesTheSameOnBothRoutes) {
  const Basis basis = RandomBasis(64, 2, 5);
  for (const LatticeAlgorithm algorithm : kAlgorithms) {
    const Width width = TimesLeast(algorithm, basis, 1);
    const LatticeSampler sampler(algorithm, basis, width);
    const LatticeSampler reference(algorithm, basis, width, WithRadius(1));
    const ScopedSimd scope(Simd::kScalar);
    const LatticeSampler scalar(algorithm, basis, width);
    for (const Center& center : VariousCenters(128)) {
      const auto draw = [&](const LatticeSampler& first_half, const LatticeSampler& second_half) {
        Rng rng = Rng::FromSeed(3);
        IntegerVector out;
        second_half.Sample(center, first_half.Perturb(rng), out);
        return out;
      };
      EXPECT_TRUE(draw(sampler, sampler) == draw(reference, reference));
      EXPECT_TRUE(draw(sampler, scalar) == draw(sampler, sampler));
    }
    EXPECT_EQ(sampler.slow_steps().ball_roundings, 0);
  }
}

}  // namespace
}  // namespace offcenter::testing
