#include "offcenter/check/gadget_moments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace offcenter::internal {

Moments::Moments(size_t degree, size_t top, size_t columns)
    : degree_(degree), top_(top), sums_(columns * degree), squares_(columns), previous_(sums_.size()) {}

void Moments::Add(std::span<const double> x) {
  double length = 0;
  for (size_t column = 0; column < squares_.size(); ++column) {
    double square = 0;
    for (size_t m = column * degree_; m < (column + 1) * degree_; ++m) {
      sums_[m] += x[m];
      square += x[m] * x[m];
    }
    squares_[column] += square;
    length += square;
  }
  longest_ = std::max(longest_, length);
  products_ = std::inner_product(x.begin(), x.end(), previous_.begin(), products_);
  previous_.assign(x.begin(), x.end());
  ++count_;
}

std::vector<Finding> Moments::Test(const Smoothness& smoothness) const {
  const auto n = static_cast<double>(count_);
  const auto variance = [&](const char* name, size_t first, size_t end, const std::string& where) {
    const double sum = std::accumulate(&squares_[first], &squares_[end - 1] + 1, 0.0);
    const auto dimension = static_cast<double>((end - first) * degree_);
    return Finding{name, TestForm(sum, count_, {dimension, dimension, 0, 1}, smoothness),
                   Printed("%.6g sigma^2", sum / n / dimension) + where};
  };
  Finding worst = {"polynomials", 0, ""};
  for (size_t column = 0; column < squares_.size(); ++column) {
    const Finding own = variance("", column, column + 1, " in polynomial " + std::to_string(column + 1));
    KeepWorst(worst, own.log_p, [&] { return own.detail; });
  }
  worst.log_p = Bonferroni(worst.log_p, static_cast<double>(squares_.size()));

  const double dimension = smoothness.dimension;
  const double drift = std::inner_product(sums_.begin(), sums_.end(), sums_.begin(), 0.0) / n;
  // The products of neighbours are one form of all the vectors, with eigenvalues between -1 and 1.
  return {{"mean", TestLengthOfSum(drift, count_, smoothness),
           Printed("it lies %.3g sigma from 0, expected about %.3g", std::sqrt(drift / n),
                   std::sqrt(dimension / n))},
          variance("top variance", 0, top_, ""),
          variance("bottom variance", top_, squares_.size(), ""),
          worst,
          {"extreme", Bonferroni(TestLengthOfSum(longest_, 1, smoothness), n),
           Printed("the longest preimage has %.4g sigma, a typical one %.4g", std::sqrt(longest_),
                   std::sqrt(dimension))},
          {"neighbours", TestForm(products_, count_, {0, dimension / 2, -1, 1}, smoothness),
           Printed("successive preimages have correlation %+.2g", products_ / n / dimension)}};
}

std::vector<CheckReport::Bar> Moments::Bars() const {
  const size_t groups = std::min<size_t>(32, squares_.size());
  std::vector<CheckReport::Bar> bars;
  for (size_t group = 0; group < groups; ++group) {
    const size_t first = squares_.size() * group / groups;
    const size_t end = squares_.size() * (group + 1) / groups;
    const double terms = static_cast<double>(count_) * static_cast<double>((end - first) * degree_);
    const double sum = std::accumulate(&squares_[first], &squares_[end - 1] + 1, 0.0);
    bars.push_back({std::to_string(first + 1), sum / terms, 1, std::sqrt(2 / terms)});
  }
  return bars;
}

}  // namespace offcenter::internal
