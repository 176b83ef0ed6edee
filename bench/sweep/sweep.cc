// Random problems against par, which docs/internals/benchmarks.md defines.
#include <algorithm>
#include <vector>

#include "offcenter/bench/harness.h"
#include "offcenter/bench/sweep/problem.h"
#include "offcenter/cli/bench/timing.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::bench {
namespace {

constexpr size_t kProblems = 120;

std::string Summary(const std::vector<double>& ratios) {
  const auto at = [&](double share) { return Column("", cli::Quantile(ratios, share)).value; };
  return std::to_string(ratios.size()) + " problems, over par: median " + at(0.5) + ", ninth decile " +
         at(0.9) + ", worst " + at(1);
}

void AddRows(Suite& suite) {
  std::vector<double> batches;
  std::vector<double> singles;
  for (size_t index = 0; index < kProblems; ++index) {
    const Problem problem = DrawProblem(suite.seed(), index);
    Row* row = suite.Add(problem.row);
    if (row == nullptr) continue;
    const Work work = problem.prepare(*row);
    work.draw();  // the first far center builds tables
    suite.Time(*row, work.vectors * work.size, work.draw);
    const double par = work.par * (ActiveSimd() == Simd::kAvx512 ? 1 : 1.6);
    row->Set("par", par);
    row->Set("over_par", row->units / par);
    (row->mode == Mode::kBatch ? batches : singles).push_back(row->units / par);
  }
  suite.SortBy("over_par");
  suite.Note("The worst come last. Units are per output coefficient, and a number after a slash is in bits.");
  if (!batches.empty()) suite.Note("In batches, " + Summary(batches));
  if (!singles.empty()) suite.Note("One a call, " + Summary(singles));
}

}  // namespace
}  // namespace offcenter::bench

int main(int argc, char** argv) {
  return offcenter::bench::Main(argc, argv, "Random problems against par", offcenter::bench::AddRows);
}
