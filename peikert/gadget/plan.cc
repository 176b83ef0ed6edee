#include "offcenter/peikert/gadget/plan.h"

#include <array>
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
  const auto solve_densely = [=](size_t precision) {
    const dense::Matrix gram = Unfolded(key.gram(), precision);
    const auto ball = [&](const mpq_class& value) { return Ball(Rational(value), gram.bits()); };
    DenseSolution solution =
        FactorPerturbation(dense::Matrix::Scalar(gram.rows(), ball(widths.top_variance), precision) -
                               gram * ball(gamma * widths.bottom_variance),
                           key.public_key().degree(), Width::Sigma(widths.r));
    solution.variance = ball(widths.top_variance);
    solution.factors.center = dense::Matrix::Scalar(gram.rows(), ball(-gamma), precision);
    return solution;
  };
  // The ε that gives tN dimensions the smoothing parameter of all mN.
  const mpq_class share = Rational(key.public_key().columns(), top).mpq();
  const Rational epsilon = 1 / (share * (1 + 1 / GadgetSmoothing(options).mpq()) - 1);
  const Width r = Width::Sigma(widths.r);
  const auto top_bits = static_cast<long>(BitLength(Rational(widths.top_variance).Floor())) / 2;
  const long pull_bits =
      MagnitudeBits(key.gram().values()) / 2 + static_cast<long>(BitLength(Rational(widths.w).Floor())) + 4;
  // WidthRules has shown the covariance to exceed r²I, so there is no margin left to require.
  return MakePerturbAndRound(
      {IdentityBasis(top, key.public_key().degree()), r, epsilon, solver_at, solve_densely,
       2 + dense::DigitsOfBits(top_bits), pull_bits, [] {}},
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

void PreimagePlan::DrawTop(std::span<const Center> centers, std::span<const PreimageRequest> preimages,
                           std::span<IntegerVector> out) const {
  std::array<std::optional<Key>, LatticeMethod::kMaxBatch> keys;
  std::array<DrawRequest, LatticeMethod::kMaxBatch> requests;
  for (size_t i = 0; i < centers.size(); ++i) {
    const Key* own = &keys[i].emplace(preimages[i].perturbation_key->Derive("gadget top", {}, 0));
    requests[i] = {&centers[i], own, own, nullptr, nullptr, &out[i]};
  }
  top_perturbation->Draw({requests.data(), centers.size()});
}

}  // namespace offcenter::internal
