// A seeded random problem for a sampler of the catalogue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "offcenter/bench/row.h"

namespace offcenter::bench {

struct Work {
  std::function<void()> draw;
  size_t vectors;  // in one call
  size_t size;     // the coefficients of one vector
  double par;      // in units a coefficient, with AVX-512
};

struct Problem {
  Row row;  // what the problem is, which costs nothing to find
  // It fills in σ, the set-up's time and its bytes.
  std::function<Work(Row&)> prepare;
};

Problem DrawProblem(uint64_t seed, size_t index);

}  // namespace offcenter::bench
