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

// A run is long enough to hold its share of a sampler's rare, slow steps.
constexpr double kRunNs = 10e6;
constexpr int64_t kUnitCalls = 256;
constexpr size_t kUnitBytes = 16384;

double NsPerCall(const std::function<void()>& work, int64_t calls) {
  const double start = ThreadNs();
  for (int64_t i = 0; i < calls; ++i) work();
  return (ThreadNs() - start) / static_cast<double>(calls);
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

double ThreadNs() {
  timespec now{};
  if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
    throw SystemError("this system does not give a thread's processor time");
  return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

Timing TimeAgainstUnit(const std::function<void()>& work, double items, int repetitions) {
  work();  // the first call allocates, and fills the caches
  int64_t calls = 1;
  double call_ns = NsPerCall(work, calls);
  while (static_cast<double>(calls) * call_ns < kRunNs / 8) call_ns = NsPerCall(work, calls *= 4);
  calls = 1 + static_cast<int64_t>(kRunNs / call_ns);

  std::vector<double> times;
  std::vector<double> units;
  double unit_before = UnitNs();
  for (int i = 0; i < repetitions; ++i) {
    times.push_back(NsPerCall(work, calls) / items);
    const double unit_after = UnitNs();
    units.push_back(2 * times.back() / (unit_before + unit_after));
    unit_before = unit_after;
  }
  return {Quantile(times, 0.5), Quantile(times, 0.25), Quantile(times, 0.75), Quantile(units, 0.5)};
}

}  // namespace offcenter::cli
