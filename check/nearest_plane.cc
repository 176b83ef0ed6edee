// The rotations of one orthogonalised row split into the even and the odd ones, each a row of half the
// degree. Let the row have the lengths a and b in the slots of ζ and -ζ, and a vector the components y and y'
// there. In the slot of ζ², the even part then has the length h = √((a² + b²)/2), and the odd part, made
// orthogonal to it, ab/h. The components are (a·y + b·y')/(h√2) and (b·y - a·y')/(ζ·h√2). That is a plane
// rotation, so doubles lose nothing however skewed the basis is. At degree 2, one slot's two parts are two
// directions.
#include "offcenter/check/nearest_plane.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace offcenter::internal {
namespace {

// Calls visit(i, j, half), from the top down, where i is slot j of a block and i + half is its negative.
template <typename Visit>
void ForEachPair(size_t size, size_t slot_count, Visit visit) {
  for (size_t half = slot_count / 2; half > 0; half /= 2) {
    for (size_t first = 0; first < size; first += 2 * half) {
      for (size_t j = 0; j < half; ++j) visit(first + j, j, half);
    }
  }
}

}  // namespace

NearestPlane::NearestPlane(const Geometry& geometry)
    : slot_count_(geometry.slot_count), sums_(2 * geometry.lengths.size()), squares_(sums_.size()) {
  const size_t degree = 2 * slot_count_;
  for (size_t m = 0; m < degree; ++m)
    roots_.push_back(
        std::polar(1.0, -std::numbers::pi * static_cast<double>(m) / static_cast<double>(degree)));
  std::vector<double> lengths = geometry.lengths;
  ForEachPair(lengths.size(), slot_count_, [&](size_t i, size_t, size_t half) {
    const double a = lengths[i];
    const double b = lengths[i + half];
    const double diagonal = std::hypot(a, b);
    rotations_.push_back({a / diagonal, b / diagonal});
    lengths[i] = diagonal / std::numbers::sqrt2;
    lengths[i + half] = a * b / lengths[i];
  });
  for (const double length : lengths) lengths_.insert(lengths_.end(), 2, length);
}

std::vector<double> NearestPlane::Turn(std::vector<Complex> along) const {
  const Rotation* rotation = rotations_.data();
  ForEachPair(along.size(), slot_count_, [&](size_t i, size_t j, size_t half) {
    const auto [cosine, sine] = *rotation++;
    const Complex y = along[i];
    along[i] = cosine * y + sine * along[i + half];
    along[i + half] =
        (sine * y - cosine * along[i + half]) * roots_[(4 * j + 1) * (slot_count_ / (2 * half))];
  });
  std::vector<double> turned;
  turned.reserve(2 * along.size());
  for (const Complex& pair : along) turned.insert(turned.end(), {pair.real(), pair.imag()});
  return turned;
}

void NearestPlane::Add(std::span<const Complex> along) {
  const std::vector<double> y = Turn({along.begin(), along.end()});
  for (size_t i = 0; i < y.size(); ++i) {
    sums_[i] += y[i];
    squares_[i] += y[i] * y[i];
  }
  ++count_;
}

// Four equal shares: the variance in each subtree of each level, each direction's mean, the variance in
// groups by length, and its trend with the squared length, which one width for all leaves would give.
Finding NearestPlane::Test(const Smoothness& smoothness) const {
  const size_t size = squares_.size();
  const auto n = static_cast<double>(count_);
  Finding worst{"fourier tree", 0, ""};
  const auto test = [&](double sum, size_t directions, double tests, const auto& name) {
    const auto dimension = static_cast<double>(directions);
    KeepWorst(worst, TestForm(sum, count_, {dimension, dimension, 0, 1}, smoothness) + std::log(tests), [&] {
      return "the variance along " + name() + Printed(" is %.4g sigma^2", sum / dimension / n);
    });
  };
  const double levels = std::log2(static_cast<double>(2 * slot_count_));
  for (size_t run = 1; run <= slot_count_; run *= 2) {
    for (size_t first = 0; first < size; first += run) {
      test(std::accumulate(&squares_[first], &squares_[first] + run, 0.0), run,
           levels * static_cast<double>(size) / static_cast<double>(run), [&] {
             return run == 1 ? Printed("Gram-Schmidt vector %zu", first + 1)
                             : Printed("Gram-Schmidt vectors %zu to %zu", first + 1, first + run);
           });
    }
  }

  for (size_t i = 0; i < size; ++i) {
    KeepWorst(worst, TestAlong(sums_[i], count_, smoothness) + std::log(static_cast<double>(size)), [&] {
      return Printed("the mean along Gram-Schmidt vector %zu is %+.3g sigma", i + 1, sums_[i] / n);
    });
  }

  std::vector<size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return lengths_[i]; });
  for (size_t run = 2; run < size; run *= 2) {
    for (const bool longest : {false, true}) {
      double sum = 0;
      for (size_t i = 0; i < run; ++i) sum += squares_[order[longest ? size - 1 - i : i]];
      test(sum, run, 2 * std::log2(static_cast<double>(size)),
           [&] { return Printed("the %zu %s Gram-Schmidt vectors", run, longest ? "longest" : "shortest"); });
    }
  }

  std::vector<double> weights(size);
  std::ranges::transform(lengths_, weights.begin(),
                         [&](double length) { return std::pow(length / lengths_[order.back()], 2); });
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(size);
  QuadraticForm trend{0, 0, std::min(0.0, weights[order.front()] - mean), std::max(0.0, 1 - mean)};
  double excess = 0;
  for (size_t i = 0; i < size; ++i) {
    trend.sum_of_squares += (weights[i] - mean) * (weights[i] - mean);
    excess += (weights[i] - mean) * squares_[i];
  }
  if (trend.sum_of_squares > 1e-12 * static_cast<double>(size)) {
    KeepWorst(worst, TestForm(excess, count_, trend, smoothness), [&] {
      return Printed("the variance follows the Gram-Schmidt lengths by %+.1f standard errors",
                     excess / std::sqrt(2 * n * trend.sum_of_squares));
    });
  }
  worst.log_p = Bonferroni(worst.log_p, 4);
  return worst;
}

}  // namespace offcenter::internal
