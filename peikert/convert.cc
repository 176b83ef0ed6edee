#include "offcenter/peikert/convert.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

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

}  // namespace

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
  size_t width = 1;
  for (const fmpz_poly_struct& polynomial : polynomials) {
    CheckedLength(polynomial, degree);
    width = std::max<size_t>(width, std::abs(fmpz_poly_max_bits(&polynomial)) / 64 + 1);
  }
  uint64_t* next = out.Reset(polynomials.size() * degree, width).data();
  for (const fmpz_poly_struct& polynomial : polynomials) {
    const auto length = static_cast<size_t>(polynomial.length);
    for (size_t i = 0; i < length; ++i, next += width) GetFmpz(polynomial.coeffs + i, width, next);
    next = std::fill_n(next, (degree - length) * width, 0);
  }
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
  if (out.empty() || vector.size() % out.size() != 0) {
    throw InvalidArgument(std::to_string(vector.size()) + " coefficients do not make " +
                          std::to_string(out.size()) + " polynomials of one length");
  }
  const size_t degree = vector.size() / out.size();
  const size_t width = vector.words();
  for (size_t i = 0; i < out.size(); ++i)
    internal::SetFmpzPoly({vector.data().data() + i * degree * width, width}, degree, &out[i]);
}

}  // namespace offcenter
