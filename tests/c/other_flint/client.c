/* A program with a FLINT of its own, and with allocators for it and for GMP that take no other's blocks. It
 * prints what `offcenter peikert --g` prints for 2^70 + 3 - x + 2x^3, at sigma = 2^150 and the seed 1f. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../flint_types.h"

enum { kDegree = 4, kHeader = 16 };

static const char kMark[kHeader] = "the client's own";

static char* start_of(void* block) {
  if (block == NULL) return NULL;
  CHECK(memcmp((char*)block - kHeader, kMark, kHeader) == 0);
  return (char*)block - kHeader;
}

static void* resize(void* block, size_t size) {
  char* start = realloc(start_of(block), size + kHeader);
  CHECK(start != NULL);
  return (char*)memcpy(start, kMark, kHeader) + kHeader;
}

static void* take(size_t size) { return resize(NULL, size); }
static void* take_zeros(size_t count, size_t size) { return memset(take(count * size), 0, count * size); }
static void release(void* block) { free(start_of(block)); }

static void* gmp_resize(void* block, size_t old_size, size_t size) {
  (void)old_size;
  return resize(block, size);
}

static void gmp_release(void* block, size_t size) {
  (void)size;
  release(block);
}

/* A matrix's layout differs between releases. */
static void use_own_flint(void) {
  fmpz_mat_t matrix;
  fmpz_t determinant;
  CHECK(strcmp(flint_version, FLINT_VERSION) == 0);
  fmpz_init(determinant);
  fmpz_mat_init(matrix, 5, 5);
  for (int i = 0; i < 5; ++i) fmpz_set_si(fmpz_mat_entry(matrix, i, i), i + 2);
  fmpz_mat_det(determinant, matrix);
  CHECK(fmpz_equal_si(determinant, 720));
  fmpz_mat_clear(matrix);
  fmpz_clear(determinant);
}

int main(void) {
  offcenter_rng* rng;
  offcenter_basis* basis;
  offcenter_lattice* lattice;
  offcenter_integers* vector;
  fmpz_poly_t g, drawn, again;
  mpz_t plain[kDegree], coefficient;

  mp_set_memory_functions(take, gmp_resize, gmp_release);
  __flint_set_memory_functions(take, take_zeros, resize, release);
  use_own_flint();
  fmpz_poly_init(g);
  fmpz_poly_init(drawn);
  fmpz_poly_init(again);
  fmpz_poly_set_str(g, "4  1180591620717411303427 -1 0 2");
  OK(offcenter_rng_from_seed(&rng, 0x1f));
  OK(offcenter_basis_from_polys(&basis, 1, kDegree, g));
  OK(offcenter_lattice_new(&lattice, OFFCENTER_PEIKERT, basis, offcenter_sigma(offcenter_double(0x1p150)),
                           NULL));
  OK(offcenter_lattice_sample_polys(lattice, NULL, rng, drawn, 1));

  OK(offcenter_rng_seek(rng, 0, 0));
  OK(offcenter_integers_new(&vector));
  OK(offcenter_lattice_sample_each(lattice, NULL, 1, rng, vector, NULL, 1));
  OK(offcenter_integers_get_polys(vector, again, 1));
  CHECK(fmpz_poly_equal(drawn, again));
  /* As a caller without the header's macro calls it. */
  fmpz_poly_realloc(again, 0);
  OK((offcenter_integers_get_polys)(vector, again, 1));
  CHECK(fmpz_poly_equal(drawn, again));

  for (int i = 0; i < kDegree; ++i) mpz_init_set_ui(plain[i], 1);
  OK(offcenter_integers_get_mpz(vector, plain, kDegree));
  mpz_init(coefficient);
  for (int i = 0; i < kDegree; ++i) {
    fmpz_get_mpz(coefficient, drawn->coeffs + i);
    CHECK(mpz_cmp(coefficient, plain[i]) == 0);
    gmp_printf(i + 1 < kDegree ? "%Zd " : "%Zd\n", plain[i]);
    mpz_clear(plain[i]);
  }

  mpz_clear(coefficient);
  fmpz_poly_clear(again);
  fmpz_poly_clear(drawn);
  fmpz_poly_clear(g);
  offcenter_integers_free(vector);
  offcenter_lattice_free(lattice);
  offcenter_basis_free(basis);
  offcenter_rng_free(rng);
  use_flint_types();
  use_own_flint();
  flint_cleanup();
  return 0;
}
