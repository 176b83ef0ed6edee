#include "offcenter/peikert/lattice/pair_ring_matrix.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "offcenter/sampler/core/progress.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {
namespace {

// Up to here the radii of plain elimination stay small.
constexpr size_t kFewRows = 3;

// As floors, with as many bits as three limbs hold.
PairSlots SlotsOfFractions(const Covariance::Entry& entry, const Transforms& transforms) {
  constexpr long kBits = 150;
  std::optional<long> above;  // bounds log₂ of each size
  for (const Rational& value : entry) {
    if (value.numerator() == 0) continue;
    const auto bits = static_cast<long>(BitLength(value.numerator()) + 1 - BitLength(value.denominator()));
    above = std::max(above.value_or(bits), bits);
  }
  if (!above) return {};
  const long fraction_bits = std::max(kBits - *above, 0L);
  const auto width = static_cast<size_t>(*above + fraction_bits) / 64 + 1;
  SecretArray<uint64_t> words(entry.size() * width);
  Integer floor;
  for (size_t m = 0; m < entry.size(); ++m) {
    floor = entry[m].numerator() << fraction_bits;
    mpz_fdiv_q(floor.get_mpz_t(), floor.get_mpz_t(), entry[m].denominator().get_mpz_t());
    StoreWords(floor, std::span(words).subspan(m * width, width));
  }
  Wipe(floor);
  // No number or floor is above 2^above in size.
  const long double norm =
      std::ldexp(std::sqrt(static_cast<long double>(entry.size())), static_cast<int>(*above));
  return PairSlots::Of({.words = {words.data(), width},
                        .fraction_bits = fraction_bits,
                        .is_exact = false,
                        .norm = norm * kBoundSlack},
                       transforms);
}

}  // namespace

PairRingMatrix::PairRingMatrix(const Basis& basis, const Transforms& transforms)
    : PairRingMatrix(basis.rank(), basis.columns()) {
  for (size_t e = 0; e < entries_.size(); ++e) {
    const Words words = basis.transposed()->words(e % columns_, e / columns_);
    if (!IsZero(words, basis.degree())) entries_[e] = PairSlots::Of(transforms.Measure(words), transforms);
  }
}

PairRingMatrix::PairRingMatrix(const Covariance& covariance, const Transforms& transforms)
    : PairRingMatrix(covariance.size(), covariance.size()) {
  for (size_t i = 0; i < rows_; ++i) {
    at(i, i).re = SlotsOfFractions(covariance.at(i, i), transforms).re;
    for (size_t j = 0; j < i; ++j) {
      at(i, j) = SlotsOfFractions(covariance.at(i, j), transforms);
      at(j, i) = at(i, j).Conjugate();
    }
  }
}

PairRingMatrix PairRingMatrix::Adjoint() const {
  PairRingMatrix adjoint(columns_, rows_);
  for (size_t e = 0; e < entries_.size(); ++e)
    adjoint.at(e % columns_, e / columns_) = entries_[e].Conjugate();
  return adjoint;
}

PairRingMatrix PairRingMatrix::HermitianTimes(const PairRingMatrix& other) const {
  PairRingMatrix product(rows_, rows_);
  for (size_t i = 0; i < rows_; ++i) {
    for (size_t t = 0; t < columns_; ++t) {
      const PairSlots& factor = at(i, t);
      product.at(i, i)
          .re.AddProduct(factor.re, other.at(t, i).re)
          .AddProduct(factor.im, other.at(t, i).im, -1);
      for (size_t j = i + 1; j < rows_; ++j) product.at(i, j).AddProduct(factor, other.at(t, j));
    }
  }
  return product;
}

PairRingMatrix PairRingMatrix::Times(const PairRingMatrix& other) const {
  PairRingMatrix product(rows_, other.columns_);
  for (size_t e = 0; e < product.entries_.size(); ++e) {
    for (size_t t = 0; t < columns_; ++t)
      product.entries_[e].AddProduct(at(e / other.columns_, t), other.at(t, e % other.columns_));
  }
  return product;
}

void PairRingMatrix::Scale(const PairBalls& factor) {
  for (PairSlots& entry : entries_) entry = entry * factor;
}

PairBalls PairRingMatrix::Trace() const {
  PairBalls trace;
  for (size_t i = 0; i < rows_; ++i) trace.Add(at(i, i).re);
  return trace;
}

