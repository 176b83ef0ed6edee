#include "offcenter/peikert/lattice/basis.h"

#include <gtest/gtest.h>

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

TEST(RationalBasis, IsKeptInLowestTerms) {
  const Basis basis({2, 2, 1}, Flat({4, 0, -2, 6}), 12);
  EXPECT_EQ(basis.denominator(), 6);
  EXPECT_EQ(basis.Coefficients(), Flat({2, 0, -1, 3}));
  EXPECT_THROW(Basis({1, 1, 1}, Flat({1}), 0), InvalidArgument);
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

}  // namespace
}  // namespace offcenter
