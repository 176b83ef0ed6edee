// Times work against the unit: what libsodium's Salsa20 takes per byte, in calls of 16 KiB.
#pragma once

#include <cstdint>
#include <functional>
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

// For each item of work, over the runs.
struct Timing {
  double ns = 0;  // the median
  double lower_quartile_ns = 0;
  double upper_quartile_ns = 0;
  double units = 0;  // the median

  double spread() const { return (upper_quartile_ns - lower_quartile_ns) / ns; }
};

// All `repetitions` runs of `work`, which does `items` items a call.
Timing TimeAgainstUnit(const std::function<void()>& work, double items, int repetitions);

}  // namespace offcenter::cli
