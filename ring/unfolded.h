// Matrices over a small ring as matrices of numbers, for the dense layer. Internal.
#pragma once

#include <cstddef>

#include "offcenter/ring/dense/matrix.h"
#include "offcenter/ring/poly_matrix.h"

namespace offcenter::internal {

// The greatest kN that every method takes, whatever the N.
inline constexpr size_t kMaxDenseDimension = 4096;

// The k³N at which Arb takes half a minute to factor a matrix.
inline constexpr size_t kMaxArbWork = size_t{1} << 27;

// Whether the dense layer serves a matrix of this shape better than the transform, which needs a degree that
// fills its lanes. Unfolding multiplies the work and the memory by N.
constexpr bool IsDense(size_t rows, size_t columns, size_t degree) {
  return degree == 1 || (degree <= 16 && rows * columns * degree * degree <= size_t{1} << 25);
}

// Whether it also factors the matrix sooner than Arb does, which takes one slot at a time.
constexpr bool FactorsDensely(size_t rows, size_t columns, size_t degree) {
  return IsDense(rows, columns, degree) && (degree <= 4 || rows * rows * rows * degree > kMaxArbWork);
}

// Calls set(row, column, entry, power, sign) for each number of the matrix whose row i·N + s holds the
// coefficients of x^s times row i. That number is ± coefficient `power` of entry(i, j).
template <typename Entry, typename Set>
void Unfold(size_t rows, size_t columns, size_t degree, const Entry& entry_at, const Set& set) {
  // Eight columns at a time, as a plane lies.
  for (size_t first = 0; first < columns; first += dense::kPanel) {
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = first; j < std::min(first + dense::kPanel, columns); ++j) {
        const auto& entry = entry_at(i, j);
        for (size_t shift = 0; shift < degree; ++shift) {
          for (size_t m = 0; m < degree; ++m)
            set(i * degree + shift, j * degree + m, entry, (m - shift) & (degree - 1), m < shift ? -1 : 1);
        }
      }
    }
  }
}

// The matrix that takes the coefficients of v, as a row, to those of M·v.
dense::Matrix Unfolded(const Matrix& matrix, size_t precision);

// Q·M·Qᵀ for a symmetric M and the Q below. That is each slot's matrix, with the real and the
// imaginary parts side by side, and zeros between the slots. So Cholesky's factor of it is that of each slot.
dense::Matrix InSlots(dense::Matrix symmetric, size_t degree);
// M·Q.
dense::Matrix FromSlots(dense::Matrix matrix, size_t degree);

// The orthogonal Q of `size` rows for which a polynomial's coefficients are t·Q, if its slot j is
// √(N/2)·(t_2j + i·t_2j+1). Each polynomial has a block of its own. For N ≥ 4; below that, Q is I.
dense::Matrix SlotRotation(size_t size, size_t degree, size_t precision);

}  // namespace offcenter::internal
