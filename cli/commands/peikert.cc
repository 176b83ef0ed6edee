#include <algorithm>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/lattice_flags.h"
#include "offcenter/cli/flags/lattice_source.h"
#include "offcenter/cli/flags/moduli.h"
#include "offcenter/cli/flags/runs.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/cli/input/vectors.h"
#include "offcenter/cli/output/console.h"

namespace offcenter::cli {
namespace {

const char* const kVectorsNotInt64 =
    "--format npy: values may not fit int64 at this width and center; use --format text or --modulus";

// Draws a piece's vectors in one batch, and writes what the flags ask for. Each thread has a copy.
class VectorDrawing {
 public:
  VectorDrawing(const Arguments& arguments, const LatticeSampler& sampler, const Key& key,
                OutputModuli moduli, Format format)
      : sampler_(sampler),
        key_(key),
        moduli_(std::move(moduli)),
        coordinates_(arguments.Has("--coordinates")),
        needs_int64_(format == Format::kNpy && moduli_.empty()),
        denominator_(coordinates_ ? 1 : sampler.basis().denominator()) {
    if (denominator_ != 1 && (format == Format::kNpy || !moduli_.empty())) {
      throw InvalidArgument(std::string(moduli_.empty() ? "--format npy" : "--modulus") +
                            " takes integers, and the basis is rational; add --coordinates");
    }
  }

  size_t width() const { return length() * moduli_.factor(); }

  // Refuses a run that an array could not hold. A bound on the coordinates would take the basis's inverse, so
  // a trial under a fixed key stands in for it. Whatever that misses ends the run when it is written.
  void RequireRoom(const Center& center) const {
    if (!needs_int64_) return;
    if (!coordinates_ && !sampler_.FitsInt64(center)) throw OutOfRange(kVectorsNotInt64);
    if (!coordinates_) return;
    std::vector<IntegerVector> trial(1 + 16 / length());
    Rng rng = Rng::FromSeed(0);
    sampler_.SampleEach({&center, 1}, rng, {.coordinates = trial});
    for (const IntegerVector& z : trial) {
      if (std::ranges::any_of(z.ToIntegers(), [](const Integer& c) { return abs(c) > 0x1p60; }))
        throw OutOfRange(kVectorsNotInt64);
    }
  }

  void Draw(std::span<const Center> centers, uint64_t first, size_t count, Encoder& out) {
    if (draws_.size() < count) draws_.resize(count);
    const std::span<IntegerVector> draws = std::span(draws_).first(count);
    Rng rng(key_);
    rng.SeekVector(first);
    sampler_.SampleEach(centers, rng,
                        coordinates_ ? LatticeDraws{.coordinates = draws}
                                     : LatticeDraws{.vectors = draws, .numerators = true});
    for (IntegerVector& draw : draws)
      denominator_ == 1 ? moduli_.Write(draw, length(), out) : out.AddFractions(draw, denominator_);
  }

  // A row of --cosets or of --centers for each vector.
  template <typename T>
  void operator()(const Rows<VectorReader, T>& rows, Encoder& out) {
    std::vector<Center> centers;
    centers.reserve(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      centers.push_back(CenterAt(rows, i));
      if (needs_int64_ && !coordinates_ && !sampler_.FitsInt64(centers.back()))
        rows.Refuse(i, kVectorsNotInt64);
    }
    Draw(centers, rows.first, centers.size(), out);
  }

 private:
  size_t length() const {
    return coordinates_ ? sampler_.basis().coordinate_count() : sampler_.basis().dimension();
  }

