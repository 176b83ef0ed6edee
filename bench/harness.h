// What every benchmark suite shares: its arguments, its timing, its table and its CSV file.
//
//   void AddRows(Suite& suite) {
//     if (Row* row = suite.Add({.algorithm = "lazy", .sigma = 3.2, .extra = {{"lookup_bytes", 2}}})) {
//       const LazyCdt cdt = TimeSetup(*row, [&] { return LazyCdt(width); });
//       row->bytes = cdt.table_bytes();
//       suite.Time(*row, out.size(), [&] { cdt.Sample(centers, rng, out); });
//       row->Set("speedup", baseline_units / row->units);
//     }
//   }
//   int main(int argc, char** argv) { return Main(argc, argv, "A new center each draw", AddRows); }
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "offcenter/bench/row.h"
#include "offcenter/bench/timer.h"

namespace offcenter::bench {

class Suite {
 public:
  // Each filter is COLUMN=VALUE[,VALUE...] or a part of an algorithm's name. A row must pass all of them.
  Suite(std::vector<std::string> filters, int repetitions, uint64_t seed = 1);

  // For a suite of random problems.
  uint64_t seed() const { return seed_; }

  // The row to fill in, which lives as long as the suite, or null if the filters leave it out.
  Row* Add(Row row);

  // Sets row.ns, row.units and their spread. One call of `work` makes `items` samples or coefficients,
  // keystream included. It is called through a pointer, so in Mode::kSingle it should loop over some hundreds
  // of draws. A row takes about 0.1 s.
  void Time(Row& row, size_t items, const std::function<void()>& work);

  // The rows that follow go in a table of their own, with only their own columns. The CSV file has them all.
  void Section(std::string heading);
  // Puts the current table in the rising order of a column of numbers. Its rows may not be used afterwards.
  void SortBy(const std::string& column);
  // A line under the current table.
  void Note(const std::string& line);

  std::vector<Row> rows() const;
  // The processor, the instruction set, the unit, and the tables.
  std::string Report() const;

 private:
  struct Table {
    std::string heading;
    std::deque<Row> rows = {};
    std::string notes = {};
  };

  std::vector<std::string> filters_;
  int repetitions_;
  uint64_t seed_;
  std::deque<Table> tables_;
  std::vector<double> units_ns_;  // of each row, sorted
};

// Returns build(), and sets row.setup_ms to the time that it took.
template <typename Build>
auto TimeSetup(Row& row, const Build& build) {
  const double start = ThreadSeconds();
  auto built = build();
  row.setup_ms = 1e3 * (ThreadSeconds() - start);
  return built;
}

// Reads --csv, --filter, --repetitions and --seed, runs the suite and reports. Returns the exit status.
int Main(int argc, char** argv, const std::string& title, const std::function<void(Suite&)>& add_rows);

}  // namespace offcenter::bench
