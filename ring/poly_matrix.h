// A matrix over Z[x]/(x^N+1) whose coefficients fit in a word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "offcenter/ring/matrix.h"

namespace offcenter {

// It has rows(), columns() and degree(). The coefficients lie row by row, entry by entry, with the constant
// term first. It wipes them when it ends.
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
  std::span<const int64_t> coefficients() const {
    return {reinterpret_cast<const int64_t*>(values_.data().data()), values_.size()};
  }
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
