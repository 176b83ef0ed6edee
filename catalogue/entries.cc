// The catalogue itself. A new sampler over Z adds one function that adapts it, and one recipe. A new lattice
// method adds nothing.
#include <string>

#include "offcenter/catalogue/fixed_dynamic.h"
#include "offcenter/catalogue/recipe.h"

namespace offcenter {
namespace {

using catalogue::Domain;
using catalogue::Entry;
using catalogue::Options;
using internal::Made;
using internal::Recipe;
using internal::Request;
using internal::SecurityOf;

constexpr std::pair<Resolver, std::string_view> kResolvers[] = {
    {Resolver::kTwin, "twin"}, {Resolver::kLazy, "lazy"}, {Resolver::kTaylor, "taylor"}};

std::string_view ResolverName(Resolver resolver) {
  return std::ranges::find(kResolvers, resolver, [](const auto& pair) { return pair.first; })->second;
}

Resolver ResolverNamed(std::string_view name) {
  return std::ranges::find(kResolvers, name, [](const auto& pair) { return pair.second; })->first;
}

CdtOptions CdtOptionsOf(const Options& options) {
  CdtOptions cdt = {.security = SecurityOf(options), .centers = options.Whole("tables")};
  cdt.lookup_bytes = static_cast<int>(options.Whole("lookup_bytes").value_or(cdt.lookup_bytes));
  cdt.degree = static_cast<int>(options.Whole("taylor_degree").value_or(cdt.degree));
  return cdt;
}

void SetKnobs(const CdtOptions& cdt, Options& options) {
  options.Set("tables", cdt.centers.value_or(1)).Set("lookup_bytes", cdt.lookup_bytes);
  options.Set("taylor_degree", cdt.degree);
}

template <typename T>
auto OverZ(const T& sampler, std::string_view name) {
  auto made = std::make_shared<internal::AdaptedOverZ<T>>(sampler);
  made->entry = &EntryNamed(name, Domain::kIntegers);
  made->options.Set("security", sampler.security());
  return made;
}

Made Adapt(const Cdt& cdt) {
  const auto made = OverZ(cdt, ResolverName(cdt.resolver()));
  SetKnobs(cdt.options(), made->options);
  return made;
}

Made BuildCdt(const Request& r) {
  return Adapt(Cdt(r.saved, ResolverNamed(r.entry.name), *r.width, CdtOptionsOf(r.options)));
}

Made Adapt(const Ziggurat& ziggurat) {
  const auto made = OverZ(ziggurat, "ziggurat");
  made->options.Set("rectangles", ziggurat.rectangles())
      .Set("straight_line", ziggurat.options().straight_line);
  made->options.Set("precompute_rho", ziggurat.options().precompute_rho);
  made->derives_tables = true;
  return made;
}

// To check that a saved stack is sound costs as much as to build it.
Made BuildZiggurat(const Request& r) {
  const ZigguratOptions options = {SecurityOf(r.options), r.options.Whole("rectangles"),
                                   r.options.IsOn("straight_line"), r.options.IsOn("precompute_rho")};
  const std::optional<int64_t> budget = r.options.Whole("memory");
  return Adapt(budget ? Ziggurat::WithMemoryBudget(*r.width, *budget, options) : Ziggurat(*r.width, options));
}

Made Adapt(const HardenedZiggurat& ziggurat) {
  const auto made = OverZ(ziggurat, "ziggurat-hardened");
  made->options.Set("rectangles", ziggurat.rectangles())
      .Set("strict", ziggurat.form() == HardenedForm::kStrict);
  made->derives_tables = true;
  return made;
}

Made BuildHardened(const Request& r) {
  HardenedZigguratOptions options = {
      .security = SecurityOf(r.options),
      .form = internal::IsStrict(r.options) ? HardenedForm::kStrict : HardenedForm::kTwoPath};
  options.rectangles = static_cast<int>(r.options.Whole("rectangles").value_or(options.rectangles));
  return Adapt(HardenedZiggurat(r.saved, *r.width, options));
}

Made Adapt(const Isochronous& isochronous) {
  const auto made = OverZ(isochronous, "isochronous");
  made->int64_room = Integer(1) << 62;
  return made;
}

Made BuildIsochronous(const Request& r) {
  return Adapt(Isochronous(r.saved, *r.width, {SecurityOf(r.options)}));
}

Made BuildDynamic(const Request& r) {
  return OverZ(internal::FixedDynamic(*r.width, {SecurityOf(r.options)}), "dynamic");
}

Made BuildLattice(const Request& r) {
  return internal::Adapt(LatticeSampler(r.saved, LatticeAlgorithmOf(r.entry), *r.basis, *r.width,
                                        internal::ToLatticeOptions(r.options)));
}

std::vector<Recipe> ListRecipes() {
  std::vector<Recipe> all;
  // clang-format off
  for (const auto& resolver : kResolvers) {
    all.push_back({{.name = resolver.second, .least_sigma = "0.1", .greatest_sigma = "1024",
                    .options = {"tables", "lookup_bytes", "taylor_degree"}, .has_quantile = true}, BuildCdt});
  }
  all.push_back({{.name = "ziggurat", .least_sigma = "0.3", .greatest_sigma = "2^4096",
                  .options = {"rectangles", "memory", "straight_line", "precompute_rho"},
                  .integer_centers_only = true}, BuildZiggurat});
  all.push_back({{.name = "ziggurat-hardened", .least_sigma = "1", .greatest_sigma = "2^24",
                  .options = {"rectangles", "strict", "two_path"}, .integer_centers_only = true,
                  .seekable = false}, BuildHardened});
  all.push_back({{.name = "isochronous", .least_sigma = "1.2", .greatest_sigma = "2^49"}, BuildIsochronous});
  all.push_back({{.name = "dynamic", .least_sigma = "0.1", .greatest_sigma = "2^4096", .savable = false,
                  .has_quantile = true}, BuildDynamic});
  // clang-format on
  for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
    Entry entry = {NameOf(algorithm), Domain::kLattice, "0", "2^4096"};
    entry.options = {"constant_time", "center_bits"};
    if (HasRounding(algorithm))
      entry.options.insert(entry.options.end(), {"r", "rounding", "tables", "lookup_bytes", "taylor_degree"});
    entry.options.emplace_back("smoothing");
    entry.takes_covariance = algorithm == LatticeAlgorithm::kPeikert;
    all.push_back({entry, BuildLattice});
  }
  for (const Recipe& recipe : internal::TrapdoorRecipes()) all.push_back(recipe);
  const auto add_core = [&](std::string_view name, std::vector<std::string_view> options) {
    all.push_back({{name, Domain::kHardware, "0.1", "1024", std::move(options)}});
    all.back().entry.savable = false;
  };
  // In the order of HardwareAlgorithm.
  add_core("ziggurat", {"strict", "two_path"});
  add_core("rejection", {"strict", "two_path"});
  add_core("cdt", {"strict", "two_path", "fraction_bits", "integer_bits"});
  add_core("baseline-box-muller", {});
  return all;
}

const std::vector<Recipe>& Recipes() {
  // Never destroyed: a sampler in another thread may outlive main.
  static const auto& recipes = *new std::vector(ListRecipes());
  return recipes;
}

}  // namespace

