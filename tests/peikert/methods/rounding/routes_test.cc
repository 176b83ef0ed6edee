// One seed has one output, whichever route, instruction set, rounding CDT or thread finds it.
#include <gtest/gtest.h>

#include <cfenv>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/fixtures.h"

#include "offcenter/peikert/method_kinds.h"
#include "offcenter/peikert/methods/rounding/ball_route.h"
#include "offcenter/peikert/methods/rounding/fast_route.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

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
  for (const Case& c : {Case{1, 1, 5, 1}, Case{1, 7, 5, 1}, Case{1, 40, 5, 1}, Case{2, 2, 5, 1e6},
                        Case{4, 5, 4, 1}, Case{16, 3, 4, 3}, Case{32, 3, 4, 1}, Case{256, 1, 30, 1e8},
                        Case{256, 1, 20, 1e6}, Case{128, 2, 6, 1}}) {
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
void ExpectRightOrSilentNextToAStep(internal::Precision precision, int log_sigma, int silent_from) {
  const Basis basis = RandomBasis(32, 1, 3);
  const internal::FactorProblem problem =
      internal::PeikertProblem({basis, Width::Sigma(PowerOfTwo(log_sigma)), {.r = Width::Sigma(3)}});
  const internal::Factors factors = internal::CheckedFactors(problem);
  const internal::IntegerSamplers samplers{Ziggurat(Width::Sigma(PowerOfTwo(factors.log_w))),
                                           LazyCdt(problem.r)};
  const auto transforms = std::make_shared<const internal::Transforms>(32);
  const internal::FastRoute fast(problem, transforms, samplers, 0,
                                 {transforms->At(internal::kPaired), factors}, {1, 1}, {}, &factors);
  const internal::BallRoute ball(problem, factors.log_w);
  auto workspace = fast.MakeWorkspace();
  const auto center_at = [](const mpq_class& first) {
    std::vector<Rational> c(32);
    c[0] = first;
    return Center::Around(c);
  };
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const Key key = Key::FromNumber(seed);
    const std::vector<Integer> start = ball.Round(center_at(0), key, key, samplers);
    fast.Perturb(key, workspace);
    mpq_class same = 0;
    int silent = 0;
    int rescued = 0;
    for (int bit = -4; bit < 90; ++bit) {
      const mpq_class probe = same + std::ldexp(1.0, -bit);
      const Center center = center_at(probe);
      const std::vector<Integer> z = ball.Round(center, key, key, samplers);
      if (z == start) same = probe;
      workspace.center.Load(center, *transforms);
      const bool is_decided = fast.TryAt(precision, nullptr, key, 0, workspace).is_decided;
      if (!is_decided) {
        ASSERT_GT(bit, silent_from);
        ++silent;
        if (!fast.Round(key, nullptr, key, workspace)) continue;
        ++rescued;
      }
      ASSERT_EQ(workspace.z[0].values().ToIntegers(), z) << "2^-" << bit << " from the step";
    }
    EXPECT_GT(silent, 30);
    EXPECT_GT(rescued, 0);
  }
}

TEST(Routes, FastRouteIsRightOrSilentNextToAStep) {
  ExpectRightOrSilentNextToAStep(internal::kPlain, 16, 12);
  ExpectRightOrSilentNextToAStep(internal::kPaired, 49, 15);
  ExpectRightOrSilentNextToAStep({3}, 110, 10);
  ExpectRightOrSilentNextToAStep({7}, 295, 10);
}

