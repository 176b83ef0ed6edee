#include "offcenter/ring/fast_matrix.h"

#include <cmath>
#include <limits>

#include "offcenter/ring/doubles/transform.h"

namespace offcenter::internal {

FastMatrix FastMatrix::HighParts(const SlotLayout& layout) const {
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
