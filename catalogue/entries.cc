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

// Each of the two switches is the other's opposite. A sampler reports and saves only `strict`.
HardenedForm FormOf(const Options& options) {
  const std::optional<int64_t> strict = options.Whole("strict");
  const std::optional<int64_t> two_path = options.Whole("two_path");
  if (strict && strict == two_path) throw InvalidArgument("strict and two_path contradict each other");
  return strict == 0 || two_path == 1 ? HardenedForm::kTwoPath : HardenedForm::kStrict;
}

Made BuildHardened(const Request& r) {
  HardenedZigguratOptions options = {.security = SecurityOf(r.options), .form = FormOf(r.options)};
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
                              LatticeOptionsOf(r.entry, r.options)));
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
    if (HasRounding(algorithm))
      entry.options = {"constant_time", "center_bits",  "r", "rounding", "tables",
                       "lookup_bytes",  "taylor_degree"};
    entry.options.emplace_back("smoothing");
    entry.takes_covariance = algorithm == LatticeAlgorithm::kPeikert;
    all.push_back({entry, BuildLattice});
  }
  for (const Recipe& recipe : internal::TrapdoorRecipes()) all.push_back(recipe);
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
  RequireTaken(listed, request.options);
  const auto recipe = std::ranges::find(Recipes(), &listed, [](const Recipe& one) { return &one.entry; });
  return catalogue::Sampler(recipe->build(request));
}

namespace catalogue {

Sampler::Sampler(const AnySampler& sampler)
    : adapter_(std::visit([](const auto& one) {
 using internal::Adapt;
 using offcenter::Adapt;
 return Adapt(one); }, sampler)) {}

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
  throw InvalidArgument(std::string(domain == Domain::kTrapdoor ? "the kind of key"
                        : domain == Domain::kLattice ? "the algorithm over a lattice" : "the algorithm over the integers") + " must be " +
                        Alternatives(Names(domain)) + ", got '" + std::string(name) + "'");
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

void RequireTaken(const Entry& entry, const Options& options) {
  for (const auto& [name, value] : options.values()) {
    if (!entry.Takes(name)) throw InvalidArgument(name + " does not apply to " + std::string(entry.name));
  }
}

LatticeAlgorithm LatticeAlgorithmOf(const Entry& entry) {
  return *std::ranges::find(LatticeAlgorithms(), EntryNamed(entry.name, Domain::kLattice).name,
                            [](LatticeAlgorithm algorithm) { return NameOf(algorithm); });
}

LatticeOptions LatticeOptionsOf(const Entry& entry, const Options& options) {
  RequireTaken(EntryNamed(entry.name, Domain::kLattice), options);
  return {
      .security = SecurityOf(options),
      .rounding = ResolverNamed(options.Get<std::string>("rounding").value_or("lazy")),
      .r = options.Get<Width>("r"),
      .tables = CdtOptionsOf(options),
      .smoothing = options.Get<Rational>("smoothing"),
      .constant_time = options.IsOn("constant_time"),
      .center_bits = static_cast<int>(options.Whole("center_bits").value_or(LatticeOptions().center_bits))};
}

}  // namespace catalogue
}  // namespace offcenter
