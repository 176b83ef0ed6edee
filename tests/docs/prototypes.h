// What the C++ blocks of docs/guide/prototypes.md leave to their reader.
#pragma once

#include <string>

#include "offcenter/offcenter.h"
#include "offcenter/peikert/convert.h"

using namespace offcenter;

// The blocks are the body of a function in a class that derives from this one.
struct Context {
  Context() {
    for (fmpz_poly_struct* polynomial : {g, t, rop}) fmpz_poly_init(polynomial);
    fmpz_poly_set_coeff_si(g, 0, 7);
    fmpz_poly_set_coeff_si(g, 3, -2);
    fmpz_poly_set_coeff_si(t, 1, 5);
    mpfr_init_set_d(sigma, 1000, MPFR_RNDN);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    for (fmpz_poly_struct* polynomial : {g, t, rop}) fmpz_poly_clear(polynomial);
    mpfr_clear(sigma);
  }

  Rng rng = Rng::FromSeed(1);
  std::string secret_key = ToJson(GenerateNtruKey(16, 257, rng));
  Polynomial u = Polynomial(16, 1000);
  PreimageSampler sampler{ParseNtruKey(secret_key), Width::Sigma(100)};
  std::string identity = "sales@example.org";
  IntegerVector s;
  double sigma_i = 1.5;
  double center_i = 0.25;
  size_t n = 4;
  fmpz_poly_t g, t, rop;
  mpfr_t sigma;
};
