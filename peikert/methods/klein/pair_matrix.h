// Matrices of pairs of doubles, and their product in vector code. Internal.
#pragma once

#include <cstddef>

#include "offcenter/peikert/methods/klein/arithmetic.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/double_pair.h"

namespace offcenter::internal::klein {

using dynamic::DoublePair;

// The part of a matrix from one entry on. Each low part lies `gap` doubles after its high part.
template <typename T>
struct Corner {
  operator Corner<const T>() const { return {high, gap, row_step, column_step}; }
  Corner Transposed() const { return {high, gap, column_step, row_step}; }
  Corner From(size_t row, size_t column) const {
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
  // Each row of a padded matrix goes on, with zeros, to a multiple of this.
  static constexpr size_t kPadTo = 8;
  static constexpr size_t Padded(size_t columns) { return (columns + kPadTo - 1) / kPadTo * kPadTo; }

  PairMatrix() = default;
  // An odd number of cache lines a row lets a column spread over the whole cache.
  PairMatrix(size_t rows, size_t columns, bool padded = true)
      : rows_(rows),
        columns_(columns),
        step_(padded ? Padded(columns) | kPadTo : columns),
        data_(2 * rows * step_) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t bytes() const { return data_.size() * sizeof(double); }

  double High(size_t row, size_t column) const { return data_[row * step_ + column]; }
  DoublePair Get(size_t row, size_t column) const { return {High(row, column), High(rows_ + row, column)}; }
  void Set(size_t row, size_t column, DoublePair value) {
    data_[row * step_ + column] = value.high;
    data_[(rows_ + row) * step_ + column] = value.low;
  }

  Corner<double> From(size_t row, size_t column) {
    return {data_.data() + row * step_ + column, rows_ * step_, step_, 1};
  }
  Corner<const double> From(size_t row, size_t column) const {
    return {data_.data() + row * step_ + column, rows_ * step_, step_, 1};
  }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t step_ = 0;
  SecretArray<double> data_;
};

struct ProductShape {
  size_t rows;
  size_t depth;
  size_t columns;
};

// Adds a·b to `sum`, term by term in order, so in pairs the result is the same on every instruction set. Only
// `a` may be transposed. Plain arithmetic neither reads nor writes a low part.
using MultiplyAdd = void (*)(Corner<double> sum, Corner<const double> a, Corner<const double> b,
                             ProductShape shape);

// That of ActiveSimd().
MultiplyAdd ChooseMultiplyAdd(Arithmetic arithmetic);

}  // namespace offcenter::internal::klein
