#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/integer_sampler.h"
#include "offcenter/cli/commands/lattice_flags.h"
#include "offcenter/cli/commands/moduli.h"
#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/rows.h"
#include "offcenter/cli/commands/saved_sampler.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/input/streamed.h"

namespace offcenter::cli {
namespace {

// Words in one piece of a run: enough to dwarf the hand-over between threads, and little enough for a cache.
constexpr size_t kPieceSize = size_t{1} << 16;
constexpr size_t kCentersInPiece = size_t{1} << 13;

const char* const kNotInt64 =
    "values may not fit int64 around this center at this width; use --format text or --modulus";

struct Plan {
  catalogue::IntegerSampler sampler;
  Key key;
  Format format;
  Moduli moduli;
  std::optional<uint64_t> stride = sampler.stride();

  bool Holds(const Rational& center) const {
    return format != Format::kNpy || !moduli.empty() || sampler.FitsInt64(center);
  }
  std::string name() const { return std::string(sampler.entry().name); }
  std::string IntegersOnly() const {
    return name() + " takes only integer centers; lazy, dynamic and isochronous take any";
  }
};

size_t PieceSize(const Plan& plan, const Rational& center) {
  const auto center_bits = static_cast<long>(mpz_sizeinbase(center.Floor().get_mpz_t(), 2));
  const size_t words = 1 + std::max<long>(plan.sampler.width().CeilLog2Sigma(), center_bits) / 64;
  return std::max<size_t>(kPieceSize / (words * plan.moduli.factor()), 1);
}

class Drawing : public Worker {
 protected:
  explicit Drawing(const Plan& plan) : plan_(plan), moduli_(plan.moduli), rng_(plan.key) {}

  // Without a stride there is one worker, which goes on where it stopped.
  void SeekDraw(uint64_t index) {
    if (plan_.stride) rng_.Seek(index * *plan_.stride);
  }

  const Plan& plan_;
  Moduli moduli_;
  Rng rng_;
  IntegerVector draws_;
};

class AroundOneCenter : public Drawing {
 public:
  AroundOneCenter(const Plan& plan, const Rational& center, Range& range)
      : Drawing(plan), center_(center), piece_size_(PieceSize(plan, center)), range_(range) {}

  bool Take() override {
    piece_ = range_.Take(piece_size_);
    if (piece_.size() == 0) return false;
    fraction_done = range_.FractionTaken();
    return true;
  }

  void Make(Encoder& out) override {
    SeekDraw(piece_.first());
    plan_.sampler.DrawAround(center_, rng_, piece_.size(), draws_);
    moduli_.Write(draws_, 1, out);
  }

 private:
  const Rational& center_;
  const size_t piece_size_;
  Range& range_;
  Range piece_{0, 0};
};

class AroundEachCenter : public Drawing {
 public:
  AroundEachCenter(const Plan& plan, const InputFile& file, CenterReader& reader)
      : Drawing(plan), file_(file), reader_(reader) {}

  bool Take() override {
    first_ = reader_.count();
    if (!reader_.Next(kCentersInPiece, centers_)) return false;
    fraction_done = file_.FractionRead();
    return true;
  }

  void Make(Encoder& out) override {
    const double reach = centers_.greatest_size() * (1 + 0x1p-40);
    const bool all_fit = reach < 0x1p63 && plan_.Holds(reach);
    if (plan_.sampler.entry().integer_centers_only || !all_fit) Validate(all_fit);
    SeekDraw(first_);
    const auto exact = [&](size_t i) { return centers_[i]; };
    plan_.sampler.DrawNear(centers_.doubles(), centers_.doubles_are_exact() ? 0 : centers_.radius(), exact,
                           rng_, draws_);
    moduli_.Write(draws_, 1, out);
  }

 private:
  void Validate(bool all_fit) const {
    for (size_t i = 0; i < centers_.size(); ++i) {
      const double center = centers_.doubles()[i];
      if (plan_.sampler.entry().integer_centers_only &&
          !(centers_.doubles_are_exact() ? center == std::floor(center) : centers_[i].IsInteger())) {
        file_.Refuse(centers_.line(i),
                     centers_[i].ToDecimal(20) + " is not an integer: " + plan_.IntegersOnly());
      }
      if (!all_fit && !plan_.Holds(centers_[i])) {
        file_.Refuse(centers_.line(i), kNotInt64);
      }
    }
  }

  const InputFile& file_;
  CenterReader& reader_;
  Centers centers_;
  uint64_t first_ = 0;
};

void SampleAround(const Arguments& arguments, const Plan& plan, const Rational& center, RunName& name,
                  ResultOptions options) {
  if (plan.sampler.entry().integer_centers_only && !center.IsInteger())
    throw InvalidArgument("--center: " + plan.IntegersOnly());
  if (!plan.Holds(center)) throw OutOfRange(std::string("--format npy: ") + kNotInt64);
  Range range = ReadShard(arguments, ReadCount(arguments));
  if (plan.stride) name.Add("center", center.ToString()).Finish(range, options);
  options.records = range.size();
  Results results(options);
  results.Note(plan.moduli.notes());
  range = range.WithoutFirst(results.resumed());
  results.Run([&] { return std::make_unique<AroundOneCenter>(plan, center, range); });
  results.Finish();
}

void SampleEach(const Arguments& arguments, const Plan& plan, RunName& name, ResultOptions options) {
  arguments.Forbid({"--count", "--shard"}, "does not go with --centers, which draws once for each center");
  InputFile file(arguments.Text("--centers"));
  if (!IsRegularFile(arguments, "--centers")) {
    arguments.Forbid({"--resume"}, "reads the centers twice, so they must be in a regular file");
  } else if (plan.stride) {
    name.AddFile(arguments.Text("--centers")).Finish({0, UINT64_MAX}, options);
  }
  CenterReader reader(file, Table::kVectors);
  Results results(options);
  results.Note(plan.moduli.notes());
  results.Note(file.TakeNotes());
  for (Centers skipped; reader.count() < results.resumed();) {
    if (!reader.Next(std::min<uint64_t>(kCentersInPiece, results.resumed() - reader.count()), skipped)) break;
  }
  results.Run([&] { return std::make_unique<AroundEachCenter>(plan, file, reader); });
  results.Note(file.TakeNotes());
  results.Finish();
}

void RunSample(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--center", "--centers"});
  std::optional<Rational> center;
  if (!arguments.Has("--centers"))
    center = arguments.Has("--center") ? arguments.Number("--center") : Rational();
  ResultOptions options = ReadResultOptions(arguments);
  const Moduli moduli(arguments, options.format);
  if (moduli.factor() > 1) options.width = moduli.factor();
  const std::optional<double> queries = ReadQueries(arguments);
  const Seed seed = ReadSeed(arguments);
  RunName name(arguments, seed, "sample");
  const Plan plan{ReadIntegerSampler(arguments, center), seed.key, options.format, moduli};
  if (arguments.Has("--describe")) return WriteWhole(options.path, plan.sampler.Describe(queries));
  if (!plan.stride) {
    arguments.Forbid(
        {"--shard", "--resume"},
        "does not apply to " + plan.name() + ", whose draws come only in order; use one seed for each part");
    options.threads = 1;
  }
  name.Add(plan.sampler).Add("moduli", moduli.ToString());
  center ? SampleAround(arguments, plan, *center, name, options) : SampleEach(arguments, plan, name, options);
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
