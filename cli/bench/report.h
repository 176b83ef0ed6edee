// What `bench` measured, as a table, as CSV and as a chart.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "offcenter/cli/bench/timing.h"

namespace offcenter::cli {

struct BenchRow {
  size_t n = 0;
  size_t dimension = 0;
  std::string sigma;  // it may be beyond a double
  double setup_ms = 0;
  size_t bytes = 0;
  Timing timing = {};  // for each coefficient

  double VectorsPerSecond(double ns) const { return 1e9 / (ns * static_cast<double>(dimension)); }
};

// Its texts are the library's own names and never a user's, so no format has to quote them.
struct BenchReport {
  std::string sampler = {};
  std::string rounding = {};  // empty without a CDT
  std::string mode;
  std::string simd;
  int repetitions = 0;
  std::vector<BenchRow> rows = {};  // at least one, by increasing N

  // What all rows share, in words.
  std::string Setting() const;
  std::string ToTable() const;
  std::string ToCsv() const;
  std::string ToSvg() const;
};

// Four significant digits, or all those before the point.
std::string Figure(double number);

}  // namespace offcenter::cli
