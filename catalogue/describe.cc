#include <algorithm>
#include <cmath>

#include "offcenter/catalogue/sampler.h"

namespace offcenter::catalogue {
namespace {

using std::to_string;

std::string Line(std::string_view name, std::string_view value) {
  return std::string(name).append(": ").append(value) + "\n";
}

// Rounded up, as it is a bound.
std::string Hundredths(double bound) {
  return Rational(static_cast<long>(std::ceil(std::max(bound, -1e9) * 100)), 100).ToDecimal();
}

// A width of any size. The constant is 1/√(2π).
std::string SigmaOf(const Width& width) {
  return Rational(width.value().mpq() * (width.is_s() ? 0.3989422804014327 : 1)).ToDecimal(9);
}

std::string TextOf(const Option& option, const Options::Value& value) {
  if (const auto* width = std::get_if<Width>(&value)) return SigmaOf(*width);
  if (const auto* choice = std::get_if<std::string>(&value)) return *choice;
  const auto& number = std::get<Rational>(value);
  if (option.type == Option::Type::kSwitch) return number == 1 ? "yes" : "no";
  return number.IsInteger() ? number.ToString() : number.ToDecimal(9);
}

std::string ShapeOf(const LatticeSampler& sampler) {
  const Basis& basis = sampler.basis();
  std::string text = Line("n", to_string(basis.degree())) + Line("rank", to_string(basis.rank()));
  if (basis.columns() != basis.rank()) text += Line("columns", to_string(basis.columns()));
  const std::optional<Covariance>& covariance = sampler.covariance();
  if (!covariance) return text + Line("least_sigma", sampler.least_sigma().ToDecimal());
  return text + Line("covariance_n", to_string(covariance->degree())) +
         Line("covariance_size", to_string(covariance->size())) +
         Line("least_scale", LatticeSampler::LeastScale(basis, *covariance, sampler.options()).ToDecimal());
}

}  // namespace

std::string Sampler::Describe() const {
  const auto* lattice = As<LatticeSampler>();
  std::string text = Line("sampler", entry().name);
  if (lattice != nullptr && lattice->covariance()) {
    text += Line("widest_sigma", SigmaOf(width()));
  } else {
    text += Line("sigma", SigmaOf(width())) +
            Line(width().is_s() ? "exact_s" : "exact_sigma", width().value().ToString());
  }
  if (lattice != nullptr) text += ShapeOf(*lattice);
  for (const std::string_view name : entry().options) {
    const Option& option = OptionNamed(name);
    const Options::Value* value = options().Find(name);
    if (value != nullptr && entry().Uses(option, options())) text += Line(name, TextOf(option, *value));
    if (name == "r" && lattice != nullptr)
      text += Line("perturbation_width_log2", to_string(lattice->perturbation_log2()));
  }
  text += Line("security", to_string(security())) + Line("distance_log2", Hundredths(distance_log2()));
  if (lattice != nullptr) text += Line("ratio_log2", Hundredths(lattice->ratio_log2()));
  if (options().IsOn("constant_time")) text += Line("fallback_log2", Hundredths(lattice->fallback_log2()));
  return text + Line("table_bytes", to_string(table_bytes())) +
         Line("stream_version", to_string(kStreamVersion));
}

}  // namespace offcenter::catalogue
