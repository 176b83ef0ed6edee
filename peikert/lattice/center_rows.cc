#include "offcenter/peikert/lattice/center_rows.h"

#include <cmath>

namespace offcenter::internal {

void CenterRows::Load(const Center& center, const Transforms& transforms) {
  center_ = &center;
  transforms_ = &transforms;
  rows_.clear();
  norm_ = 0;
  for (size_t first = 0; first < center.zero_from(); first += transforms.layout().degree()) {
    const double* low = center.low().empty() ? nullptr : &center.low()[first];
    norm_ = std::max(norm_, rows_.emplace_back(transforms.Measure(&center.high()[first], low)).norm);
  }
  if (!std::isfinite(norm_)) AddWords(0);
}

void CenterRows::AddWords(long least_fraction_bits) {
  if (rows_.empty()) return;
  const Coefficients& known = rows_.front();
  if (known.words.data != nullptr && (known.is_exact || known.fraction_bits >= least_fraction_bits)) return;
  const auto [values, fraction_bits, is_exact] = center_->ToFixedPoint(least_fraction_bits, scratch_);
  const size_t degree = transforms_->layout().degree();
  const long double unit = std::ldexp(1.0L, static_cast<int>(-fraction_bits));
  norm_ = 0;
  for (size_t j = 0; j < rows_.size(); ++j) {
    Coefficients& row = rows_[j];
    row.words = {&values->data()[j * degree * values->words()], values->words()};
    row.fraction_bits = fraction_bits;
    row.is_exact = is_exact;
    if (!std::isfinite(row.norm)) row.norm = NormBound(row.words, degree) * unit;
    // Each true coefficient is within one unit of its floor.
    if (!is_exact) row.norm += std::sqrt(static_cast<long double>(degree)) * unit * kBoundSlack;
    norm_ = std::max(norm_, row.norm);
  }
}

void CenterRows::SubtractFrom(MutableWords vector) {
  const size_t degree = transforms_->layout().degree();
  const bool is_narrow = vector.width == 1 && norm_ < 0x1p51L;
  if (!is_narrow) AddWords(0);
  for (const Coefficients& row : rows_) {
    if (is_narrow) {
      transforms_->Subtract(row.high, vector.data);
    } else {
      SubtractWords(row.words, degree, vector);
    }
    vector.data += degree * vector.width;
  }
}

}  // namespace offcenter::internal
