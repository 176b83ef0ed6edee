// The orthogonalisation of a plain basis in pairs of doubles, with its error bounded afterwards. It is some
// fifty times as fast as ball arithmetic, whose radii grow with each row. Internal.
#pragma once

#include <optional>
#include <vector>

#include "offcenter/peikert/methods/klein/dense_factors.h"

namespace offcenter::internal::klein {

class GramSchmidt {
 public:
  // Nothing if the basis is too large or too ill-conditioned for norms that PairWidth would take.
  static std::optional<GramSchmidt> Compute(const Basis& basis);

  // In the order of the draws.
  std::vector<Ball> SquaredNorms() const;
  // Without the widths. Nothing if the drift would leave more than about one vector in 2^11 open at this σ.
  std::optional<FastFactors> Factors(double sigma) const;

 private:
  GramSchmidt(const Basis& basis, PairMatrix rounded);

  void Orthogonalise(size_t first, size_t end, PairMatrix& inverses);
  void BoundError();
  // The usual size of Σ |z_j|·‖b_j‖ at σ = 1.
  double Reach() const;

  Basis given_;
  size_t rank_;
  size_t columns_;
  MultiplyAdd multiply_add_;
  PairMatrix basis_;
  SecretArray<double> row_norms_;
  // Column i is w_i, which is near b*_i, and then row i of the unit lower triangular X with W = X·B.
  PairMatrix vectors_;
  PairMatrix squares_;  // one row: each ‖w_i‖²
  double error_ = 1;    // δ
};

}  // namespace offcenter::internal::klein
