// The one dense product, of a few rows with a matrix, after Ozaki, Ogita, Oishi and Rump, "Error-free
// transformations of matrix multiplication". Internal.
//
// Let a and b have the precision t, and let r_i = a_i + a_(i+1)/R + … be a's remainders. Level s < t of the
// product is Σ a_i·b_j over i + j = s, and is exact. Level t is Σ r_(t-j)·b_j, which is all the rest, in
// floating point.
#pragma once

#include <cstddef>
#include <vector>

#include "offcenter/ring/dense/kernels.h"
#include "offcenter/ring/dense/matrix.h"

namespace offcenter::internal::dense {

// The right operand. It borrows the matrix, and knows where that is zero.
class Factor {
 public:
  explicit Factor(const Matrix& matrix);

  const Matrix& matrix() const { return matrix_; }
  // The rows outside these are zero.
  Range RowsOf(size_t plane, size_t panel) const { return ranges_[plane * matrix_.shape().panels() + panel]; }

 private:
  const Matrix& matrix_;
  std::vector<Range> ranges_;
};

// The left operand. Refilling it allocates nothing, once it has held as much.
class Rows {
 public:
  // Zero. Each entry will be a multiple of 2^-fraction_bits, from -2^bits to below 2^bits.
  void Start(Shape shape, long bits, long fraction_bits, size_t precision);
  // The entries value/2^fraction_bits of these columns.
  void Set(size_t row, Range columns, Words values, long fraction_bits) {
    const long top = exponent_ + fraction_bits;
    const Shape shape = shape_;
    for (size_t i = 0; i < used_; ++i) {
      double* remainders = Remainders(i);
      double* digits = i < precision_ ? remainders + shape.size() : nullptr;
      Words value = values;
      for (size_t column = columns.first; column < columns.end; ++column, value.data += value.width) {
        const Window window(value, top - BitsOfDigits(i));
        remainders[shape.Index(row, column)] = window.remainder();
        if (digits != nullptr) digits[shape.Index(row, column)] = window.digit();
      }
    }
  }
  // At the precision 0, the first entries of a row as doubles that are right to 1 part in 2^53.
  void Set(size_t row, std::span<const double> values);

  // Takes the midpoint of these rows, and returns the columns outside which they are zero.
  Range Load(const Matrix& matrix, Range rows);

 private:
  friend class Sum;

  double* Remainders(size_t i) { return &numbers_[2 * i * shape_.size()]; }

  Shape shape_;
  long exponent_ = 0;
  size_t precision_ = 0;
  size_t used_ = 0;  // the further digits are zero
  SecretArray<double> numbers_;
};

// Refilling it allocates nothing, once it has held as much.
class Sum {
 public:
  // What Split adds to an error.
  static constexpr double kSplitError = 0x1p-48;
  // The error of level t, over the sum of its terms' sizes. It allows a depth to be added in 32 more pieces
  // than it needs, and covers the rounding of the remainders and of the bounds.
  static double Roundoff(size_t depth, size_t precision);

  // Zero. Both have one precision.
  void Start(const Rows& left, const Factor& right);
  // Adds the terms of this depth to these columns, and maybe to others of their panels.
  void Add(const Rows& left, const Factor& right, Range depth, Range columns);

  // Adds the entries of these columns to as many integers, modulo 2^(64·width), and rests. Each rest moves by
  // at most 4. The rounding error must be known to be below 1.
  void Split(size_t row, Range columns, MutableWords whole, double* rests) const {
    if (IsPlain(whole)) return SplitPlainly(row, columns, whole.data, rests);
    for (size_t column = columns.first; column < columns.end; ++column, whole.data += whole.width) {
      const double* entry = &numbers_[shape_.Index(row, column)];
      int64_t carried = 0;
      *rests++ += Fractions(entry, carried);
      AddIntegers(entry, carried, whole);
    }
  }
  // Writes the integers nearest to a row, likewise.
  void Round(size_t row, MutableWords out) const;

  // Writes its rows from `first_row` on, to as many planes as a Matrix of its exponent then has.
  void CopyTo(std::vector<Plane>& planes, Shape shape, size_t first_row) const;

 private:
  struct Fraction {
    size_t offset;  // of its plane
    double unit;
  };

  bool IsPlain(Words whole) const { return precision_ == 0 && whole.width == 1 && fractions_.size() == 1; }
  void SplitPlainly(size_t row, Range columns, uint64_t* whole, double* rests) const {
    const double unit = fractions_[0].unit;
    const double* plane = &numbers_[shape_.size()];
    const Shape shape = shape_;
    for (size_t column = columns.first; column < columns.end; ++column) {
      const double value = plane[shape.Index(row, column)] * unit;
      *whole++ += static_cast<uint64_t>(NearestInteger(value));
      *rests++ += value - Nearest(value);
    }
  }
  // The planes that may have fractions, as a rest and an integer.
  double Fractions(const double* entry, int64_t& carried) const {
    double rest = 0;
    for (const auto& [offset, unit] : fractions_) {
      const double value = entry[offset] * unit;
      carried += NearestInteger(value);
      rest += value - Nearest(value);
    }
    return rest;
  }
  void AddIntegers(const double* entry, int64_t carried, MutableWords whole) const;
  double* PlaneAt(size_t i) { return &numbers_[i * shape_.size()]; }

  const Kernels* kernels_ = nullptr;
  Shape shape_;
  long exponent_ = 0;
  size_t precision_ = 0;
  size_t terms_ = 0;  // in each exact level, since the last carry
  // Plane s + 1 is level s, and plane 0 takes what is carried from the first.
  SecretArray<double> numbers_;
  Range integers_;  // the planes whose unit is at least 1
  std::vector<Fraction> fractions_;
};

}  // namespace offcenter::internal::dense
