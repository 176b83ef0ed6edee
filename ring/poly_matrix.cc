#include "offcenter/ring/poly_matrix.h"

#include <algorithm>
#include <string>

#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/error.h"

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
