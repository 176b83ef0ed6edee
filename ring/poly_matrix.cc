#include "offcenter/ring/poly_matrix.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "offcenter/ring/flint_polynomial.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/wipe.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

using std::to_string;

std::string Shape(size_t rows, size_t columns, size_t degree) {
  return "a matrix of " + to_string(rows) + " by " + to_string(columns) +
         " polynomials at N = " + to_string(degree);
}

size_t CheckedSize(size_t rows, size_t columns, size_t degree) {
  RequireDegree(degree);
  if (rows == 0 || columns == 0) throw InvalidArgument("a matrix needs at least one row and one column");
  if (columns <= PolyMatrix::kMaxCoefficients / degree / rows) return rows * columns * degree;
  throw OutOfRange(Shape(rows, columns, degree) + " is too large: the limit is 2^27 coefficients");
}

}  // namespace

namespace internal {

Matrix Matrix::OfColumns(const std::vector<std::vector<Polynomial>>& columns) {
  Matrix matrix(columns[0].size(), columns.size(), columns[0][0].size());
  size_t width = 1;
  for (const auto& column : columns) {
    for (const Polynomial& entry : column) {
      for (const Integer& coefficient : entry) width = std::max(width, WordsFor(coefficient));
    }
  }
  uint64_t* next = matrix.values_.Reset(matrix.rows_ * matrix.columns_ * matrix.degree_, width).data();
  for (size_t row = 0; row < matrix.rows_; ++row) {
    for (const auto& column : columns) {
      for (size_t m = 0; m < matrix.degree_; ++m, next += width) StoreWords(column[row][m], {next, width});
    }
  }
  return matrix;
}

Words Matrix::words(size_t row, size_t column) const {
  return {&values_.data()[(row * columns_ + column) * degree_ * values_.words()], values_.words()};
}

Polynomial Matrix::Entry(size_t row, size_t column) const {
  const auto [data, width] = words(row, column);
  Polynomial entry(degree_);
  for (size_t m = 0; m < degree_; ++m) LoadWords({data + m * width, width}, entry[m]);
  return entry;
}

Matrix Matrix::Transposed() const {
  constexpr size_t kBand = 32;  // rows at a time, so that both sides use whole cache lines
  const size_t entry = degree_ * values_.words();
  Matrix transposed(columns_, rows_, degree_);
  uint64_t* const out = transposed.values_.Reset(values_.size(), values_.words()).data();
  for (size_t first = 0; first < rows_; first += kBand) {
    for (size_t j = 0; j < columns_; ++j) {
      for (size_t i = first; i < std::min(rows_, first + kBand); ++i)
        std::copy_n(words(i, j).data, entry, out + (j * rows_ + i) * entry);
    }
  }
  return transposed;
}

std::vector<Integer> Matrix::Times(std::span<const Integer> vector) const {
  std::vector<Integer> product(degree_ == 1 ? rows_ : 0);
  if (degree_ == 1) {
    Integer entry;
    for (size_t i = 0; i < rows_; ++i) {
      for (size_t j = 0; j < vector.size(); ++j) {
        LoadWords({words(i, j).data, values_.words()}, entry);
        mpz_addmul(product[i].get_mpz_t(), entry.get_mpz_t(), vector[j].get_mpz_t());
      }
    }
    Wipe(entry);
    return product;
  }
  std::vector<FmpzPoly> sums(rows_);
  FmpzPoly entry;
  FmpzPoly term;
  for (size_t j = 0; j < vector.size() / degree_; ++j) {
    const FmpzPoly factor(vector.subspan(j * degree_, degree_));
    for (size_t i = 0; i < rows_; ++i) {
      SetFmpzPoly(words(i, j), degree_, entry);
      fmpz_poly_mul(term, entry, factor);
      fmpz_poly_add(sums[i], sums[i], term);
    }
  }
  product.reserve(rows_ * degree_);
  for (const FmpzPoly& sum : sums) std::ranges::move(sum.Reduce(degree_), std::back_inserter(product));
  return product;
}

}  // namespace internal

PolyMatrix::PolyMatrix(size_t rows, size_t columns, size_t degree) : Matrix(rows, columns, degree) {
  std::ranges::fill(values_.Reset(CheckedSize(rows, columns, degree), 1), 0);
}

PolyMatrix::PolyMatrix(size_t rows, size_t columns, size_t degree, std::span<const int64_t> coefficients)
    : PolyMatrix(rows, columns, degree) {
  if (coefficients.size() != values_.size()) {
    throw InvalidArgument(Shape(rows, columns, degree) + " has " + to_string(values_.size()) +
                          " coefficients, got " + to_string(coefficients.size()));
  }
  std::ranges::copy(coefficients, this->coefficients().begin());
}

PolyMatrix PolyMatrix::Columns(size_t first, size_t count) const {
  if (first > columns_ || count > columns_ - first) {
    throw OutOfRange(Shape(rows_, columns_, degree_) + " does not have " + to_string(count) +
                     " columns from index " + to_string(first) + " on");
  }
  PolyMatrix part(rows_, count, degree_);
  for (size_t row = 0; row < rows_; ++row)
    std::copy_n(at(row, first).data(), count * degree_, part.at(row, 0).data());
  return part;
}

}  // namespace offcenter
