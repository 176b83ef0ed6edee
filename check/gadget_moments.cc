#include "offcenter/check/gadget_moments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace offcenter::internal {

Moments::Moments(size_t degree, size_t first, size_t top, size_t columns)
    : degree_(degree), first_(first), top_(top), squares_(columns), vectors_(columns * degree) {}

void Moments::Add(std::span<const double> x) {
  vectors_.Add(x);
  for (size_t column = 0; column < squares_.size(); ++column) {
    const double* first = &x[column * degree_];
    squares_[column] += std::inner_product(first, first + degree_, first, 0.0);
  }
}

std::vector<Finding> Moments::Test(const Smoothness& smoothness) const {
  const auto n = static_cast<double>(count());
  const auto variance = [&](const char* name, size_t first, size_t end, const std::string& where) {
    const double sum = std::accumulate(&squares_[first], &squares_[end - 1] + 1, 0.0);
    const auto dimension = static_cast<double>((end - first) * degree_);
    return Finding{name, TestForm(sum, count(), {dimension, dimension, 0, 1}, smoothness),
                   Printed("%.6g sigma^2", sum / n / dimension) + where};
  };
  Finding worst = {"polynomials", 0, ""};
  for (size_t column = 0; column < squares_.size(); ++column) {
    const Finding own = variance("", column, column + 1, " in polynomial " + std::to_string(column + 1));
    KeepWorst(worst, own.log_p, [&] { return own.detail; });
  }
  worst.log_p = Bonferroni(worst.log_p, static_cast<double>(squares_.size()));

  std::vector<Finding> findings = {vectors_.TestMean(smoothness)};
  if (first_ > 0) findings.push_back(variance("first variance", 0, first_, ""));
  findings.insert(findings.end(), {variance("top variance", first_, top_, ""),
                                   variance("bottom variance", top_, squares_.size(), ""), worst,
                                   vectors_.TestExtreme(smoothness), vectors_.TestNeighbours(smoothness)});
  return findings;
}

std::vector<CheckReport::Bar> Moments::Bars() const {
  const size_t groups = std::min<size_t>(32, squares_.size());
  std::vector<CheckReport::Bar> bars;
  for (size_t group = 0; group < groups; ++group) {
    const size_t first = squares_.size() * group / groups;
    const size_t end = squares_.size() * (group + 1) / groups;
    const double terms = static_cast<double>(count()) * static_cast<double>((end - first) * degree_);
    const double sum = std::accumulate(&squares_[first], &squares_[end - 1] + 1, 0.0);
    bars.push_back({std::to_string(first + 1), sum / terms, 1, std::sqrt(2 / terms)});
  }
  return bars;
}

}  // namespace offcenter::internal
