// The matrices behind a draw, in ball arithmetic. A draw rounds, from the last row to the first,
//     y_i = Σ_j c_j·C_ji + Σ_{j≤i} x_j·A_ji + Σ_{j>i} z_j·K_ji
// to z_i, where x has unit covariance, and returns z·B. Internal.
#pragma once

#include <functional>

#include "offcenter/peikert/lattice/dense_factors.h"
#include "offcenter/peikert/lattice/pair_ring_matrix.h"
#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/ring/unfolded.h"

namespace offcenter::internal {

// One slot's share. A matrix that is left empty is zero.
struct SlotFactors {
  SlotMatrix center{0};        // C
  SlotMatrix perturbation{0};  // A
  SlotMatrix feedback{0};      // K
  Ball variance = {};          // bounds that of z in any direction, given the rows drawn before
};

// Says kNo if the width is too small, and kUnknown if the precision is.
using SlotSolver = std::function<Definite(size_t slot, const SlotMatrix& basis, SlotFactors& out)>;

// The same for all slots at once, by the dense layer, in the order of the coordinates. The rest is there if
// it says kYes.
struct DenseSolution {
  Definite definite = Definite::kUnknown;
  DenseFactors factors = {};
  Ball variance = {};
};

// The same in pairs of doubles, for a width that is shown to be large enough.
struct PairFactors {
  PairRingMatrix center;
  PairRingMatrix perturbation;
  PairRingMatrix feedback;
  Ball variance;
};
// From the slots of the basis. It gives nothing where pairs do not settle them.
using PairSolver =
    std::function<std::optional<PairFactors>(const PairRingMatrix& basis, const Transforms& transforms)>;

// All that it takes to compute the factors at any precision.
struct FactorProblem {
  Basis basis;
  Width r;
  Rational epsilon;
  std::function<SlotSolver(const BallTransform& transform, long precision)> solver_at;
  // For a basis that IsDense.
  std::function<DenseSolution(size_t precision)> solve_densely;
  // Where the dense route starts, and about the bits of σ or of a usual center. They affect speed alone.
  size_t dense_precision;
  long sigma_bits;
  // Throws OutOfRange, and says what would do, unless the width clears its limit by a margin.
  std::function<void()> require_margin;
  bool has_feedback = false;            // whether K may be other than zero
  PairSolver solve_in_pairs = nullptr;  // if there is one, for N ≥ 2
  size_t max_arb_work = kMaxArbWork;
};

// The Ziggurat's own limit.
inline constexpr long kMaxLogW = 8192;

struct Factors {
  long precision;
  BallTransform transform;
  RingMatrix basis;
  RingMatrix center;        // C
  RingMatrix perturbation;  // A
  RingMatrix feedback;      // K
  // W is the least power of two, from 1 on, with W ≥ (η/r)·√v for the largest of the slots' variances v.
  int log_w = 0;
  // √(N/2)/W, or 1/W at N = 1: takes integers of width W to the slots of x.
  Ball integer_scale = {};
};

inline constexpr long kGuardBits = 80;
// With the guard bits off, a little more than two doubles hold.
inline constexpr long kLeastPrecision = 192;

// Those of Factors: the first if the precision decides it. It throws OutOfRange past kMaxLogW.
std::optional<int> LogW(const FactorProblem& problem, Ball variance, long precision);
Ball IntegerScale(size_t slot_count, int log_w, long precision);

// The first factors of a sampler. Throws OutOfRange if the width is too small.
Factors CheckedFactors(const FactorProblem& problem, long precision = kLeastPrecision);

// Whether each radius is at most 2^-bits of the largest entry of its matrix.
bool AreAccurate(const Factors& factors, long bits);

// Later ones, at `precision` or, if that loses more than the guard bits, above it.
Factors ComputeFactors(const FactorProblem& problem, long precision);

// Gives the factors the stream's W in place of their own.
Factors WithLogW(Factors factors, int log_w);

}  // namespace offcenter::internal
