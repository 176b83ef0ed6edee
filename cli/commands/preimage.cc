#include <algorithm>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/key_flag.h"
#include "offcenter/cli/flags/lattice_flags.h"
#include "offcenter/cli/flags/moduli.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/runs.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/cli/input/messages.h"
#include "offcenter/cli/input/vectors.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

// Answers a piece's rows in batches. Each thread has a copy.
struct PreimageAnswers {
  // A register's worth at a time, so that the preimages are still in the cache when they are written.
  static constexpr size_t kBatch = 8;

  void Fill(const Messages& rows, size_t i, std::span<int64_t> target) const {
    std::ranges::copy(sampler.Target(rows[i], variant), target.begin());
  }

  void Fill(const IntegerRows& rows, size_t i, std::span<int64_t> target) const {
    // Any words with the same residues will do.
    rows[i].words() == 1 ? rows[i].CopyTo(target) : ReduceTarget(rows[i], sampler.moduli(), target);
    if (takes_chosen || !IsPlainlyNoHash(target, sampler.moduli())) return;
    rows.Refuse(i, "target " + std::to_string(rows.first + i + 1) +
                       " is too small to be a hash, and its preimage would give away a short vector of the "
                       "secret lattice; let --messages do the hashing, or give --chosen-targets");
  }

  template <typename P>
  void operator()(const P& rows, Encoder& out) {
    const size_t size = sampler.target_size();
    for (size_t first = 0; first < rows.size(); first += kBatch) {
      const size_t count = std::min(kBatch, rows.size() - first);
      targets.resize(count * size);
      for (size_t i = 0; i < count; ++i) Fill(rows, first + i, std::span(targets).subspan(i * size, size));
      sampler.SampleEachDerandomized(targets, seed, std::span(preimages).first(count), {&variant, 1});
      for (size_t i = 0; i < count; ++i) {
        IntegerVector& x = left_off == 0 ? preimages[i] : Approximate(preimages[i]);
        moduli.Write(x, x.size(), out);
      }
    }
  }

  IntegerVector& Approximate(const IntegerVector& x) {
    std::ranges::copy(x.data().subspan(left_off * x.words()),
                      rest.Reset(x.size() - left_off, x.words()).begin());
    return rest;
  }

  const TrapdoorSampler& sampler;
  const GadgetVariant& variant;
  const Key& seed;
  bool takes_chosen;
  OutputModuli moduli;
  size_t left_off;
  IntegerVector rest = {};
  std::vector<int64_t> targets = {};
  std::vector<IntegerVector> preimages = std::vector<IntegerVector>(kBatch);
};

// Before a key recorded its parameters, a run without a width took the least one unless the key had a bound.
void RefuseFormerDefault(const Arguments& arguments, const TrapdoorKey& key) {
  if (arguments.Has("--sigma") || arguments.Has("--s") || arguments.Has("--scheme")) return;
  if (key.parameters() != PreimageParameters()) return;
  if (key.kind() == "gadget" && key.As<GadgetMatrix>().singular_bound()) return;
  throw InvalidArgument(
      "with a seed, name the width, since a target must never get a second answer: --sigma least if this "
      "seed "
      "has answered targets without one, and otherwise --sigma published");
}

