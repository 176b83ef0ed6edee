// R·R*, exactly, and what it says of the greatest singular value s₁ of R over all slots. Internal.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/integer_vector.h"

#include "offcenter/peikert/lattice/slot_matrix.h"

namespace offcenter::internal {

// Of a Hermitian matrix, row by row.
using LowerTriangle = SecretArray<std::complex<double>>;
// Cholesky's algorithm, in place. Returns whether it gets through.
bool FactorInDoubles(LowerTriangle& matrix, size_t size);

// The transforms for a Product with R.
std::shared_ptr<const Transforms> TransformsFor(const PolyMatrix& r, const ModularRing& ring);

class TrapdoorGram : public Matrix {
 public:
  // With the first `moved` rows of R last.
  TrapdoorGram(const PolyMatrix& r, const ModularRing& ring, size_t moved = 0);

  size_t size() const { return rows(); }
};

// A diagonal matrix whose last `count` entries may differ from the others.
struct TwoBlocks {
  std::vector<Ball> Entries(size_t size, long precision) const;

  mpq_class rest;
  mpq_class last = 0;
  size_t count = 0;
};

// With the size and the precision of `like`.
dense::Matrix Unfolded(TwoBlocks diagonal, size_t degree, const dense::Matrix& like, long bits);

// Its slots, in ball arithmetic, or unfolded where the dense layer is faster. It borrows the matrix.
class GramSlots {
 public:
  static constexpr long kFirstPrecision = 128;

  // Only this one has Difference and Subtract.
  GramSlots(const TrapdoorGram& gram, const BallTransform& transform, long precision);
  explicit GramSlots(const TrapdoorGram& gram);

  // The lower triangle of diagonal - scale·R·R* in one slot, which is all that SlotMatrix::Cholesky reads.
  SlotMatrix Difference(size_t slot, std::span<const Ball> diagonal, const Ball& scale) const;
  void Subtract(size_t slot, const Ball& scale, SlotMatrix& from) const;

  // Whether s₁² < bound, exactly. s₁² is an algebraic integer, so only a whole bound can tie with it, and
  // throw PrecisionExhausted.
  bool AreBelow(const mpq_class& bound) const { return AreBelow(TwoBlocks{bound}); }
  // Whether bound - R·R* is positive definite.
  bool AreBelow(const TwoBlocks& bound) const;
  // s₁² to about eight digits, with no proof.
  double EstimateLargest() const;

 private:
  void Transform(const BallTransform& transform);
  bool IsUnfolded(long precision) const;
  Definite Compare(const TwoBlocks& bound) const;

  const TrapdoorGram& gram_;
  long precision_;
  std::vector<Slots> lower_;
};

}  // namespace offcenter::internal
