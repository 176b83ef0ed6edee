// Peikert's sampler with a covariance. Each of the 6 p-values is held to kFalseAlarmRate.
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter::testing {
namespace {

using Matrix = std::vector<std::vector<double>>;

Covariance Plain(const Matrix& matrix, const Rational& scale = 1) {
  std::vector<std::vector<Rational>> rows(matrix.size());
  for (size_t i = 0; i < matrix.size(); ++i) {
    for (const double value : matrix[i]) rows[i].emplace_back(scale.mpq() * value);
  }
  return Covariance::Plain(rows);
}

Basis PlainBasis(const Matrix& matrix) {
  std::vector<std::vector<Polynomial>> rows(matrix.size());
  for (size_t i = 0; i < matrix.size(); ++i) {
    for (const double value : matrix[i]) rows[i].push_back({Integer(value)});
  }
  return Basis(rows);
}

std::vector<IntegerVector> Draw(const LatticeSampler& sampler, size_t count, const Center& center = {}) {
  Rng rng = Rng::FromSeed(1);
  std::vector<IntegerVector> vectors(count);
  sampler.Sample(center, rng, vectors);
  return vectors;
}

template <typename Action>
std::string Refusal(const Action& action) {
  try {
    action();
  } catch (const InvalidArgument& error) {
    return error.what();
  }
  return "no refusal";
}

// x·S⁻¹·xᵀ, by elimination.
double InverseForm(Matrix s, std::vector<double> x) {
  double form = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    form += x[i] * x[i] / s[i][i];
    for (size_t j = i + 1; j < x.size(); ++j) {
      const double ratio = s[j][i] / s[i][i];
      x[j] -= ratio * x[i];
      for (size_t t = i; t < x.size(); ++t) s[j][t] -= ratio * s[i][t];
    }
  }
  return form;
}

// For a lattice of rank 2, whose rows and covariance are also given as numbers.
double PValue(const LatticeSampler& sampler, const Matrix& rows, const Matrix& s,
              const std::vector<double>& center) {
  constexpr int64_t kReach = 90;
  constexpr int64_t kSide = 2 * kReach + 1;
  std::vector<double> weights;
  for (int a = -kReach; a <= kReach; ++a) {
    for (int b = -kReach; b <= kReach; ++b) {
      std::vector<double> x = center;
      for (size_t m = 0; m < x.size(); ++m) x[m] -= a * rows[0][m] + b * rows[1][m];
      weights.push_back(std::exp(-InverseForm(s, x) / 2));
    }
  }
  Rng rng = Rng::FromSeed(1);
  std::vector<IntegerVector> coordinates(30000);
  const Center around = Center::Around(center);
  sampler.SampleEach({&around, 1}, rng, {.coordinates = coordinates});
  std::vector<uint64_t> counts(weights.size());
  for (const IntegerVector& z : coordinates)
    ++counts.at((z[0].get_si() + kReach) * kSide + z[1].get_si() + kReach);
  return ChiSquarePValue(counts, weights);
}

TEST(Covariance, GivesTheExactLawInThePlane) {
  const Matrix s = {{40, -25.5}, {-25.5, 30}};
  EXPECT_GT(PValue(PeikertSampler(Plain(s)), {{1, 0}, {0, 1}}, s, {0.3, -2.5}), kFalseAlarmRate);
  const Matrix wide = {{200, 60}, {60, 50}};
  const Matrix skew = {{1, 0}, {3, 1}};
  EXPECT_GT(PValue(PeikertSampler(PlainBasis(skew), Plain(wide)), skew, wide, {0.3, -2.5}), kFalseAlarmRate);
}

// The center's part outside the span is dropped along S, which is not at a right angle.
TEST(Covariance, GivesTheExactLawOnASublattice) {
  const Matrix s = {{90, 10, 50}, {10, 60, -20}, {50, -20, 70}};
  const Matrix rows = {{1, 0, 1}, {0, 1, 1}};
  const PeikertSampler sampler(PlainBasis(rows), Plain(s));
  EXPECT_GT(PValue(sampler, rows, s, {7, -4.5, 19}), kFalseAlarmRate);
  EXPECT_TRUE(sampler.FitsInt64(Center::Around(std::array{0x1p50, 0.0, 0.0})));
  EXPECT_FALSE(sampler.FitsInt64(Center::Around(std::array{0x1p62, 0.0, 0.0})));
}

TEST(Covariance, FitsABasisOverAnotherRing) {
  const Basis ideal = Basis::Ideal({2, 1});
  const Matrix rows = {{2, 1}, {-1, 2}};
  const Matrix s = {{100, 45}, {45, 70}};
  EXPECT_GT(PValue(PeikertSampler(ideal, Plain(s)), rows, s, {0.5, 1}), kFalseAlarmRate);
  const Matrix sphere = {{50, 0}, {0, 50}};
  EXPECT_GT(PValue(PeikertSampler(ideal, Plain({{50}})), rows, sphere, {0.5, 1}), kFalseAlarmRate);
  const Covariance over_ring({{Covariance::Entry{50, 0}}});
  EXPECT_GT(PValue(PeikertSampler(PlainBasis(rows), over_ring), rows, sphere, {0.5, 1}), kFalseAlarmRate);
}

Covariance OverTheRing() {
  return Covariance({{{900, 200, 0, -200}, {100, -150, Rational(200, 3), 30}},
                     {{100, -30, Rational(-200, 3), 150}, {1200, -100, 0, 100}}});
}

// Each of the 64 moments is held to 6 standard errors, which is a false alarm in 10^7.
TEST(Covariance, OverTheRingMeansWhatItsHeaderSays) {
  const Covariance s = OverTheRing();
  const Basis basis({{{1, 1, 0, 0}, {0, 0, 1, 0}}, {{0, -1, 0, 0}, {2, 0, 0, 1}}});
  constexpr size_t kCount = 30000;
  Matrix moments(8, std::vector<double>(8));
  for (const IntegerVector& vector : Draw(PeikertSampler(basis, s), kCount)) {
    std::array<int64_t, 8> v;
    vector.CopyTo(v);
    for (size_t e = 0; e < 64; ++e)
      moments[e / 8][e % 8] += static_cast<double>(v[e / 8] * v[e % 8]) / kCount;
  }
  for (size_t a = 0; a < 8; ++a) {
    for (size_t b = 0; b < 8; ++b) {
      const double expected = s.at(a / 4, b / 4)[(b - a) % 4].ToDouble() * (b % 4 < a % 4 ? -1 : 1);
      EXPECT_NEAR(moments[a][b], expected, 6 * 1200 * std::sqrt(2.0 / kCount)) << a << ", " << b;
    }
  }
}

TEST(Covariance, GivesTheSameVectorsInBallArithmetic) {
  const Center center = Center::Around(std::array<double, 8>{0.5, 1e9, -3.25});
  const PeikertSampler slow(OverTheRing(), {.extra_radius = 1});
  EXPECT_EQ(Draw(PeikertSampler(OverTheRing()), 20, center), Draw(slow, 20, center));
  EXPECT_EQ(slow.slow_steps().ball_roundings, 20);
}

TEST(Covariance, GoesIntoTheKeyOfEachVector) {
  const Matrix s = {{1e6, 0}, {0, 1e6}};
  const Matrix near = {{1e6, 1e-9}, {1e-9, 1e6}};
  EXPECT_NE(Draw(PeikertSampler(Plain(s)), 2), Draw(PeikertSampler(Plain(near)), 2));
  EXPECT_EQ(PeikertSampler(Plain(s)).width(), Width::Sigma(1000));
  EXPECT_EQ(Plain({{2}}).widest(), Width::Sigma(Rational::Parse("1.41422")));
}

TEST(Covariance, TooNarrowIsRefusedWithAFactorThatWillDo) {
  const Matrix s = {{10, 9}, {9, 10}};  // with the eigenvalues 1 and 19
  const Basis basis = Plain(s).IntegerBasis();
  const Rational scale = LatticeSampler::LeastScale(basis, Plain(s));
  const PeikertSampler sampler(Plain(s, scale));
  EXPECT_NEAR(scale.ToDouble(), std::pow(sampler.r().ApproximateSigma(), 2), 2e-5);
  EXPECT_LE(sampler.distance_log2(), -128);
  EXPECT_EQ(Refusal([&] { return PeikertSampler(Plain(s)); }),
            "the covariance is too narrow for this lattice by a factor of " + scale.ToDecimal() +
                ": multiply each entry by at least that; it would pass at smoothing = 2^-25, where a "
                "vector's law is only about that close to the Gaussian");
  const mpq_class r = sampler.r().value().mpq();
  EXPECT_THROW(PeikertSampler(Plain(s, Rational(r * r))), OutOfRange);
}

TEST(Covariance, RefusesWhatIsNone) {
  const auto says = [](const std::string& message, const char* part) {
    EXPECT_NE(message.find(part), std::string::npos) << message;
  };
  says(Refusal([] { return Plain({{10, 13}, {13, 10}}); }), "least eigenvalue is about -3");
  says(Refusal([] { return Plain({{-7}}); }), "least eigenvalue is about -7");
  says(Refusal([] { return Plain({{3, 6}, {6, 12}}); }), "singular");
  says(Refusal([] { return Plain({{0}}); }), "singular");
  says(Refusal([] { return Plain({{10, 1}, {2, 10}}); }), "not symmetric");
  says(Refusal([] { return Plain({{10, 1}, {1}}); }), "square");
  says(Refusal([] { return Plain({}); }), "at least one row");
  says(Refusal([] { return Covariance({{Covariance::Entry{90, 1, 0, 1}}}); }), "minus that of x^3");
  says(Refusal([] { return Covariance({{Covariance::Entry{9, 8, 0, -8}}}); }), "not positive definite");
  says(Refusal([] {
         return PeikertSampler(Basis::Ideal({1, 0, 0, 0}), Plain({{9, 0}, {0, 9}}));
       }),
       "has dimension 2");
}

}  // namespace
}  // namespace offcenter::testing
