/* A user's program, written against release 1. It runs in a folder with that release's stored files. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <offcenter/c/offcenter.h>
#include <offcenter/c/polynomials.h>

#include "stored/noise.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const offcenter_setting end;

static void check(offcenter_status status) {
  if (status == OFFCENTER_OK) return;
  fprintf(stderr, "%s\n", offcenter_message());
  exit(1);
}

static void show(const char* label, const int64_t* values, size_t count) {
  printf("%s:", label);
  for (size_t i = 0; i < count; ++i) printf(" %" PRId64, values[i]);
  printf("\n");
}

static int count_up(void* context, uint8_t* out, size_t size) {
  for (size_t i = 0; i < size; ++i) out[i] = (*(uint8_t*)context)++;
  return 0;
}

static const uint8_t* take(void* rng, size_t count) {
  static uint8_t buffer[46];
  check(offcenter_rng_bytes(rng, buffer, count));
  return buffer;
}

static void constants(void) {
  const int64_t statuses[] = {OFFCENTER_OK,          OFFCENTER_INVALID_ARGUMENT,    OFFCENTER_OUT_OF_RANGE,
                              OFFCENTER_PARSE_ERROR, OFFCENTER_PRECISION_EXHAUSTED, OFFCENTER_SYSTEM_ERROR,
                              OFFCENTER_NO_MEMORY,   OFFCENTER_INTERNAL_ERROR};
  show("statuses", statuses, COUNT(statuses));
}

static void sources(void) {
  const uint8_t key[32] = {1, 2, 3};
  uint8_t next = 0;
  offcenter_rng* rngs[4];
  check(offcenter_rng_from_seed(&rngs[0], 0x1f));
  check(offcenter_rng_from_hex(&rngs[1], "1f"));
  check(offcenter_rng_from_key(&rngs[2], key));
  check(offcenter_rng_from_generator(&rngs[3], count_up, &next));
  for (size_t i = 0; i < COUNT(rngs); ++i) {
    uint8_t bytes[3];
    uint64_t position, index;
    check(offcenter_rng_seek(rngs[i], 100, 5));
    check(offcenter_rng_bytes(rngs[i], bytes, sizeof bytes));
    check(offcenter_rng_tell(rngs[i], &position, &index));
    printf("source: %d %d %d at %" PRIu64 " %" PRIu64 "\n", bytes[0], bytes[1], bytes[2], position, index);
    offcenter_rng_free(rngs[i]);
  }
  check(offcenter_rng_from_system(&rngs[0]));
  offcenter_rng_free(rngs[0]);
}

/* Draws in each way, and frees the sampler. */
static void draw_integers(offcenter_sampler* sampler, offcenter_rng* rng) {
  const double centers[] = {0, -7, 1e9};
  int64_t out[7];
  double distance;
  mpz_t z;
  mpz_init(z);
  check(offcenter_sample(sampler, 5, rng, out));
  check(offcenter_sample_each(sampler, centers, rng, out + 1, 3));
  check(offcenter_sample_around(sampler, offcenter_text("-1e3"), rng, out + 4, 3));
  check(offcenter_sample_mpz(sampler, offcenter_text("2^100"), rng, z));
  check(offcenter_sampler_distance_log2(sampler, &distance));
  gmp_printf("%d %Zd ", distance <= -64, z);
  show("and", out, COUNT(out));
  mpz_clear(z);
  offcenter_sampler_free(sampler);
}

static void integers(offcenter_rng* rng) {
  const char* const algorithms[] = {OFFCENTER_TWIN, OFFCENTER_LAZY, OFFCENTER_TAYLOR, OFFCENTER_ZIGGURAT,
                                    OFFCENTER_ZIGGURAT_HARDENED, OFFCENTER_ZIGGURAT_HARDENED,
                                    OFFCENTER_ISOCHRONOUS, OFFCENTER_DYNAMIC};
  offcenter_sampler* sampler;
  for (size_t a = 0; a < COUNT(algorithms); ++a) {
    for (int i = 0; i < 3; ++i) {
      offcenter_setting settings[5] = {{NULL}}, *next = settings;
      if (i > 0) *next++ = (offcenter_setting){"security", offcenter_double(i == 1 ? 80 : 64)};
      if (i > 0 && a < 3) *next++ = (offcenter_setting){"lookup_bytes", offcenter_double(2 - i)};
      if (i == 1 && a < 3) *next++ = (offcenter_setting){"tables", offcenter_double(8)};
      if (i == 1 && a >= 3 && a < 6) *next++ = (offcenter_setting){"rectangles", offcenter_double(32)};
      if (a == 4) *next++ = (offcenter_setting){"two_path", offcenter_double(1)};
      check(offcenter_sampler_new(&sampler, algorithms[a], offcenter_sigma(offcenter_text("3.19")), settings));
      draw_integers(sampler, rng);
    }
  }

  const char* const files[] = {"twin.sampler",     "lazy.sampler",   "taylor.sampler",     "ziggurat.sampler",
                               "two-path.sampler", "strict.sampler", "isochronous.sampler"};
  for (size_t i = 0; i < COUNT(files); ++i) {
    check(offcenter_sampler_load(&sampler, files[i], 1));
    check(offcenter_sampler_save(sampler, "new.sampler"));
    draw_integers(sampler, rng);
    check(offcenter_sampler_load(&sampler, "new.sampler", 0));
    draw_integers(sampler, rng);
  }

  int64_t noise_draws[8];
  for (size_t i = 0; i < COUNT(noise_draws); ++i) noise_draws[i] = noise_sample(take, rng);
  show("exported header", noise_draws, COUNT(noise_draws));
}

