#include "offcenter/cli/bench/timing.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <limits>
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
  // Finding how many calls make a run also warms the caches.
  int64_t calls = 1;
  double call_ns = timer(work, calls);
  while (static_cast<double>(calls) * call_ns < kRunNs / 8) call_ns = timer(work, calls *= 4);
  calls = 1 + static_cast<int64_t>(kRunNs / call_ns);

  Runs runs;
  runs.unit_ns.push_back(UnitNs(timer));
  double spent_ns = 0;
  for (int i = 0; i < repetitions && spent_ns < allowed_ns; ++i) {
    runs.call_ns.push_back(timer(work, calls));
    spent_ns += static_cast<double>(calls) * runs.call_ns[i];
    runs.unit_ns.push_back(UnitNs(timer));
    runs.call_units.push_back(2 * runs.call_ns[i] / (runs.unit_ns[i] + runs.unit_ns[i + 1]));
  }
  return runs;
}

Timing TimeAgainstUnit(const std::function<void()>& work, double items, int repetitions) {
  work();  // the first call allocates, and fills the caches
  const Runs runs = RunAgainstUnit(work, repetitions, NsPerCall, std::numeric_limits<double>::infinity());
  const auto ns = [&](double share) { return Quantile(runs.call_ns, share) / items; };
  return {ns(0.5), ns(0.25), ns(0.75), Quantile(runs.call_units, 0.5) / items};
}

}  // namespace offcenter::cli
