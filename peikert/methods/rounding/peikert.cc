#include <algorithm>
#include <cmath>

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

std::optional<PairFactors> SolvePeikertInPairs(const PairOrthogonal& orthogonal,
                                               const PairBalls& sigma_squared, const Width& r) {
  PairRingMatrix inverse = orthogonal.RightInverse();
  PairRingMatrix covariance = inverse.Adjoint().HermitianTimes(inverse);
  covariance.Scale(sigma_squared);
  return FactorPerturbation(covariance, std::move(inverse), r);
}

// Bounds the eigenvalues in each slot, by the trace and by the greatest sum of a row.
SecretArray<double> EigenvalueBounds(const PairRingMatrix& gram) {
  const PairBalls trace = gram.Trace();
  SecretArray<double> bounds(trace.size());
  for (size_t slot = 0; slot < bounds.size(); ++slot) {
    const auto size = [&](const PairBalls& part) {
      return part.empty() ? 0 : std::abs(part.middle(slot).high) + part.radius(slot);
    };
    for (size_t i = 0; i < gram.rows(); ++i) {
      double sum = 0;
      for (size_t j = 0; j < gram.rows(); ++j) {
        const PairSlots& entry = gram.at(std::min(i, j), std::max(i, j));
        sum += size(entry.re) + size(entry.im);
      }
      bounds[slot] = std::max(bounds[slot], sum);
    }
    bounds[slot] = std::min(bounds[slot], size(trace)) * (1 + 0x1p-40);  // for the rounding of 2^12 terms
  }
  return bounds;
}

// Each diagonal entry bounds it from below. Arb takes the few slots whose bounds are clearly above that.
std::optional<Ball> LargestEigenvalueInPairs(const PairRingMatrix& basis) {
  constexpr long kBits = 160;
  const PairRingMatrix gram = basis.HermitianTimes(basis.Adjoint());
  if (!gram.IsAccurate()) return std::nullopt;
  Ball largest;
  for (size_t i = 0; i < gram.rows(); ++i) arb_max(largest, largest, gram.at(i, i).re.Greatest(), kBits);
  for (SecretArray<double> bounds = EigenvalueBounds(gram);;) {
    const auto greatest = std::ranges::max_element(bounds);
    const double lower = largest.LowerDouble();
    if (*greatest <= lower * (1 + 0x1p-30)) {
      arb_union(largest, largest, Ball(Rational(std::max(*greatest, lower)), kBits), kBits);
      return largest;
    }
    const size_t slot = greatest - bounds.begin();
    SlotMatrix one(gram.rows());
    for (size_t i = 0; i < gram.rows(); ++i) {
      for (size_t j = i; j < gram.rows(); ++j) {
        acb_set_arb_arb(one(i, j), gram.at(i, j).re.BallAt(slot), gram.at(i, j).im.BallAt(slot));
        acb_conj(one(j, i), one(i, j));
      }
    }
    arb_max(largest, largest, *LargestEigenvalue(std::move(one), largest, kBits), kBits);
    if (arb_rel_accuracy_bits(largest) < 24) return std::nullopt;
    *greatest = 0;
  }
}

class Peikert final : public MethodKind {
 public:
  std::string_view name() const override { return "peikert"; }
  bool has_rounding() const override { return true; }
  Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const override {
    return LeastSigmaOverSlots(basis, *options.r, LargestEigenvalue, LargestDenseEigenvalue,
                               LargestEigenvalueInPairs);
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

std::optional<PairFactors> FactorPerturbation(const PairRingMatrix& covariance, PairRingMatrix center,
                                              const Width& r) {
  const PairBalls trace = covariance.Trace();
  std::optional<PairRingMatrix> root = covariance.UpperRoot(VariancesOf(r, trace.size()));
  if (!root) return std::nullopt;
  return PairFactors{
      std::move(center), *std::move(root), {covariance.rows(), covariance.rows()}, trace.Greatest()};
}

const MethodKind& PeikertKind() { return kPeikertKind; }

FactorProblem PeikertProblem(const LatticeParameters& parameters) {
  FactorProblem problem =
      SphericalProblem(parameters, kPeikertKind, SolvePeikert, SolvePeikertDensely, SolvePeikertInPairs);
  // It factors twice, and each time loses the bits of a condition number.
  problem.dense_precision += parameters.basis.coordinate_count() > 64 ? 2 : 1;
  return problem;
}

}  // namespace offcenter::internal
