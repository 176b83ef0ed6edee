#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "offcenter/cli/commands/commands.h"
#include "offcenter/cli/commands/integer_sampler.h"
#include "offcenter/cli/commands/option_flags.h"
#include "offcenter/cli/commands/saved_sampler.h"
#include "offcenter/cli/commands/shared_flags.h"
#include "offcenter/cli/input/streamed.h"

namespace offcenter::cli {
namespace {

// Draws in one piece of a run: enough to dwarf the hand-over between threads, and little enough for a cache.
constexpr size_t kPieceSize = size_t{1} << 16;
constexpr size_t kWidePieceSize = size_t{1} << 10;
constexpr size_t kCentersInPiece = size_t{1} << 13;

const char* const kNotInt64 = "values may not fit int64 around this center at this width; use --format text";

struct Plan {
  catalogue::IntegerSampler sampler;
  Key key;
  Format format;
  std::optional<uint64_t> stride = sampler.stride();

  std::string name() const { return std::string(sampler.entry().name); }
  std::string IntegersOnly() const {
    return name() + " takes only integer centers; lazy, dynamic and isochronous take any";
  }
};

class Drawing : public Worker {
 protected:
  explicit Drawing(const Plan& plan) : plan_(plan), rng_(plan.key) {}

  // Without a stride there is one worker, which goes on where it stopped.
  void SeekDraw(uint64_t index) {
    if (plan_.stride) rng_.Seek(index * *plan_.stride);
  }

  const Plan& plan_;
  Rng rng_;
  std::vector<int64_t> draws_;
};

class AroundOneCenter : public Drawing {
 public:
  AroundOneCenter(const Plan& plan, const Rational& center, Range& range)
      : Drawing(plan), center_(center), fits_(plan.sampler.DrawsInt64(center)), range_(range) {}

  bool Take() override {
    piece_ = range_.Take(fits_ ? kPieceSize : kWidePieceSize);
    if (piece_.size() == 0) return false;
    fraction_done = range_.FractionTaken();
    return true;
  }

  void Make(Encoder& out) override {
    SeekDraw(piece_.first());
    draws_.resize(piece_.size());
    if (fits_) {
      plan_.sampler.DrawAround(center_, rng_, draws_);
      return out.AddIntegers(draws_);
    }
    for (uint64_t i = 0; i < piece_.size(); ++i) out.AddInteger(plan_.sampler.Draw(center_, rng_));
  }

 private:
  const Rational& center_;
  const bool fits_;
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
    const bool all_fit = reach < 0x1p63 && plan_.sampler.DrawsInt64(reach);
    if (plan_.sampler.entry().integer_centers_only || !all_fit) Validate(all_fit);
    SeekDraw(first_);
    draws_.resize(centers_.size());
    if (all_fit && DrawFromDoubles()) return out.AddIntegers(draws_);
    for (size_t i = 0; i < centers_.size(); ++i) out.AddInteger(plan_.sampler.Draw(centers_[i], rng_));
  }

 private:
  bool DrawFromDoubles() {
    if (centers_.doubles_are_exact()) {
      plan_.sampler.DrawEach(centers_.doubles(), rng_, draws_);
      return true;
    }
    // Beyond this, the radius would leave some draw of a piece open.
    return centers_.greatest_size() <= 0x1p20 &&
           plan_.sampler.DrawNear(centers_.doubles(), centers_.radius(), rng_, draws_);
  }

  void Validate(bool all_fit) const {
    for (size_t i = 0; i < centers_.size(); ++i) {
      const double center = centers_.doubles()[i];
      if (plan_.sampler.entry().integer_centers_only &&
          !(centers_.doubles_are_exact() ? center == std::floor(center) : centers_[i].IsInteger())) {
        file_.Refuse(centers_.line(i),
                     centers_[i].ToDecimal(20) + " is not an integer: " + plan_.IntegersOnly());
      }
      if (plan_.format == Format::kNpy && !all_fit && !plan_.sampler.FitsInt64(centers_[i])) {
        file_.Refuse(centers_.line(i), kNotInt64);
      }
    }
  }

  const InputFile& file_;
  CenterReader& reader_;
  Centers centers_;
  uint64_t first_ = 0;
};

void SampleAround(const Arguments& arguments, const Plan& plan, const Rational& center,
                  ResultOptions options) {
  if (plan.sampler.entry().integer_centers_only && !center.IsInteger())
    throw InvalidArgument("--center: " + plan.IntegersOnly());
  if (plan.format == Format::kNpy && !plan.sampler.FitsInt64(center))
    throw OutOfRange(std::string("--format npy: ") + kNotInt64);
  if (!plan.stride) {
    arguments.Forbid({"--shard"}, "does not apply to " + plan.name() +
                                      ", whose draws come only in order; use one seed for each part");
  }
  Range range = ReadShard(arguments, ReadCount(arguments));
  options.records = range.size();
  Results results(options);
  results.Run([&] { return std::make_unique<AroundOneCenter>(plan, center, range); });
  results.Finish();
}

void SampleEach(const Arguments& arguments, const Plan& plan, const ResultOptions& options) {
  arguments.Forbid({"--count", "--shard"}, "does not go with --centers, which draws once for each center");
  InputFile file(arguments.Text("--centers"));
  CenterReader reader(file);
  Results results(options);
  results.Note(file.TakeNotes());
  results.Run([&] { return std::make_unique<AroundEachCenter>(plan, file, reader); });
  results.Finish();
}

void Run(const Arguments& arguments) {
  arguments.RequireAtMostOne({"--center", "--centers"});
  std::optional<Rational> center;
  if (!arguments.Has("--centers"))
    center = arguments.Has("--center") ? arguments.Number("--center") : Rational();
  ResultOptions options = ReadResultOptions(arguments);
  const Key key = ReadSeed(arguments).key;
  const Plan plan{ReadIntegerSampler(arguments, center), key, options.format};
  if (!plan.stride) options.threads = 1;
  if (center) {
    SampleAround(arguments, plan, *center, options);
  } else {
    SampleEach(arguments, plan, options);
  }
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
                 FromFlag(),
                 ShardFlag()}},
               SeedFlags(),
               OutputFlags()},
              entries),
          Run};
}

}  // namespace offcenter::cli
