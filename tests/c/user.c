/* A C99 user of the C interface. Without arguments it checks itself. `user NAME` prints what the command
 * prints for the same sampler and seed, and `user load|verify FROM TO` what it prints for a saved one.
 * tests/c/command_test.py compares them. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "offcenter/c/offcenter.h"
#include "offcenter/c/polynomials.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define OK(call) CHECK((call) == OFFCENTER_OK)
#define REFUSED(call, status, words) CHECK((call) == (status) && strstr(offcenter_message(), words) != NULL)

enum { kCount = 2500 };

static const char* const kNames[] = {
    "",       "twin",        "lazy",    "taylor",  "ziggurat", "ziggurat-hardened",
    "strict", "isochronous", "dynamic", "peikert", "hybrid"};
/* Two rows of two polynomials, N = 2. */
static const int64_t kBasis[] = {7, 1, -2, 3, 1, -4, 9, 2};
static const int64_t kCoset[] = {1, 0, -5, 2};

static void fail(int line, const char* text) {
  fprintf(stderr, "line %d: %s\nlatest message: %s\n", line, text, offcenter_message());
  exit(1);
}

static offcenter_rng* seeded(void) {
  offcenter_rng* rng;
  OK(offcenter_rng_from_seed(&rng, 0x1f));
  return rng;
}

static void rewind_rng(offcenter_rng* rng) { OK(offcenter_rng_seek(rng, 0, 0)); }

static int is_centered(int algorithm) {
  return algorithm >= OFFCENTER_ZIGGURAT && algorithm <= OFFCENTER_ZIGGURAT_STRICT;
}

static int generator(void* context, uint8_t* out, size_t size) {
  memset(out, 0, size);
  out[size - 1] = 0x1f;
  return *(int*)context;
}

static void check_sources(void) {
  const uint8_t key[32] = {[31] = 0x1f};
  uint8_t expected[40], bytes[40];
  uint64_t position, index;
  int status = 0;
  offcenter_rng *rng = seeded(), *others[4];
  OK(offcenter_rng_bytes(rng, expected, 40));
  OK(offcenter_rng_tell(rng, &position, &index));
  CHECK(position == 40 && index == 0);
  offcenter_rng_free(rng);
  OK(offcenter_rng_from_hex(&others[0], "1f"));
  OK(offcenter_rng_from_key(&others[1], key));
  OK(offcenter_rng_from_generator(&others[2], generator, &status));
  OK(offcenter_rng_from_system(&others[3]));
  for (int i = 0; i < 4; ++i) {
    OK(offcenter_rng_bytes(others[i], bytes, 40));
    CHECK((memcmp(bytes, expected, 40) == 0) == (i < 3));
    offcenter_rng_free(others[i]);
  }
  status = -7;
  REFUSED(offcenter_rng_from_generator(&rng, generator, &status), OFFCENTER_SYSTEM_ERROR, "-7");
  CHECK(rng == NULL);
  REFUSED(offcenter_rng_from_generator(&rng, NULL, NULL), OFFCENTER_INVALID_ARGUMENT, "generator is NULL");
  REFUSED(offcenter_rng_from_hex(&rng, "xyz"), OFFCENTER_PARSE_ERROR, "hex digits");
  REFUSED(offcenter_rng_from_system(NULL), OFFCENTER_INVALID_ARGUMENT, "NULL");
}

