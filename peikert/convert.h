// To and from the types of GMP, MPFR and FLINT. Opt-in: offcenter.h leaves it out, because FLINT defines
// `ulong` and `slong` as macros. Include it after the standard headers.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rational.h"

#include <mpfr.h>

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>

namespace offcenter {

// An mpfr_t is tiny whatever its exponent, and its exact value is not.
inline constexpr long kMaxMpfrExponent = 1L << 20;

Integer FromMpz(mpz_srcptr value);
// Throws InvalidArgument for a zero denominator.
Rational FromMpq(mpq_srcptr value);
// Exact. Throws InvalidArgument for NaN or an infinity, and OutOfRange past the exponent above.
Rational FromMpfr(mpfr_srcptr value);

// N coefficients. Throws InvalidArgument for a polynomial that has more.
Polynomial FromFmpzPoly(const fmpz_poly_struct* polynomial, size_t degree);
// The N coefficients of each polynomial in turn, as Center::Coset takes them.
std::vector<Integer> FromFmpzPolys(std::span<const fmpz_poly_struct> polynomials, size_t degree);
// The same with no allocation for each coefficient, for Center::Around or Center::Coset. Refilling an `out`
// allocates nothing.
void FromFmpzPolys(std::span<const fmpz_poly_struct> polynomials, size_t degree, IntegerVector& out);
// The k² entries, row by row.
Basis BasisFromFmpzPolys(std::span<const fmpz_poly_struct> entries, size_t rank, size_t degree);

// Each `out` is already initialised.

void ToMpz(const Integer& value, mpz_ptr out);
// Rounds to the precision of `out`, and returns MPFR's ternary value: 0 if nothing was lost.
[[nodiscard]] int ToMpfr(const Rational& value, mpfr_ptr out, mpfr_rnd_t rounding = MPFR_RNDN);
void ToFmpzPoly(std::span<const Integer> coefficients, fmpz_poly_struct* out);
// A lattice vector as its k polynomials. Throws InvalidArgument unless k divides its length.
void ToFmpzPolys(const IntegerVector& vector, std::span<fmpz_poly_struct> out);

}  // namespace offcenter
