#include "offcenter/peikert/methods/rounding/rounding_method.h"

#include <bit>
#include <cmath>
#include <string>

#include "offcenter/sampler/core/process_cache.h"

namespace offcenter::internal {
namespace {

Ziggurat SharedZiggurat(int log_w, int security) {
  return *OncePerProcess(std::to_string(log_w) + ' ' + std::to_string(security), [&] {
    return Ziggurat(AsComponent(), Width::Sigma(Integer(Integer(1) << log_w)), {.security = security});
  });
}

// Saved tables may be false, so they serve no other sampler.
Cdt SharedCdt(Resolver resolver, const Width& r, const CdtOptions& options, const Tables& saved) {
  const auto make = [&] { return Cdt(saved, resolver, r, options); };
  if (!saved.all().empty()) return make();
  const auto& [security, centers, lookup_bytes, degree] = options;
  std::string key = r.name() + ' ' + r.value().ToString() + ' ' + (centers ? std::to_string(*centers) : "");
  for (const int knob : {static_cast<int>(resolver), security, lookup_bytes, degree})
    key += ' ' + std::to_string(knob);
  return *OncePerProcess(std::move(key), make);
}

// The 2kN integer draws of a vector together stay within 2^-(λ+2).
IntegerSamplers MakeIntegerSamplers(size_t count, const LatticeOptions& options, int log_w,
                                    const Tables& saved) {
  const int security = options.security + 3 + static_cast<int>(std::bit_width(count - 1));
  CdtOptions tables = options.tables;
  tables.security = security;
  return {SharedZiggurat(log_w, security), SharedCdt(options.rounding, *options.r, tables, saved)};
}

Guarantee GuaranteeFor(const IntegerSamplers& samplers, size_t count, const LatticeOptions& options,
                       int default_epsilons) {
  const double draws = static_cast<double>(count) * (std::exp2(samplers.perturbation.distance_log2()) +
                                                     std::exp2(samplers.rounding.distance_log2()));
  const Rational epsilon = SmoothingOf(options);
  Guarantee guarantee = GuaranteeOf(epsilon, 2, std::log2(draws));
  if (!options.smoothing)
    guarantee.distance_log2 = std::log2((default_epsilons * epsilon.ToDouble() + draws) * 1.0001);
  return guarantee;
}

}  // namespace

RoundingMethod::RoundingMethod(const RoundingTask& task, int log_w)
    : basis_(task.problem.basis),
      log_w_(log_w),
      samplers_(MakeIntegerSamplers(basis_.coordinate_count(), task.options, log_w, task.saved)),
      guarantee_(GuaranteeFor(samplers_, basis_.coordinate_count(), task.options, task.default_epsilons)),
      ball_(task.problem, log_w) {}

void RoundingMethod::DrawExactly(const DrawRequest& request) const {
  ++ball_roundings;
  const WipedNumbers<Integer> z(
      ball_.Round(*request.center, *request.perturbation_key, *request.rounding_key, samplers_));
  if (WriteExactly(request, basis_, z)) ++flint_products;
}

}  // namespace offcenter::internal
