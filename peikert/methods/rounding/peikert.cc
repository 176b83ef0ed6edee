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

DenseSolution SolvePeikertDensely(const LatticeParameters& parameters, size_t precision) {
  const Basis& basis = parameters.basis;
  dense::Matrix inverse;
  if (dense::Cholesky gram(DenseGram(basis, precision)); gram.definite == Definite::kYes) {
    gram.upper = {};
    inverse = gram.inverse.Transposed().SymmetricTimes(gram.inverse);
  } else {
    return {};
  }
  dense::Matrix center = basis.gram() != nullptr ? dense::Matrix::Scalar(basis.rank(), Ball(1), precision)
                                                 : DenseProjection(basis, precision) * inverse;
  inverse = inverse * VarianceOf(parameters.width, inverse.bits());
  DenseSolution solution = FactorPerturbation(std::move(inverse), basis.degree(), *parameters.options.r);
  solution.factors.center = std::move(center);
  return solution;
}

std::optional<Ball> LargestDenseEigenvalue(const dense::Matrix& gram, size_t /*degree*/, long bits) {
  return dense::LargestEigenvalue(gram, bits / 5);
}

class Peikert final : public MethodKind {
 public:
  std::string_view name() const override { return "peikert"; }
  bool has_rounding() const override { return true; }
  Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const override {
    return LeastSigmaOverSlots(basis, *options.r, LargestEigenvalue, LargestDenseEigenvalue);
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

DenseSolution FactorPerturbation(dense::Matrix covariance, size_t degree, const Width& r) {
  covariance = InSlots(std::move(covariance), degree);
  const size_t size = covariance.rows();
  const long bits = covariance.bits();
  DenseSolution solution;
  for (size_t part = 0; part < degree; part += 2) {
    Ball trace;
    for (size_t i = part; i < size; i += degree) arb_add(trace, trace, covariance.Entry(i, i), bits);
    arb_max(solution.variance, solution.variance, trace, bits);
  }
  covariance = covariance - dense::Matrix::Scalar(size, VarianceOf(r, bits), covariance.precision());
  dense::Cholesky root(covariance);
  solution.definite = root.definite;
  if (root.definite == Definite::kYes)
    solution.factors.perturbation = FromSlots(std::move(root.upper), degree);
  return solution;
}

const MethodKind& PeikertKind() { return kPeikertKind; }

FactorProblem PeikertProblem(const LatticeParameters& parameters) {
  FactorProblem problem = SphericalProblem(parameters, kPeikertKind, SolvePeikert, SolvePeikertDensely);
  // It factors twice, and each time loses the bits of a condition number.
  problem.dense_precision += parameters.basis.coordinate_count() > 64 ? 2 : 1;
  return problem;
}

}  // namespace offcenter::internal
