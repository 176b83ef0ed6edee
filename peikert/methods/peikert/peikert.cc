#include "offcenter/peikert/methods/peikert/peikert.h"

namespace offcenter::internal {
namespace {

// Encloses the largest eigenvalue of a positive definite G, between (tr G^2m / tr G^m)^(1/m) and
// (tr G^2m)^(1/2m). It squares G until these meet, or fall below `to_beat`.
std::optional<Ball> LargestEigenvalue(SlotMatrix power, const Ball& to_beat, long precision) {
  Ball upper = power.Trace(precision);
  if (power.rank() == 1) return upper;
  Ball log_trace;
  arb_log(log_trace, upper, precision);
  Ball enclosure;
  arb_union(enclosure, Ball(), upper, precision);
  for (long log_m = 0; log_m < precision / 4 && arb_lt(upper, to_beat) == 0; ++log_m) {
    power = power.Times(power, precision);
    Ball lower = log_trace;
    arb_log(log_trace, power.Trace(precision), precision);
    if (arb_is_finite(log_trace) == 0) break;
    arb_sub(lower, log_trace, lower, precision);
    arb_mul_2exp_si(lower, lower, -log_m);
    arb_exp(lower, lower, precision);
    arb_mul_2exp_si(upper, log_trace, -log_m - 1);
    arb_exp(upper, upper, precision);
    arb_union(enclosure, lower, upper, precision);
    if (arb_rel_accuracy_bits(enclosure) > precision / 5) break;
  }
  return enclosure;
}

Definite Solve(const SlotMatrix& basis, const Ball& sigma_squared, const Ball& r_squared, long precision,
               SlotFactors& out) {
  std::optional<SlotMatrix> inverse = basis.RightInverse(precision);
  if (!inverse) return Definite::kUnknown;
  SlotMatrix covariance = inverse->Adjoint().Times(*inverse, precision);
  out.center = *std::move(inverse);
  acb_mat_scalar_mul_arb(covariance, covariance, sigma_squared, precision);
  out.variance = covariance.Trace(precision);
  for (size_t i = 0; i < basis.rank(); ++i)
    arb_sub(covariance.Diagonal(i), covariance.Diagonal(i), r_squared, precision);
  const Definite definite = covariance.Cholesky(precision);
  // Vectors are rows, so the factor wanted is the upper triangular one.
  out.perturbation = covariance.Adjoint();
  return definite;
}

class Kind final : public MethodKind {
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

constinit const Kind kKind;

}  // namespace

const MethodKind& PeikertKind() { return kKind; }

FactorProblem PeikertProblem(const LatticeParameters& parameters) {
  return SphericalProblem(parameters, kKind, Solve);
}

}  // namespace offcenter::internal
