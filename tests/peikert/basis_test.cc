#include "offcenter/peikert/lattice/basis.h"

#include <gtest/gtest.h>

#include "offcenter/peikert/lattice/fractions.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/tests/peikert/refusal.h"

namespace offcenter {
namespace {

using testing::ExpectRefusal;

IntegerVector Flat(const std::vector<Integer>& values) { return IntegerVector(values); }

TEST(FlatBasis, HasTheDigestThatTheStreamDefines) {
  std::vector<Integer> values = {INT64_MIN, 0, -7, Integer(1) << 200, 5, -(Integer(3) << 64), 0, 1};
  for (int i = 0; i < 992; ++i) values.emplace_back(i * i - 400);
  internal::Hasher hasher;
  hasher.Word(2).Word(2);
  for (const Integer& value : values) hasher.Text(value.get_str());
  const Basis basis({2, 250, 2}, Flat(values));
  EXPECT_EQ(basis.digest(), hasher.Finish());
  EXPECT_EQ(basis.at(0, 1), (Polynomial{values[2], values[3]}));
  EXPECT_EQ(basis.Coefficients(), Flat(values));
  EXPECT_EQ(internal::IdentityBasis(2, 2), Basis({{{1, 0}, {0, 0}}, {{0, 0}, {1, 0}}}));
  EXPECT_THROW(Basis({2, 2, 1}, Flat({1, 2, 3})), InvalidArgument);
  EXPECT_THROW(Basis({1, 1, 1}, Flat({-(Integer(1) << 4096)})), OutOfRange);
  EXPECT_THROW(Basis::RequireSize(4096, 4096, 1, 33), OutOfRange);
}

TEST(FlatBasis, TakesNoTriangleWithAGapForRegular) {
  EXPECT_THROW(Basis({3, 3, 1}, Flat({1, 0, 0, 5, 0, 0, 1, 2, 3})), DependentRows);
  EXPECT_THROW(Basis({2, 3, 1}, Flat({0, 0, 0, 1, 2, 3})), DependentRows);
  EXPECT_NO_THROW(Basis({3, 3, 1}, Flat({1, 2, 3, 4, 0, 0, 5, 6, 0})));
}

TEST(FlatBasis, IsRegularAlsoWhereTheFirstPrimeDividesItsDeterminant) {
  Integer multiple = 1;
  for (int odd = (3 << 24) + 1; odd < (3 << 24) + 100; odd += 2) multiple *= odd;
  EXPECT_NO_THROW(Basis({2, 2, 1}, Flat({multiple + 1, 1, 1, 1})));
}

TEST(RationalBasis, IsKeptInLowestTerms) {
  const Basis basis({2, 2, 1}, Flat({4, 0, -2, 6}), 12);
  EXPECT_EQ(basis.denominator(), 6);
  EXPECT_EQ(basis.Coefficients(), Flat({2, 0, -1, 3}));
  EXPECT_THROW(Basis({1, 1, 1}, Flat({1}), 0), InvalidArgument);
}

TEST(Fractions, BringsAllOverTheLeastDenominator) {
  const Integer big = Integer(1) << 100;
  Fractions all;
  all.Append(INT64_MIN);
  all.Append(Rational(-1, 2));
  all.Append(7);
  all.Append(Rational(big, 3));
  all.Append(Rational(5, 2));
  const std::vector<Integer> expected = {Integer(INT64_MIN) * 6, -3, 42, 2 * big, 15};
  EXPECT_EQ(all.denominator(), 6);
  EXPECT_EQ(all.Numerators(), Flat(expected));
  EXPECT_EQ(all.NumeratorRows(5)[0], expected);
  EXPECT_THROW(all.Append(Rational(1, Integer(1) << 4095)), OutOfRange);
}

TEST(RationalBasis, DrawsTheStretchedLatticesVectors) {
  const Basis whole({2, 3, 1}, Flat({4, 1, 0, -2, 5, 3}));
  const Basis sixths({2, 3, 1}, whole.Coefficients(), 6);
  const auto expect_same = [](const LatticeSampler& small, const LatticeSampler& large) {
    const std::vector<std::pair<Center, Center>> centers = {
        {Center(), Center()},
        {Center::Around(std::vector<double>{0.25, -3, 0}), Center::Around(std::vector<double>{1.5, -18, 0})},
        {Center::Around(std::vector<double>{0.1, 0, 0}),
         Center::Around(std::vector<Rational>{mpq_class(0.1) * 6, 0, 0})},
        {Center::Around(std::vector<Rational>{{1, 7}, 0.5, 0}),
         Center::Around(std::vector<Rational>{{6, 7}, 3, 0})},
        {Center::Coset(std::vector<int64_t>{1, -2, 0}), Center::Coset(std::vector<int64_t>{6, -12, 0})}};
    Rng first = Rng::FromSeed(1);
    Rng second = Rng::FromSeed(1);
    for (const auto& [given, stretched] : centers) {
      const std::vector<Rational> vector = small.SampleRational(given, first);
      const IntegerVector expected = large.Sample(stretched, second);
      for (size_t i = 0; i < 3; ++i) EXPECT_EQ(vector[i], Rational(expected[i], 6));
    }
    ExpectRefusal<InvalidArgument>([&] { small.Sample(first); }, "SampleRational");
  };
  expect_same(KleinSampler(sixths, Width::S(50)), KleinSampler(whole, Width::S(300)));
  expect_same(HybridSampler(sixths, Width::Sigma(20)), HybridSampler(whole, Width::Sigma(120)));
  expect_same(PeikertSampler(sixths, Covariance::Plain({{100, 10, 0}, {10, 200, 0}, {0, 0, 100}})),
              PeikertSampler(whole, Covariance::Plain({{3600, 360, 0}, {360, 7200, 0}, {0, 0, 3600}})));

  const Rational least = LatticeSampler::LeastSigma(LatticeAlgorithm::kKlein, sixths);
  EXPECT_EQ(KleinSampler(sixths, Width::Sigma(least)).width(), Width::Sigma(least));
  ExpectRefusal<OutOfRange>([&] { KleinSampler(sixths, Width::Sigma(least.mpq() * 0.99998)); },
                            "the least sigma is " + least.ToDecimal());
  ExpectRefusal<InvalidArgument>([&] { PeikertSampler(sixths, Width::Sigma(20), {.constant_time = true}); },
                                 "no rational one");
  const Center far = Center::Around(std::vector<double>{0x1p61, 0, 0});
  EXPECT_TRUE(KleinSampler(whole, Width::Sigma(120)).FitsInt64(far));
  EXPECT_FALSE(KleinSampler(sixths, Width::Sigma(20)).FitsInt64(far));
}

TEST(GramBasis, BoundsItsCoordinatesAndRefusesWhatNeedsVectors) {
  // The rows (1, 0) and (2^40, 1).
  const Integer far = Integer(1) << 40;
  const Basis skewed = Basis::FromGram(2, Flat({1, far, far, far * far + 1}));
  EXPECT_TRUE(KleinSampler(skewed, Width::Sigma(0x1p15)).FitsInt64({}));
  EXPECT_FALSE(KleinSampler(skewed, Width::Sigma(0x1p21)).FitsInt64({}));
  ExpectRefusal<InvalidArgument>(
      [&] {
        PeikertSampler(skewed, Covariance::Plain({{9, 0}, {0, 9}}));
      },
      "does not go with a Gram matrix");
  ExpectRefusal<InvalidArgument>([&] { HybridSampler(skewed, Width::Sigma(9), {.constant_time = true}); },
                                 "no Gram matrix");
}

TEST(GramBasis, HasIdentityRowsAndADigestOfItsOwn) {
  const Basis basis = Basis::FromGram(2, Flat({2, -1, -1, 2}));
  EXPECT_EQ(basis.Coefficients(), Flat({1, 0, 0, 1}));
  EXPECT_EQ(basis.gram()->values(), Flat({2, -1, -1, 2}));
  const Basis rows({2, 2, 1}, Flat({2, -1, -1, 2}));
  EXPECT_EQ(rows.gram(), nullptr);
  EXPECT_NE(basis.digest(), rows.digest());
  EXPECT_NE(Basis::FromGram(1, Flat({1})).digest(), internal::IdentityBasis(1, 1).digest());

  for (const auto& [denominator, scale] : {std::pair{8, 4}, {49, 7}, {1000, 100}, {21, 21}}) {
    const Basis rational = Basis::FromGram(1, Flat({11}), denominator);
    EXPECT_EQ(rational.scale(), scale);
    EXPECT_EQ(rational.denominator(), 1);
    EXPECT_EQ(rational.gram()->values()[0], 11 * scale * scale / denominator);
  }
}

TEST(GramBasis, IsSymmetricAndPositiveDefinite) {
  ExpectRefusal<InvalidArgument>([] { Basis::FromGram(2, Flat({2, 1, 0, 2})); }, "(2, 1) and (1, 2) differ");
  const Integer big = Integer(3) << 300;
  for (const IntegerVector& entries : {Flat({1, 2, 2, 1}), Flat({3, 3, 3, 3}), Flat({0, 1, 1, 0}),
                                       Flat({big, big, big, big - 1}), Flat({3, 3, 0, 3, 3, 1, 0, 1, 5})}) {
    ExpectRefusal<InvalidArgument>([&] { Basis::FromGram(entries.size() == 4 ? 2 : 3, entries); },
                                   "not positive definite");
  }
  EXPECT_NO_THROW(Basis::FromGram(2, Flat({big, big, big, big + 1})));
}

// That of the root lattice A_n, with 2 - less in its last corner. Its determinant is n + 1 - n·less.
TEST(GramBasis, FindsTheEdgeOfDefinitenessAtALargerRank) {
  constexpr size_t kRank = 40;
  const auto build = [](const Rational& less) {
    Fractions all;
    for (size_t e = 0; e + 1 < kRank * kRank; ++e)
      all.Append(e % (kRank + 1) == 0                                       ? 2
                 : e / kRank + 1 == e % kRank || e / kRank == e % kRank + 1 ? -1
                                                                            : 0);
    all.Append(2 - less.mpq());
    return Basis::FromGram(kRank, all.Numerators(), all.denominator());
  };
  const double spread = build(0).spread();
  EXPECT_TRUE(spread * spread >= 20.0 * 21 / 41 && spread < 4) << spread;
  const mpq_class edge(kRank + 1, kRank);
  const mpq_class step = mpq_class(1) >> 100;
  EXPECT_NO_THROW(build(edge - step));
  EXPECT_THROW(build(edge), InvalidArgument);
  EXPECT_THROW(build(edge + step), InvalidArgument);
}

}  // namespace
}  // namespace offcenter
