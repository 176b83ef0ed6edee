#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {
namespace {

std::optional<Ball> LongestOrthogonalRow(SlotMatrix gram, const Ball& /*to_beat*/, long precision) {
  if (gram.Cholesky(precision) != Definite::kYes) return std::nullopt;
  Ball largest;
  for (size_t i = 0; i < gram.rank(); ++i) arb_max(largest, largest, gram.Diagonal(i), precision);
  arb_sqr(largest, largest, precision);
  return largest;
}

Definite SolveHybrid(const SlotMatrix& basis, const Ball& sigma_squared, const Ball& r_squared,
                     long precision, SlotFactors& out) {
  const size_t rank = basis.rank();
  SlotMatrix lower = basis.Gram(precision);
  if (lower.Cholesky(precision) != Definite::kYes) return Definite::kUnknown;
  out.perturbation = SlotMatrix(rank);
  for (size_t j = 0; j < rank; ++j) {
    arb_ptr variance = out.perturbation.Diagonal(j);
    arb_sqr(variance, lower.Diagonal(j), precision);
    arb_div(variance, sigma_squared, variance, precision);
    arb_max(out.variance, out.variance, variance, precision);
    arb_sub(variance, variance, r_squared, precision);
    if (arb_is_positive(variance) == 0)
      return arb_is_nonpositive(variance) != 0 ? Definite::kNo : Definite::kUnknown;
    arb_sqrt(variance, variance, precision);
    for (size_t i = j + 1; i < rank; ++i) acb_div_arb(lower(i, j), lower(i, j), lower.Diagonal(j), precision);
    acb_one(lower(j, j));
  }
  if (rank == basis.columns()) {
    out.center = SlotMatrix(rank);
    if (acb_mat_solve(out.center, basis, lower, precision) == 0) return Definite::kUnknown;
  } else {
    const std::optional<SlotMatrix> inverse = basis.RightInverse(precision);
    if (!inverse) return Definite::kUnknown;
    out.center = inverse->Times(lower, precision);
  }
  acb_mat_neg(lower, lower);
  for (size_t j = 0; j < rank; ++j) acb_zero(lower(j, j));
  out.feedback = std::move(lower);
  return Definite::kYes;
}

class Hybrid final : public MethodKind {
 public:
  std::string_view name() const override { return "hybrid"; }
  bool has_rounding() const override { return true; }
  Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const override {
    return LeastSigmaOverSlots(basis, *options.r, LongestOrthogonalRow);
  }
  std::unique_ptr<LatticeMethod> Build(const LatticeParameters& parameters,
                                       const Tables& saved) const override {
    return MakePerturbAndRound(HybridProblem(parameters), parameters.options, saved, 11);
  }
};

constinit const Hybrid kHybridKind;

}  // namespace

const MethodKind& HybridKind() { return kHybridKind; }

FactorProblem HybridProblem(const LatticeParameters& parameters) {
  return SphericalProblem(parameters, kHybridKind, SolveHybrid);
}

}  // namespace offcenter::internal
