#include "offcenter/peikert/plain/plain.h"

#include <algorithm>
#include <string>
#include <utility>

#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/ring/flint_matrix.h"

#include <flint/fmpz_lll.h>
#include <flint/nmod_mat.h>
#include <flint/ulong_extras.h>

namespace offcenter {
namespace {

using internal::Fmpz;
using internal::FmpzMatrix;
using std::to_string;

size_t ColumnsOf(const IntegerMatrix& rows) {
  if (rows.empty() || rows[0].empty())
    throw InvalidArgument("a matrix needs at least one row and one column");
  for (size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].size() != rows[0].size()) {
      throw InvalidArgument("the rows of a matrix must have one length, but row 1 has " +
                            to_string(rows[0].size()) + " entries and row " + to_string(i + 1) + " has " +
                            to_string(rows[i].size()));
    }
  }
  return rows[0].size();
}

template <typename Entry>
Basis BasisOf(size_t rank, size_t columns, const Entry& entry) {
  std::vector<std::vector<Polynomial>> rows(rank);
  for (size_t i = 0; i < rank; ++i) {
    rows[i].reserve(columns);
    for (size_t j = 0; j < columns; ++j) rows[i].emplace_back(1, entry(i, j));
  }
  return Basis(std::move(rows));
}

FmpzMatrix WithoutZeroRows(const FmpzMatrix& matrix) {
  std::vector<size_t> kept;
  for (size_t i = 0; i < matrix.rows(); ++i) {
    if (fmpz_mat_is_zero_row(matrix, static_cast<long>(i)) == 0) kept.push_back(i);
  }
  FmpzMatrix rest(kept.size(), matrix.columns());
  for (size_t i = 0; i < kept.size(); ++i) {
    _fmpz_vec_set(rest(i, 0), matrix(kept[i], 0), static_cast<long>(matrix.columns()));
  }
  return rest;
}

bool AreIndependent(const FmpzMatrix& rows) {
  return rows.rows() <= rows.columns() && static_cast<size_t>(fmpz_mat_rank(rows)) == rows.rows();
}

// The LLL of FLINT 3.4.0 aborts when it moves a row whose index is past the number of columns.
constexpr bool kLllTakesTallMatrices = __FLINT_RELEASE != 30400;

// Copies `count` rows, and the columns that both matrices have.
void CopyRows(const FmpzMatrix& from, size_t first, size_t count, FmpzMatrix& to, size_t place) {
  const auto columns = static_cast<long>(std::min(from.columns(), to.columns()));
  for (size_t i = 0; i < count; ++i) _fmpz_vec_set(to(place + i, 0), from(first + i, 0), columns);
}

FmpzMatrix WithColumns(const FmpzMatrix& matrix, size_t columns) {
  FmpzMatrix resized(matrix.rows(), columns);
  CopyRows(matrix, 0, matrix.rows(), resized, 0);
  return resized;
}

// FLINT's certified LLL aborts on dependent rows. Its pass in doubles turns them into zeros, and keeps the
// lattice even where it gives up. The Hermite form never fails, but has long entries.
FmpzMatrix MakeIndependent(FmpzMatrix rows, const fmpz_lll_t parameters) {
  if (AreIndependent(rows)) return rows;
  if (kLllTakesTallMatrices || rows.rows() <= rows.columns()) {
    fmpz_lll_d(rows, nullptr, parameters);
  } else {
    FmpzMatrix square = WithColumns(rows, rows.rows());
    fmpz_lll_d(square, nullptr, parameters);
    rows = WithColumns(square, rows.columns());
  }
  rows = WithoutZeroRows(rows);
  if (AreIndependent(rows)) return rows;
  FmpzMatrix hermite(rows.rows(), rows.columns());
  fmpz_mat_hnf(hermite, rows);
  return WithoutZeroRows(hermite);
}

Basis Reduce(FmpzMatrix generators) {
  const internal::NearestRounding nearest;
  generators = WithoutZeroRows(generators);
  if (generators.rows() == 0) throw InvalidArgument("every row is zero; a lattice needs a nonzero generator");
  fmpz_lll_t parameters;
  fmpz_lll_context_init(parameters, 0.99, 0.51, Z_BASIS, APPROX);
  // Where they are padded to a square, the generators join a few at a time, which keeps it small.
  const size_t step = kLllTakesTallMatrices ? generators.rows() : generators.columns() + 32;
  FmpzMatrix rows(0, generators.columns());
  for (size_t first = 0; first < generators.rows(); first += step) {
    const size_t count = std::min(step, generators.rows() - first);
    FmpzMatrix joined(rows.rows() + count, rows.columns());
    CopyRows(rows, 0, rows.rows(), joined, 0);
    CopyRows(generators, first, count, joined, rows.rows());
    rows = MakeIndependent(std::move(joined), parameters);
  }
  Basis::RequireSize(rows.rows(), rows.columns(), 1);
  fmpz_lll(rows, nullptr, parameters);
  return BasisOf(rows.rows(), rows.columns(),
                 [&](size_t i, size_t j) { return internal::ToInteger(rows(i, j)); });
}

