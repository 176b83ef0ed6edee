#include <optional>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/key_files.h"
#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/flags/new_key.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

constexpr int kSoundBits = 120;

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
  const std::optional<Width> width = ReadWidth(arguments);
  const catalogue::Options options = ReadTrapdoorOptions(arguments, is_gadget ? "gadget" : "ntru");
  const GenerateNewKey generate = ReadNewKey(arguments, width, options);
  const Seed seed = ReadSeed(arguments);

  KeyFiles files(arguments, true);
  Rng rng(seed.key);
  const TrapdoorKey key = WithProgress([&] { return generate(rng); });
  const catalogue::Sampler listed = WithProgress([&] { return catalogue::SamplerUnder(key); });
  const TrapdoorSampler& sampler = *listed.As<TrapdoorSampler>();
  const Hardness hardness = sampler.EstimateHardness();
  if (hardness.bits() < kSoundBits && scheme == nullptr && !arguments.Has("--n") && !arguments.Has("--q")) {
    throw InvalidArgument("at the default N and q, these flags give a key of roughly " +
                          std::to_string(hardness.bits()) + " bits; choose --n and --q");
  }
  files.Write(key);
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
  std::vector<FlagGroup> groups = KeyShapeFlags();
  groups.insert(groups.end(), {ParameterFlags(), SeedFlags(), KeyFiles::Flags()});
  return {"keygen", "Make an NTRU basis (f, g, F, G) with fG - gF = q, or a gadget trapdoor",
          "offcenter keygen -o key.json --public-key public.json", groups, RunKeygen};
}

}  // namespace offcenter::cli
