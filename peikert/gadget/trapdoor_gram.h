// R·R*, exactly, and what it says of the greatest singular value s₁ of R over all slots. Internal.
#pragma once

#include <cstddef>
#include <vector>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/integer_vector.h"

#include "offcenter/peikert/lattice/slot_matrix.h"

namespace offcenter::internal {

// The transforms for a Product with R.
std::shared_ptr<const Transforms> TransformsFor(const PolyMatrix& r, const ModularRing& ring);

class TrapdoorGram : public Matrix {
 public:
  TrapdoorGram(const PolyMatrix& r, const ModularRing& ring);

  size_t size() const { return rows(); }
};

// Its slots, in ball arithmetic, or unfolded where the dense layer is faster. It borrows the matrix.
class GramSlots {
 public:
  static constexpr long kFirstPrecision = 128;

  // Only this one has a Difference.
  GramSlots(const TrapdoorGram& gram, const BallTransform& transform, long precision);
  explicit GramSlots(const TrapdoorGram& gram);

  // The lower triangle of diagonal·I - scale·R·R* in one slot, which is all that SlotMatrix::Cholesky reads.
  SlotMatrix Difference(size_t slot, const Ball& diagonal, const Ball& scale) const;

  // Whether s₁² < bound, exactly. s₁² is an algebraic integer, so only a whole bound can tie with it, and
  // throw PrecisionExhausted.
  bool AreBelow(const mpq_class& bound) const;
  // s₁² to about eight digits, with no proof.
  double EstimateLargest() const;

 private:
  void Transform(const BallTransform& transform);
  bool IsUnfolded(long precision) const;
  Definite Compare(const mpq_class& bound) const;

  const TrapdoorGram& gram_;
  long precision_;
  std::vector<Slots> lower_;
};

}  // namespace offcenter::internal
