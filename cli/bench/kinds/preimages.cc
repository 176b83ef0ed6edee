// `bench preimage`: preimages under the user's key, or under keys that are made for the purpose.
#include <algorithm>
#include <memory>

#include "offcenter/cli/bench/kinds/comparison.h"
#include "offcenter/cli/bench/kinds/kinds.h"
#include "offcenter/cli/bench/kinds/lists.h"
#include "offcenter/cli/bench/kinds/series.h"
#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/flags/lattice_flags.h"
#include "offcenter/cli/flags/new_key.h"
#include "offcenter/cli/flags/sampler_source.h"

namespace offcenter::cli {
namespace {

// A key and its series. All their flags are read before the first key is made.
struct KeyPlan {
  std::string kind;
  std::string family;  // the kind, or a scheme's name without its N, so that its sizes make one series
  size_t degree;
  GenerateNewKey make;
  PreimageParameters own = {};
  const catalogue::Scheme* scheme = nullptr;
  std::vector<catalogue::Options> series = {};
};

KeyPlan PlanOf(const catalogue::Scheme& scheme, const GenerateNewKey& make) {
  std::string family(scheme.name);
  if (family.ends_with("-" + std::to_string(scheme.degree))) family.erase(family.rfind('-'));
  return {std::string(scheme.kind), family, scheme.degree, make, scheme.parameters(), &scheme};
}

void ForbidKeyShape(const Arguments& arguments, const std::string& source) {
  for (const FlagGroup& group : KeyShapeFlags()) {
    for (const Flag& flag : group.flags)
      arguments.Forbid({flag.name}, "is for a new key, and does not go with " + source);
  }
}

KeyPlan PlanOwnKey(const Arguments& arguments) {
  ForbidKeyShape(arguments, "--key");
  if (ForEachItem(arguments, "--scheme").size() > 1)
    throw InvalidArgument("--scheme takes one name beside --key");
  TrapdoorKey key = ReadSecretKeyFlag(arguments);
  const GenerateNewKey make = [key](Rng&) { return TrapdoorKey(key); };
  const catalogue::Scheme* scheme = ReadScheme(arguments);
  if (scheme == nullptr)
    return {std::string(key.kind()), std::string(key.kind()), key.degree(), make, key.parameters()};
  scheme->RequireFit(key);
  return PlanOf(*scheme, make);
}

// By increasing N.
std::vector<KeyPlan> PlanKeys(const Arguments& arguments) {
  if (arguments.Has("--key")) return {PlanOwnKey(arguments)};
  std::vector<KeyPlan> plans;
  const std::vector<std::string_view>& schemes = catalogue::OptionNamed("scheme").choices;
  for (const std::string& name : ReadNames(arguments, "--scheme", {schemes.begin(), schemes.end()}))
    plans.push_back(PlanOf(catalogue::SchemeNamed(name),
                           ReadNewKey(With(arguments, "--scheme", name), std::nullopt, {})));
  std::ranges::stable_sort(plans, {}, &KeyPlan::degree);
  if (!plans.empty()) return plans;
  const std::string kind = arguments.Has("--gadget") ? "gadget" : "ntru";
  for (const size_t degree :
       ReadDegrees(arguments.Has("--n") ? arguments : With(arguments, "--n", "512,1024")))
    plans.push_back(
        {kind, kind, degree, ReadNewKey(With(arguments, "--n", std::to_string(degree)), std::nullopt, {})});
  return plans;
}

void PlanSeries(const Arguments& arguments, std::vector<KeyPlan>& plans) {
  if (std::ranges::all_of(plans, [](const KeyPlan& plan) { return plan.kind == "gadget"; }))
    arguments.Forbid({"--sampler", "--rounding"}, "does not apply to a gadget key");
  SharedOptions shared(arguments);
  std::optional<Arguments> first;
  for (KeyPlan& plan : plans) {
    const Arguments named =
        plan.scheme != nullptr ? With(arguments, "--scheme", std::string(plan.scheme->name)) : arguments;
    const catalogue::Entry& entry = EntryNamed(plan.kind, catalogue::Domain::kTrapdoor);
    const std::vector<Form> forms =
        plan.kind == "gadget" ? std::vector<Form>{{&entry, Without(named, {"--sampler", "--rounding"})}}
                              : ReadLatticeForms(named, NameOf(plan.own.algorithm));
    for (const Form& form : forms) {
      plan.series.push_back(
          ReadTrapdoorOptions(shared.For(*form.entry, form.arguments), plan.kind, plan.own));
      if (!first) first = form.arguments;
    }
  }
  shared.RequireAllUsed([&] { ReadTrapdoorOptions(first.value(), plans.front().kind, plans.front().own); });
}

// Each target is answered again and again, which is safe since no preimage leaves the process.
Draws PreimageDraws(const TrapdoorSampler& sampler, const Key& key, bool single) {
  const size_t count = single ? 1 : VectorsInPiece(sampler.preimage_size(), sampler.width());
  std::vector<int64_t> targets;
  for (size_t i = 0; i < count; ++i) {
    const std::vector<int64_t> target = sampler.Target(std::to_string(i));
    targets.insert(targets.end(), target.begin(), target.end());
  }
  return {[=, rng = std::make_shared<Rng>(key), out = std::vector<IntegerVector>(count)]() mutable {
            single ? sampler.Sample(targets, *rng, out.front()) : sampler.SampleEach(targets, *rng, out);
          },
          count};
}

void AddPreimages(Comparison& comparison, BenchRow row, const catalogue::Sampler& listed) {
  const TrapdoorSampler& sampler = *listed.As<TrapdoorSampler>();
  Describe(listed, row);
  row.n = sampler.degree();
  row.dimension = sampler.preimage_size();
  comparison.Add(row, [&](bool single) { return PreimageDraws(sampler, comparison.key(), single); });
}

void AddKeys(Comparison& comparison, const Arguments& arguments) {
  arguments.RequireAtMostOne({"--sigma", "--s"});
  std::vector<KeyPlan> plans = PlanKeys(arguments);
  PlanSeries(arguments, plans);
  for (const KeyPlan& plan : plans) {
    const std::string at = " at N = " + std::to_string(plan.degree);
    Rng rng(comparison.key());
    const TrapdoorKey key =
        comparison.Step("making", "the " + plan.family + " key" + at, [&] { return plan.make(rng); });
    for (const catalogue::Options& options : plan.series) {
      BenchRow row = {.key = plan.family, .sampler = options.Get<std::string>("sampler").value_or("")};
      const catalogue::Sampler sampler =
          comparison.SetUp(row, row.Method() + at, [&] { return BuildUnder(arguments, key, options); });
      AddPreimages(comparison, row, sampler);
    }
  }
}

void BenchPreimages(const Arguments& arguments) {
  Comparison comparison(arguments, BenchSubject::kPreimages);
  if (arguments.Has("--from")) {
    ForbidKeyShape(arguments, "--from");
    BenchRow row;
    const catalogue::Sampler saved = comparison.Load(row, catalogue::Domain::kTrapdoor);
    row.key = saved.entry().name;
    AddPreimages(comparison, row, saved);
  } else {
    AddKeys(comparison, arguments);
  }
  // The least width is a function of the secret.
  comparison.TimeAndWrite(arguments.Has("--key") && arguments.Has("--sigma") &&
                          arguments.Text("--sigma") == "least");
}

}  // namespace

Command PreimageBench() {
  std::vector<FlagGroup> groups = KeyShapeFlags();
  FlagGroup& keys = groups.front();
  keys.title = "Key (by default a new NTRU key for each N)";
  keys.flags.front() = {"--n", "A,B,...", "The ring degrees of the new keys; 512,1024 by default"};
  keys.flags.insert(keys.flags.end(), {{"--key", "FILE", "Or your own secret key"}, FromFlag()});
  FlagGroup forms = LatticeFormFlags("the key's own", "");
  forms.flags.push_back(FlagOf(catalogue::OptionNamed("scheme")));
  forms.flags.back().value = "A,B,...";
  forms.flags.back().help += ".\nWithout --key, each gets a new key";
  groups.insert(groups.end(), {TrapdoorWidthFlags(), forms});
  return {"preimage", "Compare preimage samplers across keys",
          "offcenter bench preimage --scheme falcon-512 --sampler klein,klein-constant-time",
          Comparison::WithFlags(WithOptionFlags(groups, EntriesOver(catalogue::Domain::kTrapdoor))),
          BenchPreimages};
}

}  // namespace offcenter::cli
