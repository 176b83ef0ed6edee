#include "offcenter/peikert/convert.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>

#include "offcenter/peikert/narrow_words.h"
#include "offcenter/ring/flint_polynomial.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

size_t CheckedLength(const fmpz_poly_struct& polynomial, size_t degree) {
  RequireDegree(degree);
  const auto length = static_cast<size_t>(polynomial.length);
  if (length <= degree) return length;
  throw InvalidArgument("a polynomial has " + std::to_string(length) + " coefficients, and N is " +
                        std::to_string(degree) + "; reduce it mod x^N+1");
}

void GetFmpz(const fmpz* value, size_t width, uint64_t* words) {
  if (COEFF_IS_MPZ(*value)) return fmpz_get_signed_ui_array(words, static_cast<long>(width), value);
  words[0] = static_cast<uint64_t>(*value);
  for (size_t w = 1; w < width; ++w) words[w] = internal::SignWord(words[0]);
}

size_t PartLength(const IntegerVector& vector, size_t parts) {
  if (parts > 0 && vector.size() % parts == 0) return vector.size() / parts;
  throw InvalidArgument(std::to_string(vector.size()) + " coefficients do not make " + std::to_string(parts) +
                        " polynomials of one length");
}

void SetPart(const IntegerVector& vector, size_t index, size_t length, fmpz_poly_struct* out) {
  const size_t width = vector.words();
  internal::SetFmpzPoly({vector.data().data() + index * length * width, width}, length, out);
}

template <typename T>
void RequireModulus(uint64_t q) {
  constexpr int kBits = std::min(std::numeric_limits<T>::digits, 63);
  if (q == 0) throw InvalidArgument("a modulus must be positive, got 0");
  if (q <= uint64_t{1} << kBits) return;
  throw OutOfRange("a modulus for " + std::to_string(8 * sizeof(T)) + "-bit residues is from 1 to 2^" +
                   std::to_string(kBits) + ", got " + std::to_string(q));
}

}  // namespace

template <typename T>
IntegerVector FromNarrow(std::span<const T> values) {
  IntegerVector vector;
  std::ranges::copy(values, vector.ResetInt64(values.size()).begin());
  return vector;
}

template <typename T>
void ToNarrow(const IntegerVector& vector, std::span<T> out) {
  vector.RequireRoom(out.size());
  if constexpr (sizeof(T) == sizeof(int64_t)) {
    if (vector.words() == 1) return vector.CopyTo(out);
  }
  const std::span<const uint64_t> words = vector.data();
  const size_t width = vector.words();
  if (!internal::FitBits(words, width, 8 * sizeof(T)))
    throw OutOfRange("a coefficient does not fit in " + std::to_string(8 * sizeof(T)) + " bits");
  for (size_t i = 0; i < out.size(); ++i) out[i] = static_cast<T>(words[i * width]);
}

template <typename T>
IntegerVector FromResidues(std::span<const T> residues, uint64_t q) {
  RequireModulus<T>(q);
  IntegerVector vector;
  const std::span<uint64_t> words = vector.Reset(residues.size(), 1);
  std::ranges::copy(residues, words.begin());
  if (!internal::CenterResidues(words, q))
    throw OutOfRange("a residue is not below q = " + std::to_string(q) + "; reduce it fully");
  return vector;
}

template <typename T>
void ToResidues(const IntegerVector& vector, uint64_t q, std::span<T> out) {
  RequireModulus<T>(q);
  vector.RequireRoom(out.size());
  IntegerVector wide;
  const std::span<int64_t> residues = wide.ResetInt64(out.size());
  if (vector.words() == 1) {
    std::ranges::copy(vector.int64s(), residues.begin());
    internal::ReduceHidden(residues, internal::Modulus::OfWord(q));
  } else {
    vector.Residues(q, residues);
  }
  std::ranges::transform(residues, out.begin(), [](int64_t residue) { return static_cast<T>(residue); });
}

