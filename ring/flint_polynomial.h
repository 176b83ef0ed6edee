// The owner of one of FLINT's integer polynomials. Internal.
#pragma once

#include <span>

#include "offcenter/ring/fourier/words.h"
#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal {

// Each `out` is already initialised.
void SetFmpz(const uint64_t* words, size_t width, fmpz* out);
void SetFmpzPoly(Words coefficients, size_t count, fmpz_poly_struct* out);
void SetFmpzPoly(std::span<const Integer> coefficients, fmpz_poly_struct* out);

class FmpzPoly {
 public:
  FmpzPoly() {
    CleanUpFlintAtThreadExit();
    fmpz_poly_init(&poly_);
  }
  explicit FmpzPoly(std::span<const Integer> coefficients) : FmpzPoly() { SetFmpzPoly(coefficients, &poly_); }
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

}  // namespace offcenter::internal