PairRingMatrix PairRingMatrix::Over(const PairRingMatrix& triangular, Triangle triangle) const {
  const auto column = [&](size_t step) { return triangle == Triangle::kUpper ? step : columns_ - 1 - step; };
  PairRingMatrix quotient = *this;
  for (size_t step = 0; step < columns_; ++step) {
    const size_t j = column(step);
    const PairBalls& pivot = triangular.at(j, j).re;
    const PairBalls reciprocal = pivot.empty() ? pivot : pivot.Reciprocal();
    for (size_t i = 0; i < rows_; ++i) {
      PairSlots& entry = quotient.at(i, j);
      for (size_t earlier = 0; earlier < step; ++earlier)
        entry.AddProduct(quotient.at(i, column(earlier)), triangular.at(column(earlier), j), -1);
      if (!pivot.empty()) entry = entry * reciprocal;
    }
  }
  return quotient;
}

PairRingMatrix PairRingMatrix::Eliminated(const PairBalls& shift) const {
  PairRingMatrix root(rows_, rows_);
  for (size_t i = 0; i < rows_; ++i) {
    ReportProgress("factoring the covariance", i, rows_);
    PairBalls pivot = at(i, i).re;
    pivot.Add(shift, -1);
    for (size_t j = i + 1; j < rows_; ++j) root.at(i, j) = at(i, j);
    for (size_t t = 0; t < i; ++t) {
      const PairSlots conjugate = root.at(t, i).Conjugate();
      conjugate.AddSquareTo(pivot, -1);
      for (size_t j = i + 1; j < rows_; ++j) root.at(i, j).AddProduct(conjugate, root.at(t, j), -1);
    }
    root.at(i, i).re = pivot.Root();
    if (pivot.empty()) break;
    const PairBalls reciprocal = i + 1 < rows_ ? root.at(i, i).re.Reciprocal() : PairBalls();
    for (size_t j = i + 1; j < rows_; ++j) root.at(i, j) = root.at(i, j) * reciprocal;
  }
  return root;
}

bool PairRingMatrix::HasPositiveDiagonal() const {
  for (size_t i = 0; i < rows_; ++i) {
    if (!(at(i, i).re.Summarise().least > 0)) return false;
  }
  return true;
}

PairRingMatrix PairRingMatrix::NearInverse(Triangle triangle, size_t slots) const {
  PairRingMatrix inverse(rows_, rows_);
  for (size_t i = 0; i < rows_; ++i) inverse.at(i, i).re = PairBalls(slots, Ball(1));
  inverse = inverse.Over(*this, triangle);
  for (PairSlots& entry : inverse.entries_) {
    entry.re.DropRadii();
    entry.im.DropRadii();
  }
  return inverse;
}

// For any upper triangular V with a positive diagonal, U·V is the root R of V*·M·V, and U* = M·V·R⁻¹. With V
// near U⁻¹, that matrix is near I.
std::optional<PairRingMatrix> PairRingMatrix::UpperRoot(const PairBalls& shift) const {
  PairRingMatrix root = Eliminated(shift);
  if (rows_ <= kFewRows) return root.HasPositiveDiagonal() ? std::optional(std::move(root)) : std::nullopt;
  const PairRingMatrix guess = root.NearInverse(Triangle::kUpper, root.at(0, 0).re.size());
  if (!guess.HasPositiveDiagonal()) return std::nullopt;
  PairRingMatrix whole = *this;
  for (size_t i = 0; i < rows_; ++i) {
    whole.at(i, i).re.Add(shift, -1);
    for (size_t j = 0; j < i; ++j) whole.at(i, j) = at(j, i).Conjugate();
  }
  PairRingMatrix product = whole.Times(guess);
  const PairRingMatrix near_one = guess.Adjoint().HermitianTimes(product).Eliminated();
  if (!near_one.HasPositiveDiagonal()) return std::nullopt;
  root = product.Over(near_one, Triangle::kUpper).Adjoint();
  for (size_t i = 0; i < rows_; ++i) {
    root.at(i, i).im = {};
    for (size_t j = 0; j < i; ++j) root.at(i, j) = {};
  }
  return root;
}

bool PairRingMatrix::IsAccurate(double least_size) const {
  PairSlots::Summary all = {least_size, 0};
  for (const PairSlots& entry : entries_) {
    const auto [size, error] = entry.Summarise();
    all = {std::max(all.size, size), std::max(all.error, error)};
  }
  return all.size > 0x1p-200 && all.size < 0x1p200 && all.error <= kPairFactorError * all.size;
}

