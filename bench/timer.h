// Times work against the unit: what libsodium's Salsa20 takes per byte, in calls of 16 KiB.
#pragma once

#include <functional>

namespace offcenter::bench {

// Processor time used by this thread. Unlike the clock on the wall, it stands still while others run.
double ThreadSeconds();

// Medians over the runs.
struct Timing {
  double call_ns;
  double call_units;
  double unit_ns;
  double spread;  // the range of the middle half of the runs' units, over their median
};

// `repetitions` short runs of `work`, each against the runs of the unit before and after it. A noisy machine
// then slows both alike. Work that takes long for one call gets fewer runs.
Timing TimeAgainstUnit(const std::function<void()>& work, int repetitions);

// Keeps the compiler from dropping the computation of `value`.
template <typename T>
void Keep(const T& value) {
  asm volatile("" : : "r,m"(value) : "memory");
}

}  // namespace offcenter::bench
