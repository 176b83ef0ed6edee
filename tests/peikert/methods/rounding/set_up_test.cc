// A set-up in pairs of doubles must agree with Arb's, and share with other samplers only what it computed.
#include <gtest/gtest.h>

#include "offcenter/peikert/methods/rounding/any_covariance.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"
#include "offcenter/sampler/core/process_cache.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/peikert/refusal.h"

namespace offcenter::testing {
namespace {

using internal::FactorProblem;
using internal::Tables;

constexpr size_t kDegree = 32;

LatticeOptions Small(double extra_radius = 0) {
  return {.r = Width::Sigma(3), .tables = {.centers = 1, .lookup_bytes = 0}, .extra_radius = extra_radius};
}

void ExpectInside(const internal::PairRingMatrix& pairs, const internal::RingMatrix& expected) {
  for (size_t slot = 0; slot < expected.slot_count(); ++slot) {
    const internal::SlotMatrix one = expected.Get(slot);
    for (size_t e = 0; e < expected.rows() * expected.columns(); ++e) {
      const size_t i = e / expected.columns();
      const size_t j = e % expected.columns();
      ASSERT_TRUE(arb_overlaps(pairs.at(i, j).re.BallAt(slot), acb_realref(one(i, j))) != 0 &&
                  arb_overlaps(pairs.at(i, j).im.BallAt(slot), acb_imagref(one(i, j))) != 0)
          << i << ", " << j;
    }
  }
}

// With Arb's solver taken away, the sampler is built from pairs or not at all.
void ExpectArbsFactorsWithoutArb(FactorProblem problem) {
  const internal::Factors expected = internal::CheckedFactors(problem, 320);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const internal::Transforms transforms(kDegree);
    const std::optional<internal::PairFactors> pairs =
        problem.solve_in_pairs({problem.basis, transforms}, transforms);
    if (!pairs) FAIL();
    ExpectInside(pairs->center, expected.center);
    ExpectInside(pairs->perturbation, expected.perturbation);
    ExpectInside(pairs->feedback, expected.feedback);
  }
  problem.solver_at = nullptr;
  EXPECT_EQ(MakePerturbAndRound(problem, Small(), {}, 8)->perturbation_log2(), expected.log_w);
}

Covariance RandomCovariance(size_t size) {
  std::mt19937_64 random(3);
  std::vector rows(size, std::vector(size, Covariance::Entry(kDegree)));
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      for (size_t t = 0; t < kDegree; ++t) {
        if (i == j && 2 * t >= kDegree) break;
        const int64_t value = RandomIntegers(1, 26, random)[0];
        rows[i][j][t] = Rational(value, 7);
        rows[j][i][(kDegree - t) % kDegree] = Rational(t == 0 ? value : -value, 7);
      }
    }
    rows[i][i][0] = Rational(PowerOfTwo(31), 3);
  }
  return Covariance(rows);
}

const std::pair<size_t, size_t> kShapes[] = {{1, 1}, {2, 2}, {3, 3}, {2, 3}, {5, 5}, {4, 6}};

TEST(SetUp, PairsEncloseArbsFactors) {
  for (const auto& [rank, columns] : kShapes) {
    SCOPED_TRACE(std::to_string(rank) + " by " + std::to_string(columns));
    const Basis basis = RandomRows(kDegree, rank, columns, 4);
    const auto least = [&](LatticeAlgorithm algorithm) -> internal::LatticeParameters {
      return {basis, Width::Sigma(LatticeSampler::LeastSigma(algorithm, basis, Small())), Small()};
    };
    ExpectArbsFactorsWithoutArb(internal::PeikertProblem(least(LatticeAlgorithm::kPeikert)));
    ExpectArbsFactorsWithoutArb(internal::HybridProblem(least(LatticeAlgorithm::kHybrid)));
    ExpectArbsFactorsWithoutArb(internal::CovarianceProblem(basis, RandomCovariance(columns), Small()));
  }
}

TEST(SetUp, TheLeastSigmaIsWhereArbStartsToAccept) {
  std::vector bases = {internal::IdentityBasis(2, kDegree)};
  for (const auto& [rank, columns] : kShapes) bases.push_back(RandomRows(kDegree, rank, columns, 4));
  for (const Basis& basis : bases) {
    for (const LatticeAlgorithm algorithm : kAlgorithms) {
      const Rational least = LatticeSampler::LeastSigma(algorithm, basis, Small());
      // The six-digit number before it, less the margin.
      const Rational below =
          internal::SixDigitNumber(internal::SixDigitIndexOfRoot(least.mpq() * least.mpq()) - 1).mpq() *
          (1 - 3e-9);
      for (const double radius : {0, 1}) {
        EXPECT_NO_THROW(LatticeSampler(algorithm, basis, Width::Sigma(least), Small(radius)));
        ExpectRefusal<OutOfRange>(
            [&] { LatticeSampler(algorithm, basis, Width::Sigma(below), Small(radius)); }, "too small");
      }
    }
  }
}

std::vector<std::vector<uint64_t>> WordsOf(const LatticeSampler& sampler) {
  Tables tables;
  sampler.SaveTables(tables);
  std::vector<std::vector<uint64_t>> words;
  for (const internal::Table& table : tables.all()) words.push_back(table.words);
  return words;
}

TEST(SetUp, AFileHoldsArbsFactors) {
  const Basis basis = RandomRows(kDegree, 2, 2, 4);
  const Width width = Width::Sigma(5000);
  EXPECT_EQ(WordsOf(HybridSampler(basis, width, Small())), WordsOf(HybridSampler(basis, width, Small(1))));
}

TEST(SetUp, SavedTablesServeNoOtherSampler) {
  const Basis basis = RandomRows(kDegree, 1, 1, 4);
  const Width width = Width::Sigma(PowerOfTwo(50));
  const PeikertSampler first(basis, width, Small());
  Tables honest;
  first.SaveTables(honest);
  Tables forged;
  for (const internal::Table& table : honest.all()) {
    std::vector<uint64_t>& words = forged.Add(table.id(), 0).words = table.words;
    if (table.name == "ring.roots") words[4] += 256;
    if (table.name == "cdt.cdf") words[words.size() / 2] += 1;
  }
  internal::ClearProcessCache();
  const LatticeSampler loaded(forged, LatticeAlgorithm::kPeikert, basis, width, Small());
  EXPECT_TRUE(Draw(loaded, Center(), 4) != Draw(first, Center(), 4));
  const PeikertSampler later(basis, width, Small());
  EXPECT_TRUE(Draw(later, Center(), 4) == Draw(first, Center(), 4));
  EXPECT_EQ(WordsOf(later), WordsOf(first));
  EXPECT_EQ(later.table_bytes(), first.table_bytes());
}

}  // namespace
}  // namespace offcenter::testing
