// Every draw is seeded. A good file fails at the default rate for one seed in 10^6.
#include "offcenter/check/lattice_check.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "offcenter/check/nearest_plane.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/tests/check/findings.h"

namespace offcenter {
namespace {

using testing::Failed;
using Verdict = CheckReport::Verdict;
using Vector = std::vector<Integer>;

constexpr size_t kDegree = 8;
Basis Secret() {
  return Basis({{{3, -1, 0, 2, 1, 0, -2, 1}, {1, 2, -3, 0, 0, 1, 1, -1}},
                {{-2, 4, 1, 0, -3, 2, 0, 1}, {5, 0, 2, -4, 1, 0, 3, 2}}});
}

LatticeSampler Sampler(const Basis& basis, LatticeAlgorithm algorithm = LatticeAlgorithm::kPeikert,
                       const std::optional<Width>& width = std::nullopt) {
  LatticeOptions options;
  if (HasRounding(algorithm)) options.tables = {.centers = 1, .lookup_bytes = 0};
  return {algorithm, basis,
          width ? *width : Width::Sigma(LatticeSampler::LeastSigma(algorithm, basis, options)), options};
}

CheckReport Check(const Basis& basis, const Width& width, int count, const std::function<Vector()>& draw,
                  const Center& center = {}, double rate = kDefaultFalseAlarmRate) {
  LatticeCheck check(basis, width);
  for (int i = 0; i < count; ++i) check.Add(draw(), center);
  return check.Report(rate);
}

CheckReport Check(const Basis& basis, const Width& width, const std::vector<Vector>& vectors,
                  const Center& center = {}) {
  size_t next = 0;
  return Check(
      basis, width, static_cast<int>(vectors.size()), [&] { return vectors[next++]; }, center);
}

double Dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The textbook's sampler in doubles, on the kN rows in fast Fourier order, with any width at each step.
struct PlainKlein {
  explicit PlainKlein(const Basis& basis) {
    const size_t degree = basis.degree();
    for (size_t i = 0; i < basis.coordinate_count(); ++i) {
      size_t power = 0;
      for (size_t bit = 1; bit < degree; bit *= 2) power = 2 * power + i / bit % 2;
      Vector unit(basis.coordinate_count());
      unit[i - i % degree + power] = 1;
      std::vector<double> row;
      for (const Integer& entry : basis.Combine(unit)) row.push_back(entry.get_d());
      rows.push_back(row);
      for (const std::vector<double>& direction : directions) {
        const double part = Dot(row, direction);
        for (size_t m = 0; m < row.size(); ++m) row[m] -= part * direction[m];
      }
      lengths.push_back(std::sqrt(Dot(row, row)));
      for (double& entry : row) entry /= lengths.back();
      directions.push_back(row);
    }
  }

  double longest() const { return *std::ranges::max_element(lengths); }

  std::vector<Vector> Draw(int count, const std::function<double(size_t)>& sigma, Rng& rng) const {
    const Dynamic sampler;
    std::vector<Vector> vectors;
    for (int k = 0; k < count; ++k) {
      std::vector<double> v(rows[0].size());
      for (size_t i = rows.size(); i-- > 0;) {
        const double z =
            sampler.Sample(Width::Sigma(sigma(i) / lengths[i]), -Dot(v, directions[i]) / lengths[i], rng)
                .get_d();
        for (size_t m = 0; m < v.size(); ++m) v[m] += z * rows[i][m];
      }
      vectors.emplace_back(v.begin(), v.end());
    }
    return vectors;
  }

