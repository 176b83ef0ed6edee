#include "offcenter/peikert/methods/klein/ball_factors.h"

#include <utility>

#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/sampler/core/progress.h"

namespace offcenter::internal::klein {
namespace {

FmpzMatrix GramOf(const Basis& basis) {
  if (basis.gram() != nullptr) return FmpzMatrix(*basis.gram());
  const FmpzMatrix columns(*basis.transposed());
  FmpzMatrix gram(basis.rank(), basis.rank());
  fmpz_mat_mul(gram, columns.Transposed(), columns);
  return gram;
}

}  // namespace

size_t CoordinateAt(size_t step, size_t degree, size_t rank) {
  const size_t place = degree * rank - 1 - step;
  size_t power = 0;
  for (size_t bit = 1; bit < degree; bit *= 2) power = 2 * power + ((place & bit) != 0 ? 1 : 0);
  return (place & ~(degree - 1)) + power;
}

BallFactors::BallFactors(const Basis& basis, long precision)
    : precision_(precision),
      is_real_(basis.degree() == 1),
      rank_(basis.rank()),
      columns_(basis.columns()),
      transform_(basis.degree(), precision),
      roots_(UnitRoots(basis.degree(), basis.degree(), precision)),
      conjugate_basis_(SlotCount(basis.degree()) * rank_ * columns_),
      lower_(SlotCount(basis.degree()) * rank_ * rank_) {
  // With a Gram matrix, a center is in coordinates, and G gives its inner products with the rows.
  if (basis.gram() != nullptr) {
    SlotMatrix gram = SlotOf(*basis.gram());
    for (size_t entry = 0; entry < rank_ * rank_; ++entry)
      acb_swap(conjugate_basis_[entry], gram(entry / rank_, entry % rank_));
    return;
  }
  for (size_t entry = 0; entry < rank_ * columns_; ++entry) {
    const Slots slots = SlotsOf(basis, entry / columns_, entry % columns_, transform_);
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      acb_conj(conjugate_basis_[slot * rank_ * columns_ + entry], slots[slot]);
    }
  }
}

std::optional<BallFactors> BallFactors::Compute(const Basis& basis, long precision) {
  BallFactors factors(basis, precision);
  const size_t slots = SlotCount(basis.degree());
  const std::optional<FmpzMatrix> gram = factors.is_real_ ? std::optional(GramOf(basis)) : std::nullopt;
  for (size_t slot = 0; slot < slots; ++slot) {
    ReportProgress("orthogonalising the basis", slot, slots);
    if (!factors.FactorSlot(slot, gram ? &*gram : nullptr)) return std::nullopt;
  }
  for (size_t i = basis.rank(); i-- > 0;) {
    std::vector<Ball> d;
    d.reserve(slots);
    for (size_t slot = 0; slot < slots; ++slot) d.emplace_back(acb_realref(factors.Lower(slot, i, i)));
    if (basis.degree() == 1) {
      factors.squared_norms_.push_back(d[0]);
    } else {
      factors.GrowTree(std::move(d));
    }
  }
  return factors;
}

void BallFactors::Dot(acb_ptr out, acb_srcptr start, acb_srcptr a, acb_srcptr b, size_t count) const {
  const int subtract = start != nullptr ? 1 : 0;
  const auto length = static_cast<long>(count);
  if (!is_real_) return acb_dot(out, start, subtract, a, 1, b, 1, length, precision_);
  arb_dot(acb_realref(out), start != nullptr ? acb_realref(start) : nullptr, subtract, acb_realref(a), 2,
          acb_realref(b), 2, length, precision_);
}

void BallFactors::Project(size_t slot, acb_srcptr c, size_t count, acb_ptr y) const {
  for (size_t i = 0; i < count; ++i) Dot(y + i, nullptr, c, Conjugate(slot, i, 0), columns_);
  Solve(slot, count, y);
}

void BallFactors::ProjectUnit(size_t slot, size_t j, acb_ptr y) const {
  for (size_t i = 0; i < rank_; ++i) acb_set(y + i, Conjugate(slot, i, j));
  Solve(slot, rank_, y);
}

// y·D·L* = c·B*, solved for y·D first.
void BallFactors::Solve(size_t slot, size_t count, acb_ptr y) const {
  acb_srcptr lower = lower_[slot * rank_ * rank_];
  size_t first = 0;  // triangular bases have many zeros here
  while (first < count && acb_is_zero(y + first) != 0) ++first;
  for (size_t i = first + 1; i < count; ++i)
    Dot(y + i, y + i, y + first, lower + i * rank_ + first, i - first);
  for (size_t i = 0; i < count; ++i)
    acb_div_arb(y + i, y + i, acb_realref(lower + i * rank_ + i), precision_);
}

// Row i of L is the projection of row i of B.
bool BallFactors::FactorSlot(size_t slot, const FmpzMatrix* gram) {
  Slots row(columns_);
  Slots y(rank_);
  Ball square;
  for (size_t i = 0; i < rank_; ++i) {
    acb_ptr d = Lower(slot, i, i);
    if (gram != nullptr) {
      for (size_t j = 0; j < i; ++j) acb_set_fmpz(y[j], (*gram)(i, j));
      Solve(slot, i, y[0]);
      acb_set_fmpz(d, (*gram)(i, i));
    } else {
      for (size_t j = 0; j < columns_; ++j) acb_conj(row[j], Conjugate(slot, i, j));
      Project(slot, row[0], i, y[0]);
      Dot(d, nullptr, row[0], Conjugate(slot, i, 0), columns_);
    }
    arb_zero(acb_imagref(d));
    for (size_t j = 0; j < i; ++j) {
      arb_sqr(square, acb_realref(y[j]), precision_);
      arb_addmul(square, acb_imagref(y[j]), acb_imagref(y[j]), precision_);
      arb_submul(acb_realref(d), square, acb_realref(Lower(slot, j, j)), precision_);
      acb_conj(Lower(slot, i, j), y[j]);
      acb_swap(Lower(slot, j, i), y[j]);
    }
    if (arb_is_positive(acb_realref(d)) == 0) return false;
  }
  return true;
}

void BallFactors::GrowTree(std::vector<Ball> d) {
  if (d.size() == 1) {
    squared_norms_.insert(squared_norms_.end(), 2, d[0]);
    return;
  }
  const size_t half = d.size() / 2;
  std::vector<Ball> odd(half);
  Ball sum;
  for (size_t j = 0; j < half; ++j) {
    Ball& slope = slopes_.emplace_back();
    arb_add(sum, d[j], d[j + half], precision_);
    arb_sub(slope, d[j], d[j + half], precision_);
    arb_div(slope, slope, sum, precision_);
    arb_mul(odd[j], d[j], d[j + half], precision_);
    arb_mul_2exp_si(d[j], sum, -1);
    arb_div(odd[j], odd[j], d[j], precision_);
  }
  d.resize(half);
  GrowTree(std::move(odd));
  GrowTree(std::move(d));
}

}  // namespace offcenter::internal::klein
