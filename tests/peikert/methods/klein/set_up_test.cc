// Klein's factors in pairs of doubles, against Arb's.
#include "offcenter/peikert/methods/klein/set_up.h"

#include <gtest/gtest.h>

#include <cmath>

#include "offcenter/peikert/methods/klein/pair_set_up.h"
#include "offcenter/peikert/methods/klein/ring_factors.h"
#include "offcenter/sampler/core/simd.h"
#include "tests/peikert/methods/klein/bases.h"

namespace offcenter::internal::klein {
namespace {

using testing::RandomBasis;

// Arb's pairs are themselves rounded, by 2^-105 of their size.
constexpr double kRounded = 0x1p-104;

double Distance(DoublePair a, DoublePair b) { return std::abs((a.high - b.high) + (a.low - b.low)); }

void ExpectWithinItsError(const FastFactors& pairs, const FastFactors& arb) {
  for (const auto matrix : {&FastFactors::center, &FastFactors::feedback, &FastFactors::basis}) {
    for (size_t row = 0; row < (arb.*matrix).rows(); ++row) {
      const double allowed = (pairs.error + kRounded) * SizeOf(pairs.*matrix, row & ~1);
      for (size_t slot = 0; slot < (arb.*matrix).columns(); ++slot)
        ASSERT_LE(Distance((pairs.*matrix).Get(row, slot), (arb.*matrix).Get(row, slot)), allowed);
    }
  }
  for (size_t row = 0; row < arb.slopes.rows(); ++row) {
    for (size_t i = 0; i < arb.slopes.columns(); ++i)
      ASSERT_LE(Distance(pairs.slopes.Get(row, i), arb.slopes.Get(row, i)), pairs.error + kRounded);
  }
  ASSERT_EQ(pairs.leaves.pairs.size(), arb.leaves.pairs.size());
  for (size_t step = 0; step < arb.leaves.pairs.size(); ++step) {
    const auto [sigma, error] = pairs.leaves.pairs[step];
    ASSERT_LE(Distance(sigma, arb.leaves.pairs[step].sigma), (error + kRounded) * sigma.high);
  }
}

TEST(KleinSetUp, PairsAreWithinTheirErrorOfArbsFactors) {
  for (const Basis& basis :
       {testing::FalconShapedBasis(128), RandomBasis(2, 1, 1, 4), RandomBasis(32, 1, 2, 70),
        RandomBasis(32, 2, 3, 3), RandomBasis(32, 3, 3, 4), RandomBasis(32, 6, 7, 4)}) {
    SCOPED_TRACE(std::to_string(basis.rank()) + " by " + std::to_string(basis.columns()));
    const LatticeParameters parameters = {basis, testing::Least(basis), {}};
    const std::optional<FastFactors> arb = ComputeSetUp(parameters).fast;
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const std::optional<FastFactors> pairs = FactorsInPairs(parameters);
      if (!pairs || !arb) FAIL();
      ExpectWithinItsError(*pairs, *arb);
    }
    const LatticeParameters narrow = {basis, testing::Least(basis, {}, 1 - 1.1e-5), {}};
    EXPECT_FALSE(FactorsInPairs(narrow));
    EXPECT_THROW(ComputeSetUp(narrow), OutOfRange);
  }
}

TEST(KleinSetUp, PairsLeaveToArbWhatTheyCannotHold) {
  for (const Basis& basis : {RandomBasis(32, 2, 2, 3, 30), RandomBasis(32, 1, 1, 2000)})
    EXPECT_FALSE(FactorsInPairs({basis, testing::Least(basis), {}}));
  const Basis ideal = RandomBasis(32, 1, 1, 3);
  EXPECT_FALSE(FactorsInPairs({ideal, testing::Least(ideal, {}, 0x1p57), {}}));
}

// Around a center of 2^66, an error of 2^-64 would pass every margin.
TEST(KleinSetUp, TheRouteAllowsForTheFactorsError) {
  const Basis basis = RandomBasis(32, 1, 1, 3);
  const LatticeParameters parameters = {basis, testing::Least(basis), {}};
  std::optional<FastFactors> factors = FactorsInPairs(parameters);
  if (!factors) FAIL();
  const Center center = Center::Around(std::vector<double>(32, 0x1p66));
  const Key key = Key::FromNumber(1);
  IntegerVector z;
  const DrawRequest request = {&center, &key, &key, nullptr, nullptr, &z};
  const auto decides = [&] {
    return MakeRingRoute(parameters, *factors)->Draw({&request, 1}, Arithmetic::kPaired).any();
  };
  EXPECT_TRUE(decides());
  factors->error = 0x1p-64;
  EXPECT_FALSE(decides());
}

TEST(KleinSetUp, AFileHoldsArbsFactors) {
  const Basis basis = RandomBasis(32, 2, 2, 4);
  const LatticeParameters parameters = {basis, testing::Least(basis), {}};
  Tables saved;
  KleinSampler(basis, parameters.width).SaveTables(saved);
  const std::optional<FastFactors> loaded = LoadFactors(parameters, saved);
  const std::optional<FastFactors> arb = ComputeSetUp(parameters).fast;
  if (!loaded || !arb) FAIL();
  for (size_t slot = 0; slot < 16; ++slot)
    EXPECT_EQ(loaded->center.Get(2, slot).low, arb->center.Get(2, slot).low);
}

}  // namespace
}  // namespace offcenter::internal::klein