static void exact_numbers(offcenter_rng* rng) {
  const double widths[] = {0.3, 0.9, 1.5, 1e6, 0x1p50}, centers[] = {0.5, -0.3, 0.25, 1e9, -7.75};
  int64_t out[5];
  offcenter_dynamic* dynamic;
  check(offcenter_dynamic_new(&dynamic));
  check(offcenter_dynamic_sample_sigma(dynamic, widths, centers, rng, out, 5));
  show("dynamic, sigma", out, 5);
  check(offcenter_dynamic_sample_s(dynamic, widths, centers, rng, out, 5));
  show("dynamic, s", out, 5);

  mpz_t z, wide;
  mpq_t third;
  mpfr_t real;
  mpz_inits(z, wide, NULL);
  mpq_init(third);
  mpfr_init2(real, 100);
  mpz_ui_pow_ui(wide, 3, 100);
  mpq_set_si(third, -1, 3);
  mpfr_set_ui_2exp(real, 5, 70, MPFR_RNDN);
  check(
      offcenter_dynamic_sample_mpz(dynamic, offcenter_s(offcenter_mpz(wide)), offcenter_mpq(third), rng, z));
  gmp_printf("dynamic, wide: %Zd\n", z);
  offcenter_sampler* sampler;
  check(offcenter_sampler_new(&sampler, OFFCENTER_ZIGGURAT, offcenter_sigma(offcenter_mpfr(real)), NULL));
  check(offcenter_sample_mpz(sampler, offcenter_double(0), rng, z));
  gmp_printf("ziggurat, wide: %Zd\n", z);
  offcenter_sampler_free(sampler);
  mpfr_clear(real);
  mpq_clear(third);
  mpz_clears(z, wide, NULL);
  offcenter_dynamic_free(dynamic);
}

