// The owner of one of FLINT's integer polynomials, and the products that FLINT works out. Internal.
#pragma once

#include <functional>
#include <span>

#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal {

class FmpzPoly {
 public:
  FmpzPoly() {
    CleanUpFlintAtThreadExit();
    fmpz_poly_init(&poly_);
  }
  explicit FmpzPoly(std::span<const Integer> coefficients);
  FmpzPoly(const FmpzPoly&) = delete;
  FmpzPoly& operator=(const FmpzPoly&) = delete;
  ~FmpzPoly() {
    for (long i = 0; i < poly_.alloc; ++i) Wipe(poly_.coeffs + i);
    fmpz_poly_clear(&poly_);
  }

  operator fmpz_poly_struct*() { return &poly_; }
  operator const fmpz_poly_struct*() const { return &poly_; }

  // The remainder mod x^degree + 1.
  Polynomial Reduce(size_t degree) const;

 private:
  fmpz_poly_struct poly_;
};

// A matrix over R, whose entries someone else holds.
struct PolynomialMatrix {
  // z·M, for `rows` polynomials one after another.
  std::vector<Integer> Combine(std::span<const Integer> z) const;

  size_t rows;
  size_t columns;
  std::function<const Polynomial&(size_t row, size_t column)> at;
};

}  // namespace offcenter::internal
