// A matrix over R in the Fourier basis, in balls around pairs of doubles. A set-up tries these before Arb,
// which is some thirty times slower. Internal.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/peikert/lattice/covariance.h"
#include "offcenter/ring/fast_matrix.h"
#include "offcenter/ring/pair_balls.h"

namespace offcenter::internal {

// Factors with a greater relative error would cost the draws in pairs some of their reach.
inline constexpr double kPairFactorError = 0x1p-84;

// Zero at first. Each operation works on all slots, and keeps the entries that are zero by their place empty.
class PairRingMatrix {
 public:
  PairRingMatrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), entries_(rows * columns) {}
  // For N ≥ 2.
  PairRingMatrix(const Basis& basis, const Transforms& transforms);
  PairRingMatrix(const Covariance& covariance, const Transforms& transforms);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  PairSlots& at(size_t row, size_t column) { return entries_[row * columns_ + column]; }
  const PairSlots& at(size_t row, size_t column) const { return entries_[row * columns_ + column]; }

  PairRingMatrix Adjoint() const;
  // The upper triangle of a product that is Hermitian.
  PairRingMatrix HermitianTimes(const PairRingMatrix& other) const;
  PairRingMatrix Times(const PairRingMatrix& other) const;
  void Scale(const PairBalls& factor);
  // The real part.
  PairBalls Trace() const;
  // M·T⁻¹. T is triangular and has a real diagonal, in which an empty entry stands for 1.
  enum class Triangle { kUpper, kLower };
  PairRingMatrix Over(const PairRingMatrix& triangular, Triangle triangle) const;
  // From the upper triangle of a Hermitian M: the upper triangular U with U*·U = M - shift·I and a positive
  // diagonal, if that is shown to exist.
  std::optional<PairRingMatrix> UpperRoot(const PairBalls& shift = {}) const;

  // Whether each error is at most kPairFactorError of the largest entry, or of `least_size`, and all is well
  // within the range of doubles.
  bool IsAccurate(double least_size = 0) const;
  // Whether an entry may be zero, and is not empty.
  bool HidesZero() const;
  // In paired doubles.
  FastMatrix ToFast(const SlotLayout& layout) const;

 private:
  friend class PairOrthogonal;

  // As UpperRoot, by elimination alone, whose radii grow with each row unless M is nearly diagonal. Where it
  // fails, an entry of the diagonal is not finite.
  PairRingMatrix Eliminated(const PairBalls& shift = {}) const;
  bool HasPositiveDiagonal() const;
  // An exact matrix near the inverse of this triangular one, as Over takes it.
  PairRingMatrix NearInverse(Triangle triangle, size_t slots) const;

  size_t rows_;
  size_t columns_;
  std::vector<PairSlots> entries_;
};

// Gram-Schmidt in each slot, for rows that are not zero: B·B* = L·D·L*, with L unit lower triangular.
class PairOrthogonal {
 public:
  // Nothing if the pairs lose too many bits.
  static std::optional<PairOrthogonal> Of(const PairRingMatrix& basis);

  // B⁻¹, or B*·(B·B*)⁻¹ if B is not square.
  PairRingMatrix RightInverse() const;

  PairRingMatrix lower;                // L, without its diagonal
  PairRingMatrix center;               // B*·(D·L*)⁻¹
  std::vector<PairBalls> squares;      // D
  std::vector<PairBalls> reciprocals;  // D⁻¹

 private:
  explicit PairOrthogonal(const PairRingMatrix& basis);
  void Tighten(const PairRingMatrix& basis);

  std::optional<PairRingMatrix> lower_inverse_;  // once it is tightened
};

}  // namespace offcenter::internal
