#include "offcenter/ring/dense/fixed_factor.h"

#include <bit>
#include <cmath>
#include <utility>

namespace offcenter::internal::dense {
namespace {

// The greatest sum of the sizes in a column.
double HeaviestColumn(const Plane& plane, Shape shape) {
  double heaviest = 0;
  for (size_t first = 0; first < plane.size(); first += shape.panel_size()) {
    double sums[kPanel] = {};
    for (size_t row = 0; row < shape.rows; ++row) {
      for (size_t i = 0; i < kPanel; ++i) sums[i] += std::abs(plane[first + row * kPanel + i]);
    }
    heaviest = std::max(heaviest, std::ranges::max(sums));
  }
  return heaviest * (1 + 0x1p-20);
}

// By Cauchy and Schwarz, what a radius does to a product with entries up to 1.
Bound Spread(const Bound& radius, size_t rows) { return radius * Bound(std::sqrt(rows) * 1.001); }

}  // namespace

// Rows with entries up to 1 have the exponent 1, and no remainder of theirs exceeds the greatest digit.
FixedFactor::Cut::Cut(Matrix given) : matrix_(std::move(given)), factor_(matrix_) {
  double terms = 0x1p-400;  // for what underflows
  for (size_t j = 0; j <= precision(); ++j) {
    const double heaviest = HeaviestColumn(matrix_.plane(j), matrix_.shape());
    terms += kGreatestDigit * heaviest;
    gain_ = gain_ + Bound(heaviest, matrix_.exponent() - BitsOfDigits(j + 1));
  }
  error_ = Bound(terms * Sum::Roundoff(matrix_.rows(), precision()),
                 1 + matrix_.exponent() - BitsOfDigits(precision() + 2)) +
           Spread(matrix_.radius(), matrix_.rows());
  gain_ = gain_ + error_;
}

long FixedFactor::Deficit(const Bound& radius, size_t rows, long bits, double budget) {
  return Spread(radius, rows).bits() + bits - std::ilogb(budget) + 2;
}

const FixedFactor::Cut& FixedFactor::At(size_t precision) const {
  return cuts_.With([&](std::map<size_t, Cut>& cuts) -> const Cut& {
    if (const auto found = cuts.find(precision); found != cuts.end()) return found->second;
    const Cut& made = cuts.try_emplace(precision, make_(precision)).first->second;
    bytes_ += made.factor().matrix().bytes();
    return made;
  });
}

// Each plane takes at most its own bits off the error. High precisions come in steps, so that few are kept.
const FixedFactor::Cut* FixedFactor::For(long bits, double budget) const {
  for (size_t precision = 0; precision <= kMaxPrecision;) {
    const Cut& cut = At(precision);
    if (cut.Radius(bits) <= budget) return &cut;
    precision += std::max<size_t>(1, DigitsOfBits(cut.BitsOfError(bits) - std::ilogb(budget) - 2));
    const size_t step = std::max<size_t>(1, std::bit_floor(precision) / 8);
    precision = (precision + step - 1) / step * step;
  }
  return nullptr;
}

}  // namespace offcenter::internal::dense