  std::vector<std::vector<double>> rows;
  std::vector<std::vector<double>> directions;
  std::vector<double> lengths;
};

class LatticeCheckTest : public ::testing::Test {
 protected:
  LatticeCheckTest() {
    // Gauss-Jordan on the kN×kN basis, beside the identity.
    const size_t n = basis_.dimension();
    for (size_t i = 0; i < n; ++i) {
      Vector unit(n);
      unit[i] = 1;
      std::vector<double>& row = solved_.emplace_back(2 * n);
      std::ranges::transform(basis_.Combine(unit), row.begin(), [](const Integer& v) { return v.get_d(); });
      row[n + i] = 1;
    }
    for (size_t i = 0; i < n; ++i) {
      std::swap(solved_[i],
                *std::max_element(solved_.begin() + static_cast<long>(i), solved_.end(),
                                  [&](auto& a, auto& b) { return std::abs(a[i]) < std::abs(b[i]); }));
      const std::vector<double> pivot = solved_[i];
      for (size_t j = 0; j < n; ++j) {
        const double factor = (solved_[j][i] - (j == i ? 1 : 0)) / pivot[i];
        for (size_t m = 0; m < 2 * n; ++m) solved_[j][m] -= factor * pivot[m];
      }
    }
  }

  double Uniform() { return (static_cast<double>(rng_() >> 11) + 0.5) * 0x1p-53; }
  double Normal() { return std::sqrt(-2 * std::log(Uniform())) * std::cos(2 * std::numbers::pi * Uniform()); }

  // Draws a point of width σ, and hands each of its coordinates in the basis to `round`.
  Vector RoundAPoint(double sigma, const std::function<double(double)>& round) {
    const size_t n = basis_.dimension();
    std::vector<double> y(n);
    for (size_t i = 0; i < n; ++i) {
      const double x = sigma * Normal();
      for (size_t m = 0; m < n; ++m) y[m] += x * solved_[i][n + m];
    }
    Vector z;
    for (const double coordinate : y) z.emplace_back(round(coordinate));
    return basis_.Combine(z);
  }

  Vector Draw(const Center& center = {}) { return sampler_.Sample(center, rng_).ToIntegers(); }

