// The Gram-Schmidt orthogonalisation of the kN rows of a basis, in ball arithmetic and in the compact form of
// Ducas and Prest, "Fast Fourier Orthogonalization". Internal.
//
// In each slot B·B* = L·D·L*, with L unit lower triangular. Given the later polynomials of z, polynomial i
// has the weight exp(-mean(D_i·|z_i - y_i|²)/2σ²), with the mean over the slots, around
//
//   y_i = Σ_j c_j·C_ji - Σ_{j>i} z_j·L_ji,   C = B*·(D·L*)⁻¹.
//
// A tree then halves the ring, down to single coefficients. Write z = even(x²) + x·odd(x²). Slots j and j +
// S/2 of the S lie at ζ and -ζ; let y be a and b there, and D be d and e. Then slot j of
//
//   odd    has the center (a - b)/2ζ                               and the D   2de/(d + e),
//   even   has the center (a + b)/2 + λ·((a - b)/2 - ζ·odd)        and the D   (d + e)/2,
//
// where λ = (d - e)/(d + e). The odd half is drawn first. One slot is two coefficients, its imaginary part
// and then its real part, and D is the squared Gram-Schmidt norm of both.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"

#include "offcenter/ring/flint_matrix.h"
#include "offcenter/ring/fourier/ball_transform.h"

namespace offcenter::internal::klein {

// The index in z of the coordinate that is drawn after `step` others.
size_t CoordinateAt(size_t step, size_t degree, size_t rank);

class BallFactors {
 public:
  // Nothing if the precision does not show every D to be positive.
  static std::optional<BallFactors> Compute(const Basis& basis, long precision);

  long precision() const { return precision_; }
  const BallTransform& transform() const { return transform_; }
  // The conjugate of B_ij.
  acb_srcptr Conjugate(size_t slot, size_t i, size_t j) const {
    return conjugate_basis_[(slot * rank_ + i) * columns_ + j];
  }
  // L_ji for j = i + 1, i + 2, …, in a row.
  acb_srcptr Feedback(size_t slot, size_t i) const { return lower_[(slot * rank_ + i) * rank_ + i + 1]; }
  arb_srcptr Diagonal(size_t slot, size_t i) const {
    return acb_realref(lower_[(slot * rank_ + i) * rank_ + i]);
  }
  // Sets the k numbers of `y` to c·C, for the m numbers of `c`.
  void Project(size_t slot, acb_srcptr c, acb_ptr y) const { Project(slot, c, rank_, y); }
  // Sets them to row j of C.
  void ProjectUnit(size_t slot, size_t j, acb_ptr y) const;
  // Sets `out` to start - a·b, or if `start` is null to a·b.
  void Dot(acb_ptr out, acb_srcptr start, acb_srcptr a, acb_srcptr b, size_t count) const;
  // The ζ of slot j < S/2, among S slots.
  acb_srcptr Root(size_t slots, size_t j) const {
    return roots_[(4 * j + 1) * (roots_.size() / (2 * slots))];
  }
  // Each λ, in the order of the draws: a node's own, those of its odd half, and those of its even half.
  const std::vector<Ball>& slopes() const { return slopes_; }
  // The squared Gram-Schmidt norms, in the order of the draws.
  const std::vector<Ball>& squared_norms() const { return squared_norms_; }

 private:
  BallFactors(const Basis& basis, long precision);

  acb_ptr Lower(size_t slot, size_t i, size_t j) { return lower_[(slot * rank_ + i) * rank_ + j]; }
  // Only the first `count` numbers of y, for which as many rows of L are enough.
  void Project(size_t slot, acb_srcptr c, size_t count, acb_ptr y) const;
  // Replaces c·B* by c·C.
  void Solve(size_t slot, size_t count, acb_ptr y) const;
  // `gram` is null, or the exact B·B* of a plain basis.
  bool FactorSlot(size_t slot, const FmpzMatrix* gram);
  void GrowTree(std::vector<Ball> d);

  long precision_;
  bool is_real_;
  size_t rank_;
  size_t columns_;
  BallTransform transform_;
  Slots roots_;
  Slots conjugate_basis_;
  // For each slot, k×k: the conjugate of L below the diagonal, D on it, and the transpose of L above.
  Slots lower_;
  std::vector<Ball> slopes_;
  std::vector<Ball> squared_norms_;
};

}  // namespace offcenter::internal::klein
