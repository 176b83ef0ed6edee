// A real matrix in ball arithmetic: planes of digits, and one radius. Internal.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/ring/dense/bound.h"
#include "offcenter/ring/dense/planes.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/core/wiped_numbers.h"

namespace offcenter::internal::dense {

// An empty one is zero.
using Plane = SecretArray<double>;

// The radius bounds the Frobenius norm of its distance from the true matrix. A result has the precision of
// its first operand. All of it needs rounding to nearest.
class Matrix {
 public:
  class Builder;
  // In the lists of Gather, a row or a column of zeros.
  static constexpr size_t kNone = SIZE_MAX;

  Matrix() = default;
  // From planes whose numbers are below 2^52 in size, and integers but for the last plane.
  Matrix(Shape shape, long exponent, std::vector<Plane> planes, const Bound& radius, size_t precision);
  static Matrix Diagonal(std::span<const Ball> entries, size_t precision);
  static Matrix Scalar(size_t size, const Ball& value, size_t precision) {
    return Diagonal(std::vector(size, value), precision);
  }

  const Shape& shape() const { return shape_; }
  size_t rows() const { return shape_.rows; }
  size_t columns() const { return shape_.columns; }
  size_t precision() const { return planes_.size() - 1; }
  // What Arb needs for as much.
  long bits() const { return BitsOfDigits(precision()) + 80; }
  long exponent() const { return exponent_; }
  const Plane& plane(size_t i) const { return planes_[i]; }
  size_t bytes() const;

  const Bound& radius() const { return radius_; }
  void SetRadius(const Bound& radius) { radius_ = radius; }
  // The Frobenius norms of a plane, and of the midpoint.
  double PlaneNorm(size_t i) const { return norms_[i]; }
  Bound Norm() const;
  // Bounds the Euclidean norm of each true column.
  Bound LongestColumn() const;
  Ball Entry(size_t row, size_t column) const;

  Matrix At(size_t precision) const { return {shape_, exponent_, planes_, radius_, precision}; }
  Matrix Transposed() const;
  // The listed rows and columns, none of them twice.
  Matrix Gather(std::span<const size_t> rows, std::span<const size_t> columns) const;
  Matrix WithColumns(std::span<const size_t> columns) const;
  // Those of the ranges, at this place in a matrix of zeros.
  Matrix Block(Range rows, Range columns, Shape room, size_t row = 0, size_t column = 0) const;
  Matrix Block(Range rows, Range columns) const {
    return Block(rows, columns, {rows.size(), columns.size()});
  }
  // For a true matrix that is zero unless column ≥ row + gap, with both counted in blocks of this size.
  void KeepUpper(size_t block, size_t gap);

  friend Matrix operator+(const Matrix& a, const Matrix& b) { return a.Plus(1, b); }
  friend Matrix operator-(const Matrix& a, const Matrix& b) { return a.Plus(-1, b); }
  friend Matrix operator-(Matrix a);
  friend Matrix operator*(const Matrix& a, const Matrix& b) { return a.Times(b, false); }
  friend Matrix operator*(const Matrix& a, const Ball& b) {
    return a.TimesDiagonal(std::vector(a.columns(), b));
  }
  // With a smaller radius than a product with Diagonal(entries) has.
  Matrix TimesDiagonal(std::span<const Ball> entries) const;
  // For a true product that is symmetric, in half the time.
  Matrix SymmetricTimes(const Matrix& other) const { return Times(other, true); }
  // M·Mᵀ.
  Matrix Gram() const { return SymmetricTimes(Transposed()); }

 private:
  bool is_zero() const { return planes_[0].empty(); }
  Matrix Plus(double sign, const Matrix& other) const;
  // `gain` bounds the spectral norm of the other's true matrix, if it is given.
  Matrix Times(const Matrix& other, bool is_symmetric, std::optional<Bound> gain = std::nullopt) const;
  // That of the digits in a plane.
  long UnitOf(size_t plane) const { return exponent_ - BitsOfDigits(plane + 1); }
  // Returns the largest digit of the first plane.
  double Carry();
  void Cut(size_t precision);
  void Measure();

  Shape shape_;
  long exponent_ = 0;
  std::vector<Plane> planes_;
  SecretArray<double> norms_;
  Bound radius_;
};

// Zero at first. Each entry is set at most once, and is below 2^bits in size.
class Matrix::Builder {
 public:
  Builder(Shape shape, long bits, size_t precision);

  // ±value/2^fraction_bits.
  void Set(size_t row, size_t column, Words value, long fraction_bits = 0, double sign = 1) {
    long top = exponent_ + fraction_bits;
    const size_t last = planes_.size() - 1;
    for (size_t i = 0; i <= last && top > 0; ++i, top -= kDigitBits) {
      if (planes_[i].empty()) planes_[i].resize(shape_.size());
      const Window window(value, top);
      planes_[i][shape_.Index(row, column)] = sign * (i < last ? window.digit() : window.remainder());
    }
    rounded_ += top + kDigitBits > 53 ? 1 : 0;
  }
  void Set(size_t row, size_t column, const Rational& value, double sign = 1);
  void Set(size_t row, size_t column, arb_srcptr value);

  Matrix Finish() &&;

 private:
  long FractionBits() const { return BitsOfDigits(planes_.size() - 1) + 64 - exponent_; }
  void SetScaled(size_t row, size_t column, double sign);

  Shape shape_;
  long exponent_;
  std::vector<Plane> planes_;
  double rounded_ = 0;  // entries
  Bound radius_;        // the greatest
  WipedNumbers<Integer> scaled_{1};
  SecretArray<uint64_t> words_;
};

}  // namespace offcenter::internal::dense
