#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <utility>

#include "offcenter/bench/harness.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::bench {
namespace {

bool Passes(const Row& row, const std::string& filter) {
  const size_t equals = filter.find('=');
  if (equals == std::string::npos) return row.algorithm.find(filter) != std::string::npos;
  const std::string values = ',' + filter.substr(equals + 1) + ',';
  return std::ranges::any_of(row.Columns(), [&](const Column& column) {
    return column.name == filter.substr(0, equals) &&
           values.find(',' + column.value + ',') != std::string::npos;
  });
}

std::string ProcessorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "Unnamed processor";
}

}  // namespace

Suite::Suite(std::vector<std::string> filters, int repetitions, uint64_t seed)
    : filters_(std::move(filters)), repetitions_(repetitions), seed_(seed) {
  Section("");
}

Row* Suite::Add(Row row) {
  for (const std::string& filter : filters_) {
    if (!Passes(row, filter)) return nullptr;
  }
  return &tables_.back().rows.emplace_back(std::move(row));
}

void Suite::Time(Row& row, size_t items, const std::function<void()>& work) {
  const Timing timing = TimeAgainstUnit(work, repetitions_);
  row.ns = timing.call_ns / static_cast<double>(items);
  row.units = timing.call_units / static_cast<double>(items);
  row.Set("spread_percent", std::round(100 * timing.spread));
  units_ns_.insert(std::ranges::upper_bound(units_ns_, timing.unit_ns), timing.unit_ns);
}

void Suite::Section(std::string heading) { tables_.push_back({std::move(heading)}); }

void Suite::SortBy(const std::string& column) {
  std::ranges::stable_sort(tables_.back().rows, {}, [&](const Row& row) {
    return std::stod(std::ranges::find(row.extra, column, &Column::name)->value);
  });
}

void Suite::Note(const std::string& line) { tables_.back().notes += line + '\n'; }

std::vector<Row> Suite::rows() const {
  std::vector<Row> all;
  for (const Table& table : tables_) all.insert(all.end(), table.rows.begin(), table.rows.end());
  return all;
}

std::string Suite::Report() const {
  std::string text = ProcessorName() + ", " + std::string(SimdName(ActiveSimd())) + ", one thread\n";
  if (!units_ns_.empty())
    text += "1 unit = " + Column("", units_ns_[units_ns_.size() / 2]).value +
            " ns, a byte of libsodium's Salsa20\n";
  for (const Table& table : tables_) {
    if (table.rows.empty()) continue;
    text += table.heading.empty() ? "\n" : '\n' + table.heading + '\n';
    text += FormatTable({table.rows.begin(), table.rows.end()}) + table.notes;
  }
  return text;
}

}  // namespace offcenter::bench
