#include "offcenter/cli/bench/report.h"

#include <algorithm>
#include <set>

#include "offcenter/cli/bench/timing.h"
#include "offcenter/formats/text.h"

namespace offcenter::cli {
namespace {

using Grid = std::vector<std::vector<std::string>>;

// The first baseline of the row's size, or else the first row of that size.
const BenchRow& ReferenceOf(const BenchReport& report, const BenchRow& row) {
  const auto rank = [&](const BenchRow& other) {
    return !report.HaveOneSize(row, other) ? 2 : other.is_baseline ? 0 : 1;
  };
  return *std::ranges::min_element(report.rows, {}, rank);
}

// The median of the ratios within a round, in which the machine's moods cancel.
double Speedup(const BenchRow& row, const BenchRow& reference) {
  const double sizes = static_cast<double>(reference.dimension) / static_cast<double>(row.dimension);
  std::vector<double> ratios(row.run_ns.size());
  for (size_t i = 0; i < row.run_ns.size(); ++i) ratios[i] = sizes * reference.run_ns[i] / row.run_ns[i];
  return Quantile(ratios, 0.5);
}

const char* ModeOf(const BenchRow& row) { return row.is_single ? "single" : "batch"; }

// Scripts rely on these names and on their order, so a new column goes last.
std::vector<std::pair<std::string, std::string>> CellsOf(const BenchReport& report, const BenchRow& row) {
  const BenchRow& reference = ReferenceOf(report, row);
  return {{"algorithm", row.sampler == "peikert" ? row.rounding
                        : row.sampler.empty()    ? row.key
                                                 : row.sampler},
          {"n", std::to_string(row.n)},
          {"sigma", row.Sigma()},
          {"mode", ModeOf(row)},
          {"ns", Figure(row.Ns(0.5))},
          {"units", Figure(row.units)},
          {"setup_ms", Figure(row.setup_ms)},
          {"bytes", std::to_string(row.bytes)},
          {"vectors_per_s", Figure(row.Rate(0.5))},
          {"spread_percent", Figure(100 * (row.Ns(0.75) - row.Ns(0.25)) / row.Ns(0.5))},
          {"dimension", std::to_string(row.dimension)},
          {"sampler", row.sampler},
          {"rounding", row.rounding},
          {"simd", report.simd},
          {"repetitions", std::to_string(report.repetitions)},
          {"series", report.SeriesOf(row)},
          {"speedup", Figure(Speedup(row, reference))},
          {"reference", report.SeriesOf(reference)},
          {"vector_ns", Figure(1e9 / row.Rate(0.5))},
          {"lower_quartile_ns", Figure(row.Ns(0.25))},
          {"upper_quartile_ns", Figure(row.Ns(0.75))},
          {"key", row.key},
          {"centers", report.centers},
          {"security", row.security}};
}

// The names of the columns, then a line for each row.
Grid GridOf(const BenchReport& report) {
  Grid grid(1 + report.rows.size());
  for (size_t i = 0; i < report.rows.size(); ++i) {
    for (const auto& [column, value] : CellsOf(report, report.rows[i])) {
      if (i == 0) grid[0].push_back(column);
      grid[i + 1].push_back(value);
    }
  }
  return grid;
}

std::vector<std::string> TableColumns(const BenchReport& report, bool compares) {
  std::vector<std::string> columns = {"series",         "n",       "sigma",    "ns",   "vectors_per_s",
                                      "spread_percent", "speedup", "setup_ms", "bytes"};
  if (report.Series().size() == 1) std::erase(columns, "series");
  if (!compares) std::erase(columns, "speedup");
  if (report.subject == BenchSubject::kIntegers) std::erase(columns, "n");
  return columns;
}

// Empty if no row has another to be compared with.
std::string ReferenceInWords(const BenchReport& report) {
  const auto is_compared = [&](const BenchRow& row) { return &ReferenceOf(report, row) != &row; };
  if (std::ranges::none_of(report.rows, is_compared)) return "";
  const auto name = [&](const BenchRow& row) { return report.SeriesOf(ReferenceOf(report, row)); };
  const std::string first = name(report.rows.front());
  const bool is_one =
      std::ranges::all_of(report.rows, [&](const BenchRow& row) { return name(row) == first; });
  return is_one ? first : "the first row of each N";
}

}  // namespace

std::string Figure(double number) { return internal::Printed(number >= 1000 ? "%.0f" : "%.4g", number); }

std::string BenchRow::Method() const {
  std::string method;
  for (const std::string& name : {key, sampler, rounding}) {
    if (!name.empty()) method.append(method.empty() ? "" : "/").append(name);
  }
  return method;
}

std::string BenchRow::Sigma() const {
  return Rational(width.value().mpq() * width.sigma_per_unit()).ToDecimal(7);
}

double BenchRow::Ns(double share) const { return Quantile(run_ns, share); }

const char* BenchReport::Noun() const {
  constexpr const char* kNouns[] = {"vectors", "draws", "preimages"};
  return kNouns[static_cast<size_t>(subject)];
}

bool BenchReport::HaveOneSize(const BenchRow& a, const BenchRow& b) const {
  return subject == BenchSubject::kIntegers ? a.width == b.width : a.n == b.n;
}

std::string BenchReport::SeriesOf(const BenchRow& row) const {
  return row.Method() + (modes.size() > 1 && !row.is_baseline ? std::string("/") + ModeOf(row) : "");
}

std::vector<std::string> BenchReport::Series() const {
  std::vector<std::string> names;
  for (const BenchRow& row : rows) {
    if (std::ranges::count(names, SeriesOf(row)) == 0) names.push_back(SeriesOf(row));
  }
  return names;
}

std::string BenchReport::Setting() const {
  const bool is_one = Series().size() == 1;
  std::string text = is_one ? rows.front().Method() + ", " : "";
  if (modes.size() == 1) text += (is_one ? ModeOf(rows.front()) : modes.front()) + " mode, ";
  if (!centers.empty()) text += centers == "new" ? "a new center each draw, " : "one center, ";
  std::set<std::string> securities;
  for (const BenchRow& row : rows) {
    if (!row.is_baseline) securities.insert(row.security);
  }
  if (securities.size() == 1) text += "security " + *securities.begin() + ", ";
  return text + simd + ", one thread, median of " + std::to_string(repetitions);
}

std::string BenchReport::ToTable() const {
  Grid grid = GridOf(*this);
  const std::string reference = ReferenceInWords(*this);
  std::vector<std::string> lines(grid.size());
  for (const std::string& column : TableColumns(*this, !reference.empty())) {
    const auto j = static_cast<size_t>(std::ranges::find(grid[0], column) - grid[0].begin());
    if (column == "vectors_per_s") grid[0][j] = std::string(Noun()) + "_per_s";
    size_t width = 0;
    for (const auto& cells : grid) width = std::max(width, cells[j].size());
    for (size_t i = 0; i < grid.size(); ++i) {
      const std::string padding(width - grid[i][j].size(), ' ');
      lines[i].append(lines[i].empty() ? "" : "  ");
      lines[i].append(column == "series" ? grid[i][j] + padding : padding + grid[i][j]);
    }
  }
  std::string text =
      Setting() + "; ns per " + (subject == BenchSubject::kIntegers ? "draw" : "coefficient") +
      (reference.empty() ? "" : "; speedup in " + std::string(Noun()) + " a second over " + reference) + '\n';
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string BenchReport::ToCsv() const {
  std::string text;
  for (const auto& line : GridOf(*this)) {
    for (size_t j = 0; j < line.size(); ++j) text.append(j == 0 ? "" : ",").append(line[j]);
    text += '\n';
  }
  return text;
}

}  // namespace offcenter::cli
