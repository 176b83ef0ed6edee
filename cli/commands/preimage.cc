#include "offcenter/peikert/ntru/preimage.h"

#include <algorithm>

#include "offcenter/catalogue/published_width.h"
#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/gadget_commands.h"
#include "offcenter/cli/commands/lattice_flags.h"
#include "offcenter/cli/commands/rows.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

// Answers a piece's targets in batches. Each thread has a copy.
struct Answering {
  const PreimageSampler& sampler;
  const Key& seed;
  std::vector<int64_t> targets = {};
  std::vector<IntegerVector> preimages = {};

  void operator()(const Rows<IntegerVector>& rows, Encoder& out) {
    // A register's worth at a time, so that the preimages are still in the cache when they are written.
    constexpr size_t kRun = 8;
    for (size_t first = 0; first < rows.values.size(); first += kRun)
      AnswerRun(rows.values.subspan(first, std::min(kRun, rows.values.size() - first)), out);
  }

  void AnswerRun(std::span<const IntegerVector> run, Encoder& out) {
    const size_t count = run.size();
    const size_t degree = sampler.degree();
    targets.resize(count * degree);
    for (size_t i = 0; i < count; ++i)
      CopyTarget(run[i], sampler.public_key().q(), std::span(targets).subspan(i * degree, degree));
    if (preimages.size() < count) preimages.resize(count);
    sampler.SampleEachDerandomized(targets, seed, std::span(preimages).first(count));
    for (size_t i = 0; i < count; ++i) out.AddVector(preimages[i]);
  }
};

void Answer(const Arguments& arguments, const PreimageSampler& sampler, const Seed& seed,
            ResultOptions options, const std::vector<std::string>& notes) {
  if (options.format == Format::kNpy && !sampler.FitsInt64()) {
    throw OutOfRange("--format npy: coefficients may not fit int64 at this width; use --format text");
  }
  options.width = 2 * sampler.degree();
  options.file.secret = true;  // in an IBE, they are users' keys
  RunName name(arguments, seed, "preimage");
  name.Add(sampler.lattice_sampler());
  if (IsRegularFile(arguments, "--targets"))
    name.AddFormer(sampler.lattice_sampler(), [&] { return HashFile(arguments.Text("--targets")); });
  const RowRun run = {"--targets",
                      "target",
                      {1, sampler.degree(), arguments.Has("--n")},
                      VectorsInPiece(options.width, sampler.width()),
                      options,
                      notes};
  AnswerRows<IntegerVector>(arguments, run, name, Answering{sampler, seed.key});
}

void Report(const std::string& path, const std::string& text, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) Say(note);
  WriteWhole(path, text);
}

void Run(const Arguments& arguments) {
  const LatticeMethod method = ReadLatticeMethod(arguments, "hybrid");
  const PreimageOptions sampler_options{method.algorithm, method.options};
  const ResultOptions options = ReadResultOptions(arguments);
  const std::optional<Width> width = ReadWidth(arguments);
  const Seed seed = ReadSeed(arguments);
  const KeyFile key_file(arguments);
  if (key_file.is_gadget()) return RunGadgetPreimage(arguments, key_file);
  const NtruKey key = key_file.Ntru();
  std::vector<std::string> notes;
  WarnAboutSmoothing(method.options, notes);
  if (arguments.Has("--least-sigma"))
    return Report(options.path, PreimageSampler::LeastSigma(key, sampler_options).ToDecimal() + "\n", notes);
  const PreimageSampler sampler(
      key, width ? *width : Width::Sigma(PreimageSampler::LeastSigma(key, sampler_options)), sampler_options);
  const std::string norm = Rational(sampler.expected_norm()).ToDecimal();
  if (arguments.Has("--describe")) {
    const std::string own =
        "q: " + std::to_string(key.q()) + "\nexpected_norm: " + norm +
        "\npublished_sigma: " + catalogue::PublishedSigma(key, sampler_options).ToString() + "\n";
    return Report(options.path, catalogue::Sampler(sampler.lattice_sampler()).Describe() + own, notes);
  }
  if (!seed.given) notes.emplace_back(kNoSeedWarning);
  if (seed.guessable) notes.emplace_back(kGuessableSeedWarning);
  if (!width) {
    notes.push_back("using the least safe width, " + sampler.width().Describe() +
                    "; expect a norm of about " + norm);
    notes.push_back("warning: that width is a function of the secret key, and preimages reveal it; --sigma " +
                    catalogue::PublishedSigma(key, sampler_options).ToString() +
                    " would do, and can be published");
  }
  Answer(arguments, sampler, seed, options, notes);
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
