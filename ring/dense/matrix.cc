#include "offcenter/ring/dense/matrix.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "offcenter/ring/dense/kernels.h"
#include "offcenter/ring/dense/sum.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal::dense {
namespace {

// For the rounding of a sum of up to 2^30 squares, and for those that underflow.
double RootOf(double squares) { return std::sqrt(squares) * (1 + 0x1p-20) + 0x1p-480; }

void Scale(Plane& plane, double factor) {
  Kernels::Active().combine(0, plane.data(), factor, plane.data(), plane.size());
}

// to += factor·from.
void AddTo(Plane& to, double factor, const Plane& from) {
  if (from.empty()) return;
  if (to.empty() && factor == 1) {
    to = from;
    return;
  }
  to.resize(from.size());
  Kernels::Active().combine(1, to.data(), factor, from.data(), to.size());
}

// Makes the last digit an integer, with a new one after it. Nothing is lost.
void Extend(std::vector<Plane>& planes) {
  Plane whole(planes.back().size());
  Scale(planes.back(), kRadix);
  Kernels::Active().carry(planes.back().data(), whole.data(), whole.size());
  planes.insert(planes.end() - 1, std::move(whole));
}

std::vector<size_t> Listed(Range range, size_t size, size_t place) {
  std::vector<size_t> list(size, Matrix::kNone);
  std::iota(&list[place], &list[place] + range.size(), range.first);
  return list;
}

// Sets entry (i, j) to entry (j, i) of `from`, a panel's square at a time, for i ≤ j alone if `upper`.
void Transpose(const double* from, Shape shape, double* to, bool upper) {
  const Shape turned = {shape.columns, shape.rows};
  for (size_t column = 0; column < shape.columns; column += kPanel) {
    const size_t width = std::min(kPanel, shape.columns - column);
    for (size_t row = upper ? column : 0; row < shape.rows; ++row) {
      const double* in = from + shape.Index(row, column);
      double* out = to + turned.Index(column, row);
      for (size_t i = 0; i < width && (!upper || column + i < row); ++i) out[i * kPanel] = in[i];
    }
  }
}

}  // namespace

// The exponent is then made as small as the largest entry allows, so that no digit is wasted.
Matrix::Matrix(Shape shape, long exponent, std::vector<Plane> planes, const Bound& radius, size_t precision)
    : shape_(shape), exponent_(exponent), planes_(std::move(planes)), radius_(radius) {
  const double first = Carry();
  const double largest = planes_.size() == 1 ? first : first + 0.51;
  if (const int shift = largest == 0 ? 0 : std::min(18 - std::ilogb(largest), 900); shift > 0) {
    for (Plane& plane : planes_) Scale(plane, std::ldexp(1.0, shift));
    exponent_ -= shift;
    Carry();
  }
  Cut(precision);
  Measure();
}

double Matrix::Carry() {
  const Kernels& kernels = Kernels::Active();
  double first = 0;
  size_t leading_zeros = planes_.size() - 1;
  for (size_t i = planes_.size(); i-- > 0;) {
    double largest = kernels.largest(planes_[i].data(), planes_[i].size());
    if (largest > kRadix / 2) {
      if (i == 0) {
        planes_.insert(planes_.begin(), Plane());
        exponent_ += kDigitBits;
        ++i;
        ++leading_zeros;
      }
      planes_[i - 1].resize(shape_.size());
      kernels.carry(planes_[i].data(), planes_[i - 1].data(), shape_.size());
      largest = kernels.largest(planes_[i].data(), planes_[i].size());
    }
    if (largest == 0) {
      planes_[i] = Plane();
      continue;
    }
    first = largest;
    leading_zeros = i;
  }
  planes_.erase(planes_.begin(), planes_.begin() + static_cast<long>(leading_zeros));
  exponent_ -= BitsOfDigits(leading_zeros);
  return first;
}

