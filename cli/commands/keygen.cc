#include <functional>
#include <optional>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/output/console.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/ntru/keygen.h"

namespace offcenter::cli {
namespace {

constexpr int kSoundBits = 120;

using Generate = std::function<TrapdoorKey(Rng&)>;

size_t ReadDegreeUpTo(const Arguments& arguments, int64_t greatest, size_t by_default) {
  arguments.Whole("--n", 1, greatest);
  return ReadDegree(arguments).value_or(by_default);
}

Generate ReadNtru(const Arguments& arguments) {
  arguments.Forbid({"--rank", "--base", "--trapdoor-sigma"}, "needs --gadget");
  const size_t degree = ReadDegreeUpTo(arguments, kMaxKeygenDegree, kDefaultNtruDegree);
  const int64_t q =
      arguments.Whole("--q", 2, int64_t{1} << kMaxKeygenModulusBits).value_or(kDefaultNtruModulus);
  return [=](Rng& rng) { return GenerateNtruKey(degree, q, rng); };
}

Generate ReadGadget(const Arguments& arguments) {
  GadgetParameters parameters;
  parameters.degree = ReadDegreeUpTo(arguments, kMaxGadgetDegree, parameters.degree);
  parameters.q = arguments.Whole("--q", 3, int64_t{1} << 62).value_or(parameters.q);
  parameters.rank = arguments.Whole("--rank", 1, kMaxGadgetRank).value_or(parameters.rank);
  parameters.base = arguments.Whole("--base", 2, parameters.q - 1).value_or(parameters.base);
  if (arguments.Has("--trapdoor-sigma")) {
    const Rational sigma = arguments.Number("--trapdoor-sigma");
    parameters.trapdoor_width = About("--trapdoor-sigma", [&] { return Width::Sigma(sigma); });
  }
  GadgetSingularBound(parameters);  // refuses before a file is opened
  return [=](Rng& rng) { return GenerateGadgetKey(parameters, rng); };
}

Generate ReadNamed(const Arguments& arguments, const catalogue::Scheme& scheme) {
  // The first two groups give a key's shape.
  for (const Command command = KeygenCommand(); const FlagGroup& group : std::span(command.groups).first(2)) {
    for (const Flag& flag : group.flags) {
      if (flag.name != "--gadget" || scheme.kind != "gadget")
        arguments.Forbid({flag.name}, "does not go with --scheme " + std::string(scheme.name));
    }
  }
  return [&scheme](Rng& rng) { return GenerateKey(scheme, rng); };
}

std::string Assessment(const TrapdoorSampler& sampler, const Hardness& hardness) {
  return "the key's width is " + sampler.width().Describe() + ", and a rough estimate of its hardness is " +
         std::to_string(hardness.bits()) + " bits" +
         (hardness.forging_is_trivial
              ? ": forging is trivial, since the target itself is a short enough preimage"
          : hardness.bits() < kSoundBits ? ", so it is a toy"
                                         : "");
}

void RunKeygen(const Arguments& arguments) {
  const catalogue::Scheme* scheme = ReadScheme(arguments);
  const bool is_gadget = scheme != nullptr ? scheme->kind == "gadget" : arguments.Has("--gadget");
  const Generate generate = scheme != nullptr ? ReadNamed(arguments, *scheme)
                            : is_gadget       ? ReadGadget(arguments)
                                              : ReadNtru(arguments);
  const std::optional<Width> width = ReadWidth(arguments);
  const catalogue::Options options = ReadTrapdoorOptions(arguments, is_gadget ? "gadget" : "ntru");
  const Seed seed = ReadSeed(arguments);

  // Both files are opened and written before either replaces an old one.
  Destination secret_file(OutputPath(arguments), {.secret = true});
  std::optional<Destination> public_file;
  std::vector<Destination*> files = {&secret_file};
  if (arguments.Has("--public-key"))
    files.push_back(&public_file.emplace(arguments.Text("--public-key"), OutputOptions{}));
  Rng rng(seed.key);
  const TrapdoorKey key = WithParameters(generate(rng), width, options);
  const catalogue::Sampler listed = catalogue::SamplerUnder(key);
  const TrapdoorSampler& sampler = *listed.As<TrapdoorSampler>();
  const Hardness hardness = sampler.EstimateHardness();
  if (hardness.bits() < kSoundBits && scheme == nullptr && !arguments.Has("--n") && !arguments.Has("--q")) {
    throw InvalidArgument("at the default N and q, these flags give a key of roughly " +
                          std::to_string(hardness.bits()) + " bits; choose --n and --q");
  }
  if (public_file) public_file->WriteIfRead(ToJson(key.Public()));
  secret_file.Write(internal::WipedString(ToJson(key)));
  Destination::Finish(files);
  Say(Assessment(sampler, hardness));
  if (seed.guessable) Say(kGuessableSeedWarning);
}

FlagGroup ParameterFlags() {
  FlagGroup group = WidthFlags();
  group.title = "Parameters of its preimages, which both keys record (the published width by default)";
  const EntryList entries = EntriesOver(catalogue::Domain::kTrapdoor);
  for (const catalogue::Option& option : catalogue::AllOptions()) {
    const auto takes = [&](const catalogue::Entry* entry) { return entry->Takes(option.name); };
    if (option.changes_output && option.name != "security" && std::ranges::any_of(entries, takes))
      group.flags.push_back(FlagOf(option));
  }
  return group;
}

}  // namespace

Command KeygenCommand() {
  return {"keygen",
          "Make an NTRU basis (f, g, F, G) with fG - gF = q, or a gadget trapdoor, as JSON",
          "offcenter keygen -o key.json --public-key public.json",
          {{"Key (of 120 bits or more by default, by a rough estimate)",
            {{"--n", "N",
              "The ring's degree, a power of two up to 4096, or 65536 with --gadget; 1024 by default"},
             {"--q", "Q",
              "The modulus, from 2 to 2^40, or from 3 to 2^62 with --gadget.\n"
              "By default 12289, or 8380417 with --gadget"}}},
           {"Gadget trapdoor",
            {{"--gadget", "", "Make A and a small R with A [R; I] = G mod q, after Micciancio and Peikert"},
             {"--rank", "D", "The module rank, which is A's number of rows; 1 by default"},
             {"--base", "B", "The gadget's base, from 2 to q - 1; 2 by default"},
             {"--trapdoor-sigma", "X", "The standard deviation of R's coefficients; 3.2 by default"}}},
           ParameterFlags(),
           SeedFlags(),
           {"Output",
            {{"--output", "FILE", "The secret key, readable by its owner only"},
             {"--public-key", "FILE", "Also write q and h = g/f mod q, or a gadget key without R"}}}},
          RunKeygen};
}

}  // namespace offcenter::cli
