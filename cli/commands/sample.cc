#include <algorithm>
#include <memory>
#include <vector>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/flags/lattice_flags.h"
#include "offcenter/cli/flags/moduli.h"
#include "offcenter/cli/flags/option_flags.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/flags/runs.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/cli/input/scalars.h"

namespace offcenter::cli {
namespace {

// Words in one piece of a run: enough to dwarf the hand-over between threads, and little enough for a cache.
constexpr size_t kPieceSize = size_t{1} << 16;
constexpr size_t kCentersInPiece = size_t{1} << 13;

const char* const kNotInt64 =
    "values may not fit int64 around this center at this width; use --format text or --modulus";

// Each thread has a copy.
class IntegerDrawing {
 public:
  IntegerDrawing(const catalogue::IntegerSampler& sampler, const Key& key, OutputModuli moduli, Format format)
      : sampler_(sampler),
        key_(key),
        moduli_(std::move(moduli)),
        needs_int64_(format == Format::kNpy && moduli_.empty()) {}

  void RequireCenter(const Rational& center) const {
    if (sampler_.entry().integer_centers_only && !center.IsInteger())
      throw InvalidArgument("--center: " + IntegersOnly());
    if (!Holds(center)) throw OutOfRange(std::string("--format npy: ") + kNotInt64);
  }

  void operator()(const Rational& center, const Range& piece, Encoder& out) {
    sampler_.DrawAround(center, SourceAt(piece.first()), piece.size(), draws_);
    moduli_.Write(draws_, 1, out);
  }

  void operator()(const Scalars& centers, Encoder& out) {
    const double reach = centers.greatest_size() * (1 + 0x1p-40);
    const bool all_fit = reach < 0x1p63 && Holds(reach);
    const bool only_integers = sampler_.entry().integer_centers_only;
    for (size_t i = 0; (only_integers || !all_fit) && i < centers.size(); ++i) {
      if (only_integers && !centers.IsInteger(i))
        centers.Refuse(i, centers[i].ToDecimal(20) + " is not an integer: " + IntegersOnly());
      if (!all_fit && !Holds(centers[i])) centers.Refuse(i, kNotInt64);
    }
    const auto exact = [&](size_t i) { return centers[i]; };
    sampler_.DrawNear(centers.doubles(), centers.radius(), exact, SourceAt(centers.first), draws_);
    moduli_.Write(draws_, 1, out);
  }

 private:
  bool Holds(const Rational& center) const { return !needs_int64_ || sampler_.FitsInt64(center); }
  std::string IntegersOnly() const {
    return std::string(sampler_.entry().name) +
           " takes only integer centers; lazy, dynamic and isochronous take any";
  }

  // Without a stride there is one thread, which goes on where it stopped.
  Rng& SourceAt(uint64_t draw) {
    if (!rng_) rng_ = std::make_shared<Rng>(key_);
    if (const std::optional<uint64_t> stride = sampler_.stride()) rng_->Seek(draw * *stride);
    return *rng_;
  }

  catalogue::IntegerSampler sampler_;
  Key key_;
  OutputModuli moduli_;
  bool needs_int64_;
  std::shared_ptr<Rng> rng_;  // made by the copy that draws
  IntegerVector draws_;
};

size_t DrawsInPiece(const Width& width, const Rational& center, const OutputModuli& moduli) {
  const auto center_bits = static_cast<long>(internal::BitLength(center.Floor()));
  const size_t words = 1 + std::max<long>(width.CeilLog2Sigma(), center_bits) / 64;
  return std::max<size_t>(kPieceSize / (words * moduli.factor()), 1);
}

void RunSample(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--center", "--centers"});
  std::optional<Rational> center;
  if (!arguments.Has("--centers"))
    center = arguments.Has("--center") ? arguments.Number("--center") : Rational();
  Run run = {ReadResultOptions(arguments), {}, kCentersInPiece, "--centers", {"center"}};
  const OutputModuli moduli(arguments, run.results.format);
  if (moduli.factor() > 1) run.results.width = moduli.factor();
  run.notes = moduli.notes();
  const std::optional<double> queries = ReadQueries(arguments);
  const Seed seed = ReadSeed(arguments);
  RunName name(arguments, seed, "sample");
  const catalogue::IntegerSampler sampler = ReadIntegerSampler(arguments, center);
  if (arguments.Has("--describe")) return WriteWhole(run.results.path, sampler.Describe(queries));
  if (!sampler.stride()) {
    arguments.Forbid({"--shard", "--resume"},
                     "does not apply to " + std::string(sampler.entry().name) +
                         ", whose draws come only in order; use one seed for each part");
    run.results.threads = 1;
    name.Drop();
  }
  name.Add(sampler).Add("moduli", moduli.ToString());
  IntegerDrawing drawing(sampler, seed.key, moduli, run.results.format);
  if (!center) {
    arguments.Forbid({"--count"}, "does not go with --centers, which draws once for each center");
    return AnswerRows<Scalars>(arguments, run, name, drawing);
  }
  drawing.RequireCenter(*center);
  run.piece_size = DrawsInPiece(sampler.width(), *center, moduli);
  AnswerCount(ReadShard(arguments, ReadCount(arguments)), run, name.Add("center", center->ToString()),
              [drawing, &center](const Range& piece, Encoder& out) mutable { drawing(*center, piece, out); });
}

}  // namespace

Command SampleCommand() {
  const EntryList entries = EntriesOver(catalogue::Domain::kIntegers);
  return {"sample", "Draw integers from a discrete Gaussian",
          "offcenter sample --sigma 3.19 --center -1/3 --count 10",
          WithOptionFlags(
              {WidthFlags(),
               {"Draws",
                {{"--center", "C", "The center; 0 by default"},
                 {"--count", "K", "How many; 1 by default"},
                 {"--centers", "FILE", "Draw once for each center in FILE"},
                 {"--algorithm", "A",
                  NamesOf(entries) + ".\n"
                                     "By default lazy up to sigma = 32, or up to 256 with --centers.\n"
                                     "Above that, ziggurat for an integer --center, else dynamic"},
                 ModulusFlag(),
                 FromFlag(),
                 ShardFlag(),
                 ResumeFlag()}},
               ReportFlags(catalogue::Domain::kIntegers),
               SeedFlags(),
               OutputFlags()},
              entries),
          RunSample};
}

}  // namespace offcenter::cli
