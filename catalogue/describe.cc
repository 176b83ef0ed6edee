#include <algorithm>
#include <cmath>

#include "offcenter/catalogue/trapdoors.h"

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

// A width of any size.
std::string SigmaOf(const Width& width) {
  return Rational(width.value().mpq() * width.sigma_per_unit()).ToDecimal(9);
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
  if (basis.gram() != nullptr) text += Line("gram", "yes");
  if (basis.denominator() != 1) text += Line("denominator", basis.denominator().get_str());
  const std::optional<Covariance>& covariance = sampler.covariance();
  if (!covariance) return text + Line("least_sigma", sampler.least_sigma().ToDecimal());
  return text + Line("covariance_n", to_string(covariance->degree())) +
         Line("covariance_size", to_string(covariance->size())) +
         Line("least_scale", LatticeSampler::LeastScale(basis, *covariance, sampler.options()).ToDecimal());
}

std::string WidthLines(const std::string& prefix, const Width& width) {
  return Line(prefix + "sigma", SigmaOf(width)) +
         Line("exact_" + prefix + width.name(), width.value().ToString());
}

std::string ShapeOf(const GadgetPreimageSampler& sampler) {
  const GadgetKey& key = sampler.key();
  const std::optional<Width>& bottom = sampler.parameters().bottom_width;
  const size_t drop = key.gadget().drop();
  return (bottom ? WidthLines("bottom_", *bottom) : "") +
         (drop > 0 ? WidthLines("first_", sampler.first_width()) : "") + Line("n", to_string(key.degree())) +
         Line("rank", to_string(key.rank())) + Line("base", to_string(key.base())) +
         Line("digits", to_string(key.digits())) +
         (drop > 0 ? Line("drop", to_string(drop)) + Line("tag_bound", key.terms().tag_bound.ToString())
                   : "") +
         (key.gadget().order() == GadgetOrder::kRows ? "" : Line("order", NameOf(key.gadget().order()))) +
         Line("least_sigma", GadgetPreimageSampler::LeastSigma(sampler.key(), sampler.options(), bottom,
                                                               sampler.parameters().first_width)
                                 .ToDecimal());
}

std::string ShapeOf(const GadgetCosetSampler& sampler) {
  const Rational least = GadgetCosetSampler::LeastSigma(sampler.moduli(), sampler.base(), sampler.options());
  return Line("q", sampler.moduli().ToString()) + Line("base", to_string(sampler.base())) +
         Line("digits", to_string(sampler.digits())) + Line("least_sigma", least.ToDecimal());
}

// A first width that this key takes may be too narrow for others within its bound.
std::string PublishedLine(const TrapdoorKey& key, const Options& options) {
  try {
    return Line("published_sigma", PublishedSigma(key, options).ToDecimal(20));
  } catch (const OutOfRange&) {
    return "";
  }
}

std::string KeyLines(const TrapdoorSampler& sampler, const TrapdoorKey& key, const Options& options,
                     const GadgetVariant& variant) {
  const std::string own = key.parameters().ToString();
  const Hardness hardness = sampler.EstimateHardness();
  return Line("q", sampler.moduli().ToString()) +
         Line("dimension", to_string(sampler.preimage_size(variant))) +
         Line("expected_norm", Rational(sampler.expected_norm(variant)).ToDecimal()) +
         (key.parameters().width ? "" : PublishedLine(key, options)) +
         (own.empty() ? "" : Line("key_parameters", own)) +
         Line("rough_hardness_bits", to_string(hardness.bits())) +
         Line("rough_key_recovery_bits", to_string(hardness.key_recovery_bits)) +
         Line("rough_forgery_bits", to_string(hardness.forgery_bits)) +
         Line("forging_is_trivial", hardness.forging_is_trivial ? "yes" : "no");
}

std::string TotalLines(const Guarantee& guarantee, double queries, int security, bool has_ratio) {
  const Guarantee::Total total = guarantee.Over(queries, security);
  std::string text = Line("queries_log2", Hundredths(std::log2(queries))) +
                     Line("total_distance_log2", Hundredths(total.distance_log2));
  if (!has_ratio) return text;
  const double loss = total.renyi_loss_log2;
  return text + Line("renyi_order", to_string(total.renyi_order)) +
         Line("renyi_loss_log2", loss < 1e6 ? Hundredths(loss) : Rational(loss * 1.01).ToDecimal(3)) +
         Line("total_draws_distance_log2", Hundredths(std::max(total.draws_log2, -1024.0)));
}

}  // namespace

std::string Sampler::Describe(std::optional<double> queries, const GadgetVariant& variant) const {
  // Preimages under an NTRU key are vectors of its lattice.
  const auto* ntru = As<PreimageSampler>();
  const auto* gadget = As<GadgetPreimageSampler>();
  const Sampler inner = ntru != nullptr ? Sampler(ntru->lattice_sampler()) : *this;
  const auto* lattice = inner.As<LatticeSampler>();

  std::string text = Line("sampler", inner.entry().name);
  text += lattice != nullptr && lattice->covariance() ? Line("widest_sigma", SigmaOf(width()))
                                                      : WidthLines("", width());
  if (lattice != nullptr) text += ShapeOf(*lattice);
  if (gadget != nullptr) text += ShapeOf(*gadget);
  if (const auto* coset = As<GadgetCosetSampler>()) text += ShapeOf(*coset);
  if (const auto* trapdoor = As<TrapdoorSampler>())
    text += KeyLines(*trapdoor, KeyOf(*this), options(), variant);
  const Options used = inner.options();
  for (const std::string_view name : inner.entry().options) {
    const Options::Value* value = used.Find(name);
    if (value != nullptr && !name.starts_with("bottom_") && !name.starts_with("first_"))
      text += Line(name, TextOf(OptionNamed(name), *value));
    if (name == "r" && lattice != nullptr)
      text += Line("perturbation_width_log2", to_string(lattice->perturbation_log2()));
  }
  const bool has_ratio = entry().domain != Domain::kIntegers;
  text += Line("security", to_string(security())) + Line("distance_log2", Hundredths(distance_log2()));
  if (has_ratio) text += Line("ratio_log2", Hundredths(guarantee().ratio_log2));
  if (used.IsOn("constant_time")) text += Line("fallback_log2", Hundredths(fallback_log2()));
  if (queries) text += TotalLines(guarantee(), *queries, security(), has_ratio);
  return text + Line("table_bytes", to_string(table_bytes())) +
         Line("stream_version", to_string(kStreamVersion));
}

}  // namespace offcenter::catalogue