template IntegerVector FromNarrow(std::span<const int8_t>);
template IntegerVector FromNarrow(std::span<const int16_t>);
template IntegerVector FromNarrow(std::span<const int32_t>);
template IntegerVector FromNarrow(std::span<const int64_t>);
template void ToNarrow(const IntegerVector&, std::span<int8_t>);
template void ToNarrow(const IntegerVector&, std::span<int16_t>);
template void ToNarrow(const IntegerVector&, std::span<int32_t>);
template void ToNarrow(const IntegerVector&, std::span<int64_t>);
template IntegerVector FromResidues(std::span<const uint16_t>, uint64_t);
template IntegerVector FromResidues(std::span<const uint32_t>, uint64_t);
template IntegerVector FromResidues(std::span<const uint64_t>, uint64_t);
template void ToResidues(const IntegerVector&, uint64_t, std::span<uint16_t>);
template void ToResidues(const IntegerVector&, uint64_t, std::span<uint32_t>);
template void ToResidues(const IntegerVector&, uint64_t, std::span<uint64_t>);

Integer FromMpz(mpz_srcptr value) { return Integer(value); }

Rational FromMpq(mpq_srcptr value) { return {Integer(mpq_numref(value)), Integer(mpq_denref(value))}; }

Rational FromMpfr(mpfr_srcptr value) {
  if (mpfr_nan_p(value)) throw InvalidArgument("expected a finite number, got NaN");
  if (mpfr_inf_p(value)) throw InvalidArgument("expected a finite number, got infinity");
  if (mpfr_zero_p(value)) return {};
  if (std::abs(mpfr_get_exp(value)) > kMaxMpfrExponent) {
    throw OutOfRange("the exponent of an mpfr_t may be at most 2^20 in size, got " +
                     std::to_string(mpfr_get_exp(value)));
  }
  mpq_class exact;
  mpfr_get_q(exact.get_mpq_t(), value);
  return exact;
}

Polynomial FromFmpzPoly(const fmpz_poly_struct* polynomial, size_t degree) {
  const size_t length = CheckedLength(*polynomial, degree);
  Polynomial coefficients(degree);
  for (size_t i = 0; i < length; ++i) fmpz_get_mpz(coefficients[i].get_mpz_t(), polynomial->coeffs + i);
  return coefficients;
}

std::vector<Integer> FromFmpzPolys(std::span<const fmpz_poly_struct> polynomials, size_t degree) {
  std::vector<Integer> all;
  for (const fmpz_poly_struct& polynomial : polynomials) {
    for (Integer& coefficient : FromFmpzPoly(&polynomial, degree)) all.push_back(std::move(coefficient));
  }
  return all;
}

void FromFmpzPolys(std::span<const fmpz_poly_struct> polynomials, size_t degree, IntegerVector& out) {
  for (const fmpz_poly_struct& polynomial : polynomials) CheckedLength(polynomial, degree);
  internal::FromFmpzRows(polynomials, degree, out);
}

void internal::FromFmpzRows(std::span<const fmpz_poly_struct> rows, size_t length, IntegerVector& out) {
  size_t width = 1;
  for (const fmpz_poly_struct& row : rows)
    width = std::max<size_t>(width, std::abs(fmpz_poly_max_bits(&row)) / 64 + 1);
  uint64_t* next = out.Reset(rows.size() * length, width).data();
  for (const fmpz_poly_struct& row : rows) {
    const auto given = static_cast<size_t>(row.length);
    for (size_t i = 0; i < given; ++i, next += width) GetFmpz(row.coeffs + i, width, next);
    next = std::fill_n(next, (length - given) * width, 0);
  }
}

void internal::AppendFractions(const fmpz_poly_struct& numerator, const fmpz* denominator, size_t degree,
                               std::vector<Rational>& out) {
  Integer common;
  fmpz_get_mpz(common.get_mpz_t(), denominator);
  for (const Integer& coefficient : FromFmpzPoly(&numerator, degree)) out.emplace_back(coefficient, common);
}