bool PairRingMatrix::HidesZero() const {
  return std::ranges::any_of(entries_, [](const PairSlots& entry) {
    const auto [size, error] = entry.Summarise();
    return !entry.empty() && size <= 4 * error;
  });
}

FastMatrix PairRingMatrix::ToFast(const SlotLayout& layout) const {
  FastMatrix fast(rows_, columns_);
  for (size_t e = 0; e < entries_.size(); ++e)
    fast.at(e / columns_, e % columns_) = entries_[e].ToFactor(layout);
  return fast;
}

// Column i of the center is the conjugate of the orthogonalised row i, over D_i. Taking the rows apart loses
// half as many bits as factoring B·B* would.
PairOrthogonal::PairOrthogonal(const PairRingMatrix& basis)
    : lower(basis.rows(), basis.rows()), center(basis.columns(), basis.rows()) {
  PairRingMatrix rows = basis;
  for (size_t i = 0; i < basis.rows(); ++i) {
    ReportProgress("orthogonalising the basis", i, basis.rows());
    for (size_t j = 0; j < i; ++j) {
      PairSlots& factor = lower.at(i, j);
      for (size_t t = 0; t < basis.columns(); ++t) factor.AddProduct(basis.at(i, t), center.at(t, j));
      for (size_t t = 0; t < basis.columns(); ++t) rows.at(i, t).AddProduct(factor, rows.at(j, t), -1);
    }
    PairBalls& square = squares.emplace_back();
    for (size_t t = 0; t < basis.columns(); ++t) rows.at(i, t).AddSquareTo(square);
    const PairBalls& reciprocal = reciprocals.emplace_back(square.Reciprocal());
    for (size_t t = 0; t < basis.columns(); ++t) center.at(t, i) = rows.at(i, t).Conjugate() * reciprocal;
  }
}

// The radii above grow with each row, so they are found anew. For any unit lower triangular T, the basis T·B
// has the same D and center, and T·L in the place of L. With T near L⁻¹ its rows are nearly orthogonal.
void PairOrthogonal::Tighten(const PairRingMatrix& basis) {
  using enum PairRingMatrix::Triangle;
  const size_t rank = basis.rows();
  const size_t slots = squares[0].size();
  PairRingMatrix guess = lower.NearInverse(kLower, slots);
  for (size_t i = 0; i < rank; ++i) guess.at(i, i) = {PairBalls(slots, Ball(1))};
  const PairRingMatrix rows = guess.Times(basis);
  const PairRingMatrix adjoint = rows.Adjoint();
  PairRingMatrix unit = rows.HermitianTimes(adjoint).Eliminated();  // becomes (T·L)*
  for (size_t i = 0; i < rank; ++i) {
    const PairBalls root = std::exchange(unit.at(i, i).re, {});
    const PairBalls reciprocal = root.Reciprocal();
    for (size_t j = i + 1; j < rank; ++j) unit.at(i, j) = unit.at(i, j) * reciprocal;
    squares[i] = root * root;
    reciprocals[i] = reciprocal * reciprocal;
  }
  center = adjoint.Over(unit, kUpper);
  for (size_t j = 0; j < rank; ++j) {
    for (size_t t = 0; t < basis.columns(); ++t) center.at(t, j) = center.at(t, j) * reciprocals[j];
    for (size_t i = j + 1; i < rank; ++i) {
      PairSlots& factor = lower.at(i, j) = {};
      for (size_t t = 0; t < basis.columns(); ++t) factor.AddProduct(basis.at(i, t), center.at(t, j));
    }
  }
  lower_inverse_ = guess.Adjoint().Over(unit, kUpper).Adjoint();
}

std::optional<PairOrthogonal> PairOrthogonal::Of(const PairRingMatrix& basis) {
  PairOrthogonal result(basis);
  if (basis.rows() > kFewRows) result.Tighten(basis);
  const auto is_known = [](const PairBalls& reciprocal) {
    const PairBalls::Summary summary = reciprocal.Summarise();
    return summary.radius < 0x1p-64 * summary.greatest;
  };
  return std::ranges::all_of(result.reciprocals, is_known) ? std::optional(std::move(result)) : std::nullopt;
}

PairRingMatrix PairOrthogonal::RightInverse() const {
  return lower_inverse_ ? center.Times(*lower_inverse_)
                        : center.Over(lower, PairRingMatrix::Triangle::kLower);
}

}  // namespace offcenter::internal
