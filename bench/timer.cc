#include "offcenter/bench/timer.h"

#include <benchmark/benchmark.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <vector>

#include "offcenter/sampler/core/error.h"

namespace offcenter::bench {
namespace {

// A run is long enough to hold its share of a sampler's rare, slow steps.
constexpr double kRunNs = 10e6;
constexpr int64_t kUnitCalls = 256;
constexpr size_t kUnitBytes = 16384;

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

double UnitNs() {
  // libsodium picks its vector code here.
  if (sodium_init() < 0) throw SystemError("libsodium could not start");
  std::array<unsigned char, kUnitBytes> out;
  const std::array<unsigned char, crypto_stream_salsa20_NONCEBYTES> nonce = {};
  const std::array<unsigned char, crypto_stream_salsa20_KEYBYTES> key = {};
  const auto fill = [&] { crypto_stream_salsa20(out.data(), out.size(), nonce.data(), key.data()); };
  return NsPerCall(fill, kUnitCalls) / kUnitBytes;
}

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

}  // namespace

double ThreadSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

Timing TimeAgainstUnit(const std::function<void()>& work, int repetitions) {
  // Finding how many calls make a run also warms the caches.
  int64_t calls = 1;
  double call_ns = NsPerCall(work, calls);
  while (static_cast<double>(calls) * call_ns < kRunNs / 8) call_ns = NsPerCall(work, calls *= 4);
  calls = 1 + static_cast<int64_t>(kRunNs / call_ns);

  const double allowed_ns = 4 * kRunNs * repetitions;
  std::vector<double> times;
  std::vector<double> ratios;
  std::vector<double> units = {UnitNs()};
  double spent_ns = 0;
  for (int i = 0; i < repetitions && spent_ns < allowed_ns; ++i) {
    times.push_back(NsPerCall(work, calls));
    spent_ns += static_cast<double>(calls) * times.back();
    units.push_back(UnitNs());
    ratios.push_back(2 * times[i] / (units[i] + units[i + 1]));
  }
  const double median = Quantile(ratios, 0.5);
  return {Quantile(times, 0.5), median, Quantile(units, 0.5),
          (Quantile(ratios, 0.75) - Quantile(ratios, 0.25)) / median};
}

}  // namespace offcenter::bench
