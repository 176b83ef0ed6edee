#include "offcenter/check/integer_drift.h"

#include <algorithm>
#include <cmath>

namespace offcenter::internal {
namespace {

// The indicator of the cells from `first` up to `end`, centered, and scaled as Drift needs it. For an event
// of chance p, the least v with E exp(t·(y - p)) ≤ exp(v·t²/2) is (1 - 2p)/(2·ln((1 - p)/p)) (Kearns and
// Saul).
std::vector<double> Indicator(const Cells& cells, size_t first, size_t end) {
  const auto [yes, no] = cells.ChanceOf(first, end);
  const double deviation =
      std::abs(no - yes) < 1e-3 ? 0.5 : std::sqrt((no - yes) / (2 * std::log(no / std::max(yes, 1e-300))));
  std::vector<double> scores(cells.size());
  for (size_t i = 0; i < scores.size(); ++i) scores[i] = (first <= i && i < end ? no : -yes) / deviation;
  return scores;
}

}  // namespace

IntegerDrift::IntegerDrift(const Cells& cells, const Scale& scale) {
  const double sigma = std::exp(std::min(scale.log(), 100.0));
  if (sigma >= 1.25) {
    scores_.push_back({Drift(1, {1, sigma}), {}});
    return;
  }
  // A cut at 1.2σ tells most about the width.
  const size_t near = cells.At(-1.2);
  scores_.push_back({Drift("high values"), Indicator(cells, cells.At(0.25), cells.size())});
  scores_.push_back({Drift("low values"), Indicator(cells, 0, cells.At(-0.25))});
  scores_.push_back({Drift("far values"), Indicator(cells, near, std::max(near, cells.At(1.2)))});
}

void IntegerDrift::Add(double position, size_t cell) {
  for (Score& score : scores_) score.drift.Add({score.by_cell.empty() ? &position : &score.by_cell[cell], 1});
}

Finding IntegerDrift::Test() const {
  Finding worst{"drift", 0, ""};
  for (const Score& score : scores_) {
    const Finding finding = score.drift.Test("sample");
    KeepWorst(worst, finding.log_p, [&] { return finding.detail; });
  }
  worst.log_p = Bonferroni(worst.log_p, static_cast<double>(scores_.size()));
  return worst;
}

}  // namespace offcenter::internal
