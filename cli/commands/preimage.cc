#include "offcenter/peikert/ntru/preimage.h"

#include <sys/stat.h>

#include <memory>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/lattice_flags.h"
#include "offcenter/cli/input/streamed.h"

namespace offcenter::cli {
namespace {

constexpr size_t kBlockSize = size_t{1} << 16;

// The targets that are still to be answered.
struct Targets {
  InputFile file;
  TargetReader reader;
  Range range{0, UINT64_MAX};

  Targets(const Arguments& arguments, size_t degree)
      : file(arguments.Text("--targets")), reader(file, degree, arguments.Has("--n")) {}

  // Returns how many there were.
  uint64_t Skip(uint64_t count) {
    uint64_t skipped = 0;
    for (Polynomial target; skipped < count && reader.Next(target);) ++skipped;
    return skipped;
  }
};

class Answering : public Worker {
 public:
  Answering(const PreimageSampler& sampler, const Key& seed, Targets& targets, bool counted)
      : sampler_(sampler),
        seed_(seed),
        targets_(targets),
        counted_(counted),
        piece_(VectorsInPiece(2 * sampler.degree())) {}

  // A piece ends where the writer pauses, so that a program can send one target and wait for its answer.
  bool Take() override {
    size_t bytes = 0;
    for (size_ = 0; size_ < piece_.size() && bytes < kBlockSize && (size_ == 0 || targets_.reader.Ready());
         ++size_) {
      if (targets_.range.Take(1).size() == 0 || !targets_.reader.Next(piece_[size_])) break;
      bytes += targets_.reader.long_bytes();
    }
    fraction_done = counted_ ? targets_.range.FractionTaken() : targets_.file.FractionRead();
    return size_ > 0;
  }

  void Make(Encoder& out) override {
    for (size_t i = 0; i < size_; ++i) {
      sampler_.SampleDerandomized(piece_[i], seed_, preimage_);
      out.AddVector(preimage_);
    }
  }

 private:
  const PreimageSampler& sampler_;
  const Key& seed_;
  Targets& targets_;
  const bool counted_;
  std::vector<Polynomial> piece_;
  size_t size_ = 0;
  IntegerVector preimage_;
};

bool IsRegularFile(const std::string& path) {
  struct stat status {};
  return path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

Digest HashFile(const std::string& path) {
  InputFile file(path);
  internal::Hasher hasher;
  std::string block(kBlockSize, '\0');
  while (const size_t size = file.Read(block))
    hasher.Bytes({reinterpret_cast<const uint8_t*>(block.data()), size});
  return hasher.Finish();
}

void Answer(const Arguments& arguments, const PreimageSampler& sampler, const Seed& seed,
            ResultOptions options, const std::vector<std::string>& notes) {
  if (options.format == Format::kNpy && !sampler.FitsInt64()) {
    throw OutOfRange("--format npy: coefficients may not fit int64 at this width; use --format text");
  }
  const std::string& path = arguments.Text("--targets");
  Targets targets(arguments, sampler.degree());
  if (!IsRegularFile(path)) {
    arguments.Forbid({"--shard", "--resume"}, "reads the targets twice, so they must be in a regular file");
  } else if (options.path != "-" || arguments.Has("--resume")) {
    options.file = ReadResumeOptions(arguments, sampler.lattice_sampler(), seed, HashFile(path));
  }
  const bool counted = arguments.Has("--shard");
  if (counted) {
    targets.range = ReadShard(arguments, Targets(arguments, sampler.degree()).Skip(UINT64_MAX));
    options.records = targets.range.size();
  }
  options.width = 2 * sampler.degree();
  Results results(options);
  results.Note(notes);
  results.Note(targets.file.TakeNotes());
  targets.range = targets.range.WithoutFirst(results.resumed());
  targets.Skip(targets.range.first());
  results.Run([&] { return std::make_unique<Answering>(sampler, seed.key, targets, counted); });
  results.Note(targets.file.TakeNotes());
  results.Finish();
}

void Run(const Arguments& arguments) {
  const LatticeMethod method = ReadLatticeMethod(arguments, "hybrid");
  const PreimageOptions sampler_options{method.algorithm, method.options};
  const ResultOptions options = ReadResultOptions(arguments);
  const std::optional<Width> width = ReadWidth(arguments);
  const Seed seed = ReadSeed(arguments);
  const NtruKey key = ReadKey(arguments);
  if (arguments.Has("--least-sigma")) {
    return WriteWhole(options.path, PreimageSampler::LeastSigma(key, sampler_options).ToDecimal() + "\n");
  }
  const PreimageSampler sampler(
      key, width ? *width : Width::Sigma(PreimageSampler::LeastSigma(key, sampler_options)), sampler_options);
  const std::string norm = Rational(sampler.expected_norm()).ToDecimal();
  if (arguments.Has("--describe")) {
    return WriteWhole(options.path, catalogue::Sampler(sampler.lattice_sampler()).Describe() +
                                        "q: " + std::to_string(key.q()) + "\nexpected_norm: " + norm + "\n");
  }
  std::vector<std::string> notes;
  if (seed.guessable) notes.emplace_back(kGuessableSeedWarning);
  if (!width)
    notes.push_back("using the least safe width, " + sampler.width().Describe() +
                    "; expect a norm of about " + norm);
  Answer(arguments, sampler, seed, options, notes);
}

}  // namespace

Command PreimageCommand() {
  return {"preimage", "For each target u, draw short s1, s2 with s1 + s2 h = u mod q under an NTRU key",
          "offcenter preimage --key key.json --targets targets.txt --seed-file secret.hex",
          WithLatticeSamplerFlags(
              {{"Key and targets (with one seed, a target always gets the same answer)",
                {{"--key", "FILE", "JSON as keygen writes it, or Falcon's encoded secret key"},
                 {"--targets", "FILE", "One polynomial a line, constant term first"},
                 {"--n", "N", "The key's N; targets may then leave trailing zeros off"},
                 ShardFlag(),
                 ResumeFlag()}},
               WidthFlags(),
               ReportFlags(),
               SeedFlags(),
               OutputFlags()},
              "hybrid"),
          Run};
}

}  // namespace offcenter::cli
