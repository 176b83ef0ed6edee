// The output's law. Each p-value is held to kFalseAlarmRate, and this file computes 28 of them.
#include <gtest/gtest.h>

#include <cmath>
#include <complex>

#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/support/statistics.h"

#include "offcenter/baselines/plain_peikert.h"
#include "offcenter/ring/fourier/ball_transform.h"

namespace offcenter::testing {
namespace {

// For a lattice in the plane with rows (a, b) and (c, d): the p-value of points, less `shift`, around
// `center`.
double PlanePValue(const std::vector<IntegerVector>& points, std::array<long, 4> rows, double sigma,
                   std::array<double, 2> center, std::array<long, 2> shift = {}) {
  const auto [a, b, c, d] = rows;
  const long determinant = a * d - b * c;
  const long reach = std::lround(9 * sigma) + 10;
  const long side = 2 * reach + 1;
  std::vector<double> weights(side * side);
  for (long x = -reach; x <= reach; ++x) {
    for (long y = -reach; y <= reach; ++y) {
      if ((x * d - y * c) % determinant != 0 || (y * a - x * b) % determinant != 0) continue;
      const double distance =
          std::hypot(static_cast<double>(x) - center[0], static_cast<double>(y) - center[1]);
      weights[(x + reach) * side + y + reach] = std::exp(-distance * distance / (2 * sigma * sigma));
    }
  }
  std::vector<uint64_t> counts(weights.size());
  for (const IntegerVector& point : points) {
    int64_t v[2];
    point.CopyTo(v);
    ++counts.at((v[0] - shift[0] + reach) * side + v[1] - shift[1] + reach);
  }
  return ChiSquarePValue(counts, weights);
}

TEST(Law, IsExactForAnIdealAtDegreeTwo) {
  const Basis basis = Basis::Ideal({2, 1});
  const std::array<long, 4> rows = {2, 1, -1, 2};
  const Width width = TimesLeast(LatticeAlgorithm::kPeikert, basis, 1.25);
  const PeikertSampler sampler(basis, width);
  const std::array<double, 2> center = {0.3, -4.75};
  const double sigma = width.ApproximateSigma();
  EXPECT_GT(PlanePValue(Draw(sampler, Center::Around(center), 60000), rows, sigma, center), kFalseAlarmRate);
  const std::array<int64_t, 2> coset = {3, 1};
  EXPECT_GT(PlanePValue(Draw(sampler, Center::Coset(coset), 60000), rows, sigma, {-3, -1}, coset),
            kFalseAlarmRate);
}

TEST(Law, HoldsForTheBenchmarksBaseline) {
  baselines::PlainPeikert plain({2, 1}, 6, 2.25);
  Rng rng = Rng::FromSeed(1);
  std::vector<IntegerVector> points(8000);
  for (IntegerVector& point : points) point = IntegerVector(plain.Sample(rng));
  EXPECT_GT(PlanePValue(points, {2, 1, -1, 2}, 6, {0, 0}), kFalseAlarmRate);
}

// Only a skewed basis tells the upper Cholesky factor from the lower one.
TEST(Law, IsExactForSkewedIntegerBases) {
  const std::array<double, 2> center = {2.5, -0.125};
  for (const std::array<long, 4> rows : {std::array<long, 4>{1, 0, 5, 1}, {3, 1, 4, 2}}) {
    const Basis basis = IntegerBasis(rows[0], rows[1], rows[2], rows[3]);
    for (const LatticeAlgorithm algorithm : kAlgorithms) {
      const Width width = TimesLeast(algorithm, basis, 1);
      const LatticeSampler sampler(algorithm, basis, width);
      const auto points = Draw(sampler, Center::Around(center), 40000);
      EXPECT_GT(PlanePValue(points, rows, width.ApproximateSigma(), center), kFalseAlarmRate);
    }
  }
}

// The center's part outside the rows' span drops out. At this ε the distance is far below what the test sees.
TEST(Law, IsExactForALineInThePlaneAtALargeEpsilon) {
  const Basis basis({{Polynomial{3}, Polynomial{-2}}});
  const LatticeOptions options = {.smoothing = Rational(0x1p-16)};
  const std::array<double, 2> center = {40.25, 58};
  for (const LatticeAlgorithm algorithm : kAlgorithms) {
    const Width width = Width::Sigma(LatticeSampler::LeastSigma(algorithm, basis, options));
    std::vector<uint64_t> counts(21);
    std::vector<double> weights;
    for (int z = -10; z <= 10; ++z) {
      const double square = std::pow(3 * z - center[0], 2) + std::pow(-2 * z - center[1], 2) - 4950;
      weights.push_back(std::exp(-square / (2 * std::pow(width.ApproximateSigma(), 2))));
    }
    for (const IntegerVector& v :
         Draw(LatticeSampler(algorithm, basis, width, options), Center::Around(center), 30000)) {
      ASSERT_EQ(2 * v[0] + 3 * v[1], 0);
      ++counts.at(v[0].get_si() / 3 + 10);
    }
    EXPECT_GT(ChiSquarePValue(counts, weights), kFalseAlarmRate);
  }
}

TEST(Law, IsExactWithPerturbationsDrawnAhead) {
  const internal::ReplayedPerturbations replayed;
  const Basis basis = IntegerBasis(1, 0, 2, 1);
  const std::array<double, 2> center = {0.5, 1.25};
  const PeikertSampler sampler(basis, TimesLeast(LatticeAlgorithm::kPeikert, basis, 1));
  Rng rng = Rng::FromSeed(1);
  std::vector<IntegerVector> points(20000);
  for (IntegerVector& point : points) sampler.Sample(Center::Around(center), sampler.Perturb(rng), point);
  EXPECT_GT(PlanePValue(points, {1, 0, 2, 1}, sampler.width().ApproximateSigma(), center), kFalseAlarmRate);
}

double TwoSidedPValue(double statistic, double degrees_of_freedom) {
  const double tail = ChiSquareTail(statistic, degrees_of_freedom);
  return 2 * std::min(tail, 1 - tail);
}

// Just above the least σ, the rounding step gives nearly all the variance of g's largest slot.
TEST(Law, HasVarianceSigmaSquaredInEveryFourierSlot) {
  constexpr int kDegree = 32;
  constexpr int kCount = 3000;
  const Basis basis = RandomBasis(kDegree, 1, 6);
  const PeikertSampler sampler(basis, TimesLeast(LatticeAlgorithm::kPeikert, basis, 1));
  const std::vector<IntegerVector> vectors = Draw(sampler, Center(), kCount);
  const double variance = std::pow(sampler.width().ApproximateSigma(), 2) * kDegree / 2;
  for (int slot = 0; slot < kDegree / 2; ++slot) {
    std::vector<std::complex<double>> powers(kDegree);
    for (int m = 0; m < kDegree; ++m) powers[m] = std::polar(1.0, M_PI * (2 * slot + 1) * m / kDegree);
    double statistic = 0;
    for (const IntegerVector& vector : vectors) {
      int64_t v[kDegree];
      vector.CopyTo(v);
      std::complex<double> value;
      for (int m = 0; m < kDegree; ++m) value += static_cast<double>(v[m]) * powers[m];
      statistic += std::norm(value) / variance;
    }
    EXPECT_GT(TwoSidedPValue(statistic, 2 * kCount), kFalseAlarmRate) << "slot " << slot;
  }
}

TEST(Law, HasItsWidthAndItsLowBitsAtTheLargestSigma) {
  const Integer sigma = Integer(1) << 512;
  const Integer far = (Integer(1) << 700) + 1;
  const PeikertSampler sampler(Basis::Ideal({1, 0, 0, 0}), Width::Sigma(sigma));
  double statistic = 0;
  std::vector<uint64_t> residues(8);
  for (const IntegerVector& vector : Draw(sampler, Center::Around(std::vector<Rational>(4, far)), 400)) {
    for (const Integer& v : vector.ToIntegers()) {
      statistic += std::pow(mpq_class(v - far, sigma).get_d(), 2);
      ++residues[mpz_fdiv_ui(v.get_mpz_t(), 8)];
    }
  }
  EXPECT_GT(TwoSidedPValue(statistic, 1600), kFalseAlarmRate);
  EXPECT_GT(ChiSquarePValue(residues, std::vector<double>(8, 1)), kFalseAlarmRate);
}

// The nearest polynomial to v/g. FLINT's product of it with g then shows whether the division is exact.
Polynomial RoundedQuotient(const Polynomial& v, const Polynomial& g) {
  constexpr long kPrecision = 128;
  const internal::BallTransform transform(g.size(), kPrecision);
  internal::Slots slots = transform.Forward(v);
  const internal::Slots divisor = transform.Forward(g);
  for (size_t j = 0; j < slots.size(); ++j) acb_div(slots[j], slots[j], divisor[j], kPrecision);
  Polynomial quotient;
  for (const internal::Ball& ball : transform.Inverse(slots))
    quotient.emplace_back(std::round(ball.Nearest()));
  return quotient;
}

TEST(Law, LiesInTheIdealAtDegree16384) {
  Rng rng = Rng::FromSeed(1);
  const Table1Instance instance = MakeTable1Instance(16384, rng);
  const PeikertSampler sampler(instance.basis, instance.width);
  EXPECT_FALSE(sampler.FitsInt64(Center()));
  const Polynomial& g = instance.basis.at(0, 0);
  IntegerVector vector;
  for (const bool wants_wide : {false, true}) {
    // About one vector in fifty has a coefficient outside int64.
    do {
      ASSERT_LT(rng.vector_index(), 1000);
      sampler.Sample(Center(), rng, vector);
    } while (vector.FitsInt64() == wants_wide);
    const Polynomial v = vector.ToIntegers();
    EXPECT_TRUE(Multiply(RoundedQuotient(v, g), g) == v);
  }
  EXPECT_EQ(sampler.slow_steps().flint_products, 0);
}

}  // namespace
}  // namespace offcenter::testing
