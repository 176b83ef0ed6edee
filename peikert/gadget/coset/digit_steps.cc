#include "offcenter/peikert/gadget/coset/digit_steps.h"

#include <algorithm>

#include "offcenter/sampler/quantile/ladder.h"

namespace offcenter::internal {

std::vector<DigitStep> DigitSteps(const Gadget::Block& gadget, const mpq_class& variance) {
  std::vector<DigitStep> steps;
  int64_t power = 1;
  Integer sum = 1;
  for (size_t i = 1; i < gadget.digits; ++i) {
    power *= gadget.base;
    const Integer next = sum + Integer(power) * power;
    steps.push_back({Width::Sigma(RootBelow(variance * sum / next)), Rational(power, next).mpq(), power});
    sum = next;
  }
  const Integer q = gadget.q;
  steps.push_back({Width::Sigma(RootBelow(variance * sum / (q * q))), Rational(-1, q).mpq(), -gadget.q});
  std::ranges::reverse(steps);
  return steps;
}

std::vector<Integer> ExactDigits(std::span<const DigitStep> steps, std::span<const int64_t> values, Rng& rng,
                                 bool by_arb_alone) {
  const quantile::Kernels& kernels = quantile::Kernels::Active();
  const auto draw = [&](const Width& width, const Rational& center) {
    const quantile::Uniform p(rng);
    DynamicCounters unread;
    return by_arb_alone ? quantile::DrawExactly(width, center, p)
                        : quantile::ExactQuery(width, center).Decide(kernels, p, unread);
  };
  // t is kept in the place of z_0.
  std::vector<Integer> z(values.begin(), values.end());
  z.resize(steps.size() * values.size());
  for (size_t s = 0; s < steps.size(); ++s) {
    for (size_t c = 0; c < values.size(); ++c) {
      Integer digit = draw(steps[s].width, Rational(z[c] * steps[s].scale));
      z[c] -= digit * steps[s].weight;
      if (s > 0) z[(steps.size() - s) * values.size() + c] = std::move(digit);
    }
  }
  return z;
}

// docs/internals/error-budget/gadget.md has the two terms.
double DigitDrawsDistance(size_t draws) { return static_cast<double>(draws) * 0x1p-370; }

}  // namespace offcenter::internal
