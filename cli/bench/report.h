// What `bench` measured, as a table, as CSV and as a chart.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "offcenter/sampler/core/width.h"

namespace offcenter::cli {

enum class BenchSubject { kVectors, kIntegers, kPreimages };

// Its texts are the library's own names and never a user's, so no format has to quote them.
struct BenchRow {
  // The three names below, with "/" between them.
  std::string Method() const;
  std::string Sigma() const;
  // Of the time for each coefficient over the runs: 0.5 gives the median.
  double Ns(double share) const;
  // Vectors, draws or preimages a second.
  double Rate(double share) const { return 1e9 / (Ns(1 - share) * static_cast<double>(dimension)); }

  std::string key = {};  // its kind or its scheme
  std::string sampler = {};
  std::string rounding = {};
  std::string security = {};  // empty for a baseline
  bool is_baseline = false;
  bool is_single = false;
  size_t n = 1;
  size_t dimension = 1;
  Width width = Width::Sigma(1);
  double setup_ms = 0;
  size_t bytes = 0;
  std::vector<double> run_ns = {};  // for each coefficient, round by round
  double units = 0;
};

struct BenchReport {
  // What the rates count, in the plural.
  const char* Noun() const;
  // Rows of one size stand together, and are compared with each other. Over Z a size is a width, and else N.
  bool HaveOneSize(const BenchRow& a, const BenchRow& b) const;
  // The method, and the mode if a sampler of the library is timed in both.
  std::string SeriesOf(const BenchRow& row) const;
  // Each once, in the order of the rows.
  std::vector<std::string> Series() const;
  // What all rows share, in words.
  std::string Setting() const;

  std::string ToTable() const;
  std::string ToCsv() const;
  std::string ToSvg() const;

  BenchSubject subject;
  std::vector<std::string> modes;
  std::string simd;
  int repetitions = 0;
  std::string centers = {};         // over Z: "fixed" or "new"
  std::vector<BenchRow> rows = {};  // at least one, by increasing size
};

// Four significant digits, or all those before the point.
std::string Figure(double number);

}  // namespace offcenter::cli