// A digit that is not 0 is greater than all that follows it, so Horner's rule is right to 3 parts in 2^53.
void Matrix::Cut(size_t precision) {
  while (planes_.size() <= precision) {
    Extend(planes_);
    if (Kernels::Active().largest(planes_.back().data(), planes_.back().size()) == 0)
      planes_.back() = Plane();
  }
  if (planes_.size() == precision + 1) return;
  bool is_rounded = false;
  for (; planes_.size() > precision + 1; planes_.pop_back()) {
    is_rounded = is_rounded || !planes_.back().empty();
    AddTo(planes_[planes_.size() - 2], 1 / kRadix, planes_.back());
  }
  if (!is_rounded) return;
  const double norm = RootOf(Kernels::Active().squares(planes_.back().data(), shape_.size()));
  radius_ = radius_ + Bound(0x1p-51 * norm, UnitOf(precision));
}

void Matrix::Measure() {
  norms_.clear();
  for (const Plane& plane : planes_)
    norms_.push_back(plane.empty() ? 0 : RootOf(Kernels::Active().squares(plane.data(), plane.size())));
}

size_t Matrix::bytes() const {
  size_t doubles = 0;
  for (const Plane& plane : planes_) doubles += plane.size();
  return doubles * sizeof(double);
}

Bound Matrix::Norm() const {
  Bound norm;
  for (size_t i = 0; i < planes_.size(); ++i) norm = norm + Bound(norms_[i], UnitOf(i));
  return norm;
}

Bound Matrix::LongestColumn() const {
  double longest = 0;
  for (size_t column = 0; column < columns() && !planes_[0].empty(); column += kPanel) {
    double squares[kPanel] = {};
    const double* panel = &planes_[0][shape_.Index(0, column)];
    for (size_t i = 0; i < rows() * kPanel; ++i) squares[i % kPanel] += panel[i] * panel[i];
    longest = std::max(longest, std::ranges::max(squares));
  }
  return Bound(RootOf(longest) + std::sqrt(rows()), UnitOf(0)) + radius_;
}

Ball Matrix::Entry(size_t row, size_t column) const {
  Ball entry;
  Ball digit;
  for (size_t i = 0; i < planes_.size(); ++i) {
    if (planes_[i].empty()) continue;
    arb_set_d(digit, planes_[i][shape_.Index(row, column)]);
    arb_mul_2exp_si(digit, digit, UnitOf(i));
    arb_add(entry, entry, digit, ARF_PREC_EXACT);
  }
  radius_.Widen(entry);
  return entry;
}

Matrix Matrix::Transposed() const {
  Matrix turned;
  turned.shape_ = {columns(), rows()};
  turned.exponent_ = exponent_;
  turned.norms_ = norms_;
  turned.radius_ = radius_;
  for (const Plane& plane : planes_) {
    Plane& out = turned.planes_.emplace_back(plane.empty() ? 0 : turned.shape_.size());
    if (!plane.empty()) Transpose(plane.data(), shape_, out.data(), false);
  }
  return turned;
}

Matrix Matrix::Gather(std::span<const size_t> rows, std::span<const size_t> columns) const {
  const Shape shape = {rows.size(), columns.size()};
  std::vector<Plane> planes(planes_.size());
  for (size_t i = 0; i < planes.size(); ++i) {
    if (planes_[i].empty()) continue;
    planes[i].resize(shape.size());
    for (size_t column = 0; column < shape.columns; ++column) {
      if (columns[column] == kNone) continue;
      const double* from = &planes_[i][shape_.Index(0, columns[column])];
      double* to = &planes[i][shape.Index(0, column)];
      for (size_t row = 0; row < shape.rows; ++row) {
        if (rows[row] != kNone) to[row * kPanel] = from[rows[row] * kPanel];
      }
    }
  }
  return {shape, exponent_, std::move(planes), radius_, precision()};
}

Matrix Matrix::WithColumns(std::span<const size_t> columns) const {
  return Gather(Listed({0, rows()}, rows(), 0), columns);
}

Matrix Matrix::Block(Range rows, Range columns, Shape room, size_t row, size_t column) const {
  return Gather(Listed(rows, room.rows, row), Listed(columns, room.columns, column));
}

void Matrix::KeepUpper(size_t block, size_t gap) {
  for (size_t column = 0; column < columns(); ++column) {
    const size_t first = (std::max(column / block + 1, gap) - gap) * block;
    for (Plane& plane : planes_) {
      for (size_t row = first; row < rows() && !plane.empty(); ++row) plane[shape_.Index(row, column)] = 0;
    }
  }
  *this = Matrix(shape_, exponent_, std::move(planes_), radius_, norms_.size() - 1);
}

