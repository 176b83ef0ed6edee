#include "offcenter/check/leakage.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace offcenter::internal {
namespace {

double Sum(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// The form ‖x·B*‖², with the scale of Geometry::rows. A slot's Frobenius norm bounds its eigenvalues.
QuadraticForm RowForm(const Geometry& geometry, double parts) {
  const size_t rank = geometry.basis.rank();
  const size_t columns = geometry.basis.columns();
  QuadraticForm form{};
  for (size_t slot = 0; slot < geometry.slot_count; ++slot) {
    double squares = 0;
    for (size_t i = 0; i < columns; ++i) {
      for (size_t j = 0; j <= i; ++j) {
        // By parts, as a complex product's test for infinities would take most of the time.
        double real = 0;
        double imaginary = 0;
        for (size_t m = 0; m < rank; ++m) {
          const Complex& a = geometry.rows.at(i, m, slot);
          const Complex& b = geometry.rows.at(j, m, slot);
          real += a.real() * b.real() + a.imag() * b.imag();
          imaginary += a.imag() * b.real() - a.real() * b.imag();
        }
        squares += (i == j ? 1 : 2) * (real * real + imaginary * imaginary);
        if (i == j) form.trace += parts * real;
      }
    }
    form.sum_of_squares += parts * squares;
    form.greatest = std::max(form.greatest, std::sqrt(squares));
  }
  return form;
}

// Also where it is beyond the range of doubles.
std::string FromLog(double log) {
  return std::abs(log) < 600 ? Printed("%.3g", std::exp(log)) : Printed("2^%.1f", log / std::numbers::ln2);
}

}  // namespace

Leakage::Leakage(const Geometry& geometry)
    : geometry_(geometry),
      smoothness_{static_cast<double>(geometry.basis.coordinate_count()),
                  std::exp(std::min(geometry.log_steps, 100.0))},
      parts_(geometry.basis.degree() == 1 ? 1 : 2),
      vectors_(geometry.basis.dimension()),
      coordinate_squares_(geometry.basis.dimension()),
      direction_squares_(geometry.lengths.size()) {
  if (geometry.basis.degree() > 1) nearest_plane_.emplace(geometry);
  if (geometry.ellipsoid && geometry.basis.rank() > 1)
    correlations_.emplace(geometry.basis.rank(), geometry.basis.degree());
}

void Leakage::Add(std::span<const double> x) {
  vectors_.Add(x);
  for (size_t m = 0; m < x.size(); ++m) coordinate_squares_[m] += x[m] * x[m];
  const std::vector<Complex> slots = geometry_.fourier.Forward(x);
  const std::vector<Complex> along = geometry_.directions.Apply(slots);
  for (size_t i = 0; i < along.size(); ++i) direction_squares_[i] += std::norm(along[i]);
  if (nearest_plane_) nearest_plane_->Add(along);
  if (correlations_) correlations_->Add(along);
  for (const Complex& product : geometry_.rows.Apply(slots)) row_squares_ += std::norm(product);
}

double Leakage::TestSubspace(double sum, double dimension) const {
  return TestForm(sum, count(), {dimension, dimension, 0, 1}, smoothness_);
}

// Each direction by itself, and those of each row together.
Finding Leakage::TestDirections() const {
  const size_t slots = geometry_.slot_count;
  const size_t rank = geometry_.basis.rank();
  const auto n = static_cast<double>(count());
  const auto degree = static_cast<double>(geometry_.basis.degree());
  Finding worst{"directions", 0, ""};
  for (size_t row = 0; row < rank; ++row) {
    const std::span<const double> squares = std::span(direction_squares_).subspan(row * slots, slots);
    KeepWorst(worst, Bonferroni(TestSubspace(Sum(squares), degree), 2 * static_cast<double>(rank)), [&] {
      return Printed("the variance along orthogonalised row %zu is %.4g sigma^2", row + 1,
                     Sum(squares) / degree / n);
    });
    for (size_t slot = 0; slot < slots; ++slot) {
      KeepWorst(worst, Bonferroni(TestSubspace(squares[slot], parts_), 2 * static_cast<double>(rank * slots)),
                [&] {
                  return Printed("the variance along orthogonalised row %zu, slot %zu, is %.4g sigma^2",
                                 row + 1, slot, squares[slot] / parts_ / n);
                });
    }
  }
  return worst;
}

Finding Leakage::TestCoordinates() const {
  const Basis& basis = geometry_.basis;
  Finding worst{"coordinates", 0, ""};
  for (size_t column = 0; column < basis.columns(); ++column) {
    // The squared length of a unit vector's projection on the span.
    double share = 0;
    for (size_t i = 0; i < basis.rank(); ++i) {
      for (size_t slot = 0; slot < geometry_.slot_count; ++slot)
        share += std::norm(geometry_.directions.at(column, i, slot));
    }
    share /= static_cast<double>(geometry_.slot_count);
    for (size_t m = column * basis.degree(); share > 1e-6 && m < (column + 1) * basis.degree(); ++m) {
      KeepWorst(worst, TestSubspace(coordinate_squares_[m] / share, 1), [&] {
        return Printed("the variance of coordinate %zu is %.4g sigma^2", m + 1,
                       coordinate_squares_[m] / static_cast<double>(count())) +
               (geometry_.is_square() ? "" : Printed(", expected %.4g", share));
      });
    }
  }
  worst.log_p = Bonferroni(worst.log_p, static_cast<double>(basis.dimension()));
  return worst;
}

// A faulty rounding adds a multiple of B*·B to the covariance, and a faulty nearest plane adds one of the
// squared Gram-Schmidt lengths. These two forms pool that over all directions. Each has its mean eigenvalue
// taken off, so that a wrong σ alone does not look like a leak.
Finding Leakage::TestShape() const {
  QuadraticForm orthogonal{0, 0, 0, 1};
  double orthogonal_sum = 0;
  for (size_t i = 0; i < direction_squares_.size(); ++i) {
    const double weight = std::pow(geometry_.lengths[i], 2);
    orthogonal.trace += parts_ * weight;
    orthogonal.sum_of_squares += parts_ * weight * weight;
    orthogonal_sum += weight * direction_squares_[i];
  }
  Finding worst{"basis shape", 0, ""};
  const auto test = [&](const char* name, double sum, const QuadraticForm& form) {
    const double mean = form.trace / smoothness_.dimension;
    const QuadraticForm centered{0, form.sum_of_squares - mean * form.trace, -mean,
                                 std::max(0.0, form.greatest - mean)};
    if (centered.sum_of_squares < 1e-6 * form.sum_of_squares) return;  // a sphere, but for rounding
    const double excess = sum - mean * Sum(coordinate_squares_);
    KeepWorst(worst, Bonferroni(TestForm(excess, count(), centered, smoothness_), 2), [&] {
      return Printed("the covariance leans %+.1f standard errors toward the %s",
                     excess / std::sqrt(2 * static_cast<double>(count()) * centered.sum_of_squares), name);
    });
  };
  test("basis", row_squares_, RowForm(geometry_, parts_));
  test("orthogonalised basis", orthogonal_sum, orthogonal);
  if (worst.detail.empty()) worst.detail = "the basis is alike in all directions";
  return worst;
}

std::vector<Finding> Leakage::Test() const {
  const auto n = static_cast<double>(count());
  const double dimension = smoothness_.dimension;
  const double squares = Sum(coordinate_squares_);
  std::vector<Finding> findings = {vectors_.TestMean(smoothness_),
                                   {"variance", TestSubspace(squares, dimension),
                                    Printed("%.6g sigma^2 over all directions", squares / n / dimension)},
                                   vectors_.TestExtreme(smoothness_),
                                   TestCoordinates(),
                                   TestDirections(),
                                   TestShape(),
                                   vectors_.TestNeighbours(smoothness_)};
  if (nearest_plane_) findings.push_back(nearest_plane_->Test(smoothness_));
  if (correlations_) findings.push_back(correlations_->Test(smoothness_));
  return findings;
}

std::vector<CheckReport::Bar> Leakage::Bars() const {
  const std::vector<double>& lengths = geometry_.lengths;
  std::vector<size_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return lengths[i]; });
  const size_t groups = std::min<size_t>(16, order.size());
  std::vector<CheckReport::Bar> bars;
  for (size_t group = 0; group < groups; ++group) {
    const size_t first = order.size() * group / groups;
    const size_t end = order.size() * (group + 1) / groups;
    double sum = 0;
    for (size_t i = first; i < end; ++i) sum += direction_squares_[order[i]];
    const double terms = parts_ * static_cast<double>(count()) * static_cast<double>(end - first);
    bars.push_back({FromLog(std::log(lengths[order[(first + end) / 2]]) + geometry_.log_greatest),
                    sum / terms, 1, std::sqrt(2 / terms)});
  }
  return bars;
}

}  // namespace offcenter::internal
