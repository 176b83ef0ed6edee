// A matrix over R = Z[x]/(x^N+1). The coefficients lie row by row, entry by entry, with the constant term
// first. It wipes them when it ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter {
namespace internal {

struct Words;

// The one form in which a PolyMatrix or a Basis is kept, whatever the size of its coefficients.
class Matrix {
 public:
  // The lists are of one length, and so are their polynomials.
  static Matrix OfColumns(const std::vector<std::vector<Polynomial>>& columns);
  // There are rows·columns·degree values, in the order above.
  Matrix(size_t rows, size_t columns, size_t degree, IntegerVector values)
      : rows_(rows), columns_(columns), degree_(degree), values_(std::move(values)) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t degree() const { return degree_; }

  const IntegerVector& values() const { return values_; }
  Words words(size_t row, size_t column) const;
  Polynomial Entry(size_t row, size_t column) const;
  Matrix Transposed() const;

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

}  // namespace internal

// One whose coefficients fit in a word. It has the rows(), columns() and degree() above.
class PolyMatrix : public internal::Matrix {
 public:
  static constexpr size_t kMaxCoefficients = size_t{1} << 27;

  // Zero. Throws InvalidArgument for an empty shape or an N that is no power of two, and OutOfRange past the
  // limit above.
  PolyMatrix(size_t rows, size_t columns, size_t degree);
  PolyMatrix(size_t rows, size_t columns, size_t degree, std::span<const int64_t> coefficients);

  std::span<int64_t> coefficients() {
    const std::span<const int64_t> own = std::as_const(*this).coefficients();
    return {const_cast<int64_t*>(own.data()), own.size()};
  }
  std::span<const int64_t> coefficients() const { return values_.int64s(); }
  std::span<int64_t> at(size_t row, size_t column) {
    return coefficients().subspan((row * columns_ + column) * degree_, degree_);
  }
  std::span<const int64_t> at(size_t row, size_t column) const {
    return coefficients().subspan((row * columns_ + column) * degree_, degree_);
  }

  // A copy of `count` columns. Throws OutOfRange if the matrix does not have them.
  PolyMatrix Columns(size_t first, size_t count) const;
};

}  // namespace offcenter
