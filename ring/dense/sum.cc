#include "offcenter/ring/dense/sum.h"

#include <cmath>

#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal::dense {
namespace {

// So much of a panel stays in the first cache.
constexpr size_t kPiece = 256;
// So many products of digits stay below 2^51.
constexpr size_t kExactTerms = 4096;

// From the first row of a panel that is not zero to the last.
Range RowsInUse(const double* panel, size_t rows) {
  const auto is_zero = [&](size_t row) {
    return std::all_of(panel + row * kPanel, panel + (row + 1) * kPanel, [](double x) { return x == 0; });
  };
  Range range = {0, rows};
  while (range.size() > 0 && is_zero(range.first)) ++range.first;
  while (range.size() > 0 && is_zero(range.end - 1)) --range.end;
  return range;
}

}  // namespace

Factor::Factor(const Matrix& matrix) : matrix_(matrix) {
  const Shape& shape = matrix.shape();
  for (size_t i = 0; i <= matrix.precision(); ++i) {
    const Plane& plane = matrix.plane(i);
    for (size_t panel = 0; panel < shape.panels(); ++panel)
      ranges_.push_back(plane.empty() ? Range() : RowsInUse(&plane[panel * shape.panel_size()], shape.rows));
  }
}

void Rows::Start(Shape shape, long bits, long fraction_bits, size_t precision) {
  shape_ = shape;
  exponent_ = bits + 1;
  precision_ = precision;
  used_ = std::min(precision + 1, DigitsOfBits(exponent_ + fraction_bits));
  numbers_.assign(std::min(2 * used_, 2 * precision + 1) * shape.size(), 0);
}

void Rows::Set(size_t row, std::span<const double> values) {
  const double scale = std::ldexp(kRadix, static_cast<int>(-exponent_));
  for (size_t column = 0; column < values.size(); ++column)
    numbers_[shape_.Index(row, column)] = values[column] * scale;
}

Range Rows::Load(const Matrix& matrix, Range rows) {
  size_t used = matrix.precision() + 1;
  while (used > 0 && matrix.plane(used - 1).empty()) --used;
  const long bits = matrix.exponent() - 1;
  Start({rows.size(), matrix.columns()}, bits, BitsOfDigits(used) - bits - 1, matrix.precision());
  const Kernels& kernels = Kernels::Active();
  const size_t size = shape_.size();
  for (size_t i = used; i-- > 0;) {
    for (size_t column = 0; column < shape_.columns && !matrix.plane(i).empty(); column += kPanel) {
      std::copy_n(&matrix.plane(i)[matrix.shape().Index(rows.first, column)], rows.size() * kPanel,
                  Remainders(i) + shape_.Index(0, column));
    }
    if (i < precision_) std::copy_n(Remainders(i), size, Remainders(i) + size);
    if (i + 1 < used) kernels.combine(1, Remainders(i), 1 / kRadix, Remainders(i + 1), size);
  }
  const auto is_zero = [&](size_t panel) {
    for (size_t i = 0; i < used; ++i) {
      if (kernels.largest(Remainders(i) + panel * shape_.panel_size(), shape_.panel_size()) > 0) return false;
    }
    return true;
  };
  Range panels = {0, shape_.panels()};
  while (panels.size() > 0 && is_zero(panels.first)) ++panels.first;
  while (panels.size() > 0 && is_zero(panels.end - 1)) --panels.end;
  return {panels.first * kPanel, std::min(panels.end * kPanel, shape_.columns)};
}

// A term is rounded as a product, within its piece, and with each piece that is added later. A remainder is
// off by at most 3 parts in 2^53 of itself, or of the greatest digit if it comes from a Window.
double Sum::Roundoff(size_t depth, size_t precision) {
  const size_t pieces = (precision + 1) * (depth / kPiece + 1 + std::min<size_t>(depth, 32));
  return static_cast<double>(std::min(depth, kPiece) + pieces + 5) * 0x1.01p-53;
}

