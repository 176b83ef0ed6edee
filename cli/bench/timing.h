// Times work against the unit: what libsodium's Salsa20 takes per byte, in calls of 16 KiB.
#pragma once

#include <functional>

namespace offcenter::cli {

// Processor time used by this thread. Unlike the clock on the wall, it stands still while others run.
double ThreadNs();

// For each item of work, over the runs.
struct Timing {
  double ns = 0;  // the median
  double lower_quartile_ns = 0;
  double upper_quartile_ns = 0;
  double units = 0;  // the median

  double spread() const { return (upper_quartile_ns - lower_quartile_ns) / ns; }
};

// `repetitions` short runs of `work`, which does `items` items a call. Each run is set against the runs of
// the unit before and after it, so that a noisy machine slows both alike.
Timing TimeAgainstUnit(const std::function<void()>& work, double items, int repetitions);

}  // namespace offcenter::cli
