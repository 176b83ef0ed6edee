#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {
namespace {

Definite SolvePeikert(const SlotMatrix& basis, const Ball& sigma_squared, const Ball& r_squared,
                      long precision, SlotFactors& out) {
  std::optional<SlotMatrix> inverse = basis.RightInverse(precision);
  if (!inverse) return Definite::kUnknown;
  SlotMatrix covariance = inverse->Adjoint().Times(*inverse, precision);
  out.center = *std::move(inverse);
  acb_mat_scalar_mul_arb(covariance, covariance, sigma_squared, precision);
  return FactorPerturbation(std::move(covariance), r_squared, precision, out);
}

class Peikert final : public MethodKind {
 public:
  std::string_view name() const override { return "peikert"; }
  bool has_rounding() const override { return true; }
  Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const override {
    return LeastSigmaOverSlots(basis, *options.r, LargestEigenvalue);
  }
  std::unique_ptr<LatticeMethod> Build(const LatticeParameters& parameters,
                                       const Tables& saved) const override {
    return MakePerturbAndRound(PeikertProblem(parameters), parameters.options, saved, 8);
  }
};

constinit const Peikert kPeikertKind;

}  // namespace

Definite FactorPerturbation(SlotMatrix covariance, const Ball& r_squared, long precision, SlotFactors& out) {
  out.variance = covariance.Trace(precision);
  for (size_t i = 0; i < covariance.rank(); ++i)
    arb_sub(covariance.Diagonal(i), covariance.Diagonal(i), r_squared, precision);
  const Definite definite = covariance.Cholesky(precision);
  // Vectors are rows, so the factor wanted is the upper triangular one.
  out.perturbation = covariance.Adjoint();
  return definite;
}

const MethodKind& PeikertKind() { return kPeikertKind; }

FactorProblem PeikertProblem(const LatticeParameters& parameters) {
  return SphericalProblem(parameters, kPeikertKind, SolvePeikert);
}

}  // namespace offcenter::internal
