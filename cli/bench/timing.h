// Times work against the unit: what libsodium's Salsa20 takes per byte, in calls of 16 KiB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace offcenter::cli {

// Processor time used by this thread. Unlike the clock on the wall, it stands still while others run.
double ThreadNs();

double Quantile(std::vector<double> values, double share);

// A run is long enough to hold its share of a sampler's rare, slow steps.
inline constexpr double kRunNs = 10e6;

// Calls `work` so many times, and gives the nanoseconds of one call.
using CallTimer = double (*)(const std::function<void()>& work, int64_t calls);

struct Runs {
  std::vector<double> call_ns;
  std::vector<double> call_units;
  std::vector<double> unit_ns;  // before the first run, and after each
};

// `repetitions` short runs of `work`, or fewer once they have taken `allowed_ns`. Each is set against the
// runs of the unit before and after it, so that a noisy machine slows both alike.
Runs RunAgainstUnit(const std::function<void()>& work, int repetitions, CallTimer timer, double allowed_ns);

// `rounds` runs of each work, in turns, so that a busy spell meets them all. `before` hears of each run, and
// of a round 0 that warms them up.
std::vector<Runs> RunInTurns(std::span<const std::function<void()>> works, int rounds,
                             const std::function<void(int round, size_t work)>& before);

}  // namespace offcenter::cli
