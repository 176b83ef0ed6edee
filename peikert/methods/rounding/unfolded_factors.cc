#include "offcenter/peikert/methods/rounding/unfolded_factors.h"

#include <algorithm>
#include <utility>

namespace offcenter::internal {
namespace {

bool HasNoEntry(const RingMatrix& matrix) { return dense::Bound::Of(matrix.Largest()).ToDouble() == 0; }

// It takes the t of SlotRotation to coefficients. A slot a + ib multiplies a row as [a b; -b a] does.
dense::Matrix FromParts(const RingMatrix& matrix, size_t precision) {
  const size_t degree = 2 * matrix.slot_count();
  dense::Matrix::Builder builder({matrix.rows() * degree, matrix.columns() * degree},
                                 HasNoEntry(matrix) ? 0 : dense::Bound::Of(matrix.Largest()).bits(),
                                 precision);
  Ball negative;
  for (size_t i = 0; i < matrix.rows(); ++i) {
    for (size_t j = 0; j < matrix.columns(); ++j) {
      const Slots& slots = matrix.at(i, j);
      for (size_t slot = 0; slot < slots.size(); ++slot) {
        const size_t row = i * degree + 2 * slot;
        const size_t column = j * degree + 2 * slot;
        arb_neg(negative, acb_imagref(slots[slot]));
        builder.Set(row, column, acb_realref(slots[slot]));
        builder.Set(row, column + 1, acb_imagref(slots[slot]));
        builder.Set(row + 1, column, negative);
        builder.Set(row + 1, column + 1, acb_realref(slots[slot]));
      }
    }
  }
  return FromSlots(std::move(builder).Finish(), degree);
}

dense::Matrix FromCoefficients(const RingMatrix& matrix, size_t precision) {
  return FromSlots(FromParts(matrix, precision).Transposed(), 2 * matrix.slot_count()).Transposed();
}

// About the bits of a column of the basis's inverse.
long SpreadBits(const Factors& factors) {
  dense::Bound spread;
  for (size_t slot = 0; slot < factors.basis.slot_count(); ++slot) {
    const std::optional<SlotMatrix> inverse = factors.basis.Get(slot).RightInverse(factors.precision);
    Ball norm;
    if (inverse) acb_mat_bound_frobenius_norm(arb_radref(norm), *inverse);
    spread = std::max(spread, dense::Bound::Of(norm));
  }
  return std::max(spread.bits(), -kMaxLogW);
}

}  // namespace

DenseFactors Unfolded(const FactorProblem& problem, const Factors& factors, size_t precision) {
  DenseFactors unfolded = {FromCoefficients(factors.center, precision),
                           FromParts(factors.perturbation, precision)};
  unfolded.center_bits = problem.sigma_bits;
  if (!problem.has_feedback) return unfolded;
  unfolded.feedback = FromCoefficients(factors.feedback, precision);
  unfolded.reach_bits = SpreadBits(factors) + 3;
  unfolded.z_bits = problem.sigma_bits + unfolded.reach_bits;
  return unfolded;
}

}  // namespace offcenter::internal
