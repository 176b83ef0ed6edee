#include "offcenter/peikert/plain/plain.h"

#include <gtest/gtest.h>

#include <random>

#include "offcenter/sampler/core/progress.h"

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

// FLINT's upper triangular form of the rows and q·I, in its last `size` coordinates and reversed.
IntegerMatrix ReversedForm(const IntegerMatrix& rows, const Integer& q, size_t size) {
  const size_t columns = rows[0].size();
  const internal::Fmpz modulus(q);
  internal::FmpzMatrix matrix(rows.size() + columns, columns);
  for (size_t j = 0; j < columns; ++j) {
    for (size_t i = 0; i < rows.size(); ++i) fmpz_mod(matrix(i, j), internal::Fmpz(rows[i][j]), modulus);
    fmpz_set(matrix(rows.size() + j, j), modulus);
  }
  fmpz_mat_hnf_modular_eldiv(matrix, modulus);
  IntegerMatrix form(size);
  for (size_t e = 0; e < size * size; ++e)
    form[e / size].push_back(internal::ToInteger(matrix(columns - 1 - e / size, columns - 1 - e % size)));
  return form;
}

TEST(Qary, GivesFlintsFormsAlsoWherePivotsAreNoUnits) {
  const Integer moduli[] = {2, 210, 257, 1024, 3600, Integer(3) << 62, Integer(45) << 100};
  const int factors[] = {0, 1, 2, 3, 4, 5, 6, 10, 12, 15, 64};
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 420; ++trial) {
    const Integer& q = moduli[trial % 7];
    const size_t m = trial < 7 ? 140 : 1 + random() % 12;
    const size_t n = trial < 7 ? size_t{20} * (trial + 1) : 1 + random() % 12;
    IntegerMatrix a = RandomMatrix(n, m, 110, trial);
    std::vector<int> by_column(m);
    for (int& factor : by_column) factor = trial % 3 == 0 ? factors[random() % 11] : 1;
    IntegerMatrix reversed(n);
    IntegerMatrix with_units(m, std::vector<Integer>(n + m));
    for (size_t i = 0; i < n; ++i) {
      const int factor = trial % 4 == 3 ? 1 : factors[random() % 11];
      for (size_t j = m; j-- > 0;) {
        reversed[i].push_back(a[i][j] *= factor * by_column[j]);
        with_units[m - 1 - j][i] = a[i][j];
        with_units[j][n + j] = 1;
      }
    }
    ASSERT_EQ(RowsOf(QaryBasis(a, q)), ReversedForm(reversed, q, m)) << trial;
    ASSERT_EQ(RowsOf(QaryKernelBasis(a, q)), ReversedForm(with_units, q, m)) << trial;
  }
}

TEST(Reduce, KeepsADenominator) {
  const Basis reduced = ReduceBasis(RationalBasis({{500, 0.5}, {499.5, 0.5}}));
  EXPECT_EQ(reduced, ReduceGenerators({{1000, 1}, {999, 1}}, 2));
  EXPECT_EQ(reduced.denominator(), 2);
  EXPECT_THROW(ReduceBasis(GramBasis({{2, 1}, {1, 2}})), InvalidArgument);
}

TEST(Progress, ChangesNoResultAndCanInterrupt) {
  struct Stop {};
  const IntegerMatrix a = RandomMatrix(10, 200, 20, 7);
  const IntegerMatrix generators = RandomMatrix(30, 12, 100, 8);
  const std::vector<std::function<Basis()>> calls = {[&] { return QaryKernelBasis(a, 257); },
                                                     [&] { return ReduceGenerators(generators); }};
  for (const auto& call : calls) {
    const Basis unobserved = call();
    size_t reports = 0;
    const ProgressObserver counting([&](std::string_view, size_t done, size_t total) {
      EXPECT_LE(done, total);
      ++reports;
    });
    {
      const ProgressObserver stopping([](std::string_view, size_t, size_t) { throw Stop(); });
      EXPECT_THROW(call(), Stop);
    }
    EXPECT_EQ(reports, 0);
    EXPECT_EQ(call(), unobserved);
    EXPECT_GT(reports, 0);
  }
}

}  // namespace
}  // namespace offcenter