int internal::SecurityOf(const Options& options) {
  return static_cast<int>(options.Whole("security").value_or(kDefaultSecurity));
}

// A sampler reports and saves only `strict`.
bool internal::IsStrict(const Options& options) {
  const std::optional<int64_t> strict = options.Whole("strict");
  const std::optional<int64_t> two_path = options.Whole("two_path");
  if (strict && strict == two_path) throw InvalidArgument("strict and two_path contradict each other");
  return strict != 0 && two_path != 1;
}

LatticeOptions internal::ToLatticeOptions(const Options& options) {
  return {
      .security = SecurityOf(options),
      .rounding = ResolverNamed(options.Get<std::string>("rounding").value_or("lazy")),
      .r = options.Get<Width>("r"),
      .tables = CdtOptionsOf(options),
      .smoothing = options.Get<Rational>("smoothing"),
      .constant_time = options.IsOn("constant_time"),
      .center_bits = static_cast<int>(options.Whole("center_bits").value_or(LatticeOptions().center_bits))};
}

Made internal::Adapt(const LatticeSampler& sampler) {
  const auto made = std::make_shared<internal::Adapted<LatticeSampler, Adapter>>(sampler);
  made->entry = &EntryNamed(NameOf(sampler.algorithm()), Domain::kLattice);
  made->options.Set("security", sampler.security());
  if (const auto& smoothing = sampler.options().smoothing) made->options.Set("smoothing", *smoothing);
  if (HasRounding(sampler.algorithm())) made->options.Set("r", sampler.r());
  if (sampler.options().constant_time) {
    made->options.Set("constant_time", 1).Set("center_bits", sampler.options().center_bits);
  } else if (HasRounding(sampler.algorithm())) {
    made->options.SetText("rounding", ResolverName(sampler.rounding().resolver()));
    SetKnobs(sampler.rounding().options(), made->options);
  }
  return made;
}

