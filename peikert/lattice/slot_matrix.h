// The complex matrix that a basis becomes in one Fourier slot, in ball arithmetic. Internal.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/ring/dense/cholesky.h"
#include "offcenter/ring/fourier/ball_transform.h"

namespace offcenter::internal {

// Zero at first, and wiped at last. It converts to the pointer that Arb's functions take.
class SlotMatrix {
 public:
  SlotMatrix(size_t rows, size_t columns) {
    acb_mat_init(&matrix_, static_cast<long>(rows), static_cast<long>(columns));
  }
  explicit SlotMatrix(size_t rank) : SlotMatrix(rank, rank) {}
  SlotMatrix(SlotMatrix&& other) noexcept : SlotMatrix(0) { std::swap(matrix_, other.matrix_); }
  SlotMatrix& operator=(SlotMatrix&& other) noexcept {
    std::swap(matrix_, other.matrix_);
    return *this;
  }
  ~SlotMatrix();

  operator acb_mat_struct*() { return &matrix_; }
  operator const acb_mat_struct*() const { return &matrix_; }
  // The number of rows.
  size_t rank() const { return matrix_.r; }
  size_t columns() const { return matrix_.c; }
  acb_ptr operator()(size_t row, size_t column) { return acb_mat_entry(&matrix_, row, column); }
  acb_srcptr operator()(size_t row, size_t column) const { return acb_mat_entry(&matrix_, row, column); }
  // Of a Hermitian matrix.
  arb_ptr Diagonal(size_t index) { return acb_realref((*this)(index, index)); }
  arb_srcptr Diagonal(size_t index) const { return acb_realref((*this)(index, index)); }

  SlotMatrix Adjoint() const;
  SlotMatrix Times(const SlotMatrix& other, long precision) const;
  // M·M*.
  SlotMatrix Gram(long precision) const { return Times(Adjoint(), precision); }
  // M⁻¹, or M*·(M·M*)⁻¹ if M is not square: it takes a point to the coordinates of its projection on the
  // rows. Empty if the precision does not show the rows to be independent.
  std::optional<SlotMatrix> RightInverse(long precision) const;
  // The real part of the trace.
  Ball Trace(long precision) const;

  // Replaces a Hermitian M by the lower triangular C with a positive diagonal and C·C* = M, if M is positive
  // definite.
  Definite Cholesky(long precision);

 private:
  acb_mat_struct matrix_;
};

// Encloses the largest eigenvalue of a nonzero positive semidefinite matrix, to about a fifth of the
// precision. It may stop early below `to_beat`.
std::optional<Ball> LargestEigenvalue(SlotMatrix matrix, const Ball& to_beat, long precision);

// That of a matrix of integers.
SlotMatrix SlotOf(const Matrix& numbers);

// Those of one entry. Empty if it is zero.
Slots SlotsOf(const Basis& basis, size_t row, size_t column, const BallTransform& transform);

// A matrix over R in the Fourier basis.
class RingMatrix {
 public:
  RingMatrix(size_t rows, size_t columns, size_t slot_count)
      : rows_(rows), columns_(columns), slot_count_(slot_count), entries_(rows * columns) {}
  RingMatrix(size_t rank, size_t slot_count) : RingMatrix(rank, rank, slot_count) {}
  RingMatrix(const Basis& basis, const BallTransform& transform);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t slot_count() const { return slot_count_; }
  // Empty where the entry is exactly zero.
  const Slots& at(size_t row, size_t column) const { return entries_[row * columns_ + column]; }
  SlotMatrix Get(size_t slot) const;
  void Set(size_t slot, const SlotMatrix& matrix);
  // Bounds the modulus of every entry.
  Ball Largest() const;
  // Whether each radius is at most 2^-bits of the largest entry, or below 2^(-2·bits).
  bool IsAccurate(long bits) const;

 private:
  size_t rows_;
  size_t columns_;
  size_t slot_count_;
  std::vector<Slots> entries_;
};

}  // namespace offcenter::internal
