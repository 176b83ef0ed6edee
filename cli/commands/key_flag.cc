#include "offcenter/cli/commands/key_flag.h"

#include "offcenter/cli/commands/gadget_flags.h"
#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {

TrapdoorKey ReadKeyFlag(const Arguments& arguments) {
  InputFile file(arguments.Text("--key"));
  TrapdoorKey key =
      About(file.name(), [&] { return ReadKey([&](std::span<char> out) { return file.Read(out); }); });
  RequireFlagsFit(arguments, key);
  return key;
}

TrapdoorKey ReadSecretKeyFlag(const Arguments& arguments) {
  const TrapdoorKey key = ReadKeyFlag(arguments);
  return About(arguments.Text("--key"), [&] { return key.Expect(key.kind(), true); });
}

void RequireFlagsFit(const Arguments& arguments, const TrapdoorKey& key) {
  if (key.kind() != "gadget") ForbidGadgetFlags(arguments);
  if (ReadDegree(arguments).value_or(key.degree()) != key.degree())
    throw InvalidArgument("--n must be the key's N, which is " + std::to_string(key.degree()));
}

FlagGroup TrapdoorWidthFlags() {
  FlagGroup group = WidthFlags();
  group.flags[0].help +=
      ".\nAlso published, the key's own and the default, or least, which reveals something of it";
  return group;
}

catalogue::Sampler BuildUnder(const Arguments& arguments, const TrapdoorKey& key,
                              const catalogue::Options& options) {
  arguments.RequireAtMostOne({"--sigma", "--s"});
  const std::string word = arguments.Has("--sigma") ? arguments.Text("--sigma") : "";
  if (word == "least") return SamplerUnder(key, Width::Sigma(LeastSigma(key, options)), options);
  return SamplerUnder(key, word == "published" ? std::nullopt : ReadWidth(arguments), options);
}

catalogue::Options ReadTrapdoorOptions(const Arguments& arguments, std::string_view kind,
                                       const PreimageParameters& own) {
  const catalogue::Entry& entry = EntryNamed(kind, catalogue::Domain::kTrapdoor);
  arguments.RequireAtMostOne({"--bottom-sigma", "--bottom-s"});
  for (const catalogue::Option& option : catalogue::AllOptions()) {
    if (!entry.Takes(option.name))
      arguments.Forbid({FlagOf(option).name}, kind == "ntru"
                                                  ? "does not apply to an NTRU key"
                                                  : "does not apply to a " + std::string(kind) + " key");
  }
  if (!entry.Takes("sampler")) return ReadOptions(arguments, "--key", entry);
  const catalogue::Entry& method =
      *ReadEntry(arguments, "--sampler", EntriesOver(catalogue::Domain::kLattice), NameOf(own.algorithm));
  return ReadOptions(arguments, "--sampler", method).SetText("sampler", method.name);
}

void CopyTarget(const IntegerVector& target, int64_t q, std::span<int64_t> out) {
  if (target.words() == 1) return target.CopyTo(out);
  target.Residues(q, out);
}

EachTarget::EachTarget(const Arguments& arguments, const TrapdoorKey& key, GadgetVariant variant)
    : key_(key),
      variant_(std::move(variant)),
      noun_(arguments.Has("--messages") ? "message" : "target"),
      file_(arguments.Text("--" + noun_ + 's')),
      target_(key.target_size()) {
  if (arguments.Has("--messages")) {
    messages_.emplace(file_);
  } else {
    targets_.emplace(file_, VectorShape{key.target_size() / key.degree(), key.degree(), arguments.Has("--n")},
                     noun_);
  }
}

bool EachTarget::Read() {
  if (std::string message; messages_) {
    if (!messages_->Next(message)) return false;
    target_ = key_.Target(message, variant_);
  } else {
    if (!targets_->Next(integers_)) return false;
    integers_.Residues(key_.q(), target_);
  }
  return true;
}

std::span<const int64_t> EachTarget::Next() {
  if (!Read()) file_.Refuse(0, "there are fewer " + noun_ + "s than preimages; give one for each");
  return target_;
}

void EachTarget::Finish() {
  if (Read()) file_.Refuse(0, "there are more " + noun_ + "s than preimages; give one for each");
  SayAll(file_.TakeNotes());
}

}  // namespace offcenter::cli
