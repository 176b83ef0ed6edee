#include "offcenter/sampler/hardened/convolution_plan.h"

#include <optional>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/hardened/isochronous_table.h"

namespace offcenter::internal {
namespace {

constexpr int kGreatestAlone = 64;
constexpr int kGreatestBase = 32;

// ⌊σ²·4^bits⌋.
Integer ScaledVariance(const Width& width, long bits) {
  if (!width.is_s())
    return Rational(mpq_class(width.value().mpq() * width.value().mpq()) << (2 * bits)).Floor();
  return Refine(2 * bits + 192, "the variance of a convolution", [&](long precision) {
    Ball variance = SigmaBall(width, precision);
    arb_sqr(variance, variance, precision);
    arb_mul_2exp_si(variance, variance, 2 * bits);
    return variance.Floor();
  });
}

// σ²/b².
Integer Gain(const std::vector<int64_t>& multipliers) {
  Integer gain = 1;
  for (size_t i = multipliers.size(); i-- > 0;) gain = 1 + gain * (multipliers[i] * multipliers[i]);
  return gain;
}

// Raises them in turn, as long as b² ≥ η²·(t² + 1) for the greatest, with η² = (λ + 10)/28. Past
// kGreatestBase it may as well stop, since b is then too wide in any case.
std::vector<int64_t> Multipliers(size_t count, const Integer& variance, const Integer& unit, int security) {
  std::vector<int64_t> multipliers(count, 1);
  for (size_t i = 0;; i = (i + 1) % count) {
    const int64_t raised = ++multipliers[i];
    if (raised <= kGreatestBase &&
        28 * variance >= (security + 10) * (raised * raised + 1) * Gain(multipliers) * unit)
      continue;
    --multipliers[i];
    return multipliers;
  }
}

// Digits. Each X_i is an exact inversion, so the bound of cdt/parameters.cc holds: (K + 1 + b²/K)·2^-L for
// any integer K with ρ(K) ≤ 2^-(L+1), as K² ≥ 1.39·(L + 1)·b² ensures.
//
// Smoothing. If Y has a width w ≥ b, then X + t·Y gives z the right weight times a sum of ρ over a coset of
// Z, at the width τ with 1/τ² = t²/b² + 1/w². So τ² ≥ (λ + 10)/28 but for the rounding of b, and by Poisson's
// formula that sum is constant to within 2.01·exp(-2π²τ²) < 2^-(λ+9). That moves the law by less than
// 2^-(λ+7.9).
//
// Rounding b moves σ by less than one part in 2^(λ+40), and the law by less than twice that.
double PlanDistanceLog2(const ConvolutionPlan& plan, int security) {
  const long digits = 8L * plan.draw_bytes;
  const mpq_class square = ScaledVariance(plan.base, 0) + 1;
  const Integer reach = sqrt(Rational(square * (digits + 1) * 139 / 100).Floor()) + 1;
  const auto joins = static_cast<long>(plan.multipliers.size());
  const mpq_class each = mpq_class(reach + 1 + square / reach) >> digits;
  const mpq_class join = (mpq_class(11, 10) >> (security + 8)) + (mpq_class(1) >> (security + 39));
  Ball log(Rational(each * (joins + 1) + join * joins), 64);
  arb_log_base_ui(log, log, 2, 64);
  return log.UpperDouble();
}

}  // namespace

ConvolutionPlan::ConvolutionPlan(const Width& width, int security)
    : base(width), draw_bytes(IsochronousTable::DrawBytes(security)) {
  if (width.CompareSigma(kGreatestAlone) > 0) {
    const long bits = security + 40;
    const Integer variance = ScaledVariance(width, bits);
    const Integer unit = Integer(1) << (2 * bits);
    while (variance > unit * kGreatestBase * kGreatestBase * Gain(multipliers)) {
      multipliers = Multipliers(multipliers.size() + 1, variance, unit, security);
    }
    base = Width::Sigma(Rational(sqrt(variance / Gain(multipliers)), Integer(1) << bits));
  }
  distance_log2 = PlanDistanceLog2(*this, security);
}

}  // namespace offcenter::internal
