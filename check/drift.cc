#include "offcenter/check/drift.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace offcenter::internal {
namespace {

constexpr size_t kLanes = 48;
constexpr size_t kPeriods[] = {2, 3, 4, 6, 8, 12, 16, 48};
constexpr size_t kMaxSizeForLanes = size_t{1} << 16;  // they take 24 MiB there

double Square(std::span<const double> x) { return std::inner_product(x.begin(), x.end(), x.begin(), 0.0); }

std::string Stretch(const std::string& noun, uint64_t end, uint64_t count) {
  return noun + "s " + std::to_string(end - count + 1) + " to " + std::to_string(end);
}

}  // namespace

void Drift::Sum::Add(std::span<const double> x, double more_squares, uint64_t more) {
  if (count == 0) {
    total.assign(x.begin(), x.end());
    squares = 0;
  } else {
    for (size_t m = 0; m < x.size(); ++m) total[m] += x[m];
  }
  squares += more_squares;
  count += more;
}

double Drift::Sum::Lean() const { return Square(total) / static_cast<double>(count); }

Drift::Drift(size_t size, const Smoothness& smoothness)
    : smoothness_(smoothness), levels_(63), lanes_(size <= kMaxSizeForLanes ? kLanes : 0) {}

Drift::Drift(std::string name) : Drift(1, {1, std::numeric_limits<double>::infinity()}) {
  name_ = std::move(name);
}

void Drift::Add(std::span<const double> x) {
  double squares = Square(x);
  if (!lanes_.empty()) lanes_[count_ % kLanes].Add(x, squares, 1);
  ++count_;
  uint64_t half = 1;
  for (Level& level : levels_) {
    level.open.Add(x, squares, half);
    if (level.open.count == half) return;
    const double lean = level.open.Lean();
    x = level.open.total;
    squares = level.open.squares;
    half = std::exchange(level.open.count, 0);
    level.leans += lean;
    if (lean > level.lean.value) level.lean = {lean, count_};
    if (squares > level.widest.value) level.widest = {squares, count_};
    if (squares < level.narrowest.value) level.narrowest = {squares, count_};
  }
}

void Drift::TestLean(double lean, uint64_t count, double tests, const std::string& places,
                     Finding& worst) const {
  KeepWorst(worst, TestLengthOfSum(lean, count, smoothness_) + std::log(tests), [&] {
    const auto n = static_cast<double>(count);
    if (!name_.empty())
      return Printed("the share of %s among %s is off by %.1f standard errors or more", name_.c_str(),
                     places.c_str(), std::sqrt(lean));
    return Printed("the mean of %s lies %.3g sigma from the center, expected about %.3g", places.c_str(),
                   std::sqrt(lean / n), std::sqrt(smoothness_.dimension / n));
  });
}

void Drift::TestSpread(double squares, uint64_t count, double tests, const std::string& places,
                       Finding& worst) const {
  if (!name_.empty()) return;
  const double dimension = smoothness_.dimension;
  KeepWorst(worst, TestForm(squares, count, {dimension, dimension, 0, 1}, smoothness_) + std::log(tests),
            [&] {
              return Printed("the variance of %s is %.4g sigma^2", places.c_str(),
                             squares / dimension / static_cast<double>(count));
            });
}

// Each length has five equal shares: the means and the variances of its whole stretches, those means
// together, and the mean and the variance of what is left at the end of the file.
void Drift::TestStretches(const std::string& noun, Finding& worst) const {
  const double shares = 5 * std::ceil(std::log2(static_cast<double>(count_) + 1));
  Sum rest;
  for (size_t i = 0; count_ >> i > 0; ++i) {
    const Level& level = levels_[i];
    if (level.open.count > 0) {
      rest.Add(level.open.total, level.open.squares, level.open.count);
      TestLean(rest.Lean(), rest.count, shares, Stretch(noun, count_, rest.count), worst);
      TestSpread(rest.squares, rest.count, shares, Stretch(noun, count_, rest.count), worst);
    }
    const uint64_t length = uint64_t{2} << i;
    const uint64_t whole = count_ / length;
    if (whole == 0) continue;
    const auto stretches = static_cast<double>(whole);
    TestLean(level.lean.value, length, shares * stretches, Stretch(noun, level.lean.end, length), worst);
    for (const Extreme& spread : {level.widest, level.narrowest}) {
      TestSpread(spread.value, length, shares * stretches, Stretch(noun, spread.end, length), worst);
    }
    KeepWorst(worst, TestLengthOfSum(level.leans, whole * length, smoothness_, stretches) + std::log(shares),
              [&] {
                return "the means of stretches of " + std::to_string(length) + " " + noun +
                       Printed("s scatter %.4g times as much as they should",
                               std::sqrt(level.leans / stretches / smoothness_.dimension));
              });
  }
}

void Drift::TestLanes(const std::string& noun, Finding& worst) const {
  if (lanes_.empty() || count_ < kLanes) return;
  for (const size_t period : kPeriods) {
    const double tests = 2.0 * std::size(kPeriods) * static_cast<double>(period);
    for (size_t first = 0; first < period; ++first) {
      Sum sum;
      for (size_t i = first; i < kLanes; i += period)
        sum.Add(lanes_[i].total, lanes_[i].squares, lanes_[i].count);
      const std::string places =
          noun + Printed("s %zu, %zu, %zu, ...", first + 1, first + period + 1, first + 2 * period + 1);
      TestLean(sum.Lean(), sum.count, tests, places, worst);
      TestSpread(sum.squares, sum.count, tests, places, worst);
    }
  }
}

Finding Drift::Test(const std::string& noun) const {
  Finding worst{"drift", 0, ""};
  TestStretches(noun, worst);
  TestLanes(noun, worst);
  worst.log_p = Bonferroni(worst.log_p, 2);
  return worst;
}

}  // namespace offcenter::internal
