// The covariance S of a Gaussian: v has the weight exp(-(v-c)·S⁻¹·(v-c)ᵀ/2). So it holds variances, and σ²I
// is the sphere of width σ. A paper that writes exp(-π·v·Σ⁻¹·vᵀ) has S = Σ/2π.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

// An m×m matrix over Q[x]/(x^N+1), which is self-adjoint and positive definite. Coefficient t of entry (i, j)
// is the covariance of the constant term of v_i with coefficient t of v_j.
class Covariance {
 public:
  // N coefficients, the constant term first.
  using Entry = std::vector<Rational>;

  // Any dimension mN up to the first is taken, and a greater one within the next two.
  static constexpr size_t kMaxDimension = 4096;
  static constexpr size_t kMaxWork = size_t{1} << 27;          // m³N, which set-up time follows
  static constexpr size_t kMaxCoefficients = size_t{1} << 22;  // m²N, which memory follows
  static constexpr size_t kMaxBits = 8192;                     // of a numerator or a denominator

  // Throws InvalidArgument unless entry (j, i) is exactly entry (i, j) at 1/x, and the matrix is positive
  // definite.
  explicit Covariance(std::vector<std::vector<Entry>> rows);
  // A symmetric matrix of numbers: N = 1.
  static Covariance Plain(const std::vector<std::vector<Rational>>& rows);
  // Throws OutOfRange if a covariance of this shape would pass the limits above.
  static void RequireSize(size_t size, size_t degree);
  // Copies share their data. A move is a copy, so that none is ever empty.
  Covariance(const Covariance&) = default;
  Covariance& operator=(const Covariance&) = default;

  size_t degree() const { return at(0, 0).size(); }
  size_t size() const { return rows_->size(); }
  size_t dimension() const { return size() * degree(); }
  const Entry& at(size_t row, size_t column) const { return (*rows_)[row][column]; }

  // The identity matrix of this shape, whose lattice is Z^(mN).
  Basis IntegerBasis() const;
  // The greatest standard deviation of a coordinate, rounded up in its sixth digit.
  Width widest() const;

  const Digest& digest() const { return digest_; }

 private:
  std::shared_ptr<const std::vector<std::vector<Entry>>> rows_;
  Digest digest_;
};

namespace internal {

class BallTransform;
class SlotMatrix;
namespace dense {
class Matrix;
}

// As in ring/unfolded.h.
bool IsDense(const Covariance& covariance);
dense::Matrix Unfolded(const Covariance& covariance, size_t precision);

// One Hermitian matrix for each slot. The transform has the covariance's degree.
std::vector<SlotMatrix> CovarianceSlots(const Covariance& covariance, const BallTransform& transform,
                                        long precision);

}  // namespace internal
}  // namespace offcenter