size_t CheckQary(const IntegerMatrix& a, const Integer& q) {
  const size_t columns = ColumnsOf(a);
  if (q < 1) throw InvalidArgument("the modulus q must be positive");
  if (internal::BitLength(q) > Basis::kMaxCoefficientBits) {
    throw OutOfRange("the modulus q may have at most " + to_string(Basis::kMaxCoefficientBits) + " bits");
  }
  if (a.size() > Basis::kMaxRank) {
    throw OutOfRange("the matrix of a q-ary lattice may have at most " + to_string(Basis::kMaxRank) +
                     " rows, got " + to_string(a.size()));
  }
  Basis::RequireSize(columns, columns, 1);
  return columns;
}

// Takes the lattice that q·I and the given rows generate, and returns its part in the last `size`
// coordinates, with those in reverse order. FLINT's Hermite form is upper triangular, so that part is its
// last block, which the reversal makes lower triangular.
template <typename Entry>
Basis ReversedHermiteBlock(size_t rows, size_t columns, const Entry& entry, const Integer& q, size_t size) {
  const Fmpz modulus(q);
  FmpzMatrix matrix(rows + columns, columns);
  for (size_t j = 0; j < columns; ++j) {
    for (size_t i = 0; i < rows; ++i) fmpz_mod(matrix(i, j), Fmpz(entry(i, j)), modulus);
    fmpz_set(matrix(rows + j, j), modulus);
  }
  fmpz_mat_hnf_modular_eldiv(matrix, modulus);
  return BasisOf(size, size, [&](size_t i, size_t j) {
    return internal::ToInteger(matrix(columns - 1 - i, columns - 1 - j));
  });
}

}  // namespace

Basis PlainBasis(const IntegerMatrix& rows) {
  return BasisOf(rows.size(), ColumnsOf(rows), [&](size_t i, size_t j) { return rows[i][j]; });
}

size_t LeastRank(const IntegerMatrix& rows) {
  const size_t columns = ColumnsOf(rows);
  internal::CleanUpFlintAtThreadExit();
  const auto prime = n_nextprime(0x2b7e151628aed2a6, 1);  // which is nobody's q
  nmod_mat_t residues;
  nmod_mat_init(residues, static_cast<long>(rows.size()), static_cast<long>(columns), prime);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < columns; ++j)
      nmod_mat_entry(residues, i, j) = mpz_fdiv_ui(rows[i][j].get_mpz_t(), prime);
  }
  const long rank = nmod_mat_rank(residues);
  nmod_mat_clear(residues);
  return rank;
}

Basis ReduceGenerators(const IntegerMatrix& rows) {
  const size_t columns = ColumnsOf(rows);
  if (rows.size() > kMaxGenerators || rows.size() * columns > Basis::kMaxCoefficients) {
    throw OutOfRange("reduction takes at most " + to_string(kMaxGenerators) + " rows and " +
                     to_string(Basis::kMaxCoefficients) + " entries, got " + to_string(rows.size()) +
                     " rows of " + to_string(columns));
  }
  FmpzMatrix matrix(rows.size(), columns);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < columns; ++j) {
      if (internal::BitLength(rows[i][j]) > kMaxGeneratorBits) {
        throw OutOfRange("reduction takes entries of at most " + to_string(kMaxGeneratorBits) +
                         " bits, but row " + to_string(i + 1) + " has a longer one");
      }
      fmpz_set_mpz(matrix(i, j), rows[i][j].get_mpz_t());
    }
  }
  return Reduce(std::move(matrix));
}

Basis ReduceBasis(const Basis& basis) {
  if (basis.degree() != 1) {
    throw InvalidArgument("reduction takes a matrix of integers, but this basis holds polynomials with N = " +
                          to_string(basis.degree()));
  }
  return Reduce(FmpzMatrix(*basis.transposed()).Transposed());
}

Basis QaryBasis(const IntegerMatrix& a, const Integer& q) {
  const size_t m = CheckQary(a, q);
  const auto entry = [&](size_t i, size_t j) { return a[i][m - 1 - j]; };
  return ReversedHermiteBlock(a.size(), m, entry, q, m);
}

// The rows (A·x, x) for the unit vectors x. Their combinations that vanish in the first part are the kernel.
Basis QaryKernelBasis(const IntegerMatrix& a, const Integer& q) {
  const size_t m = CheckQary(a, q);
  const size_t n = a.size();
  const auto entry = [&](size_t i, size_t j) {
    return j < n ? a[j][m - 1 - i] : Integer(j - n == i ? 1 : 0);
  };
  return ReversedHermiteBlock(m, n + m, entry, q, m);
}

}  // namespace offcenter
