/* A C99 user of the C interface. Without arguments it checks itself. `user NAME` prints what the command
 * prints for the same sampler and seed, and `user load|verify FROM TO` what it prints for a saved one.
 * tests/c/command_test.py compares them. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"
#include "offcenter/c/check.h"
#include "offcenter/c/offcenter.h"
#include "offcenter/c/polynomials.h"

enum { kCount = 2500 };

static const char* const kAlgorithms[] = {OFFCENTER_TWIN,
                                          OFFCENTER_LAZY,
                                          OFFCENTER_TAYLOR,
                                          OFFCENTER_ZIGGURAT,
                                          OFFCENTER_ZIGGURAT_HARDENED,
                                          OFFCENTER_ISOCHRONOUS,
                                          OFFCENTER_DYNAMIC,
                                          OFFCENTER_PEIKERT,
                                          OFFCENTER_HYBRID,
                                          OFFCENTER_KLEIN,
                                          NULL};
static const offcenter_setting kEnd;
/* Two rows of two polynomials, N = 2. */
static const int64_t kBasis[] = {7, 1, -2, 3, 1, -4, 9, 2};
static const int64_t kCoset[] = {1, 0, -5, 2};

static offcenter_rng* seeded(void) {
  offcenter_rng* rng;
  OK(offcenter_rng_from_seed(&rng, 0x1f));
  return rng;
}

static void rewind_rng(offcenter_rng* rng) { OK(offcenter_rng_seek(rng, 0, 0)); }

static int is(const char* algorithm, const char* name) { return strcmp(algorithm, name) == 0; }
static int is_centered(const char* algorithm) { return strstr(algorithm, "ziggurat") != NULL; }
static int is_lattice(const char* algorithm) { return strstr("peikert hybrid klein", algorithm) != NULL; }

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
  REFUSED(offcenter_rng_from_generator(&rng, generator, &status), SYSTEM_ERROR, "-7");
  CHECK(rng == NULL);
  REFUSED(offcenter_rng_from_generator(&rng, NULL, NULL), INVALID_ARGUMENT, "generator is NULL");
  REFUSED(offcenter_rng_from_hex(&rng, "xyz"), PARSE_ERROR, "hex digits");
  REFUSED(offcenter_rng_from_system(NULL), INVALID_ARGUMENT, "NULL");
}

