// Cholesky's factor and the largest eigenvalue of a symmetric matrix. Both are found in floating point, and
// enclosed afterwards from a residual, since the radii of ball arithmetic would grow with each row. Internal.
#pragma once

#include <optional>
#include <vector>

#include "offcenter/ring/dense/matrix.h"

namespace offcenter::internal {

enum class Definite { kYes, kNo, kUnknown };

namespace dense {

// G = L·Lᵀ, for a lower triangular L with a positive diagonal. The rest is there if G is shown to be
// definite.
struct Cholesky {
  explicit Cholesky(const Matrix& g);

  Definite definite = Definite::kUnknown;
  Matrix inverse;              // L⁻¹
  Matrix upper;                // Lᵀ
  std::vector<Ball> diagonal;  // of L
};

// As Cholesky's, but it also tells an indefinite matrix that has a pivot of 0.
Definite Definiteness(const Matrix& g);

// Of a nonzero positive semidefinite matrix, to about these bits, or nothing if its precision is too low.
std::optional<Ball> LargestEigenvalue(const Matrix& g, long bits);
// A lower bound that is nearly always as close, in a fraction of the time.
Ball BelowLargestEigenvalue(const Matrix& g, long bits);

}  // namespace dense
}  // namespace offcenter::internal
