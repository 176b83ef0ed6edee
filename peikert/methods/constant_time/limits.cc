#include "offcenter/peikert/methods/constant_time/limits.h"

#include <cmath>
#include <limits>

#include "offcenter/peikert/methods/constant_time/perturbation.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {
namespace {

// Covers the rounding of the limits, and of Arb's bounds on the entries.
constexpr double kSlack = 1.01;
constexpr long kMaxLogWFromDeterminant = 20;

// The least |det B| in a slot. That of an NTRU key is known without a look at the key.
Ball LeastDeterminant(const Basis& basis, long precision) {
  if (basis.ntru_modulus() != 0) return Ball(Integer(basis.ntru_modulus()));
  const RingMatrix slots(basis, BallTransform(basis.degree(), precision));
  Slots determinant(1);
  Ball least;
  Ball size;
  for (size_t slot = 0; slot < slots.slot_count(); ++slot) {
    acb_mat_det(determinant[0], slots.Get(slot), precision);
    acb_abs(size, determinant[0], precision);
    arb_min(least, slot == 0 ? size : least, size, precision);
  }
  return least;
}

// `expected` if that is a bound, and otherwise a power of two that is.
double Covering(double expected, const Ball& size) {
  const double measured = size.UpperDouble();
  return measured <= expected * kSlack ? expected * kSlack : std::exp2(std::floor(std::log2(measured)) + 1);
}

// Bounds the norm of (I - K)⁻¹ in every slot.
double GrowthByFeedback(const Factors& factors) {
  const size_t rank = factors.feedback.rows();
  SlotMatrix identity(rank);
  acb_mat_one(identity);
  SlotMatrix inverse(rank);
  Ball largest;
  Ball norm;
  for (size_t slot = 0; slot < factors.feedback.slot_count(); ++slot) {
    SlotMatrix unit = factors.feedback.Get(slot);
    acb_mat_neg(unit, unit);
    acb_mat_solve_tril(inverse, unit, identity, 1, factors.precision);
    acb_mat_frobenius_norm(norm, inverse, factors.precision);
    arb_max(largest, largest, norm, factors.precision);
  }
  return Covering(1, largest);
}

// z = w + z·K, where w is c·C + x·A plus the steps of the rounding, which stay within the same reach in units
// of r. Row by row that bound grows exponentially, so from three rows on z = w·(I - K)⁻¹ gives a second one.
std::vector<double> RowNorms(const LatticeParameters& parameters, const PublicLimits& limits,
                             const Factors& factors, bool has_feedback) {
  const Basis& basis = parameters.basis;
  const auto rank = static_cast<double>(basis.rank());
  const double w = static_cast<double>(basis.columns()) * limits.center * limits.center_norm +
                   (rank * limits.perturbation + parameters.options.r->ApproximateSigma()) *
                       PerturbationIntegers::kReach * std::sqrt(static_cast<double>(basis.degree()));
  const double greatest = has_feedback && basis.rank() > 2 ? GrowthByFeedback(factors) * std::sqrt(rank) * w
                                                           : std::numeric_limits<double>::infinity();
  std::vector<double> norms(basis.rank());
  double later = 0;
  for (size_t i = norms.size(); i-- > 0; later += norms[i])
    norms[i] = std::min(w + limits.feedback * later, greatest) * kSlack;
  return norms;
}

}  // namespace

// Of the two singular values or Gram-Schmidt norms in a slot, each is below σ/r, so each is above |det|·r/σ.
// This W is therefore enough for every basis with that determinant which takes σ at all.
std::optional<WidthByDeterminant> WidthFromDeterminant(const LatticeParameters& parameters, const Width& r) {
  const Basis& basis = parameters.basis;
  if (basis.rank() != 2 || basis.columns() != 2) return std::nullopt;
  Ball width;
  const Integer found = Refine(128, "finding the perturbation's width", [&](long precision) {
    width = SmoothingParameter(basis.coordinate_count(), SmoothingOf(parameters.options), precision);
    arb_mul(width, width, VarianceOf(parameters.width, precision), precision);
    arb_div(width, width, VarianceOf(r, precision), precision);
    arb_div(width, width, LeastDeterminant(basis, precision), precision);
    Ball log;
    arb_log_base_ui(log, width, 2, precision);
    arb_add_ui(log, log, 1, precision);
    return log.Floor();
  });
  if (found > kMaxLogWFromDeterminant) return std::nullopt;
  const int log_w = std::max(0, static_cast<int>(found.get_si()));
  return WidthByDeterminant{log_w, std::max(1.0, std::ldexp(1 / width.UpperDouble(), log_w))};
}

PublicLimits LimitsOf(const LatticeParameters& parameters, const Factors& factors, bool has_feedback) {
  const Basis& basis = parameters.basis;
  const auto degree = static_cast<double>(basis.degree());
  const double sigma = parameters.width.ApproximateSigma();
  const double r = parameters.options.r->ApproximateSigma();
  const double eta =
      SmoothingParameter(basis.coordinate_count(), SmoothingOf(parameters.options), 128).Nearest();

  PublicLimits limits = {};
  const std::optional<WidthByDeterminant> known = WidthFromDeterminant(parameters, *parameters.options.r);
  limits.log_w = known ? known->log_w : factors.log_w;
  // W was chosen so that this bounds the width of z in every direction.
  const double spread = std::ldexp(r / eta, limits.log_w);
  limits.center = Covering(spread / sigma, factors.center.Largest());
  limits.perturbation = Covering(spread, factors.perturbation.Largest());
  // A size-reduced basis has no coefficient above 1/2 in K.
  limits.feedback = has_feedback ? Covering(degree / 2, factors.feedback.Largest()) : 0;
  limits.basis = Covering(sigma / r * (1 + limits.feedback), factors.basis.Largest());
  limits.center_norm = std::ldexp(std::sqrt(degree) * kSlack, parameters.options.center_bits);
  limits.integer_norm = std::ldexp(std::sqrt(degree) * PerturbationIntegers::kReach * kSlack, limits.log_w);
  limits.row_norms = RowNorms(parameters, limits, factors, has_feedback);
  return limits;
}

}  // namespace offcenter::internal
