#include "offcenter/cli/bench/timing.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <vector>

#include "offcenter/sampler/core/error.h"

namespace offcenter::cli {
namespace {

constexpr int64_t kUnitCalls = 256;
constexpr size_t kUnitBytes = 16384;

double NsPerCall(const std::function<void()>& work, int64_t calls) {
  const double start = ThreadNs();
  for (int64_t i = 0; i < calls; ++i) work();
  return (ThreadNs() - start) / static_cast<double>(calls);
}

double UnitNs(CallTimer timer) {
  // libsodium picks its vector code here.
  if (sodium_init() < 0) throw SystemError("libsodium could not start");
  std::array<unsigned char, kUnitBytes> out;
  const std::array<unsigned char, crypto_stream_salsa20_NONCEBYTES> nonce = {};
  const std::array<unsigned char, crypto_stream_salsa20_KEYBYTES> key = {};
  const auto fill = [&] { crypto_stream_salsa20(out.data(), out.size(), nonce.data(), key.data()); };
  return timer(fill, kUnitCalls) / kUnitBytes;
}

// Finding how many calls make a run also warms the caches.
int64_t CallsInRun(const std::function<void()>& work, CallTimer timer) {
  int64_t calls = 1;
  double call_ns = timer(work, calls);
  while (static_cast<double>(calls) * call_ns < kRunNs / 8) call_ns = timer(work, calls *= 4);
  return 1 + static_cast<int64_t>(kRunNs / call_ns);
}

// Returns the unit after the run.
double AddRun(const std::function<void()>& work, int64_t calls, CallTimer timer, double unit_before,
              Runs& runs) {
  if (runs.unit_ns.empty()) runs.unit_ns.push_back(unit_before);
  const double call_ns = runs.call_ns.emplace_back(timer(work, calls));
  const double unit_after = runs.unit_ns.emplace_back(UnitNs(timer));
  runs.call_units.push_back(2 * call_ns / (unit_before + unit_after));
  return unit_after;
}

}  // namespace

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

double ThreadNs() {
  timespec now{};
  if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
    throw SystemError("this system does not give a thread's processor time");
  return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

Runs RunAgainstUnit(const std::function<void()>& work, int repetitions, CallTimer timer, double allowed_ns) {
  const int64_t calls = CallsInRun(work, timer);
  Runs runs;
  double unit_ns = UnitNs(timer), spent_ns = 0;
  for (int i = 0; i < repetitions && spent_ns < allowed_ns; ++i) {
    unit_ns = AddRun(work, calls, timer, unit_ns, runs);
    spent_ns += static_cast<double>(calls) * runs.call_ns.back();
  }
  return runs;
}

std::vector<Runs> RunInTurns(std::span<const std::function<void()>> works, int rounds,
                             const std::function<void(int round, size_t work)>& before) {
  std::vector<int64_t> calls;
  for (size_t i = 0; i < works.size(); ++i) {
    before(0, i);
    works[i]();  // the first call allocates
    calls.push_back(CallsInRun(works[i], NsPerCall));
  }
  std::vector<Runs> runs(works.size());
  double unit_ns = UnitNs(NsPerCall);
  for (int round = 1; round <= rounds; ++round) {
    for (size_t i = 0; i < works.size(); ++i) {
      before(round, i);
      unit_ns = AddRun(works[i], calls[i], NsPerCall, unit_ns, runs[i]);
    }
  }
  return runs;
}

}  // namespace offcenter::cli
