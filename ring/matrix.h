// The one form in which a matrix over R = Z[x]/(x^N+1) is kept, whatever the size of its coefficients. Users
// meet it as a PolyMatrix or a Basis.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::internal {

struct Words;

// The coefficients lie row by row, entry by entry, with the constant term first. It wipes them when it ends.
class Matrix {
 public:
  // The lists are of one length, and so are their polynomials.
  static Matrix OfColumns(const std::vector<std::vector<Polynomial>>& columns);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t degree() const { return degree_; }

  const IntegerVector& values() const { return values_; }
  Words words(size_t row, size_t column) const;
  Polynomial Entry(size_t row, size_t column) const;

  // Its leading columns times as many polynomials, by FLINT: slow, and the reference for Product.
  std::vector<Integer> Times(std::span<const Integer> vector) const;

  friend bool operator==(const Matrix&, const Matrix&) = default;

 protected:
  // The values are left to be filled.
  Matrix(size_t rows, size_t columns, size_t degree) : rows_(rows), columns_(columns), degree_(degree) {}

  size_t rows_;
  size_t columns_;
  size_t degree_;
  IntegerVector values_;
};

}  // namespace offcenter::internal