// The same on the dense route, which tries three budgets before it gives up.
TEST(Routes, DenseRouteIsRightNextToAStep) {
  for (const auto& [degree, rank, bits] : {std::array{1, 9, 0}, {1, 3, 28}, {4, 2, 70}}) {
    const Basis basis = RandomBasis(degree, rank, 3);
    for (const LatticeAlgorithm algorithm : kAlgorithms) {
      const auto build = [&](double radius) {
        const LatticeOptions options = {.r = Width::Sigma(3), .extra_radius = radius};
        return internal::KindOf(algorithm).Build(
            {basis, TimesLeast(algorithm, basis, PowerOfTwo(bits + 1)), options}, {});
      };
      const auto fast = build(0);
      const auto slow = build(1);
      const Key key = Key::FromNumber(1);
      const auto draw = [&](const internal::LatticeMethod& method, const mpq_class& shift) {
        const Center center = Center::Around(
            std::vector<Rational>(basis.dimension(), mpq_class(shift + PowerOfTwo(bits + 20))));
        IntegerVector z;
        method.Draw({{{&center, &key, &key, nullptr, nullptr, &z}}});
        return z;
      };
      const IntegerVector start = draw(*slow, 0);
      mpq_class same = 0;
      for (int bit = -6; bit < 70; ++bit) {
        const mpq_class probe = same + std::ldexp(1.0, -bit);
        const IntegerVector z = draw(*slow, probe);
        ASSERT_TRUE(draw(*fast, probe) == z) << "2^-" << bit << " from the step";
        if (z == start) same = probe;
        ASSERT_TRUE(bit > 30 || fast->ball_roundings == 0);
      }
      EXPECT_GT(fast->ball_roundings, 10);
    }
  }
}

// Centers that doubles hold or do not, with and without fractions, in one word or many.
std::vector<Center> WideCenters(size_t dimension, int bits) {
  gmp_randclass random(gmp_randinit_mt);
  std::vector<Integer> integers(dimension);
  std::vector<Rational> thirds(dimension);
  std::vector<double> doubles(dimension);
  std::vector<Integer> sparse(dimension);
  for (size_t i = 0; i < dimension; ++i) {
    integers[i] = random.get_z_bits(bits + 1) - PowerOfTwo(bits);
    thirds[i] = Rational(integers[i], 3);
    doubles[i] = std::ldexp(static_cast<double>(i) - 7.3, i % 2 == 0 ? std::min(bits, 1000) : -3);
  }
  sparse[0] = -PowerOfTwo(bits);
  return {Center(), Center::Coset(integers), Center::Around(thirds), Center::Around(doubles),
          Center::Coset(sparse)};
}

TEST(Routes, WideSizesStayOnTheFastRoute) {
  struct Case {
    size_t degree, rank, columns;
    int basis_bits, factor_bits, center_bits;
  };
  for (const Case& c :
       {Case{128, 1, 1, 10, 45, 51}, Case{128, 1, 1, 10, 52, 62}, Case{128, 1, 1, 10, 100, 120},
        Case{128, 2, 2, 70, 2, 63}, Case{128, 1, 1, 10, 0, 1100}, Case{128, 1, 1, 600, 250, 64},
        Case{32, 2, 3, 6, 60, 128}, Case{1, 3, 5, 70, 60, 130}, Case{2, 1, 2, 3, 0, 200},
        Case{8, 3, 3, 20, 100, 1100}}) {
    const Basis basis = RandomRows(c.degree, c.rank, c.columns, c.basis_bits);
    const std::vector<Center> centers = WideCenters(basis.dimension(), c.center_bits);
    for (const LatticeAlgorithm algorithm : kAlgorithms) {
      const Width width = TimesLeast(algorithm, basis, PowerOfTwo(c.factor_bits));
      const Drawn expected = DrawEach(LatticeSampler(algorithm, basis, width, WithRadius(1)), centers);
      for (const Simd simd : SupportedSimd()) {
        SCOPED_TRACE(::testing::Message() << c.factor_bits << " " << c.center_bits << " " << SimdName(simd));
        const ScopedSimd scope(simd);
        const LatticeSampler sampler(algorithm, basis, width);
        ASSERT_TRUE(DrawEach(sampler, centers) == expected);
        EXPECT_EQ(sampler.slow_steps().ball_roundings + sampler.slow_steps().flint_products, 0);
      }
    }
  }
}

