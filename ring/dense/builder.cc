// Takes integers, fractions and balls to planes.
#include <cmath>
#include <utility>

#include "offcenter/ring/dense/matrix.h"

namespace offcenter::internal::dense {

Matrix::Builder::Builder(Shape shape, long bits, size_t precision)
    : shape_(shape), exponent_(bits + 1), planes_(precision + 1), words_(precision / 3 + 2) {}

void Matrix::Builder::SetScaled(size_t row, size_t column, double sign) {
  StoreWords(scaled_[0], words_);
  Set(row, column, {words_.data(), words_.size()}, FractionBits(), sign);
}

void Matrix::Builder::Set(size_t row, size_t column, const Rational& value, double sign) {
  if (value.numerator() == 0) return;
  Integer& scaled = scaled_[0];
  scaled = value.numerator() << std::max(FractionBits(), 0L);
  if (!value.IsInteger()) mpz_fdiv_q(scaled.get_mpz_t(), scaled.get_mpz_t(), value.denominator().get_mpz_t());
  scaled >>= std::max(-FractionBits(), 0L);
  SetScaled(row, column, sign);
}

void Matrix::Builder::Set(size_t row, size_t column, arb_srcptr value) {
  radius_ = std::max(radius_, Bound::RadiusOf(value));
  Ball shifted;
  arb_mul_2exp_si(shifted, value, FractionBits());
  Fmpz floor;
  arf_get_fmpz(floor, arb_midref(shifted), ARF_RND_FLOOR);
  fmpz_get_mpz(scaled_[0].get_mpz_t(), floor);
  SetScaled(row, column, 1);
}

// A last digit that is not exact lacks less than 2^-44, and is then rounded by at most 2^-34.
Matrix Matrix::Builder::Finish() && {
  const Bound each = Bound(0x1p-33, exponent_ - BitsOfDigits(planes_.size())) + radius_;
  const size_t precision = planes_.size() - 1;
  return {shape_, exponent_, std::move(planes_), each * Bound(std::sqrt(rounded_) * 1.01), precision};
}

Matrix Matrix::Diagonal(std::span<const Ball> entries, size_t precision) {
  Bound largest;
  for (const Ball& entry : entries) largest = std::max(largest, Bound::Of(entry));
  Builder builder({entries.size(), entries.size()}, largest < Bound(1, -(1L << 20)) ? 0 : largest.bits(),
                  precision);
  for (size_t i = 0; i < entries.size(); ++i) builder.Set(i, i, entries[i]);
  return std::move(builder).Finish();
}

}  // namespace offcenter::internal::dense
