// The methods that add a perturbation to the center and round the sum with a CDT. They differ only in their
// matrices, which factors.h describes. Internal.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/rounding/factors.h"

namespace offcenter::internal {

// Peikert's sampler: C = B⁻¹, K = 0, and A is upper triangular with A*A = σ²(B·B*)⁻¹ - r²I.
const MethodKind& PeikertKind();
FactorProblem PeikertProblem(const LatticeParameters& parameters);
// Sets A and the variance from the covariance that the coordinates should have.
Definite FactorPerturbation(SlotMatrix covariance, const Ball& r_squared, long precision, SlotFactors& out);
// The same from the unfolded covariance.
DenseSolution FactorPerturbation(dense::Matrix covariance, size_t degree, const Width& r);

// And in pairs, from the upper triangle of that covariance, and C.
std::optional<PairFactors> FactorPerturbation(const PairRingMatrix& covariance, PairRingMatrix center,
                                              const Width& r);

// The hybrid sampler. With B·B* = L·D·L* and L unit lower triangular, C = B⁻¹·L, A = √(σ²/D - r²) and
// K = I - L.
const MethodKind& HybridKind();
FactorProblem HybridProblem(const LatticeParameters& parameters);

// Throws OutOfRange for a basis that is too large for these methods.
void RequireFactorableSize(size_t rank, size_t degree);

// At the default ε the distance counts `default_epsilons` times ε for smoothing, which is at least the 4 that
// docs/internals/error-budget/lattices.md proves.
std::unique_ptr<LatticeMethod> MakePerturbAndRound(const FactorProblem& problem,
                                                   const LatticeOptions& options, const Tables& saved,
                                                   int default_epsilons);

// Encloses the square of what σ/r must exceed in one slot, from its B·B*. It may stop early below `to_beat`,
// and gives up if the precision is too low.
using SquaredNorm = std::optional<Ball> (*)(SlotMatrix gram, const Ball& to_beat, long precision);

// The same in all slots at once, from the unfolded B·Bᵀ.
using DenseSquaredNorm = std::optional<Ball> (*)(const dense::Matrix& gram, size_t degree, long bits);

// And in pairs of doubles, from the slots of B.
using PairSquaredNorm = std::optional<Ball> (*)(const PairRingMatrix& basis);

// The least σ: r times the root of the largest of these.
Rational LeastSigmaOverSlots(const Basis& basis, const Width& r, SquaredNorm squared_norm,
                             DenseSquaredNorm densely, PairSquaredNorm in_pairs);

// A solver's work, for the covariance σ²I.
using SphericalSolver = Definite (*)(const SlotMatrix& basis, const Ball& sigma_squared,
                                     const Ball& r_squared, long precision, SlotFactors& out);
using DenseSphericalSolver = DenseSolution (*)(const LatticeParameters& parameters, size_t precision);
using PairSphericalSolver = std::optional<PairFactors> (*)(const PairOrthogonal& orthogonal,
                                                           const PairBalls& sigma_squared, const Width& r);
FactorProblem SphericalProblem(const LatticeParameters& parameters, const MethodKind& kind,
                               SphericalSolver solve, DenseSphericalSolver densely,
                               PairSphericalSolver in_pairs);

// The square of a width's σ, and the same for each of `count` slots.
Ball VarianceOf(const Width& width, long precision);
inline PairBalls VariancesOf(const Width& width, size_t count) { return {count, VarianceOf(width, 128)}; }

}  // namespace offcenter::internal
