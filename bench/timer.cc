#include "offcenter/bench/timer.h"

#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

#include "offcenter/cli/bench/timing.h"

namespace offcenter::bench {
namespace {

class LastRun : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override { call_ns = runs.back().GetAdjustedCPUTime(); }

  double call_ns = 0;
};

// Google Benchmark's processor time is that of the calling thread.
double NsPerCall(const std::function<void()>& work, int64_t calls) {
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("work", [&](benchmark::State& state) {
    while (state.KeepRunning()) work();
  })->Iterations(calls);
  LastRun reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  return reporter.call_ns;
}

}  // namespace

double ThreadSeconds() { return 1e-9 * cli::ThreadNs(); }

Timing TimeAgainstUnit(const std::function<void()>& work, int repetitions) {
  using cli::Quantile;
  const cli::Runs runs = cli::RunAgainstUnit(work, repetitions, NsPerCall, 4 * cli::kRunNs * repetitions);
  const double median = Quantile(runs.call_units, 0.5);
  return {Quantile(runs.call_ns, 0.5), median, Quantile(runs.unit_ns, 0.5),
          (Quantile(runs.call_units, 0.75) - Quantile(runs.call_units, 0.25)) / median};
}

}  // namespace offcenter::bench