// The hybrid sampler's z is then far larger than its width or its center says.
TEST(Routes, ASkewedBasisRaisesThePrecision) {
  const Basis basis({{{1, 0}, {0, 0}, {0, 0}},
                     {{PowerOfTwo(90) + 1, 5}, {1, 1}, {0, 0}},
                     {{3, 1}, {-7, PowerOfTwo(80) - 1}, {2, 1}}});
  const std::vector<Center> centers = WideCenters(6, 40);
  const HybridSampler sampler(basis, Width::Sigma(9));
  EXPECT_TRUE(DrawEach(sampler, centers) ==
              DrawEach(HybridSampler(basis, Width::Sigma(9), WithRadius(1)), centers));
  EXPECT_EQ(sampler.slow_steps().ball_roundings + sampler.slow_steps().flint_products, 0);
}

// The lattice is Z⁵, and z has some 16000 bits: with the basis, more than a long double holds.
TEST(Routes, CoordinatesMayPassTheRangeOfEveryBound) {
  std::vector rows(5, std::vector(5, Polynomial{0}));
  for (size_t i = 0; i < 5; ++i) {
    rows[i][i] = {1};
    if (i > 0) rows[i][i - 1] = {PowerOfTwo(4000)};
  }
  const HybridSampler sampler(Basis(rows), Width::Sigma(10));
  for (const Center& center : {Center(), Center::Coset(std::vector<Integer>(5, PowerOfTwo(70) + 1))}) {
    for (const Integer& coefficient : Draw(sampler, center, 1)[0].ToIntegers())
      EXPECT_LT(abs(coefficient), 100);
  }
}

TEST(Routes, FlintMultipliesWhatTheTransformCannot) {
  const ScopedSimd scope(Simd::kScalar);
  Polynomial g = {PowerOfTwo(4000), 1, -5, 3 * PowerOfTwo(3997)};
  g.resize(32);
  const Basis basis = Basis::Ideal(g);
  const Width width = TimesLeast(LatticeAlgorithm::kPeikert, basis, 1000);
  const std::vector<Center> centers = WideCenters(32, 4020);
  const PeikertSampler sampler(basis, width);
  EXPECT_TRUE(DrawEach(sampler, centers) == DrawEach(PeikertSampler(basis, width, WithRadius(1)), centers));
  EXPECT_EQ(sampler.slow_steps().ball_roundings, 0);
  EXPECT_EQ(sampler.slow_steps().flint_products, centers.size());
}

TEST(Routes, AWidthThatTheConstructorTakesAlsoDraws) {
  // The largest singular value of [[a, 1], [0, 1]] is (√((a + 1)² + 1) + √((a - 1)² + 1))/2.
  const Integer a = PowerOfTwo(70);
  const Basis basis({{Polynomial{a}, Polynomial{1}}, {Polynomial{0}, Polynomial{1}}});
  for (const int bits : {900, 1000, 1100, 1200}) {
    const auto root = [&](const Integer& x) {
      return Integer(sqrt(Integer((x * x + 1) << (2L * bits))) + 1);
    };
    const Width width = Width::Sigma(Rational(3 * (root(a + 1) + root(a - 1)), PowerOfTwo(bits + 1)));
    LatticeOptions options = {.r = Width::Sigma(3)};
    const std::vector<IntegerVector> vectors = Draw(PeikertSampler(basis, width, options), Center(), 2);
    options.extra_radius = 1;
    EXPECT_TRUE(Draw(PeikertSampler(basis, width, options), Center(), 2) == vectors);
  }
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
  const internal::ReplayedPerturbations replayed;
  const Basis basis = RandomBasis(128, 2, 5);
  for (const auto& [algorithm, bits] : {std::pair(kAlgorithms[0], 0), std::pair(kAlgorithms[1], 0),
                                        std::pair(kAlgorithms[0], 35), std::pair(kAlgorithms[1], 90)}) {
    const Width width = TimesLeast(algorithm, basis, PowerOfTwo(bits));
    const LatticeSampler sampler(algorithm, basis, width);
    const LatticeSampler reference(algorithm, basis, width, WithRadius(1));
    const ScopedSimd scope(Simd::kScalar);
    const LatticeSampler scalar(algorithm, basis, width);
    for (const Center& center : VariousCenters(256)) {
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
