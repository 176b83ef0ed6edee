// The owner of one of FLINT's integer polynomials. Internal.
#pragma once

#include <span>

#include "offcenter/ring/fourier/words.h"
#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {

// FLINT keeps a small integer in the word itself, and has no call that would set or read one as fast.
inline void SetFmpz(const uint64_t* words, size_t width, fmpz* out) {
  const auto low = static_cast<int64_t>(words[0]);
  uint64_t other = 0;
  for (size_t w = 1; w < width; ++w) other |= words[w] ^ SignWord(words[0]);
  if (other == 0 && COEFF_MIN <= low && low <= COEFF_MAX && !COEFF_IS_MPZ(*out)) {
    *out = low;
  } else {
    fmpz_set_signed_ui_array(out, words, static_cast<long>(width));
  }
}

// Each `out` is already initialised.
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