/* Every way to pass one center gives the same draws, and adding 2^200 to it adds as much to them. */
static void check_integer_sampler(int algorithm, offcenter_width width) {
  static int64_t around[kCount], each[kCount];
  static double centers[kCount];
  const double center = is_centered(algorithm) ? -3 : -3.25;
  double distance;
  int64_t one;
  mpz_t shift, draw;
  mpfr_t far;
  offcenter_rng* rng = seeded();
  offcenter_sampler* sampler;
  offcenter_options options = offcenter_default_options();
  options.security = 200;
  OK(offcenter_sampler_new(&sampler, algorithm, width, &options));
  OK(offcenter_sampler_distance_log2(sampler, &distance));
  CHECK(distance <= -200);

  for (int i = 0; i < kCount; ++i) centers[i] = center + i;
  OK(offcenter_sample_around(sampler, offcenter_double(center), rng, around, kCount));
  rewind_rng(rng);
  OK(offcenter_sample(sampler, center, rng, &each[0]));
  OK(offcenter_sample_each(sampler, centers + 1, rng, each + 1, kCount - 1));
  for (int i = 0; i < kCount; ++i) CHECK(each[i] == around[i] + i);

  mpz_inits(shift, draw, NULL);
  mpz_setbit(shift, 200);
  mpfr_init2(far, 256);
  mpfr_set_d(far, center, MPFR_RNDN);
  mpfr_add_z(far, far, shift, MPFR_RNDN);
  rewind_rng(rng);
  for (int i = 0; i < 50; ++i) {
    OK(offcenter_sample_mpz(sampler, offcenter_mpfr(far), rng, draw));
    mpz_sub(draw, draw, shift);
    CHECK(mpz_cmp_si(draw, around[i]) == 0);
  }

  CHECK(offcenter_sample_around(sampler, offcenter_mpz(shift), rng, &one, 1) == OFFCENTER_OUT_OF_RANGE);
  CHECK(offcenter_sample(sampler, 1e30, rng, &one) == OFFCENTER_OUT_OF_RANGE);
  CHECK(offcenter_sample(sampler, NAN, rng, &one) == OFFCENTER_INVALID_ARGUMENT);
  if (is_centered(algorithm))
    REFUSED(offcenter_sample(sampler, 0.5, rng, &one), OFFCENTER_INVALID_ARGUMENT, "integer");
  REFUSED(offcenter_sample(sampler, 0, NULL, &one), OFFCENTER_INVALID_ARGUMENT, "rng is NULL");
  REFUSED(offcenter_sample(sampler, 0, rng, NULL), OFFCENTER_INVALID_ARGUMENT, "out is NULL");
  OK(offcenter_sample_each(sampler, NULL, rng, NULL, 0));
  if (algorithm == OFFCENTER_DYNAMIC) {
    REFUSED(offcenter_sampler_save(sampler, "unused"), OFFCENTER_INVALID_ARGUMENT, "nothing to save");
  } else {
    REFUSED(offcenter_sampler_save(sampler, NULL), OFFCENTER_INVALID_ARGUMENT, "path is NULL");
    REFUSED(offcenter_sampler_save(sampler, "no folder/file"), OFFCENTER_SYSTEM_ERROR, "no folder/file");
  }
  mpfr_clear(far);
  mpz_clears(shift, draw, NULL);
  offcenter_sampler_free(sampler);
  offcenter_rng_free(rng);
}

static void check_new_widths(void) {
  const double widths[] = {0.5, 3, 1e6}, centers[] = {0.25, -7.5, 1e9};
  int64_t by_sigma[3], by_s[3];
  mpz_t draw;
  offcenter_rng* rng = seeded();
  offcenter_dynamic* sampler;
  OK(offcenter_dynamic_new(&sampler));
  OK(offcenter_dynamic_sample_sigma(sampler, widths, centers, rng, by_sigma, 3));
  OK(offcenter_dynamic_sample_s(sampler, widths, centers, rng, by_s, 3));
  mpz_init(draw);
  rewind_rng(rng);
  for (int i = 0; i < 6; ++i) {
    const offcenter_width width = (i < 3 ? offcenter_sigma : offcenter_s)(offcenter_double(widths[i % 3]));
    OK(offcenter_dynamic_sample_mpz(sampler, width, offcenter_double(centers[i % 3]), rng, draw));
    CHECK(mpz_cmp_si(draw, i < 3 ? by_sigma[i] : by_s[i - 3]) == 0);
  }
  mpz_clear(draw);
  offcenter_dynamic_free(sampler);
  offcenter_rng_free(rng);
}

static offcenter_status try_sigma(offcenter_number sigma) {
  offcenter_sampler* sampler;
  const offcenter_status status =
      offcenter_sampler_new(&sampler, OFFCENTER_LAZY, offcenter_sigma(sigma), NULL);
  CHECK((sampler != NULL) == (status == OFFCENTER_OK));
  offcenter_sampler_free(sampler);
  return status;
}

static void check_bad_numbers(void) {
  const offcenter_number unset = {0, 0, NULL};
  offcenter_sampler* sampler;
  mpfr_t real;
  mpq_t ratio;
  REFUSED(try_sigma(offcenter_double(-1)), OFFCENTER_INVALID_ARGUMENT, "positive");
  REFUSED(try_sigma(offcenter_double(1e9)), OFFCENTER_OUT_OF_RANGE, "1024");
  CHECK(try_sigma(offcenter_text("three")) == OFFCENTER_PARSE_ERROR);
  REFUSED(try_sigma(offcenter_text(NULL)), OFFCENTER_INVALID_ARGUMENT, "NULL");
  REFUSED(try_sigma(unset), OFFCENTER_INVALID_ARGUMENT, "offcenter_double");
  mpfr_init2(real, 53);
  REFUSED(try_sigma(offcenter_mpfr(real)), OFFCENTER_INVALID_ARGUMENT, "NaN");
  mpfr_set_ui_2exp(real, 1, 1L << 29, MPFR_RNDN);
  REFUSED(try_sigma(offcenter_mpfr(real)), OFFCENTER_OUT_OF_RANGE, "exponent");
  mpfr_clear(real);
  mpq_init(ratio);
  mpz_set_ui(mpq_denref(ratio), 0);
  REFUSED(try_sigma(offcenter_mpq(ratio)), OFFCENTER_INVALID_ARGUMENT, "zero denominator");
  mpq_clear(ratio);
  REFUSED(offcenter_sampler_new(&sampler, OFFCENTER_HYBRID, offcenter_s(offcenter_double(8)), NULL),
          OFFCENTER_INVALID_ARGUMENT, "got 'hybrid'");
}

