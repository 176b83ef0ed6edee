#include "offcenter/peikert/gadget/plan.h"

#include <cmath>

#include "offcenter/peikert/gadget/trapdoor_gram.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"

namespace offcenter::internal {
namespace {

// With p₂ and an extension a preimage has under 2^28 Ziggurat draws, which then stay within 2^-(λ+4).
constexpr int kZigguratMargin = 32;

Ziggurat MakeZiggurat(const Width& width, const GadgetOptions& options) {
  return {AsComponent(), width, {.security = options.security + kZigguratMargin}};
}

// Peikert's sampler on Z^(tN), with C = -γ·I and the covariance σ₁²I - γσ₂²·R·R*.
std::unique_ptr<LatticeMethod> MakeTopSampler(const GadgetKey& key, const PreimageWidths& widths,
                                              const GadgetOptions& options) {
  const size_t top = key.public_key().top_columns();
  const mpq_class gamma = widths.gadget_variance / (widths.w * widths.w);
  const auto solver_at = [=](const BallTransform& transform, long precision) -> SlotSolver {
    const auto ball = [&](const mpq_class& value) { return Ball(Rational(value), precision); };
    return [slots = std::make_shared<const GramSlots>(key.gram(), transform, precision), precision,
            variance = ball(widths.top_variance), diagonal = ball(widths.top_variance - widths.r * widths.r),
            scale = ball(gamma * widths.bottom_variance),
            pull = ball(-gamma)](size_t slot, const SlotMatrix& identity, SlotFactors& out) {
      SlotMatrix root = slots->Difference(slot, diagonal, scale);
      const Definite definite = root.Cholesky(precision);
      // That sampler's vectors are rows, and L·x is xᵀ·Lᵀ, with no conjugate.
      acb_mat_transpose(root, root);
      out.perturbation = std::move(root);
      out.center = SlotMatrix(identity.rank());
      for (size_t i = 0; i < identity.rank(); ++i) arb_set(out.center.Diagonal(i), pull);
      out.variance = variance;
      return definite;
    };
  };
  // The ε that gives tN dimensions the smoothing parameter of all mN.
  const mpq_class share = Rational(key.public_key().columns(), top).mpq();
  const Rational epsilon = 1 / (share * (1 + 1 / GadgetSmoothing(options).mpq()) - 1);
  const Width r = Width::Sigma(widths.r);
  // WidthRules has shown the covariance to exceed r²I, so there is no margin left to require.
  return MakePerturbAndRound(
      {IdentityBasis(top, key.public_key().degree()), r, epsilon, solver_at, [] {}},
      {.security = options.security, .r = r, .extra_radius = options.slow_route ? 1.0 : 0}, Tables(), 4);
}

// The top block's integer draws stay within 2^-(λ+2). docs/error-budget/gadget.md has the argument.
Guarantee GuaranteeFor(const GadgetOptions& options) {
  const double draws =
      std::ldexp(1.0 / 4 + 1.0 / 16, -options.security) + DigitDrawsDistance(size_t{1} << 28);
  return GuaranteeOf(GadgetSmoothing(options), 2, std::log2(draws));
}

}  // namespace

PreimagePlan::PreimagePlan(const GadgetKey& given_key, const Width& top, const Width& bottom,
                           const GadgetOptions& options)
    : key(given_key),
      gadget(key.public_key().q(), key.public_key().base()),
      widths(WidthRules(key.public_key(), options).Check(key, top, bottom)),
      steps(DigitSteps(gadget, widths.gadget_variance)),
      bottom_perturbation(MakeZiggurat(Width::Sigma(widths.w), options)),
      extension(MakeZiggurat(bottom, options)),
      top_perturbation(MakeTopSampler(key, widths, options)),
      guarantee(GuaranteeFor(options)) {}

void PreimagePlan::DrawTop(const Center& center, const Key& perturbation_key, IntegerVector& out) const {
  const Key own = perturbation_key.Derive("gadget top", {}, 0);
  const DrawRequest request = {&center, &own, &own, nullptr, nullptr, &out};
  top_perturbation->Draw({&request, 1});
}

}  // namespace offcenter::internal