  LatticeSampler sampler_;
  Key key_;
  OutputModuli moduli_;
  bool coordinates_;
  bool needs_int64_;
  Integer denominator_;  // of what is written
  std::vector<IntegerVector> draws_;
};

std::optional<LatticeSampler> ReadSaved(const Arguments& arguments) {
  if (!arguments.Has("--from")) return std::nullopt;
  auto sampler = *ReadSavedSampler(arguments, catalogue::Domain::kLattice).As<LatticeSampler>();
  const size_t degree = sampler.basis().degree();
  if (ReadDegree(arguments).value_or(degree) != degree)
    throw InvalidArgument("--n must be the saved sampler's N, which is " + std::to_string(degree));
  return sampler;
}

void RunPeikert(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--center", "--coset", "--centers", "--cosets"});
  const std::string rows = arguments.Has("--centers")  ? "--centers"
                           : arguments.Has("--cosets") ? "--cosets"
                                                       : "";
  if (!rows.empty())
    arguments.Forbid({"--count"}, "does not go with " + rows + ", which draws once for each row");
  const LatticeMethod method = ReadLatticeMethod(arguments, "peikert");
  const std::optional<double> queries = ReadQueries(arguments);
  Run run = {.results = ReadResultOptions(arguments), .flag = rows};
  ResultOptions& options = run.results;
  const OutputModuli moduli(arguments, options.format);
  const Range range = ReadShard(arguments, ReadCount(arguments));
  const Seed seed = ReadSeed(arguments);
  RunName name(arguments, seed, "peikert");
  const std::optional<LatticeSampler> saved = ReadSaved(arguments);
  Lattice lattice = saved ? Lattice{Ready(saved->basis()), saved->width(), {}, saved->covariance()}
                          : ReadLattice(arguments, method, seed.key);
  const VectorShape shape = {lattice.basis.shape.columns, lattice.basis.shape.degree, arguments.Has("--n")};
  const Center center = ReadCenter(arguments, shape, lattice.notes);
  run.kind = {rows == "--cosets" ? "coset" : "center", shape};
  if (!arguments.Has("--least-sigma") && !arguments.Has("--describe")) {
    RequirePrintable(options);
    if (!rows.empty()) (rows == "--cosets" ? TryRows<IntegerRows> : TryRows<Points>)(arguments, run);
  }
  if (lattice.covariance)
    arguments.Forbid({"--least-sigma"}, "does not apply to a covariance; --describe gives its least_scale");
  WarnAboutSmoothing((saved ? saved->options() : method.options).smoothing, lattice.notes);

  const Basis basis = lattice.basis.build();
  options.sides = LatticeOutputs(arguments, basis);
  const auto report = [&](const std::string& text) {
    SayAll(lattice.notes);
    WriteWhole(options.path, text, {.secret = true}, options.sides);  // as the least σ is
  };
  if (arguments.Has("--least-sigma")) {
    const Rational least = WithProgress([&] {
      return saved ? saved->least_sigma()
                   : LatticeSampler::LeastSigma(method.algorithm, basis, method.options);
    });
    return report(least.ToDecimal() + "\n");
  }
  const LatticeSampler sampler = saved ? *saved : BuildSampler(lattice, basis, method);
  if (arguments.Has("--describe"))
    return report(WithProgress([&] { return catalogue::Sampler(sampler).Describe(queries); }));
  VectorDrawing drawing(arguments, sampler, seed.key, moduli, options.format);
  drawing.RequireRoom(center);

  lattice.notes.insert(lattice.notes.end(), moduli.notes().begin(), moduli.notes().end());
  if (arguments.Has("--coordinates") && arguments.Has("--reduce") && !arguments.Has("--save-basis"))
    lattice.notes.emplace_back("the coordinates are in the reduced basis, which --save-basis FILE keeps");
  options.width = drawing.width();
  name.Add(catalogue::Sampler(sampler))
      .Add("moduli", moduli.ToString())
      .Add("output", arguments.Has("--coordinates") ? "z" : "v");
  if (basis.denominator() != 1) name.Add("denominator", basis.denominator().get_str());
  run.piece_size = VectorsInPiece(std::max(basis.dimension(), options.width), sampler.width());
  run.notes = lattice.notes;
  if (rows == "--cosets") return AnswerRows<IntegerRows>(arguments, run, name.Add("rows", rows), drawing);
  if (rows == "--centers") return AnswerRows<Points>(arguments, run, name.Add("rows", rows), drawing);
  name.Add("center", center.digest()).Add("kind", center.is_coset() ? "coset" : "center");
  AnswerCount(range, run, name, [drawing, &center](const Range& piece, Encoder& out) mutable {
    drawing.Draw({&center, 1}, piece.first(), piece.size(), out);
  });
}

}  // namespace

Command PeikertCommand() {
  return {
      "peikert", "Draw vectors of a lattice over Z[x]/(x^N+1)", "offcenter peikert --table1 1024 --count 3",
      WithLatticeSamplerFlags(
          {LatticeSourceFlags(),
           WidthFlags(),
           {"Draws",
            {{"--count", "K", "How many; 1 by default"},
             {"--center", "FILE", "Draw lattice points around this point"},
             {"--coset", "FILE", "Draw points of this integer vector plus the lattice, around 0"},
             {"--centers", "FILE", "Draw once around each row of FILE"},
             {"--cosets", "FILE", "Draw once from the coset of each row of FILE"},
             {"--coordinates", "", "Print the z of each vector z B, or c + z B in the coset c, in its place"},
             ModulusFlag(),
             FromFlag(),
             ShardFlag(),
             ResumeFlag()}},
           ReportFlags(catalogue::Domain::kLattice),
           SeedFlags(),
           OutputFlags()},
          "peikert"),
      RunPeikert};
}

}  // namespace offcenter::cli