/* Variant 0 takes machine numbers, 1 exact numbers and 2 polynomials. All give the same vectors. */
static void check_lattice(int algorithm, int coset) {
  const double point[] = {1, 0, -5, 2};
  const uint8_t key[32] = {1};
  offcenter_number numbers[12];
  fmpz_poly_struct polys[6];
  offcenter_basis* bases[3];
  offcenter_center* centers[3];
  offcenter_lattice* samplers[3];
  offcenter_rng* rng = seeded();
  int64_t v[4], w[4];
  mpz_t large[4];
  mpq_t least;
  for (int i = 0; i < 6; ++i) fmpz_poly_init(polys + i);
  for (int i = 0; i < 12; ++i) {
    const int64_t value = i < 8 ? kBasis[i] : kCoset[i - 8];
    numbers[i] = offcenter_double((double)value);
    fmpz_poly_set_coeff_si(polys + i / 2, i % 2, value);
  }
  OK(offcenter_basis_new(&bases[0], 2, 2, kBasis));
  OK(offcenter_basis_from_numbers(&bases[1], 2, 2, numbers));
  OK(offcenter_basis_from_polys(&bases[2], 2, 2, polys));
  OK(coset ? offcenter_center_coset(&centers[0], kCoset, 4) : offcenter_center_around(&centers[0], point, 4));
  OK((coset ? offcenter_center_coset_numbers : offcenter_center_around_numbers)(&centers[1], numbers + 8, 4));
  OK((coset ? offcenter_center_coset_polys : offcenter_center_around_polys)(&centers[2], polys + 4, 2, 2));
  mpq_init(least);
  OK(offcenter_lattice_least_sigma(algorithm, bases[0], NULL, least));
  for (int i = 0; i < 3; ++i)
    OK(offcenter_lattice_new(&samplers[i], algorithm, bases[i], offcenter_sigma(offcenter_mpq(least)), NULL));

  for (int i = 0; i < 4; ++i) mpz_init(large[i]);
  OK(offcenter_lattice_sample(samplers[0], centers[0], rng, v, 4));
  rewind_rng(rng);
  OK(offcenter_lattice_sample_mpz(samplers[1], centers[1], rng, large, 4));
  rewind_rng(rng);
  OK(offcenter_lattice_sample_polys(samplers[2], centers[2], rng, polys + 4, 2));
  for (int i = 0; i < 4; ++i)
    CHECK(mpz_cmp_si(large[i], v[i]) == 0 && fmpz_poly_get_coeff_si(polys + 4 + i / 2, i % 2) == v[i]);
  OK(offcenter_lattice_derandomized(samplers[0], centers[0], key, w, 4));
  OK(offcenter_lattice_derandomized_mpz(samplers[1], centers[1], key, large, 4));
  for (int i = 0; i < 4; ++i) CHECK(mpz_cmp_si(large[i], w[i]) == 0);
  CHECK(memcmp(v, w, sizeof v) != 0);

  REFUSED(offcenter_lattice_sample(samplers[0], NULL, rng, v, 3), OFFCENTER_INVALID_ARGUMENT, "must be 4");
  REFUSED(offcenter_lattice_sample_polys(samplers[0], NULL, rng, polys, 1), OFFCENTER_INVALID_ARGUMENT,
          "must be 2");
  for (int i = 0; i < 3; ++i) offcenter_lattice_free(samplers[i]);
  REFUSED(
      offcenter_lattice_new(&samplers[0], algorithm, bases[0], offcenter_sigma(offcenter_double(3)), NULL),
      OFFCENTER_OUT_OF_RANGE, "least");
  OK(offcenter_lattice_new(&samplers[0], algorithm, bases[0], offcenter_sigma(offcenter_text("2^100")),
                           NULL));
  REFUSED(offcenter_lattice_sample(samplers[0], NULL, rng, v, 4), OFFCENTER_OUT_OF_RANGE, "_mpz");
  OK(offcenter_lattice_sample_polys(samplers[0], NULL, rng, polys + 4, 2));
  CHECK(labs(fmpz_poly_max_bits(polys + 4)) > 80);
  offcenter_lattice_free(samplers[0]);

  for (int i = 0; i < 3; ++i) offcenter_basis_free(bases[i]), offcenter_center_free(centers[i]);
  REFUSED(offcenter_basis_from_polys(&bases[0], 1, 1, polys), OFFCENTER_INVALID_ARGUMENT, "reduce it");
  REFUSED(offcenter_basis_new(&bases[0], SIZE_MAX, 2, kBasis), OFFCENTER_OUT_OF_RANGE, "too large");
  CHECK(offcenter_basis_new(&bases[0], 0, 2, kBasis) == OFFCENTER_INVALID_ARGUMENT);
  for (int i = 0; i < 4; ++i) mpz_clear(large[i]);
  for (int i = 0; i < 6; ++i) fmpz_poly_clear(polys + i);
  mpq_clear(least);
  offcenter_rng_free(rng);
}

