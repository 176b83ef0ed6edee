#include "offcenter/peikert/lattice/slot_matrix.h"

#include "offcenter/ring/flint_polynomial.h"

namespace offcenter::internal {

SlotMatrix::~SlotMatrix() {
  for (size_t e = 0; e < rank() * columns(); ++e) Wipe(matrix_.entries + e);
  acb_mat_clear(&matrix_);
}

SlotMatrix SlotMatrix::Adjoint() const {
  SlotMatrix adjoint(columns(), rank());
  acb_mat_conjugate_transpose(adjoint, *this);
  return adjoint;
}

SlotMatrix SlotMatrix::Times(const SlotMatrix& other, long precision) const {
  SlotMatrix product(rank(), other.columns());
  acb_mat_mul(product, *this, other, precision);
  return product;
}

std::optional<SlotMatrix> SlotMatrix::RightInverse(long precision) const {
  SlotMatrix inverse(rank(), columns());
  if (rank() == columns()) {
    if (acb_mat_inv(inverse, *this, precision) == 0) return std::nullopt;
    return inverse;
  }
  if (acb_mat_solve(inverse, Gram(precision), *this, precision) == 0) return std::nullopt;
  return inverse.Adjoint();
}

Ball SlotMatrix::Trace(long precision) const {
  Ball trace;
  for (size_t i = 0; i < rank(); ++i) arb_add(trace, trace, Diagonal(i), precision);
  return trace;
}

Definite SlotMatrix::Cholesky(long precision) {
  SlotMatrix& m = *this;
  Slots conjugate_row(rank());
  Slots sum(1);
  for (size_t j = 0; j < rank(); ++j) {
    for (size_t t = 0; t < j; ++t) acb_conj(conjugate_row[t], m(j, t));
    for (size_t i = j; i < rank(); ++i) {
      acb_dot(sum[0], m(i, j), 1, m(i, 0), 1, conjugate_row[0], 1, static_cast<long>(j), precision);
      if (i > j) {
        acb_div_arb(m(i, j), sum[0], Diagonal(j), precision);
        acb_zero(m(j, i));
        continue;
      }
      arb_srcptr pivot = acb_realref(sum[0]);
      if (arb_is_positive(pivot) == 0)
        return arb_is_nonpositive(pivot) != 0 ? Definite::kNo : Definite::kUnknown;
      acb_zero(m(j, j));
      arb_sqrt(Diagonal(j), pivot, precision);
    }
  }
  return Definite::kYes;
}

// For the matrix G it lies between (tr G^2m / tr G^m)^(1/m) and (tr G^2m)^(1/2m), so square G until these
// meet.
std::optional<Ball> LargestEigenvalue(SlotMatrix matrix, const Ball& to_beat, long precision) {
  SlotMatrix power = std::move(matrix);
  Ball upper = power.Trace(precision);
  if (power.rank() == 1) return upper;
  Ball log_trace;
  arb_log(log_trace, upper, precision);
  Ball enclosure;
  arb_union(enclosure, Ball(), upper, precision);
  for (long log_m = 0; log_m < precision / 4 && arb_lt(upper, to_beat) == 0; ++log_m) {
    power = power.Times(power, precision);
    Ball lower = log_trace;
    arb_log(log_trace, power.Trace(precision), precision);
    if (arb_is_finite(log_trace) == 0) break;
    arb_sub(lower, log_trace, lower, precision);
    arb_mul_2exp_si(lower, lower, -log_m);
    arb_exp(lower, lower, precision);
    arb_mul_2exp_si(upper, log_trace, -log_m - 1);
    arb_exp(upper, upper, precision);
    arb_union(enclosure, lower, upper, precision);
    if (arb_rel_accuracy_bits(enclosure) > precision / 5) break;
  }
  return enclosure;
}

SlotMatrix SlotOf(const Matrix& numbers) {
  SlotMatrix slot(numbers.rows(), numbers.columns());
  Fmpz value;
  for (size_t i = 0; i < numbers.rows(); ++i) {
    for (size_t j = 0; j < numbers.columns(); ++j) {
      const auto [words, width] = numbers.words(i, j);
      SetFmpz(words, width, value);
      acb_set_fmpz(slot(i, j), value);
    }
  }
  return slot;
}

Slots SlotsOf(const Basis& basis, size_t row, size_t column, const BallTransform& transform) {
  const auto [words, width] = basis.transposed()->words(column, row);
  if (IsZero({words, width}, basis.degree())) return {};
  std::vector<Ball> coefficients(basis.degree());
  Fmpz value;
  for (size_t m = 0; m < coefficients.size(); ++m) {
    SetFmpz(words + m * width, width, value);
    arb_set_fmpz(coefficients[m], value);
  }
  return transform.Forward(coefficients);
}

RingMatrix::RingMatrix(const Basis& basis, const BallTransform& transform)
    : RingMatrix(basis.rank(), basis.columns(), SlotCount(basis.degree())) {
  for (size_t e = 0; e < entries_.size(); ++e)
    entries_[e] = SlotsOf(basis, e / columns_, e % columns_, transform);
}

SlotMatrix RingMatrix::Get(size_t slot) const {
  SlotMatrix matrix(rows_, columns_);
  for (size_t e = 0; e < entries_.size(); ++e) {
    if (!entries_[e].empty()) acb_set(matrix(e / columns_, e % columns_), entries_[e][slot]);
  }
  return matrix;
}

void RingMatrix::Set(size_t slot, const SlotMatrix& matrix) {
  for (size_t e = 0; e < entries_.size(); ++e) {
    const acb_srcptr value = matrix(e / columns_, e % columns_);
    if (acb_is_zero(value) != 0) continue;
    if (entries_[e].empty()) entries_[e] = Slots(slot_count_);
    acb_set(entries_[e][slot], value);
  }
}

Ball RingMatrix::Largest() const {
  Ball largest;
  Ball one;
  for (const Slots& entry : entries_) {
    for (size_t slot = 0; slot < entry.size(); ++slot) {
      acb_get_mag(arb_radref(one), entry[slot]);
      mag_max(arb_radref(largest), arb_radref(largest), arb_radref(one));
    }
  }
  return largest;
}

bool RingMatrix::IsAccurate(long bits) const {
  Ball size;
  Ball radius;
  for (const Slots& entry : entries_) {
    for (size_t slot = 0; slot < entry.size(); ++slot) {
      if (acb_is_finite(entry[slot]) == 0) return false;
      for (const arb_srcptr part : {acb_realref(entry[slot]), acb_imagref(entry[slot])}) {
        mag_max(arb_radref(radius), arb_radref(radius), arb_radref(part));
        if (arf_cmpabs(arb_midref(part), arb_midref(size)) > 0) arf_abs(arb_midref(size), arb_midref(part));
      }
    }
  }
  arb_mul_2exp_si(size, size, -bits);
  return mag_cmp_2exp_si(arb_radref(radius), -2 * bits) <= 0 ||
         arf_cmpabs_mag(arb_midref(size), arb_radref(radius)) >= 0;
}

}  // namespace offcenter::internal
