// What R·R* says of the greatest singular value s₁ of R over all slots. Internal.
#pragma once

#include <optional>

#include "offcenter/peikert/gadget/trapdoor_gram.h"

namespace offcenter::internal {

// It borrows the matrix.
class SingularValues {
 public:
  explicit SingularValues(const TrapdoorGram& gram);

  // Whether s₁² < bound, exactly. s₁² is an algebraic integer, so only a whole bound can tie with it, and
  // throw PrecisionExhausted.
  bool AreBelow(const mpq_class& bound) const { return AreBelow(TwoBlocks{bound}); }
  // Whether bound - R·R* is positive definite.
  bool AreBelow(const TwoBlocks& bound) const;
  // s₁² to about eight digits, with no proof.
  double EstimateLargest() const;

 private:
  bool IsUnfolded(long precision) const;
  // A slot in which doubles find no room.
  std::optional<size_t> SeemsAbove(const TwoBlocks& bound) const;
  Definite CompareInArb(const TwoBlocks& bound, size_t first_slot, long precision) const;

  const TrapdoorGram& gram_;
  std::optional<GramPairs> pairs_;  // unless the dense layer is faster, or N = 1
};

}  // namespace offcenter::internal
