// Each ball must hold what Arb makes of the ends of its operands, and be no wider than it has to.
#include "offcenter/ring/pair_balls.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace offcenter::internal {
namespace {

constexpr long kExact = 600;
constexpr size_t kBalls = 61;

// Every other one has a radius.
PairBalls RandomBalls(std::mt19937_64& random, bool are_positive) {
  PairBalls balls(kBalls);
  std::uniform_real_distribution<double> part(are_positive ? 0.5 : -1, 1);
  for (size_t i = 0; i < kBalls; ++i) {
    const double high = std::ldexp(part(random), static_cast<int>(random() % 9) - 4);
    balls.Set(i, ExactSum(high, high * part(random) * 0x1p-53), i % 2 == 0 ? 0 : std::abs(high) * 0x1p-70);
  }
  return balls;
}

Ball EndOf(const PairBalls& balls, size_t i, bool upper) {
  const mpq_class radius = upper ? balls.radius(i) : -balls.radius(i);
  return {Rational(radius + balls.middle(i).high + balls.middle(i).low), kExact};
}

// The hull of the exact results at all ends of the operands is inside, and fills half of a radius.
template <typename Exact>
void ExpectEnclosed(const PairBalls& result, const std::array<PairBalls, 3>& operands, const Exact& exact) {
  for (size_t i = 0; i < kBalls; ++i) {
    Ball hull;
    for (int ends = 0; ends < 8; ++ends) {
      Ball value = EndOf(operands[0], i, (ends & 1) != 0);
      exact(value, EndOf(operands[1], i, (ends & 2) != 0), EndOf(operands[2], i, (ends & 4) != 0));
      ASSERT_TRUE(arb_le(EndOf(result, i, false), value) != 0 && arb_le(value, EndOf(result, i, true)) != 0);
      arb_union(hull, ends == 0 ? value : hull, value, kExact);
    }
    EXPECT_LT(result.radius(i), 2 * mag_get_d(arb_radref(hull)) + 0x1p-92);
  }
}

TEST(PairBalls, EncloseEachOperation) {
  for (const Simd simd : SupportedSimd()) {
    SCOPED_TRACE(SimdName(simd));
    const ScopedSimd scope(simd);
    std::mt19937_64 random(1);
    const std::array all = {RandomBalls(random, false), RandomBalls(random, false),
                            RandomBalls(random, false)};
    const auto& [c, a, b] = all;
    ExpectEnclosed(PairBalls(c).Add(a, -1), all,
                   [](Ball& x, const Ball& y, const Ball&) { arb_sub(x, x, y, kExact); });
    ExpectEnclosed(PairBalls(c).AddProduct(a, b), all,
                   [](Ball& x, const Ball& y, const Ball& z) { arb_addmul(x, y, z, kExact); });
    ExpectEnclosed(PairBalls(c).AddProduct(a, b, -1), all,
                   [](Ball& x, const Ball& y, const Ball& z) { arb_submul(x, y, z, kExact); });
    const std::array positive = {RandomBalls(random, true), a, b};
    ExpectEnclosed(positive[0].Reciprocal(), positive,
                   [](Ball& x, const Ball&, const Ball&) { arb_inv(x, x, kExact); });
    ExpectEnclosed(positive[0].Root(), positive,
                   [](Ball& x, const Ball&, const Ball&) { arb_sqrt(x, x, kExact); });
  }
}

TEST(PairBalls, WhatLeavesADomainOrTheDoublesIsNotFinite) {
  const auto with = [](double high, double radius = 0) {
    PairBalls balls(3, Ball(1));
    balls.Set(1, {high, 0}, radius);
    return balls;
  };
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const PairBalls& lost :
         {with(0).Reciprocal(), with(1, 2).Reciprocal(), with(0x1p-1070).Reciprocal(), with(0).Root(),
          with(-1).Root(), with(1, 2).Root(), with(0x1p600) * with(0x1p600), with(0x1p1023).Scale(2),
          with(0x1p1023).Add(with(0x1p1023)), with(NAN), with(-1).Root() * with(0)}) {
      EXPECT_EQ(lost.Summarise().radius, HUGE_VAL);
      EXPECT_EQ(lost.Summarise().least, -HUGE_VAL);
      EXPECT_EQ(arb_is_finite(lost.Greatest()), 0);
    }
    EXPECT_GT((with(0x1p-600) * with(0x1p-600)).radius(1), 0);
  }
  EXPECT_TRUE((with(2) * PairBalls()).empty());
}

TEST(PairBalls, HoldThePolynomialsSlots) {
  for (const size_t degree : {2, 32, 128}) {
    for (const int bits : {5, 100, 250}) {
      gmp_randclass random(gmp_randinit_default);
      std::vector<Integer> polynomial(degree);
      for (Integer& c : polynomial) c = random.get_z_bits(bits + 1) - (Integer(1) << bits);
      const Slots expected = BallTransform(degree, kExact).Forward(polynomial);
      for (const Simd simd : SupportedSimd()) {
        const ScopedSimd scope(simd);
        const Transforms transforms(degree);
        const IntegerVector words(polynomial);
        const PairSlots slots = PairSlots::Of(transforms.Measure(WordsOf(words)), transforms);
        EXPECT_LT(slots.Summarise().error, slots.Summarise().size * 0x1p-104);
        for (size_t j = 0; j < expected.size(); ++j) {
          ASSERT_TRUE(arb_overlaps(slots.re.BallAt(j), acb_realref(expected[j])) != 0 &&
                      arb_overlaps(slots.im.BallAt(j), acb_imagref(expected[j])) != 0);
        }
      }
    }
  }
}

}  // namespace
}  // namespace offcenter::internal
