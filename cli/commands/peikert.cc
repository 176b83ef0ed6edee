#include <algorithm>
#include <memory>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/lattice_flags.h"
#include "offcenter/cli/commands/lattice_source.h"
#include "offcenter/cli/commands/saved_sampler.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

class Drawing : public Worker {
 public:
  Drawing(const LatticeSampler& sampler, const Center& center, const Key& key, Range& range,
          uint64_t piece_size)
      : sampler_(sampler), center_(center), rng_(key), range_(range), piece_size_(piece_size) {}

  bool Take() override {
    piece_ = range_.Take(piece_size_);
    if (piece_.size() == 0) return false;
    fraction_done = range_.FractionTaken();
    return true;
  }

  void Make(Encoder& out) override {
    rng_.SeekVector(piece_.first());
    for (uint64_t i = 0; i < piece_.size(); ++i) {
      sampler_.Sample(center_, rng_, vector_);
      out.AddVector(vector_);
    }
  }

 private:
  const LatticeSampler& sampler_;
  const Center& center_;
  Rng rng_;
  Range& range_;
  const uint64_t piece_size_;
  Range piece_{0, 0};
  IntegerVector vector_;
};

void Report(const Arguments& arguments, const Lattice& lattice, const std::string& text) {
  SaveG(arguments, lattice.basis);
  for (const std::string& note : lattice.notes) Say(note);
  WriteWhole(OutputPath(arguments), text);
}

std::optional<LatticeSampler> ReadSaved(const Arguments& arguments) {
  if (!arguments.Has("--from")) return std::nullopt;
  auto sampler = *ReadSavedSampler(arguments, catalogue::Domain::kLattice).As<LatticeSampler>();
  const size_t degree = sampler.basis().degree();
  if (ReadDegree(arguments).value_or(degree) != degree)
    throw InvalidArgument("--n must be the saved sampler's N, which is " + std::to_string(degree));
  return sampler;
}

void Run(const Arguments& arguments) {
  const LatticeMethod method = ReadLatticeMethod(arguments, "peikert");
  ResultOptions options = ReadResultOptions(arguments);
  Range range = ReadShard(arguments, ReadCount(arguments));
  const Seed seed = ReadSeed(arguments);
  const std::optional<LatticeSampler> saved = ReadSaved(arguments);
  Lattice lattice = saved ? Lattice{saved->basis(), saved->width(), {}} : ReadLattice(arguments, seed.key);
  const Center center = ReadCenter(arguments, lattice.basis, lattice.notes);

  if (arguments.Has("--least-sigma")) {
    const Rational least = saved
                               ? saved->least_sigma()
                               : LatticeSampler::LeastSigma(method.algorithm, lattice.basis, method.options);
    return Report(arguments, lattice, least.ToDecimal() + "\n");
  }
  const LatticeSampler sampler = saved ? *saved : BuildSampler(lattice, method);
  if (arguments.Has("--describe")) return Report(arguments, lattice, catalogue::Sampler(sampler).Describe());
  if (options.format == Format::kNpy && !sampler.FitsInt64(center)) {
    throw OutOfRange(
        "--format npy: coefficients may not fit int64 at this width and center; use --format text");
  }

  options.width = lattice.basis.dimension();
  options.records = range.size();
  const Digest inputs = internal::Hasher().Bytes(center.digest()).Word(center.is_coset() ? 1 : 0).Finish();
  options.file = ReadResumeOptions(arguments, sampler, seed, inputs);
  Results results(options);
  SaveG(arguments, lattice.basis);
  results.Note(lattice.notes);
  range = range.WithoutFirst(results.resumed());
  const uint64_t piece_size =
      std::min<uint64_t>(VectorsInPiece(options.width), range.size() / options.threads + 1);
  results.Run([&] { return std::make_unique<Drawing>(sampler, center, seed.key, range, piece_size); });
  results.Finish();
}

}  // namespace

Command PeikertCommand() {
  return {"peikert", "Draw vectors of a lattice over Z[x]/(x^N+1)",
          "offcenter peikert --table1 1024 --count 3",
          WithLatticeSamplerFlags(
              {LatticeSourceFlags(),
               WidthFlags(),
               {"Draws",
                {{"--count", "K", "How many; 1 by default"},
                 {"--center", "FILE", "Draw lattice points around this point"},
                 {"--coset", "FILE", "Draw points of this integer vector plus the lattice, around 0"},
                 FromFlag(),
                 ShardFlag(),
                 ResumeFlag()}},
               ReportFlags(),
               SeedFlags(),
               OutputFlags()},
              "peikert"),
          Run};
}

}  // namespace offcenter::cli
