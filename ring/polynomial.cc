#include "offcenter/ring/polynomial.h"

#include <bit>

#include "offcenter/ring/flint_polynomial.h"

namespace offcenter {

namespace internal {

FmpzPoly::FmpzPoly(std::span<const Integer> coefficients) : FmpzPoly() {
  for (size_t i = coefficients.size(); i-- > 0;) {
    fmpz_poly_set_coeff_fmpz(&poly_, static_cast<long>(i), Fmpz(coefficients[i]));
  }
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

std::vector<Integer> PolynomialMatrix::Combine(std::span<const Integer> z) const {
  const size_t degree = at(0, 0).size();
  std::vector<Integer> vector(degree == 1 ? columns : 0);
  if (degree == 1) {
    for (size_t e = 0; e < rows * columns; ++e) {
      mpz_addmul(vector[e % columns].get_mpz_t(), z[e / columns].get_mpz_t(),
                 at(e / columns, e % columns)[0].get_mpz_t());
    }
    return vector;
  }
  std::vector<FmpzPoly> sums(columns);
  FmpzPoly product;
  for (size_t i = 0; i < rows; ++i) {
    const FmpzPoly coordinate(z.subspan(i * degree, degree));
    for (size_t j = 0; j < columns; ++j) {
      fmpz_poly_mul(product, coordinate, FmpzPoly(at(i, j)));
      fmpz_poly_add(sums[j], sums[j], product);
    }
  }
  vector.reserve(columns * degree);
  for (const FmpzPoly& sum : sums) {
    for (Integer& coefficient : sum.Reduce(degree)) vector.push_back(std::move(coefficient));
  }
  return vector;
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