std::vector<Rational> FromFmpqPolys(std::span<const fmpq_poly_struct> polynomials, size_t degree) {
  std::vector<Rational> all;
  for (const fmpq_poly_struct& one : polynomials)
    internal::AppendFractions({one.coeffs, one.alloc, one.length}, one.den, degree, all);
  return all;
}

std::vector<std::vector<Integer>> FromFmpzMat(const fmpz_mat_struct* matrix) {
  std::vector<std::vector<Integer>> rows(matrix->r, std::vector<Integer>(matrix->c));
  for (long i = 0; i < matrix->r; ++i) {
    for (long j = 0; j < matrix->c; ++j) fmpz_get_mpz(rows[i][j].get_mpz_t(), fmpz_mat_entry(matrix, i, j));
  }
  return rows;
}

Basis BasisFromFmpzPolys(std::span<const fmpz_poly_struct> entries, size_t rank, size_t degree) {
  Basis::RequireSize(rank, rank, degree);
  if (entries.size() != rank * rank) {
    throw InvalidArgument("a basis of rank " + std::to_string(rank) + " has " + std::to_string(rank * rank) +
                          " entries, got " + std::to_string(entries.size()));
  }
  std::vector<std::vector<Polynomial>> rows(rank);
  for (size_t i = 0; i < entries.size(); ++i) rows[i / rank].push_back(FromFmpzPoly(&entries[i], degree));
  return Basis(std::move(rows));
}

void ToMpz(const Integer& value, mpz_ptr out) { mpz_set(out, value.get_mpz_t()); }

int ToMpfr(const Rational& value, mpfr_ptr out, mpfr_rnd_t rounding) {
  return mpfr_set_q(out, value.mpq().get_mpq_t(), rounding);
}

void ToFmpzPoly(std::span<const Integer> coefficients, fmpz_poly_struct* out) {
  internal::SetFmpzPoly(coefficients, out);
}

void ToFmpzPolys(const IntegerVector& vector, std::span<fmpz_poly_struct> out) {
  const size_t degree = PartLength(vector, out.size());
  for (size_t i = 0; i < out.size(); ++i) SetPart(vector, i, degree, &out[i]);
}

void internal::RequireDenominator(const Integer& denominator) {
  if (denominator <= 0)
    throw InvalidArgument("a denominator must be positive, got " + Rational(denominator).ToDecimal());
}

void ToFmpqPolys(const IntegerVector& numerators, const Integer& denominator,
                 std::span<fmpq_poly_struct> out) {
  internal::RequireDenominator(denominator);
  const size_t degree = PartLength(numerators, out.size());
  internal::FmpzPoly numerator;
  for (size_t i = 0; i < out.size(); ++i) {
    SetPart(numerators, i, degree, numerator);
    fmpq_poly_set_fmpz_poly(&out[i], numerator);
    fmpz_set_mpz(out[i].den, denominator.get_mpz_t());
    fmpq_poly_canonicalise(&out[i]);
  }
}

void internal::RequireEntries(const IntegerVector& entries, size_t rows, size_t columns) {
  if (entries.size() == rows * columns) return;
  throw InvalidArgument(std::to_string(entries.size()) + " integers do not fill a matrix of " +
                        std::to_string(rows) + " by " + std::to_string(columns));
}

void ToFmpzMat(const IntegerVector& entries, fmpz_mat_struct* out) {
  internal::RequireEntries(entries, out->r, out->c);
  const size_t width = entries.words();
  const uint64_t* next = entries.data().data();
  for (long i = 0; i < out->r; ++i) {
    for (long j = 0; j < out->c; ++j, next += width)
      internal::SetFmpz(next, width, fmpz_mat_entry(out, i, j));
  }
}

}  // namespace offcenter
