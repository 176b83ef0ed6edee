#include "offcenter/peikert/ntru/preimage.h"

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/gadget_commands.h"
#include "offcenter/cli/commands/preimage_run.h"

namespace offcenter::cli {
namespace {

void RunNtruPreimage(const PreimageRun& run, const NtruKey& key) {
  const Arguments& arguments = run.arguments;
  const PreimageOptions options{run.method.algorithm, run.method.options};
  const auto least = [&] { return PreimageSampler::LeastSigma(key, options); };
  const auto published = [&] { return catalogue::PublishedSigma(key, options).ToString(); };
  if (arguments.Has("--least-sigma")) return run.Report(least().ToDecimal() + "\n");
  const PreimageSampler sampler(key, run.width ? *run.width : Width::Sigma(least()), options);
  if (arguments.Has("--describe")) {
    return run.Report(catalogue::Sampler(sampler.lattice_sampler()).Describe() +
                      "q: " + std::to_string(key.q()) +
                      "\nexpected_norm: " + Rational(sampler.expected_norm()).ToDecimal() +
                      "\npublished_sigma: " + published() + "\n");
  }

  RunName name(arguments, run.seed, "preimage");
  name.Add(sampler.lattice_sampler());
  const Trapdoor trapdoor = {
      .q = key.q(),
      .rank = 1,
      .degree = key.degree(),
      .preimage_size = 2 * key.degree(),
      .width = sampler.width(),
      .expected_norm = sampler.expected_norm(),
      .fits_int64 = sampler.FitsInt64(),
      .draw = [&](auto targets, auto out) { sampler.SampleEachDerandomized(targets, run.seed.key, out); },
      .advice = run.width ? "" : "--sigma " + published() + " would do, and can be published"};
  run.Answer(trapdoor, name);
}

void Run(const Arguments& arguments) {
  PreimageRun run(arguments);
  const KeyFile key_file(arguments);
  if (key_file.is_gadget()) return RunGadgetPreimage(run, key_file);
  RunNtruPreimage(run, key_file.Ntru());
}

}  // namespace

Command PreimageCommand() {
  return {"preimage", "For each target u, draw a short preimage mod q under an NTRU key or a gadget key",
          "offcenter preimage --key key.json --targets targets.txt --seed-file secret.hex",
          WithLatticeSamplerFlags(
              {{"Key and targets (with one seed, a target always gets the same answer)",
                {{"--key", "FILE", "JSON as keygen writes it, or Falcon's encoded secret key"},
                 {"--targets", "FILE",
                  "One polynomial a line, constant term first. Each must be the output of a hash:\n"
                  "a chosen target, such as 0, yields a short vector of the secret lattice"},
                 {"--n", "N", "The key's N; targets may then leave trailing zeros off"},
                 ShardFlag(),
                 ResumeFlag()}},
               WidthFlags(),
               GadgetFlags(),
               ReportFlags(),
               SeedFlags(),
               OutputFlags()},
              "hybrid"),
          Run};
}

}  // namespace offcenter::cli
