/* Linking with -Ofast has the processor flush subnormal numbers. That must change no result. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "offcenter/c/offcenter.h"

enum { kDraws = 3000, kRoom = 1 << 18 };

static int64_t results[2][kRoom];
static int64_t* next;

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "%s (the last message: %s)\n", what, offcenter_message());
  exit(1);
}

static void check(offcenter_status status) { require(status == OFFCENTER_OK, "a call failed"); }

static int flushes(void) {
  static const volatile double tiny = 0x1p-1074;
  return tiny + tiny == 0;
}

static offcenter_rng* new_rng(void) {
  offcenter_rng* rng = NULL;
  check(offcenter_rng_from_seed(&rng, 1));
  return rng;
}

static double center_at(int i, int is_whole) {
  static const double odd[] = {0x1p-1074, -0x1p-1074, -0x1p-1023, 0x1p-1022, 0.5, -0.0, 0x1p45, -0x1p55};
  if (is_whole) return i % 2 != 0 ? odd[5 + i % 3] : i - 1000;
  return i % 2 != 0 ? odd[i / 2 % 8] : i / 7.0 - 100;
}

/* Single draws, which must also be those of a batch. */
static void draw_integers(const char* algorithm, offcenter_width width) {
  const int is_whole = strncmp(algorithm, "ziggurat", 8) == 0;
  static double centers[kDraws];
  static int64_t batch[kDraws];
  offcenter_sampler* sampler = NULL;
  offcenter_rng* rng = new_rng();
  check(offcenter_sampler_new(&sampler, algorithm, width, NULL));
  for (int i = 0; i < kDraws; ++i) {
    centers[i] = center_at(i, is_whole);
    check(offcenter_sample(sampler, centers[i], rng, next++));
  }
  check(offcenter_rng_seek(rng, 0, 0));
  check(offcenter_sample_each(sampler, centers, rng, batch, kDraws));
  require(memcmp(batch, next - kDraws, sizeof batch) == 0, "single draws differ from a batch");
  require(offcenter_sample(sampler, NAN, rng, batch) == OFFCENTER_INVALID_ARGUMENT, "NaN is taken");
  require(offcenter_sample(sampler, 0x1p64, rng, batch) == OFFCENTER_OUT_OF_RANGE, "2^64 is taken");
  *next++ = offcenter_sample(sampler, 0x1p-1074, rng, batch);
  *next++ = offcenter_sample_around(sampler, offcenter_double(-0x1p-1074), rng, batch, 2);
  offcenter_sampler_free(sampler);
  offcenter_rng_free(rng);
}

/* In calls of 1 to 12 draws, which overwrite their centers. */
static void draw_at_widths(int is_s) {
  static const double some[] = {0.3, 0.99, 1, 1.3, 2.6, 1e6, 0x1p31, 0x1p45};
  static double widths[kDraws];
  static union {
    double centers[kDraws];
    int64_t draws[kDraws];
  } shared;
  offcenter_status (*sample)(const offcenter_dynamic*, const double*, const double*, offcenter_rng*, int64_t*,
                             size_t) = is_s ? offcenter_dynamic_sample_s : offcenter_dynamic_sample_sigma;
  offcenter_dynamic* sampler = NULL;
  offcenter_rng* rng = new_rng();
  check(offcenter_dynamic_new(&sampler));
  for (int i = 0; i < kDraws; ++i) {
    widths[i] = some[i / 16 % 8];
    shared.centers[i] = center_at(i, 0);
  }
  check(sample(sampler, widths, shared.centers, rng, next, kDraws));
  check(offcenter_rng_seek(rng, 0, 0));
  for (int i = 0, count = 1; i < kDraws; i += count, count = count % 12 + 1) {
    if (count > kDraws - i) count = kDraws - i;
    check(sample(sampler, widths + i, shared.centers + i, rng, shared.draws + i, count));
  }
  require(memcmp(shared.draws, next, sizeof shared) == 0, "short calls differ from a batch");
  next += kDraws;
  const double narrow[] = {3, 0x1p-1074};
  require(sample(sampler, narrow, narrow, rng, shared.draws, 2) == OFFCENTER_OUT_OF_RANGE &&
              strncmp(offcenter_message(), "element 1: ", 11) == 0,
          "a subnormal width is not refused as too narrow");
  offcenter_dynamic_free(sampler);
  offcenter_rng_free(rng);
}

/* A vector's key has every bit of its center. */
static void draw_vectors(const char* algorithm) {
  const int64_t g[] = {3, -1, 0, 2};
  const double c[] = {0x1p-1074, 1, -0x1p-1030, 0};
  offcenter_number numbers[4];
  offcenter_basis* basis = NULL;
  offcenter_lattice* lattice = NULL;
  offcenter_center* centers[3];
  offcenter_rng* rng = new_rng();
  check(offcenter_basis_new(&basis, 1, 4, g));
  check(offcenter_lattice_new(&lattice, algorithm, basis, offcenter_sigma(offcenter_double(1000)), NULL));
  for (int i = 0; i < 4; ++i) numbers[i] = offcenter_double(c[i]);
  check(offcenter_center_around(&centers[0], c, 4));
  check(offcenter_center_around_numbers(&centers[1], numbers, 4));
  numbers[1] = offcenter_text("1/3");
  check(offcenter_center_around_numbers(&centers[2], numbers, 4));
  for (int i = 0; i < 3; ++i, next += 4) {
    check(offcenter_lattice_sample(lattice, centers[i], rng, next, 4));
    offcenter_center_free(centers[i]);
  }
  offcenter_lattice_free(lattice);
  offcenter_basis_free(basis);
  offcenter_rng_free(rng);
}

/* At 38 sigma they are subnormal. */
static void find_probabilities(void) {
  double p[2];
  offcenter_law* law = NULL;
  check(offcenter_law_new(&law, offcenter_sigma(offcenter_double(1)), offcenter_double(0)));
  check(offcenter_law_pmf(law, offcenter_double(38), &p[0]));
  check(offcenter_law_cdf(law, offcenter_double(-38), &p[1]));
  memcpy(next, p, sizeof p);
  next += 2;
  offcenter_law_free(law);
}

static void record(int64_t* out) {
  static const char* const algorithms[] = {"twin",        "lazy",   "taylor", "ziggurat", "ziggurat-hardened",
                                           "isochronous", "dynamic"};
  static const char* const widths[] = {"0.3", "0.5", "1.3", "1e12"};
  next = out;
  for (int i = 0; i < 7; ++i) draw_integers(algorithms[i], offcenter_sigma(offcenter_double(1.5)));
  for (int i = 0; i < 4; ++i) {
    draw_integers("dynamic", offcenter_sigma(offcenter_text(widths[i])));
    draw_integers("dynamic", offcenter_s(offcenter_text(widths[i])));
  }
  draw_at_widths(0);
  draw_at_widths(1);
  draw_vectors("peikert");
  draw_vectors("klein");
  find_probabilities();
}

int main(void) {
  require(flushes(), "-Ofast has not set the mode");
  record(results[0]);
  require(flushes(), "the library has changed the program's mode");
  fesetenv(FE_DFL_ENV);
  require(!flushes(), "the mode cannot be reset");
  record(results[1]);
  require(memcmp(results[0], results[1], sizeof results[0]) == 0, "flushing changes a result");
  return 0;
}
