#include "offcenter/ring/polynomial.h"

#include <bit>

#include "offcenter/ring/flint_polynomial.h"

namespace offcenter {

namespace internal {

void SetFmpzPoly(Words coefficients, size_t count, fmpz_poly_struct* out) {
  fmpz_poly_fit_length(out, static_cast<long>(count));
  for (size_t i = 0; i < count; ++i)
    SetFmpz(coefficients.data + i * coefficients.width, coefficients.width, out->coeffs + i);
  _fmpz_poly_set_length(out, static_cast<long>(count));
  _fmpz_poly_normalise(out);
}

void SetFmpzPoly(std::span<const Integer> coefficients, fmpz_poly_struct* out) {
  const auto length = static_cast<long>(coefficients.size());
  fmpz_poly_fit_length(out, length);
  for (long i = 0; i < length; ++i) fmpz_set_mpz(out->coeffs + i, coefficients[i].get_mpz_t());
  _fmpz_poly_set_length(out, length);
  _fmpz_poly_normalise(out);
}

Polynomial FmpzPoly::Reduce(size_t degree) const {
  Polynomial remainder(degree);
  Integer term;
  for (size_t i = 0; i < static_cast<size_t>(poly_.length); ++i) {
    fmpz_get_mpz(term.get_mpz_t(), poly_.coeffs + i);
    if (i / degree % 2 == 0) {
      remainder[i % degree] += term;
    } else {
      remainder[i % degree] -= term;
    }
  }
  return remainder;
}

}  // namespace internal

void RequireDegree(size_t degree) {
  if (degree > kMaxDegree) {
    throw OutOfRange("N may be at most " + std::to_string(kMaxDegree) + ", got " + std::to_string(degree));
  }
  if (!std::has_single_bit(degree)) {
    throw InvalidArgument("N must be a power of two, such as " + std::to_string(std::bit_ceil(degree)) +
                          ", got " + std::to_string(degree));
  }
}

Polynomial Multiply(const Polynomial& a, const Polynomial& b) {
  RequireDegree(a.size());
  if (a.size() != b.size()) {
    throw InvalidArgument("cannot multiply polynomials of " + std::to_string(a.size()) + " and " +
                          std::to_string(b.size()) + " coefficients");
  }
  internal::FmpzPoly product;
  fmpz_poly_mul(product, internal::FmpzPoly(a), internal::FmpzPoly(b));
  return product.Reduce(a.size());
}

}  // namespace offcenter
