// R·R*, exactly and in its slots. Internal.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/integer_vector.h"

#include "offcenter/peikert/lattice/pair_ring_matrix.h"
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

// Its slots in Arb.
class GramSlots {
 public:
  static constexpr long kFirstPrecision = 128;

  GramSlots(const TrapdoorGram& gram, const BallTransform& transform, long precision);

  // The lower triangle of diagonal - scale·R·R* in one slot, which is all that SlotMatrix::Cholesky reads.
  SlotMatrix Difference(size_t slot, std::span<const Ball> diagonal, const Ball& scale) const;
  void Subtract(size_t slot, const Ball& scale, SlotMatrix& from) const;

 private:
  size_t size_;
  long precision_;
  std::vector<Slots> lower_;
};

// The same in pairs, for N ≥ 2. It is transposed, since PairRingMatrix reads the upper triangle.
class GramPairs {
 public:
  GramPairs(const TrapdoorGram& gram, const Transforms& transforms);

  PairRingMatrix Difference(std::span<const Ball> diagonal, const Ball& scale) const;
  void Subtract(const Ball& scale, PairRingMatrix& from) const;
  // One slot, with no bound.
  void Near(size_t slot, LowerTriangle& out) const;

 private:
  size_t slot_count_;
  PairRingMatrix upper_;
};

}  // namespace offcenter::internal