catalogue::Sampler internal::Build(const Request& request) {
  const Domain domain = request.key != nullptr     ? Domain::kTrapdoor
                        : request.basis != nullptr ? Domain::kLattice
                                                   : Domain::kIntegers;
  const Entry& listed = EntryNamed(request.entry.name, domain);
  const auto recipe = std::ranges::find(Recipes(), &listed, [](const Recipe& one) { return &one.entry; });
  return catalogue::Sampler(recipe->build(request));
}

namespace catalogue {

Sampler::Sampler(const AnySampler& sampler)
    : adapter_(std::visit(
          [](const auto& one) {
            using internal::Adapt;
            using offcenter::Adapt;
            return Adapt(one);
          },
          sampler)) {}

std::vector<const Entry*> Entries() {
  std::vector<const Entry*> entries;
  for (const Recipe& recipe : Recipes()) entries.push_back(&recipe.entry);
  return entries;
}

std::vector<std::string_view> Names(Domain domain) {
  std::vector<std::string_view> names;
  for (const Recipe& recipe : Recipes()) {
    if (recipe.entry.domain == domain) names.push_back(recipe.entry.name);
  }
  return names;
}

const Entry& EntryNamed(std::string_view name, Domain domain) {
  for (const Recipe& recipe : Recipes()) {
    if (recipe.entry.domain == domain && recipe.entry.name == name) return recipe.entry;
  }
  throw InvalidArgument("the algorithm " + std::string(PhraseOf(domain)) + " must be " +
                        Alternatives(Names(domain)) + ", got '" + std::string(name) + "'");
}

std::string_view PhraseOf(Domain domain) {
  constexpr std::string_view kPhrases[] = {"over the integers", "over a lattice", "under a key",
                                           "for a gadget's digits", "of an FPGA core"};
  return kPhrases[static_cast<size_t>(domain)];
}

bool Entry::Takes(const Width& width) const {
  return width.CompareSigma(Rational::Parse(least_sigma)) >= 0 &&
         width.CompareSigma(Rational::Parse(greatest_sigma)) <= 0;
}

bool Entry::Uses(const Option& option, const Options& others) const {
  return Takes(option.name) && !others.IsOn(option.unless) &&
         (option.needs.empty() || option.needs == name || others.IsOn(option.needs) ||
          others.Get<std::string>("rounding") == option.needs);
}

void RequireUsed(const Entry& entry, const Options& options, const Options& over) {
  const Options all = Options(over).SetAll(options);
  for (const auto& [name, value] : options.values()) {
    const Option& option = OptionNamed(name);
    // A switch that is off is as good as left out.
    if (entry.Uses(option, all) || (option.type == Option::Type::kSwitch && !all.IsOn(name))) continue;
    if (!entry.Takes(name)) throw InvalidArgument(name + " does not apply to " + std::string(entry.name));
    if (all.IsOn(option.unless))
      throw InvalidArgument(name + " does not go with " + std::string(option.unless));
    throw InvalidArgument(name + " applies only to " + std::string(option.needs));
  }
}

LatticeAlgorithm LatticeAlgorithmOf(const Entry& entry) {
  return *std::ranges::find(LatticeAlgorithms(), EntryNamed(entry.name, Domain::kLattice).name,
                            [](LatticeAlgorithm algorithm) { return NameOf(algorithm); });
}

LatticeOptions LatticeOptionsOf(const Entry& entry, const Options& options) {
  RequireUsed(EntryNamed(entry.name, Domain::kLattice), options);
  return internal::ToLatticeOptions(options);
}

}  // namespace catalogue
}  // namespace offcenter
