// To and from narrow integers and the types of GMP, MPFR and FLINT. Opt-in: offcenter.h leaves it out,
// because FLINT defines `ulong` and `slong` as macros. Include it after the standard headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rational.h"

#include <mpfr.h>

#include <flint/fmpq_poly.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>

namespace offcenter {

// These four run in constant time, and make public only whether they throw. They throw OutOfRange for a value
// that is out of range, and then write nothing. A span that they fill must have the vector's length.

// T is int8_t, int16_t, int32_t or int64_t.
template <typename T>
IntegerVector FromNarrow(std::span<const T> values);
template <typename T>
void ToNarrow(const IntegerVector& vector, std::span<T> out);
// T is uint16_t, uint32_t or uint64_t, and must hold q - 1, with 1 ≤ q ≤ 2^63. Residues are in [0, q), and
// the first lifts them to (-q/2, q/2]. The second takes variable time unless words() is 1, as it is after a
// draw in constant time.
template <typename T>
IntegerVector FromResidues(std::span<const T> residues, uint64_t q);
template <typename T>
void ToResidues(const IntegerVector& vector, uint64_t q, std::span<T> out);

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
// The N coefficients of each in turn, as Center::Around takes them.
std::vector<Rational> FromFmpqPolys(std::span<const fmpq_poly_struct> polynomials, size_t degree);
// Its rows, as PlainBasis, ReduceGenerators and QaryBasis take them.
std::vector<std::vector<Integer>> FromFmpzMat(const fmpz_mat_struct* matrix);

// Each `out` is already initialised.

void ToMpz(const Integer& value, mpz_ptr out);
// Rounds to the precision of `out`, and returns MPFR's ternary value: 0 if nothing was lost.
[[nodiscard]] int ToMpfr(const Rational& value, mpfr_ptr out, mpfr_rnd_t rounding = MPFR_RNDN);
void ToFmpzPoly(std::span<const Integer> coefficients, fmpz_poly_struct* out);
// A lattice vector as its k polynomials. Throws InvalidArgument unless k divides its length.
void ToFmpzPolys(const IntegerVector& vector, std::span<fmpz_poly_struct> out);
// The same for numerators over a positive denominator.
void ToFmpqPolys(const IntegerVector& numerators, const Integer& denominator,
                 std::span<fmpq_poly_struct> out);
// Row by row. Throws InvalidArgument unless `out` has as many entries.
void ToFmpzMat(const IntegerVector& entries, fmpz_mat_struct* out);

namespace internal {

// What the C interface shares with the above. It is given the parts of another FLINT's types.

// As FromFmpzPolys, for any length that none of the rows exceeds.
void FromFmpzRows(std::span<const fmpz_poly_struct> rows, size_t length, IntegerVector& out);
void AppendFractions(const fmpz_poly_struct& numerator, const fmpz* denominator, size_t degree,
                     std::vector<Rational>& out);
void RequireDenominator(const Integer& denominator);
void RequireEntries(const IntegerVector& entries, size_t rows, size_t columns);

}  // namespace internal
}  // namespace offcenter
