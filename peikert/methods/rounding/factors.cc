#include "offcenter/peikert/methods/rounding/factors.h"

#include "offcenter/peikert/lattice/smoothing.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal {
namespace {

std::optional<Factors> TryFactors(const FactorProblem& problem, long precision, long good_bits) {
  const Basis& basis = problem.basis;
  const size_t slot_count = SlotCount(basis.degree());
  BallTransform transform(basis.degree(), precision);
  RingMatrix slots(basis, transform);
  const auto blank = [&](size_t rows) { return RingMatrix(rows, basis.rank(), slot_count); };
  Factors factors{precision,           std::move(transform), std::move(slots), blank(basis.columns()),
                  blank(basis.rank()), blank(basis.rank())};

  const SlotSolver solve = problem.solver_at(factors.transform, precision);
  Ball variance;
  for (size_t slot = 0; slot < slot_count; ++slot) {
    ReportProgress("factoring the covariance", slot, slot_count);
    SlotFactors solved;
    const Definite definite = solve(slot, factors.basis.Get(slot), solved);
    if (definite == Definite::kNo) problem.require_margin();
    if (definite != Definite::kYes) return std::nullopt;
    arb_max(variance, variance, solved.variance, precision);
    factors.center.Set(slot, solved.center);
    factors.perturbation.Set(slot, solved.perturbation);
    if (solved.feedback.rank() > 0) factors.feedback.Set(slot, solved.feedback);
  }
  const std::optional<int> log_w =
      AreAccurate(factors, good_bits) ? LogW(problem, variance, precision) : std::nullopt;
  if (!log_w) return std::nullopt;
  factors.log_w = *log_w;
  factors.integer_scale = IntegerScale(slot_count, *log_w, precision);
  return factors;
}

}  // namespace

// η is transcendental, so the logarithm is never an integer.
std::optional<int> LogW(const FactorProblem& problem, Ball variance, long precision) {
  Ball bound = std::move(variance);
  arb_sqrt(bound, bound, precision);
  arb_div(bound, bound, SigmaBall(problem.r, precision), precision);
  arb_mul(bound, bound, SmoothingParameter(problem.basis.coordinate_count(), problem.epsilon, precision),
          precision);
  arb_log_base_ui(bound, bound, 2, precision);
  arb_add_ui(bound, bound, 1, precision);
  const std::optional<Integer> floor = bound.Floor();
  if (!floor) return std::nullopt;
  if (*floor <= kMaxLogW) return *floor < 0 ? 0 : static_cast<int>(floor->get_si());
  throw OutOfRange(
      "the basis is too ill-conditioned for this width: sigma over its least singular value must be below "
      "2^8191");
}

Ball IntegerScale(size_t slot_count, int log_w, long precision) {
  Ball scale;
  arb_sqrt_ui(scale, slot_count, precision);
  arb_mul_2exp_si(scale, scale, -log_w);
  return scale;
}

bool AreAccurate(const Factors& factors, long bits) {
  return factors.center.IsAccurate(bits) && factors.perturbation.IsAccurate(bits) &&
         factors.feedback.IsAccurate(bits);
}

Factors CheckedFactors(const FactorProblem& problem, long precision) {
  bool has_margin = false;
  return Refine(precision, "factoring the covariance", [&](long bits) {
    std::optional<Factors> factors = TryFactors(problem, bits, precision - kGuardBits);
    // A width exactly at its limit would stay open at every precision.
    if (!factors && bits >= 1536 && !std::exchange(has_margin, true)) problem.require_margin();
    return factors;
  });
}

Factors ComputeFactors(const FactorProblem& problem, long precision) {
  return Refine(precision, "factoring the covariance",
                [&](long bits) { return TryFactors(problem, bits, precision - kGuardBits); });
}

Factors WithLogW(Factors factors, int log_w) {
  arb_mul_2exp_si(factors.integer_scale, factors.integer_scale, factors.log_w - log_w);
  factors.log_w = log_w;
  return factors;
}

}  // namespace offcenter::internal
