#include "offcenter/peikert/plain/plain.h"

#include <algorithm>
#include <string>
#include <utility>

#include "offcenter/peikert/lattice/fractions.h"
#include "offcenter/peikert/lattice/observed.h"
#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/peikert/plain/hermite.h"
#include "offcenter/ring/flint_matrix.h"

#include <flint/fmpz_lll.h>
#include <flint/nmod_mat.h>
#include <flint/ulong_extras.h>

namespace offcenter {
namespace {

using internal::Fmpz;
using internal::FmpzMatrix;
using std::to_string;

template <typename Number>
size_t ColumnsOf(const std::vector<std::vector<Number>>& rows) {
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

template <typename Number>
Fractions FractionsOf(const std::vector<std::vector<Number>>& rows) {
  Fractions all;
  for (const auto& row : rows) {
    for (const Number& value : row) all.Append(value);
  }
  return all;
}

template <typename Number>
Basis BasisOfRows(const std::vector<std::vector<Number>>& rows) {
  const BasisShape shape = {rows.size(), ColumnsOf(rows), 1};
  Basis::RequireSize(shape.rank, shape.columns, 1);
  const Fractions all = FractionsOf(rows);
  return {shape, all.Numerators(), all.denominator()};
}

// entry(i, j) points to one of FLINT's integers.
template <typename Entry>
Basis BasisOf(size_t rank, size_t columns, const Entry& entry, const Integer& denominator = 1) {
  Fractions all;
  for (size_t i = 0; i < rank; ++i) {
    for (size_t j = 0; j < columns; ++j) {
      const fmpz* value = entry(i, j);
      fmpz_fits_si(value) != 0 ? all.Append(fmpz_get_si(value)) : all.Append(internal::ToInteger(value));
    }
  }
  return {{rank, columns, 1}, all.Numerators(), denominator};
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

Basis Reduce(FmpzMatrix generators, const Integer& denominator) {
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
  return BasisOf(
      rows.rows(), rows.columns(), [&](size_t i, size_t j) { return rows(i, j); }, denominator);
}

// One in pieces would give another basis.
template <typename Make>
Basis ObservedReduction(Make make) {
  return internal::Observed("reducing the basis", std::move(make));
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

// The Hermite form of the rows of A, with their entries in order or in reverse.
FmpzMatrix FormOf(const IntegerMatrix& a, const Integer& q, bool reversed) {
  const size_t m = CheckQary(a, q);
  const Fmpz modulus(q);
  FmpzMatrix residues(a.size(), m);
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < m; ++j) fmpz_mod(residues(i, reversed ? m - 1 - j : j), Fmpz(a[i][j]), modulus);
  }
  return internal::HermiteForm(residues, q);
}

}  // namespace

Basis PlainBasis(const IntegerMatrix& rows) { return BasisOfRows(rows); }

Basis RationalBasis(const RationalMatrix& rows) { return BasisOfRows(rows); }

Basis GramBasis(const RationalMatrix& gram) {
  if (ColumnsOf(gram) != gram.size()) throw InvalidArgument("a Gram matrix must be square");
  const Fractions all = FractionsOf(gram);
  return Basis::FromGram(gram.size(), all.Numerators(), all.denominator());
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

Basis ReduceGenerators(const IntegerMatrix& rows, const Integer& denominator) {
  const size_t columns = ColumnsOf(rows);
  if (rows.size() > kMaxGenerators || rows.size() * columns > Basis::kMaxCoefficients) {
    throw OutOfRange("reduction takes at most " + to_string(kMaxGenerators) + " rows and " +
                     to_string(Basis::kMaxCoefficients) + " entries, got " + to_string(rows.size()) +
                     " rows of " + to_string(columns));
  }
  if (denominator <= 0) throw InvalidArgument("the denominator must be positive");
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const Integer& entry : rows[i]) {
      if (internal::BitLength(entry) > kMaxGeneratorBits) {
        throw OutOfRange("reduction takes entries of at most " + to_string(kMaxGeneratorBits) +
                         " bits, but row " + to_string(i + 1) + " has a longer one");
      }
    }
  }
  return ObservedReduction([rows, columns, denominator] {
    FmpzMatrix matrix(rows.size(), columns);
    for (size_t i = 0; i < rows.size(); ++i) {
      for (size_t j = 0; j < columns; ++j) fmpz_set_mpz(matrix(i, j), rows[i][j].get_mpz_t());
    }
    return Reduce(std::move(matrix), denominator);
  });
}

Basis ReduceBasis(const Basis& basis) {
  if (basis.gram() != nullptr)
    throw InvalidArgument("reduction takes vectors, and no Gram matrix, whose coordinates it would change");
  if (basis.degree() != 1) {
    throw InvalidArgument("reduction takes a matrix of integers, but this basis holds polynomials with N = " +
                          to_string(basis.degree()));
  }
  return ObservedReduction(
      [basis] { return Reduce(FmpzMatrix(*basis.transposed()).Transposed(), basis.denominator()); });
}

// The reversal makes the form lower triangular.
Basis QaryBasis(const IntegerMatrix& a, const Integer& q) {
  const FmpzMatrix form = FormOf(a, q, true);
  const size_t m = form.rows();
  return BasisOf(m, m, [&](size_t i, size_t j) { return form(m - 1 - i, m - 1 - j); });
}

Basis QaryKernelBasis(const IntegerMatrix& a, const Integer& q) {
  const FmpzMatrix form = internal::KernelForm(FormOf(a, q, false), q);
  return BasisOf(form.rows(), form.rows(), [&](size_t i, size_t j) { return form(j, i); });
}

}  // namespace offcenter
