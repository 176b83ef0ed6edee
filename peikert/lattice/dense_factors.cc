#include "offcenter/peikert/lattice/dense_factors.h"

namespace offcenter::internal {

dense::Matrix DenseGram(const Basis& basis, size_t precision) {
  if (basis.gram() != nullptr) return Unfolded(*basis.gram(), precision);
  return Unfolded(*basis.transposed(), precision).Gram();
}

dense::Matrix DenseProjection(const Basis& basis, size_t precision) {
  if (basis.gram() != nullptr) return Unfolded(*basis.gram(), precision);
  return Unfolded(*basis.transposed(), precision).Transposed();
}

std::optional<size_t> DensePrecision(const Basis& basis, long bits) {
  if (!FactorsDensely(basis.rank(), basis.columns(), basis.degree()) ||
      basis.coordinate_count() * 64 < static_cast<size_t>(bits))
    return std::nullopt;
  return bits / 53 - 1;
}

size_t FirstDensePrecision(const Basis& basis, const Width& width) {
  const IntegerVector& entries = (basis.gram() != nullptr ? *basis.gram() : *basis.transposed()).values();
  const long bits = MagnitudeBits({entries.data().data(), entries.words()}, entries.size());
  const long excess = width.CeilLog2Sigma() - (basis.gram() != nullptr ? bits / 2 : bits);
  return 3 + dense::DigitsOfBits(excess - 16);
}

// Cholesky's L is U·√D. A column of L⁻¹ is as long as that of the basis's inverse.
DenseFactors NearestPlaneFactors(const Basis& basis, const Width& width, const dense::Cholesky& gram,
                                 const dense::Matrix& projection) {
  std::vector<Ball> reciprocals = gram.diagonal;
  for (Ball& entry : reciprocals) arb_inv(entry, entry, gram.inverse.bits());
  const auto scale = dense::Matrix::Diagonal(reciprocals, gram.inverse.precision());
  const long spread = gram.inverse.LongestColumn().bits();
  return {.center = projection * (gram.inverse.Transposed() * scale),
          .feedback = -(gram.upper.Transposed() * scale),
          .center_bits = basis.gram() != nullptr ? width.CeilLog2Sigma() + spread : width.CeilLog2Sigma(),
          .z_bits = width.CeilLog2Sigma() + spread + 3,
          .reach_bits = basis.gram() != nullptr ? 1 : spread + 3};
}

void PutInOrder(std::span<const size_t> order, size_t group, DenseFactors& factors) {
  factors.center = factors.center.WithColumns(order);
  if (factors.perturbation) factors.perturbation = factors.perturbation->WithColumns(order);
  if (!factors.feedback) return;
  factors.feedback = factors.feedback->Gather(order, order);
  factors.feedback->KeepUpper(group, 1);
}

}  // namespace offcenter::internal
