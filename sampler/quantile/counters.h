// How many draws each step of the dynamic sampler decided.
#pragma once

#include <cstdint>

namespace offcenter {

struct DynamicCounters {
  uint64_t series = 0;  // σ ≥ 1: the quantile series in doubles, from the leading bytes
  uint64_t sum = 0;     // σ < 4: the cdf summed in doubles, from the leading bytes
  uint64_t fine = 0;    // σ ≥ 4: the series in pairs of doubles or in several words, from further bytes
  uint64_t exact = 0;   // Arb

  uint64_t draws() const { return series + sum + fine + exact; }
};

}  // namespace offcenter
