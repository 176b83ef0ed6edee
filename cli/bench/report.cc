#include "offcenter/cli/bench/report.h"

#include <algorithm>

#include "offcenter/formats/text.h"

namespace offcenter::cli {
namespace {

struct Cell {
  const char* column;
  std::string value;
  bool in_table = true;
};

std::vector<Cell> CellsOf(const BenchReport& report, const BenchRow& row) {
  return {{"algorithm", report.sampler == "peikert" ? report.rounding : report.sampler, false},
          {"n", std::to_string(row.n)},
          {"sigma", row.sigma},
          {"mode", report.mode, false},
          {"ns", Figure(row.timing.ns)},
          {"units", Figure(row.timing.units)},
          {"setup_ms", Figure(row.setup_ms)},
          {"bytes", std::to_string(row.bytes)},
          {"vectors_per_s", Figure(row.VectorsPerSecond(row.timing.ns))},
          {"spread_percent", Figure(100 * row.timing.spread())},
          {"dimension", std::to_string(row.dimension), false},
          {"sampler", report.sampler, false},
          {"rounding", report.rounding, false},
          {"simd", report.simd, false},
          {"repetitions", std::to_string(report.repetitions), false}};
}

// The names of the columns, then a line for each row.
std::vector<std::vector<std::string>> GridOf(const BenchReport& report, bool for_table) {
  std::vector<std::vector<std::string>> grid(1 + report.rows.size());
  for (size_t i = 0; i < report.rows.size(); ++i) {
    for (const Cell& cell : CellsOf(report, report.rows[i])) {
      if (for_table && !cell.in_table) continue;
      if (i == 0) grid[0].emplace_back(cell.column);
      grid[i + 1].push_back(cell.value);
    }
  }
  return grid;
}

}  // namespace

std::string Figure(double number) { return internal::Printed(number >= 1000 ? "%.0f" : "%.4g", number); }

std::string BenchReport::Setting() const {
  return sampler + " sampler, " + (rounding.empty() ? "" : rounding + " rounding, ") + mode + " mode, " +
         simd + ", one thread, median of " + std::to_string(repetitions);
}

std::string BenchReport::ToTable() const {
  const auto grid = GridOf(*this, true);
  std::vector<size_t> widths(grid[0].size());
  for (const auto& line : grid) {
    for (size_t j = 0; j < line.size(); ++j) widths[j] = std::max(widths[j], line[j].size());
  }
  std::string text = Setting() + "; ns and units are per coefficient\n";
  for (const auto& line : grid) {
    for (size_t j = 0; j < line.size(); ++j)
      text.append(widths[j] - line[j].size() + (j == 0 ? 0 : 2), ' ').append(line[j]);
    text += '\n';
  }
  return text;
}

std::string BenchReport::ToCsv() const {
  std::string text;
  for (const auto& line : GridOf(*this, false)) {
    for (size_t j = 0; j < line.size(); ++j) text.append(j == 0 ? "" : ",").append(line[j]);
    text += '\n';
  }
  return text;
}

}  // namespace offcenter::cli
