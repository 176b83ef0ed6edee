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

std::optional<Ball> LongestDenseRow(const dense::Matrix& gram, size_t degree, long bits) {
  const dense::Cholesky root(InSlots(gram, degree));
  if (root.definite != Definite::kYes) return std::nullopt;
  Ball largest;
  for (const Ball& length : root.diagonal) arb_max(largest, largest, length, bits);
  arb_sqr(largest, largest, bits);
  return largest;
}

DenseSolution SolveHybridDensely(const LatticeParameters& parameters, size_t precision) {
  const Basis& basis = parameters.basis;
  const size_t degree = basis.degree();
  const dense::Cholesky gram(InSlots(DenseGram(basis, precision), degree));
  if (gram.definite != Definite::kYes) return {};
  const long bits = gram.inverse.bits();
  const Ball sigma_squared = VarianceOf(parameters.width, bits);
  const Ball r_squared = VarianceOf(*parameters.options.r, bits);
  DenseSolution solution = {Definite::kYes};
  std::vector<Ball> roots = gram.diagonal;
  for (Ball& root : roots) {
    arb_sqr(root, root, bits);
    arb_div(root, sigma_squared, root, bits);
    arb_max(solution.variance, solution.variance, root, bits);
    arb_sub(root, root, r_squared, bits);
    if (arb_is_positive(root) == 0)
      return {arb_is_nonpositive(root) != 0 ? Definite::kNo : Definite::kUnknown};
    arb_sqrt(root, root, bits);
  }
  dense::Matrix projection = DenseProjection(basis, precision);
  if (degree > 2) projection = projection * SlotRotation(roots.size(), degree, precision).Transposed();
  DenseFactors& factors = solution.factors = NearestPlaneFactors(basis, parameters.width, gram, projection);
  factors.center = FromSlots(std::move(factors.center), degree);
  factors.perturbation = FromSlots(dense::Matrix::Diagonal(roots, precision), degree);
  if (degree > 2)
    factors.feedback = FromSlots(FromSlots(factors.feedback->Transposed(), degree).Transposed(), degree);
  if (basis.rank() == 1) factors.feedback.reset();
  return solution;
}

std::optional<Ball> LongestSlotInPairs(const PairRingMatrix& basis) {
  const std::optional<PairOrthogonal> orthogonal = PairOrthogonal::Of(basis);
  if (!orthogonal) return std::nullopt;
  Ball largest;
  for (const PairBalls& squares : orthogonal->squares) arb_max(largest, largest, squares.Greatest(), 128);
  return largest;
}

std::optional<PairFactors> SolveHybridInPairs(const PairOrthogonal& orthogonal,
                                              const PairBalls& sigma_squared, const Width& r) {
  const size_t rank = orthogonal.squares.size();
  PairRingMatrix variances(rank, rank);
  PairRingMatrix feedback = orthogonal.lower;
  Ball greatest;
  for (size_t i = 0; i < rank; ++i) {
    variances.at(i, i).re = sigma_squared * orthogonal.reciprocals[i];
    arb_max(greatest, greatest, variances.at(i, i).re.Greatest(), 128);
    for (size_t j = 0; j < i; ++j) {
      feedback.at(i, j).re.Scale(-1);
      feedback.at(i, j).im.Scale(-1);
    }
  }
  std::optional<PairRingMatrix> root = variances.UpperRoot(VariancesOf(r, sigma_squared.size()));
  if (!root) return std::nullopt;
  return PairFactors{orthogonal.center, *std::move(root), std::move(feedback), greatest};
}

class Hybrid final : public MethodKind {
 public:
  std::string_view name() const override { return "hybrid"; }
  bool has_rounding() const override { return true; }
  Rational LeastSigma(const Basis& basis, const LatticeOptions& options) const override {
    return LeastSigmaOverSlots(basis, *options.r, LongestOrthogonalRow, LongestDenseRow, LongestSlotInPairs);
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
  FactorProblem problem =
      SphericalProblem(parameters, kHybridKind, SolveHybrid, SolveHybridDensely, SolveHybridInPairs);
  problem.has_feedback = parameters.basis.rank() > 1;
  return problem;
}

}  // namespace offcenter::internal
