// The two kinds of number in Klein's fast routes, and their matrices, with vector code. Internal.
#pragma once

#include <cstddef>

#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/operands.h"

namespace offcenter::internal::klein {

using quantile::PairWidth;

// Doubles, or pairs of doubles with |low| ≤ 2^-53·|high|.
enum class Arithmetic { kPlain, kPaired };

// The u for which a sum is off by at most u·(|a| + |b|), a product by at most u·|ab|, and a·b + c by at most
// the two together. It also bounds the relative error of a constant or a center. lanes-inl.h shows it for
// pairs.
constexpr double Roundoff(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::kPlain ? 0x1p-53 : 0x1p-103;
}

// Each bound is raised by this factor, for its own rounding and for products of errors.
inline constexpr double kPadding = 1.01;

// The part of a matrix from one entry on. Each low part lies `gap` doubles after its high part.
template <typename T>
struct PairBlock {
  operator PairBlock<const T>() const { return {high, gap, row_step, column_step}; }
  PairBlock Transposed() const { return {high, gap, column_step, row_step}; }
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

  PairBlock<double> From(size_t row, size_t column) {
    return {data_.data() + row * step_ + column, rows_ * step_, step_, 1};
  }
  PairBlock<const double> From(size_t row, size_t column) const {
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
using MultiplyAdd = void (*)(PairBlock<double> sum, PairBlock<const double> a, PairBlock<const double> b,
                             ProductShape shape);

// That of ActiveSimd().
MultiplyAdd ChooseMultiplyAdd(Arithmetic arithmetic);

// Takes `lanes` rows of `count` words, `stride` apart, to `count` rows of `lanes`.
using Transpose = void (*)(const uint32_t* rows, size_t stride, size_t lanes, size_t count, uint32_t* out);
Transpose ChooseTranspose();

}  // namespace offcenter::internal::klein
