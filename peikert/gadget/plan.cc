#include "offcenter/peikert/gadget/plan.h"

#include <cmath>

namespace offcenter::internal {
namespace {

// With p₂ and an extension a preimage has under 2^28 Ziggurat draws, which then stay within 2^-(λ+4).
constexpr int kZigguratMargin = 32;

Ziggurat MakeZiggurat(const Width& width, const GadgetOptions& options) {
  return {AsComponent(), width, {.security = options.security + kZigguratMargin}};
}

std::vector<std::vector<DigitStep>> StepsOf(const Gadget& gadget, const mpq_class& variance) {
  std::vector<std::vector<DigitStep>> steps;
  for (const Gadget::Block& block : gadget.blocks()) steps.push_back(DigitSteps(block, variance));
  return steps;
}

// The top block's integer draws stay within 2^-(λ+2). docs/internals/error-budget/gadget.md has the argument.
Guarantee GuaranteeFor(const GadgetOptions& options) {
  const double draws =
      std::ldexp(1.0 / 4 + 1.0 / 16, -options.security) + DigitDrawsDistance(size_t{1} << 28);
  return GuaranteeOf(GadgetSmoothing(options), 2, std::log2(draws));
}

}  // namespace

PreimagePlan::PreimagePlan(const GadgetKey& given_key, const GadgetWidths& given_widths,
                           const GadgetOptions& options)
    : key(given_key),
      widths(WidthRules(key, options).Check(key, given_widths)),
      steps(StepsOf(key.gadget(), widths.gadget_variance)),
      bottom_perturbation(MakeZiggurat(Width::Sigma(widths.w), options)),
      extension(MakeZiggurat(given_widths.bottom, options)),
      top_perturbation(key, widths, options),
      guarantee(GuaranteeFor(options)) {}

}  // namespace offcenter::internal
