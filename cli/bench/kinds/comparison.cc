#include "offcenter/cli/bench/kinds/comparison.h"

#include "offcenter/cli/bench/kinds/lists.h"
#include "offcenter/cli/flags/run_flags.h"
#include "offcenter/cli/flags/sampler_source.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::cli {
namespace {

constexpr int kDefaultRepetitions = 15;
constexpr int kMaxRepetitions = 10'000;

}  // namespace

std::vector<FlagGroup> Comparison::WithFlags(std::vector<FlagGroup> groups) {
  groups.insert(
      groups.end(),
      {{"Timing",
        {{"--repetitions", "R", "Rounds, in which each row runs for at least 10 ms; 15 by default"},
         {"--mode", "batch,single", "Many results a call (the default), one, or a series for each"}}},
       SeedFlags(),
       {"Output",
        {{"--output", "FILE", "Write the table here instead of to standard output"},
         {"--csv", "FILE", "Also write the rows as CSV"},
         {"--chart", "FILE", "Also draw the rates as SVG"}}}});
  return groups;
}

Comparison::Comparison(const Arguments& arguments, BenchSubject subject)
    : arguments_(arguments),
      report_{subject, ReadNames(arguments, "--mode", {"batch", "single"}),
              std::string(SimdName(ActiveSimd())),
              static_cast<int>(
                  arguments.Whole("--repetitions", 1, kMaxRepetitions).value_or(kDefaultRepetitions))},
      key_(ReadSeed(arguments).key) {
  if (report_.modes.empty()) report_.modes = {"batch"};
  farewell_.emplace(OnStop::Action::kPrint,
                    LastLine("stopped before the timing was done; nothing is written"));
  progress_.AnnounceStage("reading the input");
}

catalogue::Sampler Comparison::Load(BenchRow& row, catalogue::Domain domain) {
  const double start = ThreadNs();
  catalogue::Sampler saved = ReadSavedSampler(arguments_, domain);
  row.setup_ms = (ThreadNs() - start) / 1e6;
  return saved;
}

void Comparison::Add(BenchRow row, const std::function<Draws(bool single)>& draws) {
  for (const std::string& mode : report_.modes) {
    row.is_single = row.is_baseline || mode == "single";
    report_.rows.push_back(row);
    draws_.push_back(draws(row.is_single));
    if (row.is_baseline) break;
  }
}

void Comparison::Time() {
  std::vector<std::function<void()>> calls;
  calls.reserve(draws_.size());
  for (Draws& draws : draws_) calls.emplace_back(std::ref(draws.call));
  const int rounds = report_.repetitions;
  progress_.AnnounceStage("warming up");
  const std::vector<Runs> runs = RunInTurns(calls, rounds, [&](int round, size_t row) {
    progress_.UpdateStage(round == 0
                              ? "warming up"
                              : "timing, round " + std::to_string(round) + " of " + std::to_string(rounds),
                          round * calls.size() + row, (rounds + 1) * calls.size());
  });
  for (size_t i = 0; i < runs.size(); ++i) {
    BenchRow& row = report_.rows[i];
    const auto coefficients = static_cast<double>(row.dimension * draws_[i].count);
    for (const double ns : runs[i].call_ns) row.run_ns.push_back(ns / coefficients);
    row.units = Quantile(runs[i].call_units, 0.5) / coefficients;
  }
}

void Comparison::TimeAndWrite(bool is_secret) {
  progress_.Clear();
  SayAll(notes_);
  Time();
  progress_.Clear();
  farewell_.reset();
  std::vector<SideOutput> sides;
  if (arguments_.Has("--csv")) sides.push_back({arguments_.Text("--csv"), report_.ToCsv(), is_secret});
  if (arguments_.Has("--chart")) sides.push_back({arguments_.Text("--chart"), report_.ToSvg()});
  WriteWhole(OutputPath(arguments_), report_.ToTable(), {.secret = is_secret}, sides);
}

}  // namespace offcenter::cli
