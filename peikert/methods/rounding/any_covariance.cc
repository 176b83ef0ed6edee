#include "offcenter/peikert/methods/rounding/any_covariance.h"

#include <cmath>
#include <string>

#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {
namespace {

using std::to_string;

// The matrix of numbers whose row i·N + t holds the coefficients of x^t times row i.
template <typename Number, typename Matrix>
std::vector<std::vector<std::vector<Number>>> AsNumbers(const Matrix& matrix, size_t rows, size_t columns) {
  const size_t degree = matrix.degree();
  std::vector plain(rows * degree, std::vector<std::vector<Number>>(columns * degree));
  Unfold(
      rows, columns, degree, [&](size_t i, size_t j) -> const auto& { return matrix.at(i, j); },
      [&](size_t row, size_t column, const std::vector<Number>& entry, size_t power, int sign) {
        if constexpr (std::is_same_v<Number, Rational>) {
          plain[row][column].emplace_back(sign * entry[power].mpq());
        } else {
          plain[row][column].emplace_back(sign * entry[power]);
        }
      });
  return plain;
}

// A basis and a covariance over one ring.
struct Fitted {
  Basis basis;
  Covariance covariance;
};

Fitted Fit(const Basis& basis, const Covariance& covariance) {
  const size_t size = covariance.size();
  if (covariance.dimension() == basis.dimension()) {
    if (covariance.degree() == basis.degree()) return {basis, covariance};
    Covariance::RequireSize(basis.dimension(), 1);
    return {Basis(AsNumbers<Integer>(basis, basis.rank(), basis.columns())),
            covariance.degree() == 1 ? covariance : Covariance(AsNumbers<Rational>(covariance, size, size))};
  }
  if (covariance.degree() > 1 || size != basis.columns()) {
    throw InvalidArgument("the covariance has dimension " + to_string(covariance.dimension()) +
                          ", but the lattice's vectors have " + to_string(basis.dimension()) +
                          " coordinates");
  }
  Covariance::RequireSize(size, basis.degree());
  std::vector constants(size, std::vector(size, Covariance::Entry(basis.degree())));
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j) constants[i][j][0] = covariance.at(i, j)[0];
  }
  return {basis, Covariance(std::move(constants))};
}

// S⁻¹·B*.
std::optional<SlotMatrix> Weighted(const SlotMatrix& basis, const SlotMatrix& covariance, long precision) {
  SlotMatrix weighted(basis.columns(), basis.rank());
  if (acb_mat_solve(weighted, covariance, basis.Adjoint(), precision) == 0) return std::nullopt;
  return weighted;
}

Definite Solve(const SlotMatrix& basis, const SlotMatrix& covariance, const Ball& r_squared, long precision,
               SlotFactors& out) {
  if (basis.rank() == basis.columns()) {
    std::optional<SlotMatrix> inverse = basis.RightInverse(precision);
    if (!inverse) return Definite::kUnknown;
    out.center = *std::move(inverse);
    return FactorPerturbation(out.center.Adjoint().Times(covariance, precision).Times(out.center, precision),
                              r_squared, precision, out);
  }
  const std::optional<SlotMatrix> weighted = Weighted(basis, covariance, precision);
  if (!weighted) return Definite::kUnknown;
  std::optional<SlotMatrix> of_coordinates = basis.Times(*weighted, precision).RightInverse(precision);
  if (!of_coordinates) return Definite::kUnknown;
  out.center = weighted->Times(*of_coordinates, precision);
  return FactorPerturbation(*std::move(of_coordinates), r_squared, precision, out);
}

// With S = U*·U, the basis B·U⁻¹ has a spherical law.
std::optional<PairFactors> SolveCovarianceInPairs(const PairRingMatrix& basis,
                                                  const PairRingMatrix& covariance, const Width& r) {
  using enum PairRingMatrix::Triangle;
  const bool is_square = basis.rows() == basis.columns();
  const std::optional<PairRingMatrix> root = is_square ? std::nullopt : covariance.UpperRoot();
  if (!is_square && !root) return std::nullopt;
  const std::optional<PairOrthogonal> orthogonal =
      PairOrthogonal::Of(root ? basis.Over(*root, kUpper) : basis);
  if (!orthogonal) return std::nullopt;
  const PairRingMatrix inverse = orthogonal->RightInverse();
  const PairRingMatrix adjoint = inverse.Adjoint();
  if (!root) return FactorPerturbation(adjoint.HermitianTimes(covariance.Times(inverse)), inverse, r);
  return FactorPerturbation(adjoint.HermitianTimes(inverse), adjoint.Over(root->Adjoint(), kLower).Adjoint(),
                            r);
}

// S⁻¹·Bᵀ and B·S⁻¹·Bᵀ, unfolded.
struct DenseForm {
  dense::Matrix weighted;
  dense::Matrix gram;
};

std::optional<DenseForm> DenseFormOf(const Fitted& fitted, size_t precision) {
  const dense::Cholesky root(Unfolded(fitted.covariance, precision));
  if (root.definite != Definite::kYes) return std::nullopt;
  const dense::Matrix whitened = root.inverse * DenseProjection(fitted.basis, precision);
  return DenseForm{root.inverse.Transposed() * whitened, whitened.Transposed().Gram()};
}