// At most six exact planes have a unit from 2^-120 to 1/2, and the smaller ones add up to less than 2^-68. So
// a rest is a sum of at most seven numbers up to 1/2 in size, and is off by less than kSplitError.
void Sum::Start(const Rows& left, const Factor& right) {
  kernels_ = &Kernels::Active();
  shape_ = {left.shape_.rows, right.matrix().columns()};
  exponent_ = left.exponent_ + right.matrix().exponent();
  precision_ = left.precision_;
  terms_ = 0;
  numbers_.assign((precision_ + 2) * shape_.size(), 0);
  integers_ = {};
  fractions_.clear();
  for (size_t plane = precision_ == 0 ? 1 : 0; plane <= precision_ + 1; ++plane) {
    const long unit = exponent_ - BitsOfDigits(plane + 1);
    if (plane <= precision_ && unit >= 0) {
      integers_.end = plane + 1;
    } else if (unit >= -120) {
      // The last level is zero if its unit is that great.
      fractions_.push_back({plane * shape_.size(), std::ldexp(1.0, static_cast<int>(std::min(unit, 1000L)))});
    }
  }
}

void Sum::Add(const Rows& left, const Factor& right, Range depth, Range columns) {
  const size_t size = left.shape_.size();
  const Shape& shape = right.matrix().shape();
  for (size_t j = 0; j <= precision_; ++j) {
    const Plane& plane = right.matrix().plane(j);
    for (size_t first = depth.first; first < depth.end && !plane.empty(); first += kPiece) {
      const Range piece = Range{first, first + kPiece} & depth;
      terms_ += piece.size();
      if (terms_ > kExactTerms) {
        for (size_t i = precision_; i > 0; --i) kernels_->carry(PlaneAt(i), PlaneAt(i - 1), shape_.size());
        terms_ = piece.size();
      }
      for (size_t i = 0; i < left.used_ && i + j <= precision_; ++i) {
        const double* rows = &left.numbers_[(2 * i + (i + j < precision_ ? 1 : 0)) * size];
        for (size_t panel = columns.first / kPanel; panel * kPanel < columns.end; ++panel) {
          const Range terms = right.RowsOf(j, panel) & piece;
          if (terms.size() == 0) continue;
          kernels_->multiply_add(PlaneAt(i + j + 1) + panel * shape_.panel_size(), rows,
                                 &plane[panel * shape.panel_size()], shape_.rows, terms);
        }
      }
    }
  }
}

void Sum::AddIntegers(const double* entry, int64_t carried, MutableWords whole) const {
  const size_t size = shape_.size();
  Int128 sum = carried;
  size_t plane = integers_.end;
  long shift = exponent_ - BitsOfDigits(plane);
  for (size_t w = 0; w < whole.width; ++w, shift -= 64, sum >>= 64) {
    for (; plane > 0 && shift < 64; shift += kDigitBits)
      sum += Int128{NearestInteger(entry[--plane * size])} << shift;
    sum += whole.data[w];
    whole.data[w] = static_cast<uint64_t>(sum);
  }
}

void Sum::Round(size_t row, MutableWords out) const {
  const Shape shape = shape_;
  if (IsPlain(out)) {
    const double unit = fractions_[0].unit;
    const double* plane = &numbers_[shape.size()];
    for (size_t column = 0; column < shape.columns; ++column)
      out.data[column] = static_cast<uint64_t>(NearestInteger(plane[shape.Index(row, column)] * unit));
    return;
  }
  std::fill_n(out.data, shape.columns * out.width, 0);
  for (size_t column = 0; column < shape.columns; ++column, out.data += out.width) {
    const double* entry = &numbers_[shape.Index(row, column)];
    int64_t carried = 0;
    const double rest = Fractions(entry, carried);
    AddIntegers(entry, carried + NearestInteger(rest), out);
  }
}

void Sum::CopyTo(std::vector<Plane>& planes, Shape shape, size_t first_row) const {
  for (size_t i = 0; i < planes.size(); ++i) {
    const double* from = &numbers_[i * shape_.size()];
    if (kernels_->largest(from, shape_.size()) == 0) continue;
    planes[i].resize(shape.size());
    for (size_t column = 0; column < shape.columns; column += kPanel)
      std::copy_n(from + shape_.Index(0, column), shape_.rows * kPanel,
                  &planes[i][shape.Index(first_row, column)]);
  }
}

}  // namespace offcenter::internal::dense
