// The two kinds of number in Klein's route over a ring, and their matrices. Internal.
#pragma once

#include <cstddef>

#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/operands.h"

namespace offcenter::internal::klein {

using quantile::PairWidth;

// Doubles, or pairs of doubles with |low| ≤ 2^-53·|high|.
enum class Arithmetic { kPlain, kPaired };

// The u for which a sum is off by at most u·(|a| + |b|), a product by at most u·|ab|, and a·b + c by at most
// the two together. It also bounds the relative error of a constant or a center. ring/pairs-inl.h shows it
// for pairs.
constexpr double Roundoff(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::kPlain ? 0x1p-53 : 0x1p-103;
}

// Each bound is raised by this factor, for its own rounding and for products of errors.
inline constexpr double kPadding = 1.01;

// The part of a matrix from one entry on. Each low part lies `gap` doubles after its high part.
template <typename T>
struct PairBlock {
  operator PairBlock<const T>() const { return {high, gap, row_step, column_step}; }
  PairBlock From(size_t row, size_t column) const {
    return {high + row * row_step + column * column_step, gap, row_step, column_step};
  }

  T* high;
  size_t gap;
  size_t row_step;
  size_t column_step;
};

// Zero at first.
class PairMatrix {
 public:
  PairMatrix() = default;
  PairMatrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), data_(2 * rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t bytes() const { return data_.size() * sizeof(double); }

  double High(size_t row, size_t column) const { return data_[row * columns_ + column]; }
  DoublePair Get(size_t row, size_t column) const { return {High(row, column), High(rows_ + row, column)}; }
  void Set(size_t row, size_t column, DoublePair value) {
    data_[row * columns_ + column] = value.high;
    data_[(rows_ + row) * columns_ + column] = value.low;
  }

  PairBlock<double> From(size_t row, size_t column) {
    return {data_.data() + row * columns_ + column, rows_ * columns_, columns_, 1};
  }
  PairBlock<const double> From(size_t row, size_t column) const {
    return {data_.data() + row * columns_ + column, rows_ * columns_, columns_, 1};
  }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  SecretArray<double> data_;
};

}  // namespace offcenter::internal::klein
