#include "offcenter/peikert/lattice/dense_factors.h"

#include <bit>

namespace offcenter::internal {

// As FixedFactor::Deficit counts. x is below 32 in size, and a second attempt allows z four more bits.
long UsualRadiusLog2(const DenseFactors& factors, size_t term, size_t rows) {
  const long bits[] = {factors.center_bits, 5, std::max(factors.z_bits, 1L) + 4};
  return kUsualBudgetLog2 - 3 - static_cast<long>(std::bit_width(rows) + 1) / 2 - bits[term];
}

std::array<DenseTerm, 3> TermsOf(const DenseFactors& factors) {
  const auto term = [&](size_t i, const dense::Matrix* matrix) {
    return DenseTerm{matrix, matrix != nullptr ? UsualRadiusLog2(factors, i, matrix->rows()) : 0};
  };
  return {term(0, &factors.center), term(1, factors.perturbation ? &*factors.perturbation : nullptr),
          term(2, factors.feedback ? &*factors.feedback : nullptr)};
}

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
  return dense::PrecisionFor(bits);
}

size_t FirstDensePrecision(const Basis& basis, const Width& width) {
  const IntegerVector& entries = (basis.gram() != nullptr ? *basis.gram() : *basis.transposed()).values();
  const long bits = MagnitudeBits(entries);
  const long excess = width.CeilLog2Sigma() - (basis.gram() != nullptr ? bits / 2 : bits);
  return 3 + dense::DigitsOfBits(excess - 16);
}

// Cholesky's L is U·√D. A column of L⁻¹ is as long as that of the basis's inverse.
DenseFactors NearestPlaneFactors(const Basis& basis, const Width& width, const dense::Cholesky& gram,
                                 const dense::Matrix& projection) {
  std::vector<Ball> reciprocals = gram.diagonal;
  for (Ball& entry : reciprocals) arb_inv(entry, entry, gram.inverse.bits());
  const long spread = gram.inverse.LongestColumn().bits();
  return {.center = projection * gram.inverse.Transposed().TimesDiagonal(reciprocals),
          .feedback = -gram.upper.Transposed().TimesDiagonal(reciprocals),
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