  const Basis basis_ = Secret();
  const LatticeSampler sampler_ = Sampler(basis_);
  const Width width_ = sampler_.width();
  std::vector<std::vector<double>> solved_;
  Rng rng_ = Rng::FromHex("3");
};

TEST_F(LatticeCheckTest, PassesGoodVectorsAroundAnyCenterAndInACoset) {
  Vector point(2 * kDegree, Integer(1) << 70);
  std::vector<Rational> far(2 * kDegree, Rational(Integer(1) << 1100, 3));
  for (const Center& center : {Center(), Center::Around(far), Center::Coset(point)}) {
    EXPECT_EQ(Check(
                  basis_, width_, 100, [&] { return Draw(center); }, center)
                  .verdict,
              Verdict::kPass);
  }
}

TEST_F(LatticeCheckTest, CatchesBabaiRounding) {
  // The short point of a random coset fills the basis's parallelepiped. Its variance is matched.
  const size_t n = basis_.dimension();
  double squares = 0;
  for (size_t e = 0; e < 4; ++e) {
    for (const Integer& v : basis_.at(e / 2, e % 2)) squares += v.get_d() * v.get_d();
  }
  const double sigma = std::sqrt(squares / 2 / 12);
  LatticeCheck bare(basis_, width_);
  LatticeCheck matched(basis_, Width::Sigma(sigma * std::sqrt(15 * 15 - 1)));
  for (int i = 0; i < 300; ++i) {
    Vector target(n);
    for (Integer& v : target) v = static_cast<long>(rng_() % 100000);
    Vector z(n);
    for (size_t m = 0; m < n; ++m) {
      double y = 0;
      for (size_t j = 0; j < n; ++j) y += target[j].get_d() * solved_[j][n + m];
      z[m] = std::round(y);
    }
    const auto reduce = [&] {
      Vector rest = basis_.Combine(z);
      for (size_t m = 0; m < n; ++m) rest[m] = target[m] - rest[m];
      return rest;
    };
    bare.Add(reduce(), Center::Coset(target));
    // Uniform noise on the coordinates makes the parallelepiped 15 times as large.
    for (Integer& coordinate : z) coordinate += static_cast<long>(rng_() % 15) - 7;
    matched.Add(reduce(), Center::Coset(target));
  }
  EXPECT_TRUE(Failed(bare.Report(), "variance"));
  const CheckReport report = matched.Report();
  EXPECT_TRUE(Failed(report, "basis shape") && Failed(report, "directions"));
  EXPECT_FALSE(Failed(report, "membership") || Failed(report, "variance"));
}

// The perturbation has covariance σ², where it should have σ² - r²·BᵀB.
TEST_F(LatticeCheckTest, CatchesASamplerThatLostItsRSquaredTerm) {
  const Cdt rounding(Resolver::kLazy, sampler_.r());
  const CheckReport report = Check(basis_, width_, 1000, [&] {
    return RoundAPoint(width_.ApproximateSigma(), [&](double y) { return rounding.Sample(y, rng_); });
  });
  EXPECT_TRUE(Failed(report, "basis shape") && Failed(report, "directions") && Failed(report, "variance"));
  EXPECT_FALSE(Failed(report, "membership"));
}

TEST_F(LatticeCheckTest, CatchesCoordinatesThatWentThroughDoubles) {
  const CheckReport report = Check(basis_, Width::Sigma(0x1p70), 100,
                                   [&] { return RoundAPoint(0x1p70, [](double y) { return y; }); });
  EXPECT_EQ(report.conclusion, "the samples do not follow this law (low bits)");
}

TEST_F(LatticeCheckTest, CatchesAShiftAnOutlierOneBadCoordinateAndRepeats) {
  const Center shifted = Center::Around(std::vector<double>(2 * kDegree, width_.ApproximateSigma() / 4));
  EXPECT_TRUE(Failed(Check(basis_, width_, 200, [&] { return Draw(shifted); }), "mean"));
  EXPECT_TRUE(
      Failed(Check(basis_, width_, 1, [&] { return basis_.Combine(Vector(2 * kDegree, 40)); }), "extreme"));
  const auto narrow = [&] {
    Vector vector = Draw();
    while (std::abs(vector[5].get_d()) > width_.ApproximateSigma()) vector = Draw();
    return vector;
  };
  EXPECT_TRUE(Failed(Check(basis_, width_, 300, narrow), "coordinates"));
  Vector kept;
  int calls = 0;
  EXPECT_TRUE(Failed(Check(basis_, width_, 200, [&] { return calls++ % 2 == 0 ? kept = Draw() : kept; }),
                     "neighbours"));
}

// In Z² at σ = 2 nearly every vector is an honest repeat.
TEST_F(LatticeCheckTest, CatchesCopiesAndDriftOnLargeAndSmallLattices) {
  const Basis small({{{1}, {0}}, {{0}, {1}}});
  for (const auto& [basis, sigma] : {std::pair{basis_, 20.0}, {small, 2.0}}) {
    const Width width = Width::Sigma(sigma);
    const PlainKlein klein(basis);
    const auto draw = [&](double actual) {
      return klein.Draw(
          1000, [&](size_t) { return actual; }, rng_);
    };
    const std::vector<Vector> good = draw(sigma);
    EXPECT_EQ(Check(basis, width, good).verdict, Verdict::kPass);

    std::vector<Vector> copies;
    for (int i = 0; i < 3; ++i) copies.insert(copies.end(), good.begin(), good.end());
    EXPECT_TRUE(Failed(Check(basis, width, copies), "replay"));
    std::ranges::shuffle(copies, std::mt19937_64(1));
    EXPECT_TRUE(Failed(Check(basis, width, copies), "repeats"));
    copies.pop_back();  // so that the counts have no common factor
    EXPECT_TRUE(Failed(Check(basis, width, copies), "repeats"));

    std::vector<Vector> mirrored = good;
    for (size_t i = 0; i < 100; ++i) {
      for (Integer& entry : mirrored.emplace_back(good[i])) entry = -entry;
    }
    EXPECT_TRUE(Failed(Check(basis, width, mirrored), "replay"));

    std::vector<Vector> drifting = draw(1.12 * sigma);
    std::ranges::copy(draw(0.86 * sigma), std::back_inserter(drifting));
    const CheckReport report = Check(basis, width, drifting);
    EXPECT_TRUE(Failed(report, "drift") && !Failed(report, "variance"));
  }
}

TEST_F(LatticeCheckTest, CatchesOneRepeatWhereNoneIsLikely) {
  std::vector<Vector> vectors;
  vectors.reserve(500);
  for (int i = 0; i < 500; ++i) vectors.push_back(Draw());
  vectors[400] = vectors[7];
  EXPECT_EQ(Check(basis_, width_, vectors).conclusion, "the samples do not follow this law (repeats)");
}

TEST_F(LatticeCheckTest, KnowsTheDirectionsOfFastFourierOrder) {
  const Basis wide(
      {{{3, 1, -2, 0}, {1, 0, 0, 5}, {0, 2, 2, -1}}, {{1, 1, 4, 0}, {-3, 0, 1, 1}, {2, 0, 0, 7}}});
  for (const Basis& basis :
       {basis_, wide, Basis::Ideal({2, 1}), GenerateNtruKey(32, 12289, rng_).ToBasis()}) {
    const PlainKlein klein(basis);
    const internal::Geometry geometry(basis, internal::Scale(Width::Sigma(1)));
    const internal::NearestPlane plane(geometry);
    std::vector<double> x(basis.dimension());
    for (double& entry : x) entry = Normal();
    const std::vector<double> turned = plane.Turn(geometry.directions.Apply(geometry.fourier.Forward(x)));
    ASSERT_EQ(turned.size(), klein.lengths.size());
    double log_volume = 0;
    for (size_t i = 0; i < turned.size(); ++i) {
      EXPECT_NEAR(turned[i], Dot(x, klein.directions[i]), 1e-9);
      EXPECT_NEAR(plane.lengths()[i] * std::exp(geometry.log_greatest), klein.lengths[i], 1e-9);
      log_volume += std::log(klein.lengths[i]);
    }
    EXPECT_NEAR(geometry.log_volume, log_volume, 1e-9);
    EXPECT_NEAR(geometry.log_steps, -std::log(klein.longest()), 2e-6);
  }
}

// Over the ring, each of these directions is spread over all slots, so that the fault shows in none of them.
TEST_F(LatticeCheckTest, CatchesAWrongWidthInOneLeafOfFalconsTree) {
  const Basis basis = GenerateNtruKey(64, 12289, rng_).ToBasis();
  const PlainKlein klein(basis);
  const double sigma = 1.28 * klein.longest();
  const auto check = [&](const std::function<double(size_t)>& width) {
    return Check(basis, Width::Sigma(sigma), klein.Draw(1000, width, rng_));
  };
  EXPECT_EQ(check([&](size_t) { return sigma; }).verdict, Verdict::kPass);
  const CheckReport report = check([&](size_t i) { return i == 76 ? 1.25 * sigma : sigma; });
  EXPECT_EQ(report.conclusion, "the samples do not follow this law (fourier tree)");
  EXPECT_TRUE(testing::Find(report, "fourier tree")
                  .detail.starts_with("the variance along Gram-Schmidt vector 77 is 1."));
}

// The center lies far from the span, and the second basis is large enough to be orthogonalised in doubles.
TEST_F(LatticeCheckTest, TakesFewerRowsThanColumns) {
  for (const size_t rank : {3, 50}) {
    std::vector<std::vector<Polynomial>> rows(rank, std::vector<Polynomial>(rank + 2, {0}));
    for (size_t i = 0; i < rank; ++i) {
      rows[i][0] = {static_cast<long>(rng_() % 9)};
      rows[i][i + 1] = {3};
    }
    const Basis basis(rows);
    std::vector<Rational> far(rank + 2);
    far[0] = Integer(Integer(3) << 100);
    for (size_t i = 0; i < rank; ++i) far[i + 1] = Integer(-rows[i][0][0] << 100);
    const PlainKlein klein(basis);
    const double sigma = 2 * klein.longest();
    std::vector<Vector> vectors = klein.Draw(
        200, [&](size_t) { return sigma; }, rng_);
    for (const Center& center : {Center(), Center::Around(far)}) {
      EXPECT_EQ(Check(basis, Width::Sigma(sigma), vectors, center).verdict, Verdict::kPass);
      EXPECT_TRUE(Failed(Check(basis, Width::Sigma(1.4 * sigma), vectors, center), "variance"));
    }
    for (const size_t column : {size_t{1}, rank + 1}) {
      ++vectors[9][column];
      EXPECT_EQ(Check(basis, Width::Sigma(sigma), vectors).findings[0].detail,
                "vector 10 is not in the lattice");
      --vectors[9][column];
    }
  }
}

TEST_F(LatticeCheckTest, CountsARepeatedTargetOnce) {
  LatticeCheck check(basis_, width_);
  const Vector answer = Draw();
  for (int i = 0; i < 200; ++i) check.AddDerandomized(answer, Center());
  EXPECT_EQ(check.Report().verdict, Verdict::kInconclusive);
}

// Doubles settle the first case in one round and the second in many. The third is too skewed for them.
TEST_F(LatticeCheckTest, DecidesMembershipExactly) {
  const Integer big = Integer(1) << 200;
  const Basis skewed({{{2 * big}, {big + 1}}, {{2 * big - 2}, {big}}});
  const std::pair<Basis, Integer> cases[] = {{basis_, 100}, {basis_, big * big}, {skewed, big}};
  for (const auto& [basis, size] : cases) {
    Vector z;
    for (size_t m = 0; m < basis.dimension(); ++m) z.emplace_back(size / (m + 3));
    Vector vector = basis.Combine(z);
    LatticeCheck check(basis, width_);
    check.Add(vector);
    EXPECT_FALSE(Failed(check.Report(), "membership"));
    ++vector[0];
    check.Add(vector);
    EXPECT_EQ(testing::Find(check.Report(), "membership").detail, "vector 2 is not in the lattice");
  }
}

TEST_F(LatticeCheckTest, DoesNotJudgeBelowSmoothing) {
  const CheckReport report = Check(basis_, Width::Sigma(0.5), 200, [] { return Vector(2 * kDegree); });
  EXPECT_EQ(report.verdict, Verdict::kInconclusive);
}

TEST_F(LatticeCheckTest, RefusesBadArguments) {
  LatticeCheck check(basis_, width_);
  EXPECT_THROW(check.Report(), InvalidArgument);
  EXPECT_THROW(check.Add(Vector(3)), InvalidArgument);
  EXPECT_THROW(check.Add(Draw(), Center::Coset(Vector(3))), InvalidArgument);
  check.Add(Draw());
  EXPECT_THROW(check.Report(0), OutOfRange);
}

TEST_F(LatticeCheckTest, KeepsItsFalseAlarmRate) {
  const Basis plain({{{7}, {2}, {-1}}, {{1}, {-9}, {4}}, {{30}, {3}, {5}}});
  const std::pair<LatticeSampler, int> cases[] = {
      {Sampler(basis_, LatticeAlgorithm::kHybrid), 100},
      {Sampler(plain, LatticeAlgorithm::kHybrid), 300},
      {Sampler(Basis::Ideal({1}), LatticeAlgorithm::kKlein), 300},
      {Sampler(plain, LatticeAlgorithm::kPeikert, Width::Sigma(0x1p80)), 5}};
  for (const auto& one : cases) {
    const LatticeSampler& sampler = one.first;
    testing::ExpectFalseAlarmRate([&](double rate) {
      return Check(
          sampler.basis(), sampler.width(), one.second, [&] { return sampler.Sample(rng_).ToIntegers(); }, {},
          rate);
    });
  }
}

}  // namespace
}  // namespace offcenter
