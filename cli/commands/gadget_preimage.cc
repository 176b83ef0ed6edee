#include <cmath>

#include "offcenter/cli/commands/gadget_commands.h"
#include "offcenter/cli/commands/option_flags.h"

namespace offcenter::cli {
namespace {

using Sampler = GadgetPreimageSampler;
using std::to_string;

void ForbidNtruFlags(const Arguments& arguments) {
  const std::string reason = "does not apply to a gadget key";
  arguments.Forbid({"--sampler"}, reason);
  for (const catalogue::Option& option : catalogue::AllOptions()) {
    if (option.name != "security" && option.name != "smoothing")
      arguments.Forbid({FlagOf(option).name}, reason);
  }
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

}  // namespace

void RunGadgetPreimage(PreimageRun& run, const KeyFile& key_file) {
  const Arguments& arguments = run.arguments;
  ForbidNtruFlags(arguments);
  const GadgetOptions options = {run.method.options.security, run.method.options.smoothing};
  const std::optional<Width> bottom = ReadWidth(arguments, "--bottom-");
  const GadgetKey secret = key_file.Gadget();
  const GadgetPublicKey& key = secret.public_key();
  const GadgetVariant variant = ReadVariant(arguments, key, run.notes);
  const auto least = [&] { return Sampler::LeastSigma(secret, options, bottom); };
  if (arguments.Has("--least-sigma")) return run.Report(least().ToDecimal() + "\n");
  const bool is_published = key.singular_bound().has_value();
  const Width top =
      run.width ? *run.width
                : Width::Sigma(is_published ? Sampler::PublishedSigma(key, options, bottom) : least());
  const Sampler sampler(secret, {top, bottom.value_or(top)}, options);
  if (arguments.Has("--describe")) return run.Report(Describe(sampler, variant, bottom));

  RunName name(arguments, run.seed, "gadget preimage");
  name.Add("sampler", sampler.digest());
  if (variant.tag && !variant.tag->is_one()) name.Add("tag", variant.tag->digest());
  if (variant.extension) name.Add("extension", variant.extension->digest());
  const auto draw = [&](auto targets, auto out) {
    sampler.SampleEachDerandomized(targets, run.seed.key, out, {&variant, 1});
  };
  const Trapdoor trapdoor = {.q = key.q(),
                             .rank = key.rank(),
                             .degree = key.degree(),
                             .preimage_size = key.preimage_size(variant),
                             .width = top,
                             .expected_norm = sampler.expected_norm(variant),
                             .fits_int64 = sampler.FitsInt64(),
                             .draw = draw,
                             .advice = is_published ? "" : "give one --sigma for all your keys"};
  run.Answer(trapdoor, name);
}

}  // namespace offcenter::cli