Matrix operator-(Matrix a) {
  for (Plane& plane : a.planes_) Scale(plane, -1);
  return a;
}

// The planes of the smaller one start further down, and are scaled up to the units there.
Matrix Matrix::Plus(double sign, const Matrix& other) const {
  if (other.is_zero()) {
    Matrix same = *this;
    same.radius_ = radius_ + other.radius_;
    return same;
  }
  const long exponent = is_zero() ? other.exponent_ : std::max(exponent_, other.exponent_);
  std::vector<Plane> planes(precision() + 2);
  Bound radius = radius_ + other.radius_;
  const auto add = [&](const Matrix& term, double factor) {
    const long drop = exponent - term.exponent_;
    const size_t first = std::min(DigitsOfBits(drop), planes.size() - 1);
    if (drop < 0 || drop > BitsOfDigits(first) + 100) {
      radius = radius + term.Norm();
      return;
    }
    factor = std::ldexp(factor, static_cast<int>(BitsOfDigits(first) - drop));
    // Only the planes from the last whole digit on have to be cut or extended.
    const size_t kept = std::min(term.precision(), planes.size() - 1 - first);
    for (size_t i = 0; i < kept; ++i) AddTo(planes[first + i], factor, term.planes_[i]);
    Matrix rest;
    rest.shape_ = shape_;
    rest.exponent_ = term.exponent_ - BitsOfDigits(kept);
    rest.planes_.assign(term.planes_.begin() + static_cast<long>(kept), term.planes_.end());
    rest.Cut(planes.size() - 1 - first - kept);
    radius = radius + rest.radius_;
    for (size_t i = 0; i < rest.planes_.size(); ++i) AddTo(planes[first + kept + i], factor, rest.planes_[i]);
  };
  add(*this, 1);
  add(other, sign);
  if (const Plane& last = planes.back(); !last.empty()) {
    radius = radius + Bound(0x1p-52 * RootOf(Kernels::Active().squares(last.data(), last.size())),
                            exponent - BitsOfDigits(planes.size()));
  }
  return {shape_, exponent, std::move(planes), radius, precision()};
}

Matrix Matrix::TimesDiagonal(std::span<const Ball> entries) const {
  Bound largest;
  for (const Ball& entry : entries) largest = std::max(largest, Bound::Of(entry));
  return Times(Diagonal(entries, precision()), false, largest);
}

Matrix Matrix::Times(const Matrix& other, bool is_symmetric, std::optional<Bound> gain) const {
  if (other.precision() != precision()) return Times(other.At(precision()), is_symmetric, gain);
  constexpr size_t kBlock = 48;
  const Factor factor(other);
  const Shape shape = {rows(), other.columns()};
  std::vector<Plane> planes(precision() + 2);
  Rows left;
  Sum sum;
  for (size_t first = 0; first < rows(); first += kBlock) {
    const Range block = {first, std::min(first + kBlock, rows())};
    const Range depth = left.Load(*this, block);
    sum.Start(left, factor);
    sum.Add(left, factor, depth, {0, is_symmetric ? block.end : shape.columns});
    sum.CopyTo(planes, shape, first);
    if (shape.size() * columns() >= size_t{1} << 24)
      ReportProgress("multiplying matrices", block.end, rows());
  }

  // The last plane is Σ_j r_(t-j)·d_j, for this matrix's remainders r and the other's digits d.
  double terms = 0;
  double remainder = 0;
  for (size_t j = 0; j <= precision(); ++j) {
    remainder = norms_[precision() - j] + remainder / kRadix;
    terms += remainder * other.norms_[j];
  }
  const long exponent = exponent_ + other.exponent_;
  // The floor is for what underflows.
  const Bound rounding(terms == 0 ? 0 : terms * Sum::Roundoff(columns(), precision()) + 0x1p-400,
                       exponent - BitsOfDigits(planes.size()));
  Bound radius = rounding + Norm() * other.radius_ + radius_ * gain.value_or(other.Norm() + other.radius_);
  if (is_symmetric) {
    for (Plane& plane : planes) {
      if (!plane.empty()) Transpose(plane.data(), shape, plane.data(), true);
    }
    radius = radius * Bound(1.415);
  }
  return {shape, exponent, std::move(planes), radius, precision()};
}

}  // namespace offcenter::internal::dense
