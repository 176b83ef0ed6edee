// R·R*, exactly, and what it says of the greatest singular value s₁ of R over all slots. Internal.
#pragma once

#include <cstddef>
#include <vector>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/integer_vector.h"

#include "offcenter/peikert/lattice/slot_matrix.h"

namespace offcenter::internal {

class TrapdoorGram {
 public:
  TrapdoorGram(const PolyMatrix& r, const ModularRing& ring);

  size_t size() const { return size_; }
  size_t degree() const { return lower_[0].size(); }
  // For column ≤ row.
  const IntegerVector& at(size_t row, size_t column) const { return lower_[row * (row + 1) / 2 + column]; }

 private:
  size_t size_;
  std::vector<IntegerVector> lower_;
};

// Its slots, in ball arithmetic. It borrows the matrix.
class GramSlots {
 public:
  static constexpr long kFirstPrecision = 128;

  explicit GramSlots(const TrapdoorGram& gram)
      : GramSlots(gram, BallTransform(gram.degree(), kFirstPrecision), kFirstPrecision) {}
  GramSlots(const TrapdoorGram& gram, const BallTransform& transform, long precision);

  // The lower triangle of diagonal·I - scale·R·R* in one slot, which is all that SlotMatrix::Cholesky reads.
  SlotMatrix Difference(size_t slot, const Ball& diagonal, const Ball& scale) const;

  // Whether s₁² < bound, exactly. s₁² is an algebraic integer, so only a whole bound can tie with it, and
  // throw PrecisionExhausted.
  bool AreBelow(const mpq_class& bound) const;
  // s₁² to about eight digits, with no proof.
  double EstimateLargest() const;

 private:
  SlotMatrix::Definite Compare(const mpq_class& bound) const;

  const TrapdoorGram& gram_;
  long precision_;
  std::vector<Slots> lower_;
};

}  // namespace offcenter::internal