DenseSolution SolveCovarianceDensely(const Fitted& fitted, const Width& r, size_t precision) {
  const Basis& basis = fitted.basis;
  const bool is_square = basis.rank() == basis.columns();
  // The inverse of a square basis does not depend on S.
  const std::optional<DenseForm> form =
      is_square ? DenseForm{DenseProjection(basis, precision), DenseGram(basis, precision)}
                : DenseFormOf(fitted, precision);
  if (!form) return {};
  const dense::Cholesky root(form->gram);
  if (root.definite != Definite::kYes) return {};
  dense::Matrix covariance = root.inverse.Transposed().Gram();
  dense::Matrix center = form->weighted * covariance;
  if (is_square)
    covariance = center.Transposed().SymmetricTimes(Unfolded(fitted.covariance, precision) * center);
  DenseSolution solution = FactorPerturbation(std::move(covariance), basis.degree(), r);
  solution.factors.center = std::move(center);
  return solution;
}

Rational LeastScaleOf(const Fitted& fitted, const Width& r) {
  return LeastSigmaAbove([&](long precision) -> std::optional<Ball> {
    if (const auto planes =
            IsDense(fitted.covariance) ? DensePrecision(fitted.basis, precision) : std::nullopt) {
      const std::optional<DenseForm> form = DenseFormOf(fitted, *planes + 1);
      std::optional<Ball> largest = form ? dense::LargestEigenvalue(form->gram, precision / 5) : std::nullopt;
      if (largest) arb_mul(*largest, *largest, VarianceOf(r, precision), precision);
      return largest;
    }
    const BallTransform transform(fitted.basis.degree(), precision);
    const RingMatrix bases(fitted.basis, transform);
    const std::vector<SlotMatrix> covariances = CovarianceSlots(fitted.covariance, transform, precision);
    Ball largest;
    for (size_t slot = 0; slot < covariances.size(); ++slot) {
      const SlotMatrix basis = bases.Get(slot);
      const std::optional<SlotMatrix> weighted = Weighted(basis, covariances[slot], precision);
      if (!weighted) return std::nullopt;
      arb_max(largest, largest, *LargestEigenvalue(basis.Times(*weighted, precision), largest, precision),
              precision);
    }
    arb_mul(largest, largest, VarianceOf(r, precision), precision);
    return largest;
  });
}

}  // namespace

FactorProblem CovarianceProblem(const Basis& basis, const Covariance& covariance,
                                const LatticeOptions& options) {
  const Fitted fitted = Fit(basis, covariance);
  const Width& r = *options.r;
  const auto solver_at = [fitted, r](const BallTransform& transform, long precision) -> SlotSolver {
    return
        [precision, r_squared = VarianceOf(r, precision),
         slots = std::make_shared<const std::vector<SlotMatrix>>(CovarianceSlots(
             fitted.covariance, transform, precision))](size_t slot, const SlotMatrix& b, SlotFactors& out) {
          return Solve(b, (*slots)[slot], r_squared, precision, out);
        };
  };
  const auto require_margin = [fitted, r] {
    const Rational scale = LeastScaleOf(fitted, r);
    if (scale.mpq() <= 1) return;
    throw NarrowWidth("the covariance is too narrow for this lattice by a factor of " + scale.ToDecimal() +
                          ": multiply each entry by at least that",
                      std::sqrt(scale.ToDouble()));
  };
  const auto solve_in_pairs = [fitted, r](const PairRingMatrix& rows, const Transforms& transforms) {
    return SolveCovarianceInPairs(rows, PairRingMatrix(fitted.covariance, transforms), r);
  };
  return {fitted.basis,
          r,
          SmoothingOf(options),
          solver_at,
          [fitted, r](size_t precision) { return SolveCovarianceDensely(fitted, r, precision); },
          FirstDensePrecision(fitted.basis, covariance.widest()) + 1,
          covariance.widest().CeilLog2Sigma(),
          require_margin,
          false,
          solve_in_pairs};
}

std::unique_ptr<LatticeMethod> BuildWithCovariance(const Basis& basis, const Covariance& covariance,
                                                   const LatticeOptions& options, const Tables& saved) {
  return MakePerturbAndRound(CovarianceProblem(basis, covariance, options), options, saved, 8);
}

Rational LeastScale(const Basis& basis, const Covariance& covariance, const Width& r) {
  return LeastScaleOf(Fit(basis, covariance), r);
}

// The image is no longer than the vector in the norm of S⁻¹, and a coordinate is at most √S_ii times that
// norm. The trace of S⁻¹ bounds its eigenvalues.
double ProjectionStretch(const Covariance& covariance) {
  return Refine(128, "inverting the covariance", [&](long precision) -> std::optional<double> {
    Ball trace;
    const bool is_large = covariance.size() > 64 && IsDense(covariance);
    if (is_large) {
      const dense::Cholesky root(Unfolded(covariance, precision / 53));
      if (root.definite != Definite::kYes) return std::nullopt;
      (root.inverse.Norm() + root.inverse.radius()).Widen(trace);
      trace = Ball(Rational(trace.Upper().mpq() * trace.Upper().mpq()), precision);
    }
    for (const SlotMatrix& slot :
         is_large ? std::vector<SlotMatrix>()
                  : CovarianceSlots(covariance, BallTransform(covariance.degree(), precision), precision)) {
      const std::optional<SlotMatrix> inverse = slot.RightInverse(precision);
      if (!inverse) return std::nullopt;
      arb_max(trace, trace, inverse->Trace(precision), precision);
    }
    if (arb_rel_accuracy_bits(trace) < 8) return std::nullopt;
    arb_mul(trace, trace, VarianceOf(covariance.widest(), precision), precision);
    arb_sqrt(trace, trace, precision);
    return trace.UpperDouble();
  });
}

}  // namespace offcenter::internal