static void print_draws(int algorithm) {
  offcenter_rng* rng = seeded();
  int64_t out[100];
  if (algorithm < OFFCENTER_PEIKERT) {
    offcenter_sampler* sampler;
    OK(offcenter_sampler_new(&sampler, algorithm, offcenter_s(offcenter_text("8.1")), NULL));
    OK(offcenter_sample_around(sampler, offcenter_text(is_centered(algorithm) ? "5" : "1/3"), rng, out, 100));
    offcenter_sampler_free(sampler);
  } else {
    offcenter_basis* basis;
    offcenter_center* coset;
    offcenter_lattice* sampler;
    offcenter_options options = offcenter_default_options();
    options.r = offcenter_sigma(offcenter_double(4));
    OK(offcenter_basis_new(&basis, 2, 2, kBasis));
    OK(offcenter_center_coset(&coset, kCoset, 4));
    OK(offcenter_lattice_new(&sampler, algorithm, basis, offcenter_sigma(offcenter_double(100)), &options));
    offcenter_basis_free(basis);
    for (int i = 0; i < 100; i += 4) OK(offcenter_lattice_sample(sampler, coset, rng, out + i, 4));
    offcenter_lattice_free(sampler);
    offcenter_center_free(coset);
  }
  for (int i = 0; i < 100; ++i) printf("%" PRId64 "\n", out[i]);
  offcenter_rng_free(rng);
}

/* Loads the file `from` as whichever kind it is, prints 100 numbers from it, and saves it as `to`. */
static int reload(const char* from, const char* to, int verify) {
  offcenter_sampler* sampler;
  offcenter_lattice* lattice;
  offcenter_rng* rng;
  int64_t out[100];
  size_t rank, degree;
  offcenter_status status = offcenter_sampler_load(&sampler, from, verify);
  if (status == OFFCENTER_INVALID_ARGUMENT) {
    CHECK(sampler == NULL && strstr(offcenter_message(), "is over a lattice") != NULL);
    status = offcenter_lattice_load(&lattice, from, verify);
  }
  if (status != OFFCENTER_OK) {
    fputs(offcenter_message(), stderr);
    return status;
  }
  rng = seeded();
  if (sampler != NULL) {
    REFUSED(offcenter_lattice_load(&lattice, from, 0), OFFCENTER_INVALID_ARGUMENT, "is over the integers");
    OK(offcenter_sample_around(sampler, offcenter_double(0), rng, out, 100));
    OK(offcenter_sampler_save(sampler, to));
  } else {
    OK(offcenter_lattice_shape(lattice, &rank, &degree));
    CHECK(rank == 1 && degree == 4);
    for (int i = 0; i < 100; i += 4) OK(offcenter_lattice_sample(lattice, NULL, rng, out + i, 4));
    OK(offcenter_lattice_save(lattice, to));
  }
  for (int i = 0; i < 100; ++i) printf("%" PRId64 "\n", out[i]);
  offcenter_lattice_free(lattice);
  offcenter_sampler_free(sampler);
  offcenter_rng_free(rng);
  return OFFCENTER_OK;
}

int main(int argc, char** argv) {
  if (argc == 4) return reload(argv[2], argv[3], strcmp(argv[1], "verify") == 0);
  for (int algorithm = OFFCENTER_TWIN; algorithm <= OFFCENTER_HYBRID; ++algorithm) {
    if (argc > 1) {
      if (strcmp(argv[1], kNames[algorithm]) == 0) print_draws(algorithm);
    } else if (algorithm < OFFCENTER_PEIKERT) {
      check_integer_sampler(algorithm, offcenter_s(offcenter_double(8)));
    } else {
      check_lattice(algorithm, 0);
      check_lattice(algorithm, 1);
    }
  }
  if (argc == 1) {
    check_integer_sampler(OFFCENTER_DYNAMIC, offcenter_sigma(offcenter_text("3.19")));
    check_sources();
    check_new_widths();
    check_bad_numbers();
  }
  flint_cleanup();
  return 0;
}