static void lattices(offcenter_rng* rng) {
  const int64_t coefficients[] = {5, 1, -2, 0, 1, 3, 0, 7}, shift[] = {1, 0, -4, 9};
  const double point[] = {0.5, -3, 100.25, 0};
  const offcenter_number numbers[] = {offcenter_text("12345"), offcenter_double(-2), offcenter_text("1e9"),
                                      offcenter_double(0)};
  const uint8_t key[32] = {9};
  offcenter_basis* basis;
  offcenter_center* centers[5] = {NULL};
  check(offcenter_basis_new(&basis, 2, 2, coefficients));
  check(offcenter_center_around(&centers[1], point, 4));
  check(offcenter_center_around_numbers(&centers[2], numbers, 4));
  check(offcenter_center_coset(&centers[3], shift, 4));
  check(offcenter_center_coset_numbers(&centers[4], numbers, 4));

  const offcenter_setting chosen[] = {
      {"security", offcenter_double(96)}, {"rounding", offcenter_text("taylor")}, {"r", offcenter_double(3)}, end};
  const offcenter_setting* const options[] = {NULL, chosen};
  const int64_t cosets[2][4] = {{1, 0, -4, 9}, {12345, -2, 1000000000, 0}};
  mpq_t least;
  mpq_init(least);
  for (int i = 0; i < 4; ++i) {
    const char* algorithm = i < 2 ? OFFCENTER_PEIKERT : OFFCENTER_HYBRID;
    offcenter_lattice* lattice;
    size_t rank, degree;
    double distance;
    check(offcenter_lattice_least_sigma(algorithm, basis, options[i % 2], least));
    check(offcenter_lattice_new(&lattice, algorithm, basis, offcenter_sigma(offcenter_mpq(least)),
                                options[i % 2]));
    check(offcenter_lattice_shape(lattice, &rank, &degree));
    check(offcenter_lattice_distance_log2(lattice, &distance));
    gmp_printf("lattice: %Qd %d %d %d\n", least, (int)rank, (int)degree,
               distance <= (i % 2 ? -96 : -128));
    for (size_t j = 0; j < COUNT(centers); ++j) {
      int64_t out[8];
      check(offcenter_lattice_sample(lattice, centers[j], rng, out, 4));
      if (j < 3) {
        check(offcenter_lattice_derandomized(lattice, centers[j], key, out + 4, 4));
      } else {
        const int64_t* c = cosets[j - 3];
        const int64_t opposite[] = {-c[0], -c[1], -c[2], -c[3]};
        offcenter_center* around;
        check(offcenter_center_around_int64(&around, opposite, 4));
        check(offcenter_lattice_derandomized(lattice, around, key, out + 4, 4));
        for (int k = 0; k < 4; ++k) out[4 + k] += c[k];
        offcenter_center_free(around);
      }
      show("vectors", out, 8);
    }
    offcenter_lattice_free(lattice);
  }
  mpq_clear(least);
  for (size_t j = 0; j < COUNT(centers); ++j) offcenter_center_free(centers[j]);
  offcenter_basis_free(basis);

  offcenter_lattice* lattice;
  mpz_t v[2];
  mpz_inits(v[0], v[1], NULL);
  check(offcenter_lattice_load(&lattice, "hybrid-plain.sampler", 1));
  check(offcenter_lattice_sample_mpz(lattice, NULL, rng, v, 2));
  gmp_printf("stored: %Zd %Zd\n", v[0], v[1]);
  check(offcenter_lattice_save(lattice, "new.sampler"));
  offcenter_lattice_free(lattice);
  check(offcenter_lattice_load(&lattice, "new.sampler", 0));
  check(offcenter_lattice_derandomized_mpz(lattice, NULL, key, v, 2));
  gmp_printf("saved again: %Zd %Zd\n", v[0], v[1]);
  int64_t narrow[2];
  printf("past int64: %d\n", (int)offcenter_lattice_sample(lattice, NULL, rng, narrow, 2));
  offcenter_lattice_free(lattice);
  mpz_clears(v[0], v[1], NULL);
}

static void polynomials(offcenter_rng* rng) {
  const offcenter_number numbers[] = {offcenter_double(3), offcenter_text("-1"), offcenter_double(0),
                                      offcenter_text("2")};
  fmpz_poly_t g, v;
  fmpz_poly_init(g);
  fmpz_poly_init(v);
  fmpz_poly_set_str(g, "4  3 -1 0 2");
  offcenter_basis* bases[2];
  offcenter_center* centers[2];
  check(offcenter_basis_from_polys(&bases[0], 1, 4, g));
  check(offcenter_basis_from_numbers(&bases[1], 1, 4, numbers));
  check(offcenter_center_around_polys(&centers[0], g, 1, 4));
  check(offcenter_center_coset_polys(&centers[1], g, 1, 4));
  for (int i = 0; i < 2; ++i) {
    offcenter_lattice* lattice;
    check(offcenter_lattice_new(&lattice, OFFCENTER_PEIKERT, bases[i],
                                offcenter_sigma(offcenter_double(0x1p80)), NULL));
    check(offcenter_lattice_sample_polys(lattice, centers[i], rng, v, 1));
    char* text = fmpz_poly_get_str(v);
    printf("polynomial: %s\n", text);
    flint_free(text);
    offcenter_lattice_free(lattice);
    offcenter_center_free(centers[i]);
    offcenter_basis_free(bases[i]);
  }
  fmpz_poly_clear(v);
  fmpz_poly_clear(g);
}

static void refusals(void) {
  offcenter_sampler* sampler;
  int64_t out[7];
  out[0] = offcenter_sampler_new(&sampler, OFFCENTER_LAZY, offcenter_sigma(offcenter_double(0)), NULL);
  out[1] = offcenter_sampler_new(&sampler, OFFCENTER_LAZY, offcenter_sigma(offcenter_text("three")), NULL);
  out[2] = offcenter_sampler_new(&sampler, OFFCENTER_PEIKERT, offcenter_sigma(offcenter_double(3)), NULL);
  out[3] = offcenter_sampler_load(&sampler, "key.json", 0);
  out[4] = offcenter_sampler_load(&sampler, "missing.sampler", 0);
  out[5] = sampler == NULL;
  out[6] = strlen(offcenter_message()) > 0;
  show("refusals", out, COUNT(out));
}

int main(void) {
  offcenter_rng* rng;
  check(offcenter_rng_from_seed(&rng, 1));
  constants();
  sources();
  integers(rng);
  exact_numbers(rng);
  lattices(rng);
  polynomials(rng);
  refusals();
  offcenter_rng_free(rng);
  return 0;
}
