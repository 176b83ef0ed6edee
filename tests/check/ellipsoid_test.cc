// Checks against a covariance or a Gram matrix. Every draw is seeded.
#include <gtest/gtest.h>

#include "offcenter/check/lattice_check.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/tests/check/findings.h"

namespace offcenter {
namespace {

using testing::Failed;
using Verdict = CheckReport::Verdict;

const LatticeOptions kSmallTables = {.tables = {.centers = 1, .lookup_bytes = 0}};

CheckReport CheckDraws(LatticeCheck check, const LatticeSampler& sampler, int count,
                       const Center& center = {}, uint64_t seed = 1, double rate = kDefaultFalseAlarmRate) {
  Rng rng = Rng::FromSeed(seed);
  for (int i = 0; i < count; ++i) check.Add(sampler.Sample(center, rng).ToIntegers(), center);
  return check.Report(rate);
}

CheckReport CheckCovariance(const Basis& basis, const Covariance& claimed, const Covariance& drawn, int count,
                            const Center& center = {}) {
  return CheckDraws({basis, claimed}, PeikertSampler(basis, drawn, kSmallTables), count, center);
}

// Variances of 10^4 and more, and this covariance between neighbours.
Covariance Banded(size_t size, int beside) {
  RationalMatrix rows(size, std::vector<Rational>(size));
  for (size_t i = 0; i < size; ++i) {
    rows[i][i] = 10000 * (1 + i % 3);
    if (i > 0) rows[i][i - 1] = rows[i - 1][i] = beside;
  }
  return Covariance::Plain(rows);
}

Covariance OverTheRing(int twist) {
  return Covariance(
      {{{9000, 2000, 0, -2000}, {1000, twist, 0, 0}}, {{1000, 0, 0, -twist}, {20000, 0, 0, 0}}});
}

Basis Bidiagonal(size_t size) {
  IntegerMatrix rows(size, std::vector<Integer>(size));
  for (size_t i = 0; i < size; ++i) {
    rows[i][i] = 3;
    rows[i][(i + 1) % size] = i % 2 == 0 ? 1 : -1;
  }
  return PlainBasis(rows);
}

TEST(CovarianceCheck, TellsTheTrueOneFromItsMirrorImage) {
  const Basis ring({{{3, -1, 0, 2}, {1, 2, -1, 0}}, {{-2, 1, 1, 0}, {5, 0, 2, -1}}});
  const std::tuple<Basis, Covariance, Covariance> cases[] = {
      {Bidiagonal(3), Banded(3, 4000), Banded(3, -4000)},
      {Bidiagonal(50), Banded(50, 4000), Banded(50, -4000)},  // in doubles
      {ring, OverTheRing(4000), OverTheRing(-4000)},
      {ring, Banded(2, 4000), Banded(2, -4000)},
      {ring, Banded(8, 4000), Banded(8, -4000)},
      {Bidiagonal(8), OverTheRing(4000), OverTheRing(-4000)}};
  for (const auto& [basis, right, wrong] : cases) {
    SCOPED_TRACE(right.size());
    EXPECT_EQ(CheckCovariance(basis, right, right, 1000).verdict, Verdict::kPass);
    EXPECT_EQ(CheckCovariance(basis, wrong, right, 1000).verdict, Verdict::kFail);
  }
}

TEST(CovarianceCheck, SeesACorrelationThatLeavesEachVarianceRight) {
  const CheckReport report =
      CheckCovariance(Banded(6, 0).IntegerBasis(), Banded(6, 0), Banded(6, 2500), 3000);
  for (const CheckReport::Finding& finding : report.findings)
    EXPECT_EQ(finding.failed, finding.test == "correlations") << finding.test;
  EXPECT_TRUE(Failed(report, "correlations"));
}

TEST(CovarianceCheck, ProjectsInTheCovariancesOwnNorm) {
  const Basis flat = PlainBasis({{3, 1, 0}, {-1, 2, 2}});
  for (const double far : {500.0, 0x1p70}) {
    const Center center = Center::Around(std::vector<double>{far, 0.5, -far});
    EXPECT_EQ(CheckCovariance(flat, Banded(3, 7000), Banded(3, 7000), 1000, center).verdict, Verdict::kPass);
  }
}

TEST(CovarianceCheck, TakesAnyWidthsAlongTheAxesAlone) {
  const Rational wide = Integer(Integer(1) << 200);
  const Covariance axes = Covariance::Plain({{wide, 0}, {0, 400}});
  EXPECT_EQ(CheckCovariance(axes.IntegerBasis(), axes, axes, 1000).verdict, Verdict::kPass);
  const Covariance needle = Covariance::Plain({{wide, wide}, {wide, wide.mpq() + 400}});
  EXPECT_THROW(LatticeCheck(needle.IntegerBasis(), needle), OutOfRange);
  EXPECT_THROW(LatticeCheck(Bidiagonal(3), axes), InvalidArgument);
}

TEST(CovarianceCheck, KeepsItsFalseAlarmRate) {
  const PeikertSampler sampler(OverTheRing(4000), kSmallTables);
  uint64_t seed = 0;
  testing::ExpectFalseAlarmRate([&](double rate) {
    return CheckDraws({sampler.basis(), *sampler.covariance()}, sampler, 300, {}, ++seed, rate);
  });
}

// The coordinates of a basis's vectors have the law of its Gram matrix.
TEST(GramCheck, PassesTheCoordinatesOfItsBasisAlone) {
  const Width width = Width::Sigma(30);
  const KleinSampler sampler(PlainBasis({{3, 1}, {2, -5}}), width);
  for (const int inner : {1, -8}) {
    LatticeCheck check(GramBasis({{10, inner}, {inner, 29}}), width);
    Rng rng = Rng::FromSeed(1);
    std::vector<IntegerVector> coordinates(1000);
    const Center origin;
    sampler.SampleEach({&origin, 1}, rng, {.coordinates = coordinates});
    for (const IntegerVector& z : coordinates) check.Add(z.ToIntegers());
    EXPECT_EQ(check.Report().verdict, inner == 1 ? Verdict::kPass : Verdict::kFail);
  }
}

}  // namespace
}  // namespace offcenter
