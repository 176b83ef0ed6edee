#include "offcenter/peikert/methods/rounding/fast_matrix.h"

#include <cmath>
#include <limits>

#include "offcenter/ring/doubles/transform.h"

namespace offcenter::internal {

FastMatrix::FastMatrix(const FastTransform& transform, const RingMatrix& matrix, const Ball& scale,
                       int least_size)
    : FastMatrix(matrix.rows(), matrix.columns()) {
  Ball size = matrix.Largest();
  if (arb_contains_si(size, least_size) == 0) arb_set_si(size, least_size);
  for (size_t e = 0; e < factors_.size(); ++e)
    factors_[e] = transform.MakeFactor(matrix.at(e % rows_, e / rows_), scale, size);
}

FastMatrix FastMatrix::HighParts(const Layout& layout) const {
  FastMatrix plain(rows_, columns_);
  for (size_t e = 0; e < factors_.size(); ++e) plain.factors_[e] = internal::HighParts(layout, factors_[e]);
  return plain;
}

Gain FastMatrix::gain() const {
  constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
  Gain greatest;
  for (size_t column = 0; column < columns_; ++column) {
    Gain sum;
    for (size_t row = 0; row < rows_; ++row) {
      std::visit(
          [&](const auto& bounds) {
            sum.largest += bounds.largest;
            sum.norm += std::isfinite(bounds.error) ? bounds.norm : kInfinity;
          },
          at(row, column).bounds);
    }
    greatest = {std::max(greatest.largest, sum.largest), std::max(greatest.norm, sum.norm)};
  }
  return greatest;
}

size_t FastMatrix::bytes() const {
  size_t doubles = 0;
  for (const FastFactor& factor : factors_) doubles += factor.blocks.size();
  return doubles * sizeof(double);
}

}  // namespace offcenter::internal
