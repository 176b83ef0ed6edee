// The owner of one of FLINT's integer matrices. Internal.
#pragma once

#include <cstddef>
#include <utility>

#include "offcenter/ring/flint_polynomial.h"
#include "offcenter/ring/poly_matrix.h"

#include <flint/fmpz_mat.h>

namespace offcenter::internal {

// Zero at first. It converts to the pointer that FLINT's functions take.
class FmpzMatrix {
 public:
  FmpzMatrix(size_t rows, size_t columns) {
    CleanUpFlintAtThreadExit();
    fmpz_mat_init(&matrix_, static_cast<long>(rows), static_cast<long>(columns));
  }
  // For N = 1.
  explicit FmpzMatrix(const Matrix& numbers) : FmpzMatrix(numbers.rows(), numbers.columns()) {
    for (size_t i = 0; i < rows(); ++i) {
      for (size_t j = 0; j < columns(); ++j)
        SetFmpz(numbers.words(i, j).data, numbers.values().words(), Entry(i, j));
    }
  }
  FmpzMatrix(FmpzMatrix&& other) noexcept : FmpzMatrix(0, 0) { std::swap(matrix_, other.matrix_); }
  FmpzMatrix& operator=(FmpzMatrix&& other) noexcept {
    std::swap(matrix_, other.matrix_);
    return *this;
  }
  ~FmpzMatrix() { fmpz_mat_clear(&matrix_); }

  operator fmpz_mat_struct*() { return &matrix_; }
  operator const fmpz_mat_struct*() const { return &matrix_; }
  size_t rows() const { return matrix_.r; }
  size_t columns() const { return matrix_.c; }
  fmpz* operator()(size_t row, size_t column) { return Entry(row, column); }
  const fmpz* operator()(size_t row, size_t column) const { return Entry(row, column); }

  FmpzMatrix Transposed() const {
    FmpzMatrix transposed(columns(), rows());
    fmpz_mat_transpose(transposed, *this);
    return transposed;
  }

 private:
  fmpz* Entry(size_t row, size_t column) const {
    return fmpz_mat_entry(&matrix_, static_cast<long>(row), static_cast<long>(column));
  }

  fmpz_mat_struct matrix_;
};

}  // namespace offcenter::internal
