// The trapdoors' part of the catalogue. A new kind of key adds its recipe here.
#include "offcenter/catalogue/trapdoors.h"

#include "offcenter/catalogue/recipe.h"
#include "offcenter/catalogue/schemes.h"

namespace offcenter {
namespace {

using catalogue::Domain;
using catalogue::Entry;
using catalogue::Options;
using internal::Made;
using internal::Request;

// Each is two options, as σ and as s.
const std::pair<const char*, std::optional<Width> PreimageParameters::*> kFurtherWidths[] = {
    {"bottom_", &PreimageParameters::bottom_width}, {"first_", &PreimageParameters::first_width}};

Options OptionsOf(const PreimageParameters& parameters, const Entry& entry) {
  Options options;
  options.Set("security", parameters.security);
  if (entry.Takes("sampler")) options.SetText("sampler", NameOf(parameters.algorithm));
  if (parameters.smoothing) options.Set("smoothing", *parameters.smoothing);
  if (parameters.r) options.Set("r", *parameters.r);
  if (parameters.constant_time) options.Set("constant_time", 1);
  for (const auto& [prefix, member] : kFurtherWidths) {
    if (const std::optional<Width>& width = parameters.*member)
      options.Set(prefix + width->name(), width->value());
  }
  return options;
}

const Entry& MethodOf(const Options& options) {
  const std::string_view by_default = NameOf(PreimageParameters().algorithm);
  return EntryNamed(options.Get<std::string>("sampler").value_or(std::string(by_default)), Domain::kLattice);
}

std::optional<Width> WidthIn(const Options& options, const std::string& prefix) {
  const auto sigma = options.Get<Rational>(prefix + "sigma");
  const auto s = options.Get<Rational>(prefix + 's');
  if (sigma && s) throw InvalidArgument("give " + prefix + "sigma or " + prefix + "s, and not both");
  if (sigma) return Width::Sigma(*sigma);
  return s ? std::optional(Width::S(*s)) : std::nullopt;
}

PreimageParameters ParametersOf(const std::optional<Width>& width, const Options& options) {
  PreimageParameters parameters = {width,
                                   internal::SecurityOf(options),
                                   options.Get<Rational>("smoothing"),
                                   LatticeAlgorithmOf(MethodOf(options)),
                                   options.Get<Width>("r"),
                                   options.IsOn("constant_time")};
  for (const auto& [prefix, member] : kFurtherWidths) parameters.*member = WidthIn(options, prefix);
  return parameters;
}

PreimageOptions NtruOptionsOf(const Options& options) {
  return {LatticeAlgorithmOf(MethodOf(options)), internal::ToLatticeOptions(options)};
}

GadgetOptions GadgetOptionsOf(const Options& options) {
  return {internal::SecurityOf(options), options.Get<Rational>("smoothing")};
}

const Entry& EntryOf(const TrapdoorKey& key) { return EntryNamed(key.kind(), Domain::kTrapdoor); }

// Null if none is named.
const catalogue::Scheme* SchemeOf(const TrapdoorKey& key, const Options& given) {
  const std::optional<std::string> name = given.Get<std::string>("scheme");
  const catalogue::Scheme* scheme = name ? &catalogue::SchemeNamed(*name) : nullptr;
  if (scheme != nullptr) scheme->RequireFit(key);
  return scheme;
}

[[noreturn]] void RefuseBeside(const catalogue::Scheme& scheme, const std::string& what) {
  throw InvalidArgument("the scheme " + std::string(scheme.name) + " fixes " + what + "; leave that out");
}

// The key's own, or a scheme's in their place. What a scheme fixes may be given too, but not otherwise.
Options BaseOptions(const TrapdoorKey& key, const Options& given) {
  Options own = OptionsOf(key.parameters(), EntryOf(key));
  const catalogue::Scheme* scheme = SchemeOf(key, given);
  if (scheme == nullptr) return own;
  Options options = OptionsOf(scheme->parameters(), EntryOf(key)).Unset("security");
  const auto is_open = [](std::string_view name) {
    return name == "scheme" || name == "security" || name == "constant_time" ||
           !catalogue::OptionNamed(name).changes_output;
  };
  for (const auto& [name, value] : given.values()) {
    const Options::Value* fixed = options.Find(name);
    if (!is_open(name) && (fixed == nullptr || *fixed != value)) RefuseBeside(*scheme, name);
  }
  Options kept = own;
  for (const auto& [name, value] : own.values()) {
    if (!is_open(name)) kept.Unset(name);
  }
  return options.SetAll(kept);
}

std::optional<Width> WidthOverOwn(const TrapdoorKey& key, const std::optional<Width>& width,
                                  const Options& given) {
  const catalogue::Scheme* scheme = SchemeOf(key, given);
  if (scheme == nullptr) return width ? width : key.parameters().width;
  std::optional<Width> fixed = scheme->parameters().width;
  if (width && width != fixed) RefuseBeside(*scheme, "the width at sigma = " + std::string(scheme->sigma));
  return fixed;
}

Options OverOwn(const TrapdoorKey& key, const Options& given) {
  Options options = BaseOptions(key, given);
  RequireUsed(EntryOf(key), given, options);
  for (const auto& further : kFurtherWidths) {
    const std::string prefix = further.first;
    if (WidthIn(given, prefix)) options.Unset(prefix + "sigma").Unset(prefix + 's');
  }
  options.SetAll(given).Unset("scheme");
  if (EntryOf(key).Takes("sampler")) RequireUsed(MethodOf(options), Options(options).Unset("sampler"));
  return options;
}

void RequireRecordable(const Options& options) {
  for (const auto& [name, value] : options.values()) {
    if (!catalogue::OptionNamed(name).changes_output)
      throw InvalidArgument(name + " changes no answer, so a key does not record it");
  }
}

template <typename T>
Made AdaptTrapdoor(const T& sampler) {
  const auto made = std::make_shared<internal::Adapted<T, internal::Adapter>>(sampler);
  made->entry = &EntryOf(sampler.key());
  made->options = OptionsOf(sampler.parameters(), *made->entry);
  return made;
}

Made BuildNtru(const Request& r) {
  return internal::Adapt(PreimageSampler(r.saved, r.key->As<NtruKey>(), r.width, NtruOptionsOf(r.options)));
}

Made BuildGadget(const Request& r) {
  return internal::Adapt(
      GadgetPreimageSampler::With(r.key->As<GadgetKey>(), ParametersOf(r.width, r.options)));
}

}  // namespace

// r stays unset unless it was given, or the sampler would no longer have its key's own parameters.
Made internal::Adapt(const PreimageSampler& sampler) {
  const Made made = AdaptTrapdoor(sampler);
  made->options.SetAll(Adapt(sampler.lattice_sampler())->options.Unset("r").Unset("center_bits"));
  return made;
}

Made internal::Adapt(const GadgetPreimageSampler& sampler) { return AdaptTrapdoor(sampler); }

Made internal::Adapt(const GadgetCosetSampler& sampler) {
  const auto made = std::make_shared<Adapted<GadgetCosetSampler, Adapter>>(sampler);
  made->entry = &EntryNamed("gadget-coset", Domain::kDigits);
  made->options =
      OptionsOf({.security = sampler.security(), .smoothing = sampler.options().smoothing}, *made->entry);
  return made;
}

std::vector<internal::Recipe> internal::TrapdoorRecipes() {
  // clang-format off
  return {{{.name = "ntru", .domain = Domain::kTrapdoor, .least_sigma = "0", .greatest_sigma = "2^4096",
            .options = {"sampler", "constant_time", "r", "rounding", "tables", "lookup_bytes",
                        "taylor_degree", "smoothing", "scheme"}}, BuildNtru},
          {{.name = "gadget", .domain = Domain::kTrapdoor, .least_sigma = "0", .greatest_sigma = "2^128",
            .options = {"bottom_sigma", "bottom_s", "first_sigma", "first_s", "smoothing", "scheme"}}, BuildGadget},
          {{.name = "gadget-coset", .domain = Domain::kDigits, .least_sigma = "0", .greatest_sigma = "2^128",
            .options = {"smoothing"}, .savable = false}}};
  // clang-format on
}

namespace catalogue {

GadgetOptions CosetOptionsOf(const Options& options) {
  RequireUsed(EntryNamed("gadget-coset", Domain::kDigits), options);
  return GadgetOptionsOf(options);
}

TrapdoorKey KeyOf(const Sampler& sampler) {
  if (const auto* ntru = sampler.Expect(Domain::kTrapdoor).As<PreimageSampler>()) return ntru->key();
  return sampler.As<GadgetPreimageSampler>()->key();
}

Sampler SamplerUnder(const TrapdoorKey& key, const std::optional<Width>& width, const Options& options) {
  return internal::Build({.entry = EntryOf(key),
                          .width = WidthOverOwn(key, width, options),
                          .options = OverOwn(key, options),
                          .key = &key});
}

Rational LeastSigma(const TrapdoorKey& key, const Options& options) {
  const Options all = OverOwn(key, options);
  if (key.kind() == "ntru") return PreimageSampler::LeastSigma(key.As<NtruKey>(), NtruOptionsOf(all));
  return GadgetPreimageSampler::LeastSigma(key.As<GadgetKey>(), GadgetOptionsOf(all), WidthIn(all, "bottom_"),
                                           WidthIn(all, "first_"));
}

Rational PublishedSigma(const TrapdoorKey& key, const Options& options) {
  const Options all = OverOwn(key, options);
  if (const Scheme* scheme = SchemeOf(key, options)) {
    if (key.is_secret()) SamplerUnder(key, std::nullopt, options);  // refuses a key that needs more
    return Rational::Parse(scheme->sigma);
  }
  if (key.kind() == "ntru") return PreimageSampler::PublishedSigma(key.As<NtruKey>(), NtruOptionsOf(all));
  const auto published = [&](const auto& gadget) {
    return GadgetPreimageSampler::PublishedSigma(gadget, GadgetOptionsOf(all), WidthIn(all, "bottom_"),
                                                 WidthIn(all, "first_"));
  };
  return key.is_secret() ? published(key.As<GadgetKey>()) : published(key.As<GadgetPublicKey>());
}

TrapdoorKey WithParameters(const TrapdoorKey& key, const std::optional<Width>& width,
                           const Options& options) {
  RequireRecordable(options);
  const Options all = OverOwn(key, options);
  const PreimageParameters parameters = ParametersOf(WidthOverOwn(key, width, options), all);
  TrapdoorKey other = key.kind() == "ntru" ? TrapdoorKey(key.As<NtruKey>().WithParameters(parameters))
                                           : TrapdoorKey(key.As<GadgetKey>().WithParameters(parameters));
  if (parameters != key.parameters()) SamplerUnder(other, std::nullopt, options);
  return other;
}

PreimageParameters GadgetParametersOf(const std::optional<Width>& width, const Options& options) {
  RequireRecordable(options);
  if (options.Find("scheme") != nullptr)
    throw InvalidArgument("a scheme fixes a key's form, so give only one of the two");
  RequireUsed(EntryNamed("gadget", Domain::kTrapdoor), options);
  return ParametersOf(width, options);
}

TrapdoorKey Delegate(const TrapdoorKey& parent, std::string_view identity,
                     const std::optional<GadgetExtension>& extension) {
  if (!parent.is_secret()) return parent.As<GadgetPublicKey>().Delegate(identity, extension);
  return GadgetPreimageSampler(parent.As<GadgetKey>()).Delegate(identity, extension);
}

}  // namespace catalogue
}  // namespace offcenter
