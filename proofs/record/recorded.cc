#include "offcenter/proofs/record/recorded.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>

namespace offcenter::proofs {
namespace {

constexpr uint64_t kQuietNan = uint64_t{0x7ff8} << 48;

uint64_t results_so_far = 0;
std::vector<bool> outcomes_left;
Results sides;

double NextResult() { return std::bit_cast<double>(kQuietNan | results_so_far++); }

template <typename Numbers>
void PrintLine(const char* first, const Numbers& numbers) {
  std::printf("%s", first);
  for (const Recorded number : numbers) {
    if (std::isnan(number.stored())) {
      std::printf(" #%ju", uintmax_t{std::bit_cast<uint64_t>(number.stored()) ^ kQuietNan});
    } else {
      std::printf(" %a", number.stored());
    }
  }
  std::printf("\n");
}

}  // namespace

Recorded Recorded::Of(const char* operation, std::initializer_list<Recorded> operands) {
  PrintLine(operation, operands);
  return NextResult();
}

void Record(const std::string& name, size_t inputs, const std::function<Results(const double*)>& function) {
  std::printf("function %s %zu\n", name.c_str(), inputs);
  results_so_far = 0;
  std::vector<double> unknowns(inputs);
  for (double& unknown : unknowns) unknown = NextResult();
  PrintLine("return", function(unknowns.data()));
}

Results Follow(std::vector<bool> outcomes, const std::function<void()>& branches) {
  outcomes_left = std::move(outcomes);
  branches();
  return std::exchange(sides, {});
}

bool operator<(Recorded a, Recorded b) {
  const bool holds = outcomes_left.at(0);
  outcomes_left.erase(outcomes_left.begin());
  if (holds) sides.insert(sides.end(), {a, b});
  return holds;
}

void Row(const std::string& table, std::initializer_list<std::pair<const char*, long double>> columns) {
  std::printf("row %s", table.c_str());
  for (const auto& [name, value] : columns) std::printf(" %s=%a", name, static_cast<double>(value));
  std::printf("\n");
}

}  // namespace offcenter::proofs

int main() {
  offcenter::proofs::RecordBounds();
  offcenter::proofs::RecordEstimates();
  offcenter::proofs::RecordKernels();
}