void RunPreimage(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--messages", "--targets"});
  const bool has_messages = arguments.Has("--messages");
  if (has_messages) {
    arguments.Forbid({"--seed", "--seed-file"},
                     "does not go with --messages, which the key's own seed answers");
    arguments.Forbid({"--chosen-targets"}, "needs --targets");
  }
  const std::optional<double> queries = ReadQueries(arguments);
  const bool draws = !arguments.Has("--least-sigma") && !arguments.Has("--describe");
  Run run = {.results = ReadResultOptions(arguments), .flag = has_messages ? "--messages" : "--targets"};
  const OutputModuli moduli(arguments, run.results.format);
  run.notes = moduli.notes();
  Seed seed = ReadSeed(arguments);
  std::optional<catalogue::Sampler> saved;
  if (arguments.Has("--from")) saved = ReadSavedSampler(arguments, catalogue::Domain::kTrapdoor);
  const TrapdoorKey key = saved ? KeyOf(*saved) : ReadSecretKeyFlag(arguments);
  if (saved) RequireFlagsFit(arguments, key);
  const catalogue::Options options =
      saved ? saved->options() : ReadTrapdoorOptions(arguments, key.kind(), key.parameters());
  const GadgetVariant variant = ReadVariant(arguments, key, run.notes);
  if (key.kind() != "gadget" || key.As<GadgetMatrix>().gadget().drop() == 0)
    arguments.Forbid({"--approximate"}, "needs a gadget key with dropped digits");
  const size_t left_off = arguments.Has("--approximate") ? key.target_size() : 0;
  WarnAboutSmoothing(options.Get<Rational>("smoothing"), run.notes);
  if (draws) {
    if (!has_messages && !arguments.Has("--targets"))
      throw InvalidArgument("--messages or --targets is required");
    if (seed.given && !saved) RefuseFormerDefault(arguments, key);
    RequirePrintable(run.results);
  }

  const auto report = [&](const std::string& text) {
    SayAll(run.notes);
    WriteWhole(run.results.path, text, {.secret = true});  // the least width is a function of the secret
  };
  if (arguments.Has("--least-sigma"))
    return report(WithProgress([&] { return LeastSigma(key, options); }).ToDecimal() + '\n');
  const catalogue::Sampler listed =
      saved ? *saved : WithProgress([&] { return BuildUnder(arguments, key, options); });
  if (!draws) return report(listed.Describe(queries, variant));
  const TrapdoorSampler& sampler = *listed.As<TrapdoorSampler>();
  if (has_messages) About("--messages", [&] { sampler.RequireKeyParameters(); });
  if (run.results.format == Format::kNpy && moduli.empty() && !sampler.FitsInt64())
    throw OutOfRange(
        "--format npy: coefficients may not fit int64 at this width; use --format text or --modulus");

  if (seed.guessable) run.notes.emplace_back(kGuessableSeedWarning);
  if (!seed.given) seed = {sampler.seed(), true};
  RunName name(arguments, seed, "preimage");
  name.Add(listed).Add("rows", run.flag).Add("moduli", moduli.ToString());
  // One target stands for the public key's bound and parameters.
  const std::vector<int64_t> target = sampler.Target("", variant);
  name.Add("matrix", {reinterpret_cast<const char*>(target.data()), target.size() * sizeof(int64_t)});
  if (variant.tag && !variant.tag->is_one()) name.Add("tag", variant.tag->digest());
  if (variant.extension) name.Add("extension", variant.extension->digest());
  if (left_off > 0) name.Add("approximate", "yes");
  run.kind = TargetKind(arguments, key);
  run.results.width = (sampler.preimage_size(variant) - left_off) * moduli.factor();
  run.results.file.secret = true;  // in an IBE, they are users' keys
  run.piece_size = VectorsInPiece(run.results.width, sampler.width());
  const PreimageAnswers answering = {sampler, variant, seed.key, arguments.Has("--chosen-targets"),
                                     moduli,  left_off};
  if (has_messages) return AnswerRows<Messages>(arguments, run, name, answering);
  AnswerRows<IntegerRows>(arguments, run, name, answering);
}

}  // namespace

Command PreimageCommand() {
  FlagGroup seeds = SeedFlags();
  seeds.title = "Seed of --targets (the key's own by default)";
  return {"preimage",
          "For each message or target, draw a short preimage mod q under an NTRU key or a gadget key",
          "offcenter preimage --key key.json --messages identities.txt",
          WithOptionFlags(
              {{"Key and messages (each always gets the same answer)",
                {{"--key", "FILE", "As keygen writes it, or Falcon's encoded secret key"},
                 {"--messages", "FILE", "One identity or message a line, which is hashed to its target"},
                 {"--targets", "FILE", "Or your own hashes: one polynomial a line, constant term first"},
                 {"--chosen-targets", "", "Also answer a target that is plainly no hash, such as 0"},
                 {"--approximate", "", "Under dropped digits, leave the first d polynomials off"},
                 {"--n", "N", "The key's N; targets may then leave trailing zeros off"},
                 ModulusFlag(),
                 FromFlag(),
                 ShardFlag(),
                 ResumeFlag()}},
               TrapdoorWidthFlags(),
               GadgetFlags(),
               ReportFlags(catalogue::Domain::kTrapdoor),
               seeds,
               OutputFlags()},
              EntriesOver(catalogue::Domain::kTrapdoor)),
          RunPreimage};
}

}  // namespace offcenter::cli
