#include "offcenter/peikert/plain/plain.h"

#include <gtest/gtest.h>

#include <random>

#include "offcenter/ring/flint_matrix.h"

namespace offcenter {
namespace {

IntegerMatrix RowsOf(const Basis& basis) {
  IntegerMatrix rows(basis.rank());
  for (size_t i = 0; i < basis.rank(); ++i) {
    for (size_t j = 0; j < basis.columns(); ++j) rows[i].push_back(basis.at(i, j)[0]);
  }
  return rows;
}

IntegerMatrix RandomMatrix(size_t rows, size_t columns, int bits, unsigned long seed) {
  gmp_randclass random(gmp_randinit_default);
  random.seed(seed);
  IntegerMatrix matrix(rows, std::vector<Integer>(columns));
  for (auto& row : matrix) {
    for (Integer& entry : row) entry = random.get_z_bits(bits + 1) - (Integer(1) << bits);
  }
  return matrix;
}

IntegerMatrix Product(const IntegerMatrix& a, const IntegerMatrix& b) {
  IntegerMatrix product(a.size(), std::vector<Integer>(b[0].size()));
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t k = 0; k < b.size(); ++k) {
      for (size_t j = 0; j < b[0].size(); ++j) product[i][j] += a[i][k] * b[k][j];
    }
  }
  return product;
}

// The nonzero rows of the Hermite form, which name the lattice.
IntegerMatrix LatticeOf(const IntegerMatrix& rows) {
  internal::FmpzMatrix matrix(rows.size(), rows[0].size());
  internal::FmpzMatrix hermite(rows.size(), rows[0].size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < rows[0].size(); ++j) fmpz_set_mpz(matrix(i, j), rows[i][j].get_mpz_t());
  }
  fmpz_mat_hnf(hermite, matrix);
  IntegerMatrix result(fmpz_mat_rank(matrix));
  for (size_t i = 0; i < result.size(); ++i) {
    for (size_t j = 0; j < rows[0].size(); ++j) result[i].push_back(internal::ToInteger(hermite(i, j)));
  }
  return result;
}

// By the definition, in rationals.
bool IsReduced(const IntegerMatrix& rows) {
  std::vector<std::vector<mpq_class>> mu(rows.size());
  std::vector<mpq_class> norms;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      mpq_class inner;
      for (size_t t = 0; t < rows[i].size(); ++t) inner += rows[i][t] * rows[j][t];
      for (size_t t = 0; t < j; ++t) inner -= mu[i][t] * mu[j][t] * norms[t];
      if (j == i) {
        norms.push_back(inner);
      } else if (abs(mu[i].emplace_back(inner / norms[j])) > 0.51) {
        return false;
      }
    }
    if (i > 0 && norms[i] < (0.99 - mu[i].back() * mu[i].back()) * norms[i - 1]) return false;
  }
  return true;
}

TEST(Reduce, KeepsTheLatticeOfAnyGeneratingSet) {
  IntegerMatrix knapsack = RandomMatrix(8, 1, 5000, 1);
  for (size_t i = 0; i < knapsack.size(); ++i) {
    knapsack[i].resize(9);
    knapsack[i][i + 1] = 1;
  }
  // Only the last of many rows gives the second dimension, and only the first an odd entry.
  IntegerMatrix late(100, {10, 0});
  late.front() = {15, 0};
  late.back() = {4, 9};
  const IntegerMatrix cases[] = {{{7, 0}, {0, 7}, {2, 3}},
                                 {{3, -2}},
                                 {{0, 0}, {6, -4}, {9, -6}},
                                 {{12}, {18}, {-27}},
                                 knapsack,
                                 RandomMatrix(20, 6, 200, 2),
                                 Product(RandomMatrix(150, 3, 40, 5), RandomMatrix(3, 4, 12, 6)),
                                 late,
                                 Product(RandomMatrix(15, 7, 90, 3), RandomMatrix(7, 10, 8, 4))};
  for (const IntegerMatrix& rows : cases) {
    const IntegerMatrix reduced = RowsOf(ReduceGenerators(rows));
    EXPECT_EQ(LatticeOf(reduced), LatticeOf(rows));
    EXPECT_TRUE(IsReduced(reduced));
  }
  EXPECT_FALSE(IsReduced(knapsack));
  const IntegerMatrix skewed = {{1000, 1}, {999, 1}};
  EXPECT_EQ(RowsOf(ReduceBasis(PlainBasis(skewed))), RowsOf(ReduceGenerators(skewed)));
}

TEST(Reduce, RefusesBadInput) {
  EXPECT_THROW(PlainBasis({{7, 0}, {0, 7}, {2, 3}}), DependentRows);
  EXPECT_THROW(ReduceGenerators({}), InvalidArgument);
  EXPECT_THROW(ReduceGenerators({{1, 2}, {3}}), InvalidArgument);
  EXPECT_THROW(ReduceGenerators({{0, 0}, {0, 0}}), InvalidArgument);
  EXPECT_THROW(ReduceGenerators(IntegerMatrix(kMaxGenerators + 1, {1})), OutOfRange);
  EXPECT_THROW(ReduceGenerators({{Integer(1) << kMaxGeneratorBits}}), OutOfRange);
  EXPECT_THROW(ReduceBasis(Basis::Ideal({1, 2})), InvalidArgument);
}

void ExpectHermiteForm(const IntegerMatrix& rows) {
  for (size_t i = 0; i < rows.size(); ++i) {
    EXPECT_GT(rows[i][i], 0);
    for (size_t j = 0; j < rows.size(); ++j) {
      EXPECT_TRUE(j == i || (0 <= rows[i][j] && rows[i][j] < (j < i ? rows[j][j] : 1))) << i << ", " << j;
    }
  }
}

TEST(Qary, GivesBothLatticesForEveryKindOfModulus) {
  const Integer moduli[] = {1, 2, 12, 257, 1024, Integer(3) << 62, Integer(45) << 100};
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 70; ++trial) {
    const Integer& q = moduli[trial % 7];
    const size_t m = 1 + random() % 6;
    const IntegerMatrix a = RandomMatrix(1 + random() % 5, m, trial % 2 == 0 ? 3 : 110, trial);
    IntegerMatrix generators = a;
    for (size_t j = 0; j < m; ++j) generators.emplace_back(m)[j] = q;
    const IntegerMatrix image = RowsOf(QaryBasis(a, q));
    EXPECT_EQ(LatticeOf(image), LatticeOf(generators));

    // The kernel is q times the dual: it is orthogonal to A, and the determinants multiply to q^m.
    const IntegerMatrix kernel = RowsOf(QaryKernelBasis(a, q));
    mpq_class determinants = 1;
    for (size_t i = 0; i < m; ++i) {
      determinants *= Rational(image[i][i] * kernel[i][i], q).mpq();
      for (const auto& row : a) {
        Integer inner;
        for (size_t j = 0; j < m; ++j) inner += row[j] * kernel[i][j];
        EXPECT_EQ(inner % q, 0);
      }
    }
    EXPECT_EQ(determinants, 1);
    ExpectHermiteForm(image);
    ExpectHermiteForm(kernel);
  }
  EXPECT_EQ(RowsOf(QaryBasis({{2, 3}}, 7)), (IntegerMatrix{{7, 0}, {3, 1}}));
  EXPECT_THROW(QaryBasis({{2, 3}}, 0), InvalidArgument);
  EXPECT_THROW(QaryKernelBasis({std::vector<Integer>(Basis::kMaxRank + 1)}, 7), OutOfRange);
}

}  // namespace
}  // namespace offcenter
