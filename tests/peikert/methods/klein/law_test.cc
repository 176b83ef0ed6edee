// The law of Klein's sampler, against sums and projections that use none of its code.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "offcenter/peikert/plain/plain.h"
#include "offcenter/tests/support/statistics.h"
#include "tests/peikert/methods/klein/bases.h"

namespace offcenter::testing {
namespace {

using Vector = std::vector<double>;

double Inner(const Vector& a, const Vector& b) {
  double sum = 0;
  const double* y = b.data();
  for (const double *x = a.data(), *end = x + a.size(); x != end;) sum += *x++ * *y++;
  return sum;
}

void AddMultiple(Vector& a, double factor, const Vector& b) {
  const double* y = b.data();
  for (double *x = a.data(), *end = x + a.size(); x != end;) *x++ += factor * *y++;
}

// x^t times row i of the basis.
Vector Row(const Basis& basis, size_t i, size_t t) {
  const size_t n = basis.degree();
  Vector row(basis.dimension());
  for (size_t place = 0; place < row.size(); ++place) {
    const size_t m = place % n;
    row[place] = basis.at(i, place / n)[(m + n - t) % n].get_d() * (m < t ? -1 : 1);
  }
  return row;
}

// Each z within `reach` of 0 is a cell.
void ExpectExactLaw(const Basis& basis, const Vector& center, int reach,
                    const LatticeOptions& options = {.smoothing = 0x1p-20}) {
  const LatticeSampler sampler(kKlein, basis, Least(basis, options), options);
  const size_t n = basis.coordinate_count();
  const int side = 2 * reach + 1;
  std::vector<Vector> rows(n);
  for (size_t i = 0; i < n; ++i) rows[i] = Row(basis, i / basis.degree(), i % basis.degree());
  Vector weights(static_cast<size_t>(std::pow(side, n)));
  const double sigma = sampler.width().ApproximateSigma();
  for (size_t cell = 0; cell < weights.size(); ++cell) {
    Vector rest = center;
    for (size_t i = 0, digits = cell; i < n; ++i, digits /= side) {
      AddMultiple(rest, reach - static_cast<int>(digits % side), rows[i]);
    }
    weights[cell] = std::exp(-Inner(rest, rest) / (2 * sigma * sigma));
  }

  std::vector<uint64_t> counts(weights.size());
  std::vector<IntegerVector> draws(100000);
  const Center around = Center::Around(center);
  Rng rng = Rng::FromSeed(1);
  sampler.SampleEach({&around, 1}, rng, {.coordinates = draws});
  for (const IntegerVector& z : draws) {
    size_t cell = 0;
    for (size_t i = n; i-- > 0;) {
      const auto value = static_cast<int64_t>(z.data()[i * z.words()]);
      ASSERT_LE(std::abs(value), reach);
      cell = cell * side + value + reach;
    }
    ++counts[cell];
  }
  // The sampler's own distance, 2^-19, is far below what this many draws can see.
  EXPECT_GT(ChiSquarePValue(counts, weights), kFalseAlarmRate / 4);
}

TEST(KleinLaw, IsExactOnSmallSkewedLattices) {
  ExpectExactLaw(PlainBasis({{3, 1}, {11, 6}}), {0.3, -1.6}, 45);
  ExpectExactLaw(PlainBasis({{2, 0, 1}, {5, 1, 1}}), {1.25, 4, -2}, 25);
  ExpectExactLaw(Basis::Ideal({4, 2, 0, -1}), {0.5, 1, -2.25, 0}, 9);
  ExpectExactLaw(Basis::Ideal({4, 2, 0, -1}), {0.5, 1, -2.25, 0}, 10,
                 {.smoothing = 0x1p-26, .constant_time = true});
}

class Directions {
 public:
  // In the order of docs/internals/stream/klein.md.
  explicit Directions(const Basis& basis) {
    const size_t n = basis.degree();
    for (size_t place = 0; place < basis.coordinate_count(); ++place) {
      size_t power = 0;
      for (size_t bit = 1; bit < n; bit *= 2) power += (place & bit) != 0 ? n / 2 / bit : 0;
      Vector star = rows_.emplace_back(Row(basis, place / n, power));
      for (const Vector& unit : units_) AddMultiple(star, -Inner(star, unit), unit);
      norms_.push_back(std::sqrt(Inner(star, star)));
      for (double& a : star) a /= norms_.back();
      units_.push_back(star);
    }
  }

  double longest() const { return std::ranges::max(norms_); }

  // The least two-sided p-value of the variance along a direction, times their number.
  double PValue(const std::vector<Vector>& vectors, double sigma) const {
    double least = 1;
    for (const Vector& unit : units_) {
      double squares = 0;
      for (const Vector& v : vectors) squares += std::pow(Inner(v, unit) / sigma, 2);
      const double tail = ChiSquareTail(squares, static_cast<double>(vectors.size()));
      least = std::min({least, 2 * tail, 2 - 2 * tail});
    }
    return least * static_cast<double>(units_.size());
  }

  // Klein's algorithm, with the fault that it uses the norm of the first row of each half for the whole half.
  Vector DrawFaultily(Vector coset, double sigma, Rng& rng) const {
    for (size_t i = rows_.size(); i-- > 0;) {
      const double norm = norms_[i < rows_.size() / 2 ? 0 : rows_.size() / 2];
      const int64_t z = Dynamic().SampleSigma(sigma / norm, -Inner(coset, units_[i]) / norms_[i], rng);
      AddMultiple(coset, static_cast<double>(z), rows_[i]);
    }
    return coset;
  }

 private:
  std::vector<Vector> rows_, units_;
  Vector norms_;
};

TEST(KleinLaw, HasOneVarianceAlongEachGramSchmidtDirectionOfAFalconKey) {
  constexpr size_t kCount = 4000;
  const Basis basis = FalconShapedBasis(64);
  const Directions directions(basis);
  const LatticeOptions options = {.smoothing = 0x1p-36};
  const LatticeSampler sampler(kKlein, basis, Least(basis, options), options);
  const double sigma = sampler.width().ApproximateSigma();
  const double eta = std::sqrt(std::log(256 * 0x1p36) / 2) / std::numbers::pi;
  EXPECT_NEAR(sigma / (eta * directions.longest()), 1, 1e-5);

  Rng rng = Rng::FromSeed(2);
  std::vector<int64_t> target(128);
  for (size_t i = 0; i < 64; ++i) target[i] = static_cast<int64_t>(rng() % 12289);
  std::vector<IntegerVector> draws(kCount);
  std::vector<Vector> vectors;
  std::vector<int64_t> words(128);
  for (const LatticeSampler& form :
       {sampler, LatticeSampler(kKlein, basis, sampler.width(),
                                {.smoothing = 0x1p-36, .constant_time = true, .center_bits = 14})}) {
    form.Sample(Center::Coset(target), rng, draws);
    vectors.clear();
    for (const IntegerVector& draw : draws) {
      draw.CopyTo(words);
      vectors.emplace_back(words.begin(), words.end());
    }
    EXPECT_GT(directions.PValue(vectors, sigma), kFalseAlarmRate);
  }

  vectors.resize(kCount / 4);
  for (Vector& v : vectors) v = directions.DrawFaultily({target.begin(), target.end()}, sigma, rng);
  EXPECT_LT(directions.PValue(vectors, sigma), kFalseAlarmRate);
}

}  // namespace
}  // namespace offcenter::testing
