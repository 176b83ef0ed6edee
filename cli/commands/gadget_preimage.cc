#include <cmath>

#include "offcenter/cli/commands/gadget_commands.h"
#include "offcenter/cli/commands/lattice_flags.h"
#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/rows.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

using Sampler = GadgetPreimageSampler;
using std::to_string;

// Each thread has a copy.
struct Answering {
  const Sampler& sampler;
  const GadgetVariant& variant;
  const Key& seed;
  std::vector<int64_t> target = std::vector<int64_t>(sampler.public_key().target_size());
  IntegerVector preimage = {};

  void operator()(const Rows<IntegerVector>& rows, Encoder& out) {
    for (const IntegerVector& row : rows.values) {
      CopyTarget(row, sampler.public_key().q(), target);
      sampler.SampleDerandomized(target, seed, preimage, variant);
      out.AddVector(preimage);
    }
  }
};

GadgetOptions ReadGadgetOptions(const Arguments& arguments, std::vector<std::string>& notes) {
  const std::string reason = "does not apply to a gadget key";
  arguments.Forbid({"--sampler"}, reason);
  for (const catalogue::Option& option : catalogue::AllOptions()) {
    if (option.name != "security" && option.name != "smoothing")
      arguments.Forbid({FlagOf(option).name}, reason);
  }
  const LatticeOptions options = ReadLatticeMethod(arguments, "peikert").options;
  WarnAboutSmoothing(options, notes);
  return {options.security, options.smoothing};
}

std::string Describe(const Sampler& sampler, const GadgetVariant& variant,
                     const std::optional<Width>& bottom) {
  const GadgetPublicKey& key = sampler.public_key();
  std::string text;
  const auto add = [&](const std::string& name, const std::string& value) {
    text += name + ": " + value + "\n";
  };
  const auto add_width = [&](const std::string& prefix, const Width& width) {
    add(prefix + "sigma", Rational(width.ApproximateSigma()).ToDecimal());
    add("exact_" + prefix + (width.is_s() ? "s" : "sigma"), width.value().ToString());
  };
  const auto rounded_up = [](double value) { return Rational(std::ceil(100 * value) / 100).ToDecimal(); };
  add("sampler", "gadget");
  add_width("", sampler.widths().top);
  if (bottom) add_width("bottom_", *bottom);
  add("n", to_string(key.degree()));
  add("rank", to_string(key.rank()));
  add("q", to_string(key.q()));
  add("base", to_string(key.base()));
  add("digits", to_string(key.digits()));
  add("dimension", to_string(key.preimage_size(variant)));
  add("least_sigma", Sampler::LeastSigma(sampler.key(), sampler.options(), bottom).ToDecimal());
  if (key.singular_bound())
    add("published_sigma", Sampler::PublishedSigma(key, sampler.options(), bottom).ToDecimal());
  add("expected_norm", Rational(sampler.expected_norm(variant)).ToDecimal());
  if (sampler.options().smoothing) add("smoothing", sampler.options().smoothing->ToString());
  add("security", to_string(sampler.options().security));
  add("distance_log2", rounded_up(sampler.distance_log2()));
  add("ratio_log2", rounded_up(sampler.ratio_log2()));
  add("table_bytes", to_string(sampler.table_bytes()));
  add("stream_version", to_string(kStreamVersion));
  return text;
}

void Answer(const Arguments& arguments, const Sampler& sampler, const GadgetVariant& variant,
            const Seed& seed, ResultOptions options, const std::vector<std::string>& notes) {
  if (options.format == Format::kNpy && !sampler.FitsInt64())
    throw OutOfRange("--format npy: coefficients may not fit int64 at this width; use --format text");
  const GadgetPublicKey& key = sampler.public_key();
  options.width = key.preimage_size(variant);
  options.file.secret = true;  // in an IBE, they are users' keys
  RunName name(arguments, seed, "gadget preimage");
  name.Add("sampler", sampler.digest());
  if (variant.tag && !variant.tag->is_one()) name.Add("tag", variant.tag->digest());
  if (variant.extension) name.Add("extension", variant.extension->digest());
  const RowRun run = {"--targets",
                      "target",
                      {key.rank(), key.degree(), arguments.Has("--n")},
                      VectorsInPiece(options.width, sampler.widths().top),
                      options,
                      notes};
  AnswerRows<IntegerVector>(arguments, run, name, Answering{sampler, variant, seed.key});
}

}  // namespace

void RunGadgetPreimage(const Arguments& arguments, const KeyFile& key_file) {
  std::vector<std::string> notes;
  const GadgetOptions options = ReadGadgetOptions(arguments, notes);
  const ResultOptions results = ReadResultOptions(arguments);
  const std::optional<Width> given = ReadWidth(arguments);
  const std::optional<Width> bottom = ReadBottomWidth(arguments);
  const Seed seed = ReadSeed(arguments);
  const GadgetKey key = key_file.Gadget();
  const GadgetVariant variant = ReadVariant(arguments, key.public_key(), notes);
  const auto report = [&](const std::string& text) {
    for (const std::string& note : notes) Say(note);
    WriteWhole(results.path, text);
  };
  if (arguments.Has("--least-sigma"))
    return report(Sampler::LeastSigma(key, options, bottom).ToDecimal() + "\n");

  const bool is_published = key.public_key().singular_bound().has_value();
  const Width top =
      given ? *given
            : Width::Sigma(is_published ? Sampler::PublishedSigma(key.public_key(), options, bottom)
                                        : Sampler::LeastSigma(key, options, bottom));
  const Sampler sampler(key, {top, bottom.value_or(top)}, options);
  if (arguments.Has("--describe")) return report(Describe(sampler, variant, bottom));
  if (!seed.given) notes.emplace_back(kNoSeedWarning);
  if (seed.guessable) notes.emplace_back(kGuessableSeedWarning);
  if (!given) {
    notes.push_back(
        std::string(is_published ? "using the key's published width, " : "using the least safe width, ") +
        top.Describe() + "; expect a norm of about " + Rational(sampler.expected_norm(variant)).ToDecimal());
    if (!is_published) {
      notes.emplace_back(
          "warning: that width is a function of the secret key, and preimages reveal it; give one --sigma "
          "for all "
          "your keys");
    }
  }
  Answer(arguments, sampler, variant, seed, results, notes);
}

}  // namespace offcenter::cli
