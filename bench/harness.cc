#include "offcenter/bench/harness.h"

#include <charconv>
#include <fstream>
#include <iostream>
#include <optional>
#include <utility>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::bench {
namespace {

constexpr char kUsage[] = R"(
  --csv FILE          Also write the rows to FILE.
  --filter TEXT       Only the algorithms with TEXT in their names.
  --filter COL=A,B    Only the rows whose column COL is A or B. Filters add up.
  --repetitions K     Take the median of K runs of 10 ms for each row (default 7).
  --seed S            Which random problems the sweep draws (default 1).
)";

struct Arguments {
  bool help = false;
  std::optional<std::string> csv;
  std::vector<std::string> filters;
  int repetitions = 7;
  uint64_t seed = 1;
};

uint64_t ParseWhole(const std::string& flag, const std::string& text, uint64_t least, uint64_t greatest) {
  uint64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop == end && error == std::errc() && value >= least && value <= greatest) return value;
  throw InvalidArgument(flag + " must be a whole number from " + std::to_string(least) + " to " +
                        std::to_string(greatest));
}

Arguments Parse(int argc, char** argv) {
  Arguments arguments;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    const std::string flag = word.substr(0, word.find('='));
    const auto value = [&]() -> std::string {
      if (flag != word) return word.substr(flag.size() + 1);
      if (++i == argc) throw InvalidArgument(flag + " needs a value");
      return argv[i];
    };
    if (flag == "--help" || flag == "-h") {
      arguments.help = true;
    } else if (flag == "--csv") {
      arguments.csv = value();
    } else if (flag == "--filter") {
      arguments.filters.push_back(value());
    } else if (flag == "--repetitions") {
      arguments.repetitions = static_cast<int>(ParseWhole(flag, value(), 1, 1000));
    } else if (flag == "--seed") {
      arguments.seed = ParseWhole(flag, value(), 0, UINT64_MAX);
    } else {
      throw InvalidArgument(word + " is none of --csv, --filter, --repetitions, --seed and --help");
    }
  }
  return arguments;
}

void Write(const std::string& path, const std::string& text, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  if (!(file << text).flush()) throw SystemError("--csv: cannot write " + path);
}

void Run(const Arguments& arguments, const std::string& title, const std::function<void(Suite&)>& add_rows) {
  // Fail before the long part, and leave an older file whole until there are new rows.
  const std::string simd(SimdName(ActiveSimd()));
  if (arguments.csv) Write(*arguments.csv, "", std::ios::app);

  Suite suite(arguments.filters, arguments.repetitions, arguments.seed);
  add_rows(suite);
  std::vector<Row> rows = suite.rows();
  if (rows.empty()) throw InvalidArgument("--filter leaves no row");
  if (!(std::cout << title << '\n' << suite.Report()).flush()) throw SystemError("cannot write the table");
  for (Row& row : rows) row.Set("simd", simd);
  if (arguments.csv) Write(*arguments.csv, FormatCsv(rows), std::ios::trunc);
}

}  // namespace

int Main(int argc, char** argv, const std::string& title, const std::function<void(Suite&)>& add_rows) {
  try {
    const Arguments arguments = Parse(argc, argv);
    if (arguments.help) {
      std::cout << title << '\n' << kUsage;
    } else {
      Run(arguments, title, add_rows);
    }
    return 0;
  } catch (const Error& error) {
    std::cerr << "bench: " << error.what() << '\n';
    return dynamic_cast<const InvalidArgument*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace offcenter::bench