/* Every way to pass one center gives the same draws, and adding 2^200 to it adds as much to them. */
static void check_integer_sampler(const char* algorithm, offcenter_width width) {
  static int64_t around[kCount], each[kCount];
  static double centers[kCount];
  const double center = is_centered(algorithm) ? -3 : -3.25;
  double distance;
  int64_t one;
  mpz_t shift, draw;
  mpfr_t far;
  offcenter_rng* rng = seeded();
  offcenter_sampler* sampler;
  const offcenter_setting settings[] = {{"security", offcenter_double(200)}, kEnd};
  OK(offcenter_sampler_new(&sampler, algorithm, width, settings));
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
  if (is_centered(algorithm)) REFUSED(offcenter_sample(sampler, 0.5, rng, &one), INVALID_ARGUMENT, "integer");
  REFUSED(offcenter_sample(sampler, 0, NULL, &one), INVALID_ARGUMENT, "rng is NULL");
  REFUSED(offcenter_sample(sampler, 0, rng, NULL), INVALID_ARGUMENT, "out is NULL");
  OK(offcenter_sample_each(sampler, NULL, rng, NULL, 0));
  if (is(algorithm, OFFCENTER_DYNAMIC)) {
    REFUSED(offcenter_sampler_save(sampler, "unused"), INVALID_ARGUMENT, "nothing to save");
  } else {
    REFUSED(offcenter_sampler_save(sampler, NULL), INVALID_ARGUMENT, "path is NULL");
    REFUSED(offcenter_sampler_save(sampler, "no folder/file"), SYSTEM_ERROR, "no folder/file");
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
  REFUSED(try_sigma(offcenter_double(-1)), INVALID_ARGUMENT, "positive");
  REFUSED(try_sigma(offcenter_double(1e9)), OUT_OF_RANGE, "1024");
  CHECK(try_sigma(offcenter_text("three")) == OFFCENTER_PARSE_ERROR);
  REFUSED(try_sigma(offcenter_text(NULL)), INVALID_ARGUMENT, "NULL");
  REFUSED(try_sigma(unset), INVALID_ARGUMENT, "offcenter_double");
  mpfr_init2(real, 53);
  REFUSED(try_sigma(offcenter_mpfr(real)), INVALID_ARGUMENT, "NaN");
  mpfr_set_ui_2exp(real, 1, 1L << 29, MPFR_RNDN);
  REFUSED(try_sigma(offcenter_mpfr(real)), OUT_OF_RANGE, "exponent");
  mpfr_clear(real);
  mpq_init(ratio);
  mpz_set_ui(mpq_denref(ratio), 0);
  REFUSED(try_sigma(offcenter_mpq(ratio)), INVALID_ARGUMENT, "zero denominator");
  mpq_clear(ratio);
  REFUSED(offcenter_sampler_new(&sampler, OFFCENTER_HYBRID, offcenter_s(offcenter_double(8)), NULL),
          INVALID_ARGUMENT, "got 'hybrid'");
}

/* Variant 0 takes machine numbers, 1 exact numbers and 2 polynomials. All give the same vectors. */
static void check_lattice(const char* algorithm, int coset) {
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
  if (coset) {
    offcenter_integers* answer;
    REFUSED(offcenter_lattice_derandomized(samplers[0], centers[0], key, w, 4), INVALID_ARGUMENT,
            "offcenter_lattice_coset_derandomized");
    OK(offcenter_integers_new(&answer));
    OK(offcenter_lattice_coset_derandomized(samplers[0], centers, 1, key, answer, NULL, 1));
    OK(offcenter_integers_get(answer, w, 4));
    /* v is another representative of the coset. */
    offcenter_center_free(centers[1]);
    OK(offcenter_center_coset(&centers[1], v, 4));
    OK(offcenter_lattice_coset_derandomized(samplers[1], centers + 1, 1, key, answer, NULL, 1));
    OK(offcenter_integers_get_mpz(answer, large, 4));
    offcenter_integers_free(answer);
  } else {
    OK(offcenter_lattice_derandomized(samplers[0], centers[0], key, w, 4));
    OK(offcenter_lattice_derandomized_mpz(samplers[1], centers[1], key, large, 4));
  }
  for (int i = 0; i < 4; ++i) CHECK(mpz_cmp_si(large[i], w[i]) == 0);
  CHECK(memcmp(v, w, sizeof v) != 0);

  REFUSED(offcenter_lattice_sample(samplers[0], NULL, rng, v, 3), INVALID_ARGUMENT, "must be 4");
  REFUSED(offcenter_lattice_sample_polys(samplers[0], NULL, rng, polys, 1), INVALID_ARGUMENT, "must be 2");
  for (int i = 0; i < 3; ++i) offcenter_lattice_free(samplers[i]);
  REFUSED(
      offcenter_lattice_new(&samplers[0], algorithm, bases[0], offcenter_sigma(offcenter_double(3)), NULL),
      OUT_OF_RANGE, "least");
  OK(offcenter_lattice_new(&samplers[0], algorithm, bases[0], offcenter_sigma(offcenter_text("2^100")),
                           NULL));
  REFUSED(offcenter_lattice_sample(samplers[0], NULL, rng, v, 4), OUT_OF_RANGE, "_mpz");
  OK(offcenter_lattice_sample_polys(samplers[0], NULL, rng, polys + 4, 2));
  CHECK(labs(fmpz_poly_max_bits(polys + 4)) > 80);
  offcenter_lattice_free(samplers[0]);

  for (int i = 0; i < 3; ++i) offcenter_basis_free(bases[i]), offcenter_center_free(centers[i]);
  REFUSED(offcenter_basis_from_polys(&bases[0], 1, 1, polys), INVALID_ARGUMENT, "reduce it");
  REFUSED(offcenter_basis_new(&bases[0], SIZE_MAX, 2, kBasis), OUT_OF_RANGE, "too large");
  CHECK(offcenter_basis_new(&bases[0], 0, 2, kBasis) == OFFCENTER_INVALID_ARGUMENT);
  for (int i = 0; i < 4; ++i) mpz_clear(large[i]);
  for (int i = 0; i < 6; ++i) fmpz_poly_clear(polys + i);
  mpq_clear(least);
  offcenter_rng_free(rng);
}

/* `out` at each offset from the centers, and from the widths. */
static void check_overlaps(const char* algorithm) {
  static union {
    double reals[3 * kCount];
    int64_t words[3 * kCount];
  } shared;
  static double reals[kCount];
  static int64_t expected[kCount];
  const int offsets[] = {-kCount + 1, -9, -1, 0, 1, 9, kCount - 1};
  offcenter_rng* rng = seeded();
  offcenter_sampler* sampler;
  offcenter_dynamic* dynamic;
  OK(offcenter_sampler_new(&sampler, algorithm, offcenter_sigma(offcenter_text("3.19")), NULL));
  OK(offcenter_dynamic_new(&dynamic));
  for (int i = 0; i < kCount; ++i) reals[i] = i + (is_centered(algorithm) ? 1000 : 1000.5);
  for (int call = 0; call < (is(algorithm, OFFCENTER_DYNAMIC) ? 3 : 1); ++call) {
    for (int k = -1; k < 7; ++k) {
      const double* in = k < 0 ? reals : shared.reals + kCount;
      int64_t* out = k < 0 ? expected : shared.words + kCount + offsets[k];
      memcpy(shared.reals + kCount, reals, sizeof reals);
      rewind_rng(rng);
      if (call == 0) OK(offcenter_sample_each(sampler, in, rng, out, kCount));
      if (call == 1) OK(offcenter_dynamic_sample_sigma(dynamic, in, reals, rng, out, kCount));
      if (call == 2) OK(offcenter_dynamic_sample_s(dynamic, reals, in, rng, out, kCount));
      CHECK(memcmp(out, expected, sizeof expected) == 0);
    }
  }
  offcenter_dynamic_free(dynamic);
  offcenter_sampler_free(sampler);
  offcenter_rng_free(rng);
}

static void check_a_handle_in_the_place_of_its_input(void) {
  union {
    char seed[3];
    offcenter_rng* rng;
  } shared = {"1f"};
  uint8_t expected[8], bytes[8];
  offcenter_rng* rng = seeded();
  OK(offcenter_rng_from_hex(&shared.rng, shared.seed));
  OK(offcenter_rng_bytes(rng, expected, 8));
  OK(offcenter_rng_bytes(shared.rng, bytes, 8));
  CHECK(memcmp(bytes, expected, 8) == 0);
  offcenter_rng_free(shared.rng);
  offcenter_rng_free(rng);
}

static offcenter_integers* array_of(const int64_t* values, size_t count) {
  offcenter_integers* array;
  OK(offcenter_integers_new(&array));
  OK(offcenter_integers_set(array, values, count));
  return array;
}

static void check_wide_draws(const char* algorithm, const char* center) {
  const offcenter_width width = offcenter_sigma(offcenter_text("2^1543"));
  union {
    uint64_t moduli[2];
    int64_t residues[8];
  } shared = {{12289, (uint64_t)1 << 63}};
  offcenter_integers* array = array_of(NULL, 0);
  offcenter_rng* rng = seeded();
  offcenter_sampler* sampler;
  offcenter_words view;
  mpz_t draws[4], reduced[4], one, q;
  mpz_inits(one, q, draws[0], draws[1], draws[2], draws[3], reduced[0], reduced[1], reduced[2], reduced[3],
            NULL);
  mpz_ui_pow_ui(q, 3, 200);
  OK(offcenter_sampler_new(&sampler, algorithm, width, NULL));
  OK(offcenter_sample_integers(sampler, offcenter_text(center), rng, array, 4));
  OK(offcenter_integers_view(array, &view));
  CHECK(view.count == 4 && view.words == 25);
  CHECK(offcenter_integers_get(array, shared.residues + 2, 4) == OFFCENTER_OUT_OF_RANGE);
  REFUSED(offcenter_integers_get_mpz(array, draws, 3), INVALID_ARGUMENT, "must be 4");
  OK(offcenter_integers_get_mpz(array, draws, 4));
  OK(offcenter_integers_residues(array, shared.moduli, 2, shared.residues, 8));
  OK(offcenter_integers_reduce(array, offcenter_mpz(q)));
  OK(offcenter_integers_get_mpz(array, reduced, 4));
  rewind_rng(rng);
  for (int i = 0; i < 4; ++i) {
    OK(offcenter_sample_mpz(sampler, offcenter_text(center), rng, one));
    CHECK(mpz_cmp(one, draws[i]) == 0 && (int64_t)mpz_fdiv_ui(one, 12289) == shared.residues[i]);
    CHECK((int64_t)mpz_fdiv_ui(one, (uint64_t)1 << 63) == shared.residues[4 + i]);
    mpz_mod(one, one, q);
    CHECK(mpz_cmp(one, reduced[i]) == 0);
    mpz_clears(draws[i], reduced[i], NULL);
  }
  CHECK(offcenter_integers_reduce(array, offcenter_double(0)) == OFFCENTER_INVALID_ARGUMENT);
  CHECK(offcenter_sample_integers(sampler, offcenter_double(0), rng, array, SIZE_MAX) ==
        OFFCENTER_OUT_OF_RANGE);
  mpz_clears(one, q, NULL);
  offcenter_sampler_free(sampler);
  offcenter_integers_free(array);
  offcenter_rng_free(rng);
}

/* On the lattice of (3, -2), around three centers of which one is far: a batch equals single draws. */
static void check_batches(const char* algorithm) {
  const int64_t row[] = {3, -2}, near[] = {1, 5};
  const double far[] = {-3e30, 2e30};
  const uint8_t key[32] = {1};
  const offcenter_setting smoothing[] = {{"smoothing", offcenter_text("2^-36")}, kEnd};
  offcenter_integers *vectors = array_of(row, 2), *z = array_of(NULL, 0);
  offcenter_center* centers[3] = {NULL};
  offcenter_rng* rng = seeded();
  offcenter_basis* basis;
  offcenter_lattice* sampler;
  double ratio;
  mpz_t all[6], one[2], coordinates[3];
  mpq_t least;
  mpq_init(least);
  mpz_inits(all[0], all[1], all[2], all[3], all[4], all[5], one[0], one[1], coordinates[0], coordinates[1],
            coordinates[2], NULL);
  OK(offcenter_basis_from_integers(&basis, 1, 2, 1, vectors));
  OK(offcenter_lattice_least_sigma(algorithm, basis, smoothing, least));
  OK(offcenter_lattice_new(&sampler, algorithm, basis, offcenter_sigma(offcenter_mpq(least)), smoothing));
  OK(offcenter_lattice_ratio_log2(sampler, &ratio));
  CHECK(-40 < ratio && ratio < -32);
  OK(offcenter_lattice_fallback_log2(sampler, &ratio));
  CHECK(ratio == 0);
  OK(offcenter_center_around(&centers[1], far, 2));
  OK(offcenter_center_coset(&centers[2], near, 2));
  for (int keyed = 0; keyed < 2; ++keyed) {
    if (keyed) {
      offcenter_center_free(centers[2]);
      OK(offcenter_center_around_int64(&centers[2], near, 2));
    }
    rewind_rng(rng);
    OK(keyed ? offcenter_lattice_derandomized_each(sampler, centers, 3, key, vectors, z, 2)
             : offcenter_lattice_sample_each(sampler, centers, 3, rng, vectors, z, 2));
    OK(offcenter_integers_get_mpz(vectors, all, 6));
    OK(offcenter_integers_get_mpz(z, coordinates, 3));
    rewind_rng(rng);
    for (int i = 0; i < 6; ++i) {
      if (i % 2 == 0) {
        OK(keyed ? offcenter_lattice_derandomized_mpz(sampler, centers[i / 2], key, one, 2)
                 : offcenter_lattice_sample_mpz(sampler, centers[i / 2], rng, one, 2));
      }
      CHECK(mpz_cmp(one[i % 2], all[i]) == 0);
      mpz_mul_si(one[i % 2], coordinates[i / 2], row[i % 2]);
      mpz_add_ui(one[i % 2], one[i % 2], i / 2 == 2 && !keyed ? near[i % 2] : 0);
      CHECK(mpz_cmp(one[i % 2], all[i]) == 0);
    }
  }
  OK(offcenter_lattice_sample_each(sampler, NULL, 6, rng, NULL, z, 1));
  OK(offcenter_integers_get_mpz(z, all, 6));
  OK(offcenter_lattice_sample_each(sampler, centers, 0, rng, z, NULL, 1));
  OK(offcenter_integers_get_mpz(z, NULL, 0));
  REFUSED(offcenter_lattice_sample_each(sampler, NULL, 1, rng, z, z, 1), INVALID_ARGUMENT, "two arrays");
  mpz_clears(all[0], all[1], all[2], all[3], all[4], all[5], one[0], one[1], coordinates[0], coordinates[1],
             coordinates[2], NULL);
  mpq_clear(least);
  for (int i = 0; i < 3; ++i) offcenter_center_free(centers[i]);
  offcenter_lattice_free(sampler);
  offcenter_basis_free(basis);
  offcenter_integers_free(vectors);
  offcenter_integers_free(z);
  offcenter_rng_free(rng);
}

/* Three ways to the x with 3·x0 = 2·x1 mod 7. */
static void check_plain_lattices(void) {
  const int64_t generators[] = {7, 0, 0, 7, 2, 3}, parity[] = {3, -2};
  offcenter_integers* arrays[] = {array_of(generators, 6), array_of(generators + 4, 2), array_of(parity, 2)};
  offcenter_basis* bases[3];
  size_t rank, columns, degree;
  int64_t b[4];
  CHECK(offcenter_basis_from_integers(&bases[0], 3, 2, 1, arrays[0]) == OFFCENTER_INVALID_ARGUMENT);
  REFUSED(offcenter_basis_reduced(&bases[0], 2, 2, arrays[0]), INVALID_ARGUMENT, "must be 4");
  OK(offcenter_basis_reduced(&bases[0], 3, 2, arrays[0]));
  OK(offcenter_basis_q_ary(&bases[1], 1, 2, arrays[1], offcenter_double(7)));
  OK(offcenter_basis_q_ary_kernel(&bases[2], 1, 2, arrays[2], offcenter_double(7)));
  for (int i = 0; i < 3; ++i) {
    OK(offcenter_basis_shape(bases[i], &rank, &columns, &degree));
    OK(offcenter_basis_coefficients(bases[i], arrays[i]));
    OK(offcenter_integers_get(arrays[i], b, 4));
    CHECK(rank == 2 && columns == 2 && degree == 1 && labs(b[0] * b[3] - b[1] * b[2]) == 7);
    CHECK((3 * b[0] - 2 * b[1]) % 7 == 0 && (3 * b[2] - 2 * b[3]) % 7 == 0);
    offcenter_basis_free(bases[i]);
    offcenter_integers_free(arrays[i]);
  }
}

static offcenter_verdict verdict_of(offcenter_lattice_check* check) {
  offcenter_report* report;
  offcenter_verdict verdict;
  OK(offcenter_lattice_check_report(&report, check, 1e-6));
  OK(offcenter_report_verdict(report, &verdict));
  offcenter_report_free(report);
  offcenter_lattice_check_free(check);
  return verdict;
}

static void check_rational_lattices(void) {
  const offcenter_number rows[] = {offcenter_text("3/2"), offcenter_double(0.5), offcenter_double(0.5),
                                   offcenter_text("4/3")};
  const offcenter_number covariance[] = {offcenter_double(900), offcenter_double(-500),
                                         offcenter_double(-500), offcenter_double(800)};
  offcenter_basis *basis, *gram;
  offcenter_lattice* sampler;
  offcenter_lattice_check* checks[2];
  offcenter_integers* numerators;
  offcenter_rng* rng = seeded();
  int64_t vector[2];
  mpz_t denominator;
  mpz_init(denominator);
  OK(offcenter_integers_new(&numerators));
  OK(offcenter_basis_from_numbers(&basis, 2, 1, rows));
  OK(offcenter_lattice_new_covariance(&sampler, basis, 2, 1, covariance, NULL, 0));
  REFUSED(offcenter_lattice_sample(sampler, NULL, rng, vector, 2), INVALID_ARGUMENT,
          "offcenter_lattice_sample_fractions");
  OK(offcenter_lattice_sample_fractions(sampler, NULL, 1000, rng, numerators, denominator, NULL, 1));
  CHECK(mpz_cmp_ui(denominator, 6) == 0);
  OK(offcenter_lattice_check_new_covariance(&checks[0], basis, 2, 1, covariance));
  OK(offcenter_lattice_check_new(&checks[1], basis, offcenter_sigma(offcenter_double(20))));
  for (int i = 0; i < 2; ++i) {
    OK(offcenter_lattice_check_add_fractions(checks[i], NULL, 1000, numerators, offcenter_mpz(denominator)));
    CHECK(verdict_of(checks[i]) == (i == 0 ? OFFCENTER_PASS : OFFCENTER_FAIL));
  }
  offcenter_lattice_free(sampler);

  OK(offcenter_basis_from_gram(&gram, 2, rows));
  OK(offcenter_basis_denominator(gram, denominator));
  CHECK(mpz_cmp_ui(denominator, 1) == 0);
  REFUSED(offcenter_lattice_new_covariance(&sampler, gram, 2, 1, covariance, NULL, 0), INVALID_ARGUMENT,
          "Gram matrix");
  offcenter_basis_free(gram);
  offcenter_basis_free(basis);
  offcenter_integers_free(numerators);
  offcenter_rng_free(rng);
  mpz_clear(denominator);
}

static int answer(void* context, const char* stage, size_t done, size_t total) {
  CHECK(strstr(stage, "reducing") != NULL && done <= total);
  CHECK(offcenter_observe(NULL, NULL) == OFFCENTER_INVALID_ARGUMENT);
  return *(int*)context;
}

static void check_progress(void) {
  const int64_t generators[] = {7, 0, 0, 7, 2, 3};
  offcenter_integers* array = array_of(generators, 6);
  offcenter_basis* basis;
  for (int stop = 0; stop < 2; ++stop) {
    OK(offcenter_observe(answer, &stop));
    CHECK(offcenter_basis_reduced(&basis, 3, 2, array) == (stop ? OFFCENTER_INTERRUPTED : OFFCENTER_OK));
    OK(offcenter_observe(NULL, NULL));
    offcenter_basis_free(basis);
  }
  offcenter_integers_free(array);
}

static void check_settings(void) {
  const offcenter_width width = offcenter_sigma(offcenter_double(9));
  const offcenter_setting settings[] = {{"strict", offcenter_double(0)},
                                        {"strict", offcenter_double(1)},
                                        kEnd,
                                        {"security", offcenter_text("39")},
                                        kEnd,
                                        {"speed", offcenter_double(1)},
                                        kEnd};
  offcenter_sampler *named, *usual;
  offcenter_rng* rng = seeded();
  int64_t a[20], b[20];
  OK(offcenter_sampler_new(&named, "ziggurat-hardened", width, settings + 1));
  OK(offcenter_sampler_new(&usual, OFFCENTER_ZIGGURAT_HARDENED, width, NULL));
  OK(offcenter_sample_around(named, offcenter_double(0), rng, a, 20));
  rewind_rng(rng);
  OK(offcenter_sample_around(usual, offcenter_double(0), rng, b, 20));
  CHECK(memcmp(a, b, sizeof a) == 0);
  offcenter_sampler_free(named);
  REFUSED(offcenter_sampler_new(&named, "lazy", width, settings + 1), INVALID_ARGUMENT, "does not apply");
  REFUSED(offcenter_sampler_new(&named, "lazy", width, settings), INVALID_ARGUMENT, "more than once");
  REFUSED(offcenter_sampler_new(&named, "lazy", width, settings + 3), OUT_OF_RANGE, "40 to 256");
  REFUSED(offcenter_sampler_new(&named, "lazy", width, settings + 5), INVALID_ARGUMENT, "'speed'");
  REFUSED(offcenter_sampler_new(&named, "klein", width, NULL), INVALID_ARGUMENT, "'klein'");
  offcenter_sampler_free(usual);
  offcenter_rng_free(rng);
}

static void print_draws(const char* algorithm) {
  offcenter_rng* rng = seeded();
  int64_t out[100];
  if (!is_lattice(algorithm)) {
    offcenter_sampler* sampler;
    OK(offcenter_sampler_new(&sampler, algorithm, offcenter_s(offcenter_text("8.1")), NULL));
    OK(offcenter_sample_around(sampler, offcenter_text(is_centered(algorithm) ? "5" : "1/3"), rng, out, 100));
    offcenter_sampler_free(sampler);
  } else {
    offcenter_basis* basis;
    offcenter_center* coset;
    offcenter_lattice* sampler;
    const offcenter_setting settings[] = {{"r", offcenter_double(4)}, kEnd};
    OK(offcenter_basis_new(&basis, 2, 2, kBasis));
    OK(offcenter_center_coset(&coset, kCoset, 4));
    OK(offcenter_lattice_new(&sampler, algorithm, basis, offcenter_sigma(offcenter_double(100)), settings));
    offcenter_basis_free(basis);
    for (int i = 0; i < 100; i += 4) OK(offcenter_lattice_sample(sampler, coset, rng, out + i, 4));
    offcenter_lattice_free(sampler);
    offcenter_center_free(coset);
  }
  for (int i = 0; i < 100; ++i) printf("%" PRId64 "\n", out[i]);
  offcenter_rng_free(rng);
}

static void print_draws_with_a_covariance(void) {
  const offcenter_number s[] = {offcenter_double(900), offcenter_text("-1/3"), offcenter_text("-1/3"),
                                offcenter_double(400)};
  offcenter_integers* vectors = array_of(NULL, 0);
  offcenter_rng* rng = seeded();
  offcenter_lattice* sampler;
  int64_t out[100];
  CHECK(offcenter_lattice_new_covariance(&sampler, NULL, SIZE_MAX, 1, s, NULL, 0) == OFFCENTER_OUT_OF_RANGE);
  CHECK(offcenter_lattice_new_covariance(&sampler, NULL, 0, 1, s, NULL, 0) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_lattice_new_covariance(&sampler, NULL, 2, 1, s, NULL, 0));
  OK(offcenter_lattice_sample_each(sampler, NULL, 50, rng, vectors, NULL, 1));
  OK(offcenter_integers_get(vectors, out, 100));
  for (int i = 0; i < 100; ++i) printf("%" PRId64 "\n", out[i]);
  offcenter_lattice_free(sampler);
  offcenter_integers_free(vectors);
  offcenter_rng_free(rng);
}

/* Under a limit on memory that a large sampler passes, its set-up fails and a small one still works. */
static void exhaust_memory(void) {
  static int64_t g[1 << 18];
  offcenter_basis* basis;
  offcenter_lattice* sampler = NULL;
  offcenter_status status;
  for (int i = 0; i < 1 << 18; ++i) g[i] = i % 1009 * (i % 997) % 201 - 100;
  status = offcenter_basis_new(&basis, 1, 1 << 18, g);
  if (status == OFFCENTER_OK)
    status = offcenter_lattice_new(&sampler, OFFCENTER_PEIKERT, basis,
                                   offcenter_sigma(offcenter_text("2^70")), NULL);
  REFUSED(status, NO_MEMORY, "out of memory");
  offcenter_basis_free(basis);
  print_draws(OFFCENTER_LAZY);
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
    REFUSED(offcenter_lattice_load(&lattice, from, 0), INVALID_ARGUMENT, "is over the integers");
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

/* One center of int64_t serves both kinds of sampler, in either order, and gives what the same numbers give.
 */
static void check_hidden_centers(int is_coset, int first_in_constant_time) {
  offcenter_number numbers[4];
  offcenter_center* centers[2];
  offcenter_basis* basis;
  offcenter_rng* rng = seeded();
  for (int i = 0; i < 4; ++i) numbers[i] = offcenter_double((double)kCoset[i]);
  OK((is_coset ? offcenter_center_coset : offcenter_center_around_int64)(&centers[0], kCoset, 4));
  OK((is_coset ? offcenter_center_coset_numbers : offcenter_center_around_numbers)(&centers[1], numbers, 4));
  OK(offcenter_basis_new(&basis, 2, 2, kBasis));
  for (int turn = 0; turn < 3; ++turn) {
    const offcenter_setting settings[] = {
        {"constant_time", offcenter_double((turn + first_in_constant_time) % 2)}, kEnd};
    offcenter_lattice* lattice;
    int64_t drawn[2][4];
    OK(offcenter_lattice_new(&lattice, "hybrid", basis, offcenter_sigma(offcenter_double(400)), settings));
    for (int i = 0; i < 2; ++i) {
      rewind_rng(rng);
      OK(offcenter_lattice_sample(lattice, centers[i], rng, drawn[i], 4));
    }
    CHECK(memcmp(drawn[0], drawn[1], sizeof drawn[0]) == 0);
    offcenter_lattice_free(lattice);
  }
  for (int i = 0; i < 2; ++i) offcenter_center_free(centers[i]);
  offcenter_basis_free(basis);
  offcenter_rng_free(rng);
}

int main(int argc, char** argv) {
  if (argc == 4) return reload(argv[2], argv[3], strcmp(argv[1], "verify") == 0);
  for (const char* const* algorithm = kAlgorithms; *algorithm != NULL; ++algorithm) {
    if (argc > 1) {
      if (is(*algorithm, argv[1])) print_draws(*algorithm);
    } else if (is_lattice(*algorithm)) {
      check_lattice(*algorithm, 0);
      check_lattice(*algorithm, 1);
    } else {
      check_integer_sampler(*algorithm, offcenter_s(offcenter_double(8)));
      check_overlaps(*algorithm);
    }
  }
  if (argc == 2 && strcmp(argv[1], "covariance") == 0) print_draws_with_a_covariance();
  if (argc == 2 && strcmp(argv[1], "memory") == 0) exhaust_memory();
  if (argc == 1) {
    check_integer_sampler(OFFCENTER_DYNAMIC, offcenter_sigma(offcenter_text("3.19")));
    check_sources();
    check_new_widths();
    check_bad_numbers();
    check_a_handle_in_the_place_of_its_input();
    check_wide_draws("ziggurat", "-7");
    check_wide_draws("dynamic", "1/3");
    check_batches("peikert");
    check_batches("klein");
    check_plain_lattices();
    check_rational_lattices();
    check_progress();
    check_settings();
    for (int form = 0; form < 4; ++form) check_hidden_centers(form / 2, form % 2);
  }
  flint_cleanup();
  return 0;
}
