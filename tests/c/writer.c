/* A C99 user of NTRU keys, checks, laws and exports. It checks refusals itself, and leaves in the current
 * folder one file for each result, which tests/c/writer_test.py compares with the command's. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"
#include "offcenter/c/check.h"
#include "offcenter/c/ntru.h"

/* `call` makes `text`. */
#define WRITE(name, call) (OK(call), write_text(name))

enum { kN = 16, kPreimageSize = 2 * kN, kQ = 257, kTargets = 5, kAllTargets = kTargets * kN, kSamples = 400 };

static char* text;
static offcenter_rng* rng;
static offcenter_integers *a, *b;
static uint8_t seed[32];
static mpq_t x, y;

static FILE* create(const char* name) {
  FILE* file = fopen(name, "w");
  CHECK(file != NULL);
  return file;
}

static void write_text(const char* name) {
  FILE* file = create(name);
  fputs(text, file);
  fclose(file);
  offcenter_string_free(text);
}

static void write_number(const char* name, mpq_srcptr number) {
  FILE* file = create(name);
  mpq_out_str(file, 10, number);
  fclose(file);
}

static offcenter_words view(const offcenter_integers* integers) {
  offcenter_words words;
  OK(offcenter_integers_view(integers, &words));
  return words;
}

static int64_t* copy(const offcenter_integers* integers) {
  int64_t* values = malloc(view(integers).count * sizeof *values);
  OK(offcenter_integers_get(integers, values, view(integers).count));
  return values;
}

static void write_rows(const char* name, const offcenter_integers* integers, size_t length) {
  FILE* file = create(name);
  int64_t* values = copy(integers);
  for (size_t i = 0; i < view(integers).count; ++i)
    fprintf(file, "%lld%c", (long long)values[i], (i + 1) % length == 0 ? '\n' : ' ');
  free(values);
  fclose(file);
}

/* Whether b is the part of a from `first` on. */
static int is_part(size_t first) {
  int64_t *all = copy(a), *part = copy(b);
  const size_t count = view(b).count;
  const int same = first + count <= view(a).count && memcmp(all + first, part, count * sizeof *part) == 0;
  free(all);
  free(part);
  return same;
}

static void rewind_rng(void) { OK(offcenter_rng_seek(rng, 0, 0)); }

static offcenter_width sigma(const char* number) { return offcenter_sigma(offcenter_text(number)); }

/* Writes the report and frees it. */
static offcenter_verdict conclude(const char* name, offcenter_report* report) {
  offcenter_verdict verdict;
  OK(offcenter_report_verdict(report, &verdict));
  WRITE(name, offcenter_report_text(&text, report));
  offcenter_report_free(report);
  return verdict;
}

static void ntru_keys(void) {
  offcenter_ntru_key *key, *open, *other;
  offcenter_ntru_shape shape;
  rewind_rng();
  OK(offcenter_ntru_key_generate(&key, kN, kQ, rng));
  OK(offcenter_ntru_key_public(&open, key));
  OK(offcenter_ntru_key_save(key, "key"));
  OK(offcenter_ntru_key_save(open, "public"));
  OK(offcenter_ntru_key_shape(key, &shape));
  CHECK(shape.degree == kN && shape.q == kQ && shape.is_secret);

  OK(offcenter_ntru_key_trapdoor(key, a));
  REFUSED(offcenter_ntru_key_new(&other, kQ + 2, a), INVALID_ARGUMENT, "q");
  CHECK(other == NULL);
  OK(offcenter_ntru_key_new(&other, kQ, a));
  OK(offcenter_ntru_key_json(&text, other));
  offcenter_ntru_key_free(other);
  REFUSED(offcenter_ntru_key_parse(&other, text, strlen(text) / 2), PARSE_ERROR, "JSON");
  OK(offcenter_ntru_key_parse(&other, text, strlen(text)));
  offcenter_string_free(text);
  WRITE("key.rebuilt", offcenter_ntru_key_json(&text, other));
  offcenter_ntru_key_free(other);

  OK(offcenter_ntru_key_h(open, a));
  OK(offcenter_ntru_key_new_public(&other, kQ, a));
  OK(offcenter_ntru_key_json(&text, other));
  offcenter_ntru_key_free(other);
  OK(offcenter_ntru_key_parse_public(&other, text, strlen(text)));
  offcenter_string_free(text);
  WRITE("public.rebuilt", offcenter_ntru_key_json(&text, other));
  OK(offcenter_ntru_key_shape(other, &shape));
  CHECK(!shape.is_secret);
  offcenter_ntru_key_free(other);

  REFUSED(offcenter_ntru_key_trapdoor(open, a), INVALID_ARGUMENT, "public key");
  OK(offcenter_integers_set(a, (const int64_t[]){1, 2, 3}, 3));
  REFUSED(offcenter_ntru_key_new(&other, kQ, a), INVALID_ARGUMENT, "4N");
  REFUSED(offcenter_ntru_key_generate(&other, 8192, kQ, rng), OUT_OF_RANGE, "4096");
  REFUSED(offcenter_ntru_key_load(&other, "absent"), SYSTEM_ERROR, "cannot read absent");
  REFUSED(offcenter_ntru_key_load(&other, "."), SYSTEM_ERROR, "cannot read .");
  REFUSED(offcenter_ntru_key_load(&other, "public"), PARSE_ERROR, "public key");
  REFUSED(offcenter_ntru_key_json(&text, NULL), INVALID_ARGUMENT, "key is NULL");
  CHECK(text == NULL);
  offcenter_ntru_key_free(open);
  offcenter_ntru_key_free(key);
}

static void verify_preimage(const offcenter_ntru_key* open, const int64_t* target) {
  int valid;
  OK(offcenter_ntru_key_verify(open, target, b, offcenter_double(2000), &valid));
  CHECK(valid);
  OK(offcenter_ntru_key_verify(open, target, b, offcenter_double(100), &valid));
  CHECK(!valid);
  OK(offcenter_ntru_key_verify(open, target + 1, b, offcenter_double(2000), &valid));
  CHECK(!valid);
  valid = 1;
  REFUSED(offcenter_ntru_key_verify(open, NULL, b, offcenter_double(2000), &valid), INVALID_ARGUMENT,
          "target");
  CHECK(!valid);
  OK(offcenter_ntru_key_image(open, b, b));
  OK(offcenter_integers_set(a, target, kN));
  CHECK(view(b).count == kN && is_part(0));
}

/* `other` is a sampler under the key without the key's own parameters. */
static void extract(const offcenter_trapdoor_key* key, const offcenter_trapdoor* other) {
  const char* const messages[] = {"alice", "bob"};
  const size_t sizes[] = {5, 3};
  offcenter_trapdoor* sampler;
  offcenter_trapdoor_figures figures;
  int64_t target[kN];
  uint8_t own[32];
  int valid;
  REFUSED(offcenter_trapdoor_extract(other, NULL, messages, sizes, 2, b, 1), INVALID_ARGUMENT,
          "own parameters");
  OK(offcenter_trapdoor_new(&sampler, key, NULL, NULL));
  OK(offcenter_trapdoor_save(sampler, "saved", 0));
  REFUSED(offcenter_trapdoor_key_save(key, "saved", 0), INVALID_ARGUMENT, "secret key");
  offcenter_trapdoor_free(sampler);
  OK(offcenter_trapdoor_load(&sampler, "saved", 1));
  OK(offcenter_trapdoor_extract(sampler, NULL, messages, sizes, 2, b, 2));
  write_rows("extracted", b, kPreimageSize);
  const int64_t last = (int64_t)view(b).data[2 * kPreimageSize - 1];
  OK(offcenter_trapdoor_key_target(key, NULL, "bob", 3, target, kN));
  OK(offcenter_trapdoor_seed(sampler, own));
  OK(offcenter_trapdoor_derandomized(sampler, NULL, target, 1, own, b, 1));
  CHECK((int64_t)view(b).data[kPreimageSize - 1] == last);
  OK(offcenter_trapdoor_get_figures(sampler, NULL, &figures));
  OK(offcenter_trapdoor_key_verify(key, NULL, target, b, offcenter_double(2 * figures.expected_norm),
                                   &valid));
  CHECK(valid && figures.rough_hardness_bits < 40 && figures.distance_log2 <= -128);
  offcenter_trapdoor_free(sampler);
}

static void ntru_preimages(void) {
  const offcenter_setting smoothing = {"smoothing", offcenter_text("2^-36")};
  const offcenter_setting stray = {"rectangles", offcenter_double(8)};
  int64_t targets[kAllTargets];
  offcenter_ntru_key *key, *open;
  offcenter_ntru* sampler;
  offcenter_lattice* lattice;
  offcenter_basis* basis;
  double norm;
  int valid;
  for (int i = 0; i < kAllTargets; ++i) targets[i] = (i * i * 37 + 11) % kQ;
  OK(offcenter_integers_set(a, targets, kAllTargets));
  write_rows("targets", a, kN);
  OK(offcenter_ntru_key_load(&key, "key"));
  OK(offcenter_ntru_key_load_public(&open, "public"));

  OK(offcenter_ntru_published_sigma("klein", key, &smoothing, 1, x));
  write_number("published", x);
  OK(offcenter_ntru_least_sigma("klein", key, &smoothing, 1, x));
  write_number("least", x);
  OK(offcenter_ntru_key_basis(&basis, key));
  const offcenter_setting listed[2] = {smoothing};
  OK(offcenter_lattice_least_sigma("klein", basis, listed, y));
  CHECK(mpq_equal(x, y));
  offcenter_basis_free(basis);
  REFUSED(offcenter_ntru_new(&sampler, "hybrid", key, sigma("5"), NULL, 0), OUT_OF_RANGE, "sigma");
  REFUSED(offcenter_ntru_new(&sampler, "hybrid", open, sigma("100"), NULL, 0), INVALID_ARGUMENT,
          "public key");
  REFUSED(offcenter_ntru_new(&sampler, "lazy", key, sigma("100"), NULL, 0), INVALID_ARGUMENT, "klein");
  REFUSED(offcenter_ntru_new(&sampler, "klein", key, sigma("100"), &stray, 1), INVALID_ARGUMENT,
          "rectangles");

  OK(offcenter_ntru_new(&sampler, "klein", key, sigma("100"), &smoothing, 1));
  OK(offcenter_ntru_derandomized(sampler, targets, kTargets, seed, a, 2));
  write_rows("klein", a, kPreimageSize);
  OK(offcenter_ntru_lattice(&lattice, sampler));
  WRITE("klein.described", offcenter_lattice_describe(&text, lattice));
  WRITE("trapdoor.described", offcenter_trapdoor_describe(&text, sampler));
  offcenter_lattice_free(lattice);
  extract(key, sampler);
  offcenter_ntru_free(sampler);

  OK(offcenter_ntru_new(&sampler, "hybrid", key, sigma("100"), NULL, 0));
  OK(offcenter_ntru_expected_norm(sampler, &norm));
  CHECK(fabs(norm * norm - 1e4 * 2 * kN) < 1e-6);
  /* The targets are the result's own words. */
  OK(offcenter_integers_set(a, targets, kAllTargets));
  OK(offcenter_ntru_derandomized(sampler, (const int64_t*)view(a).data, kTargets, seed, a, 1));
  write_rows("hybrid", a, kPreimageSize);
  rewind_rng();
  OK(offcenter_ntru_sample(sampler, targets, kTargets, rng, a, 2));
  rewind_rng();
  for (size_t i = 0; i < kTargets; ++i) {
    OK(offcenter_ntru_sample(sampler, targets + i * kN, 1, rng, b, 1));
    CHECK(is_part(kPreimageSize * i));
  }
  OK(offcenter_ntru_sample(sampler, targets, 1, rng, b, 1));
  CHECK(!is_part(0));
  verify_preimage(open, targets);
  OK(offcenter_ntru_sample(sampler, NULL, 0, rng, a, 1));
  CHECK(view(a).count == 0);
  REFUSED(offcenter_ntru_sample(sampler, targets, SIZE_MAX, rng, a, 1), OUT_OF_RANGE, "2^32");
  REFUSED(offcenter_ntru_derandomized(sampler, targets, 1, NULL, a, 1), INVALID_ARGUMENT, "NULL");
  offcenter_ntru_free(sampler);

  OK(offcenter_ntru_new(&sampler, "hybrid", key, sigma("2^80"), NULL, 0));
  OK(offcenter_ntru_sample(sampler, targets, 1, rng, a, 1));
  OK(offcenter_ntru_key_verify(open, targets, a, offcenter_text("2^84"), &valid));
  CHECK(valid);
  OK(offcenter_ntru_key_verify(open, targets, a, offcenter_text("2^80"), &valid));
  CHECK(!valid);
  offcenter_ntru_free(sampler);
  offcenter_ntru_key_free(open);
  offcenter_ntru_key_free(key);
}

static void laws_and_keys(void) {
  const offcenter_number two = offcenter_double(2);
  offcenter_law* law;
  double p[3];
  uint8_t derived[32];
  OK(offcenter_law_new(&law, sigma("3"), offcenter_text("1/4")));
  OK(offcenter_law_pmf(law, two, &p[0]));
  OK(offcenter_law_cdf(law, two, &p[1]));
  OK(offcenter_law_tail(law, two, &p[2]));
  FILE* file = create("law");
  fprintf(file, "%.17g %.17g %.17g", p[0], p[1], p[2]);
  OK(offcenter_law_pmf_mpq(law, two, 200, x));
  gmp_fprintf(file, " %Qd", x);
  OK(offcenter_law_cdf_mpq(law, two, 200, x));
  OK(offcenter_law_tail_mpq(law, two, 200, y));
  gmp_fprintf(file, " %Qd %Qd", x, y);
  fclose(file);
  REFUSED(offcenter_law_pmf(law, offcenter_double(0.5), p), INVALID_ARGUMENT, "integer");
  REFUSED(offcenter_law_cdf_mpq(law, two, 0, x), OUT_OF_RANGE, "bits");
  offcenter_law_free(law);
  REFUSED(offcenter_law_new(&law, sigma("0.01"), two), OUT_OF_RANGE, "0.1");

  OK(offcenter_key_from_system(derived));
  CHECK(memcmp(derived, seed, 32) != 0);
  memcpy(derived, seed, 32);
  OK(offcenter_key_derive(derived, "worker", "ab", 2, 3, derived));
  file = create("derived");
  for (int i = 0; i < 32; ++i) fprintf(file, "%02x", derived[i]);
  fclose(file);
  REFUSED(offcenter_key_from_hex("xyz", derived), PARSE_ERROR, "hex");
}

static void integer_samplers(void) {
  const offcenter_setting bits[] = {{"fraction_bits", offcenter_double(2)},
                                    {"security", offcenter_double(64)}};
  offcenter_sampler* sampler;
  OK(offcenter_sampler_new(&sampler, OFFCENTER_LAZY, sigma("3"), NULL));
  OK(offcenter_sampler_quantile(sampler, offcenter_text("1/2"), "f8", mpq_numref(x)));
  mpz_set_ui(mpq_denref(x), 1);
  write_number("quantile", x);
  REFUSED(offcenter_sampler_quantile(sampler, offcenter_double(0), "0.5", mpq_numref(x)), PARSE_ERROR, "hex");
  WRITE("lazy.described", offcenter_sampler_describe(&text, sampler));
  WRITE("lazy.text", offcenter_sampler_export_text(&text, sampler));
  REFUSED(offcenter_sampler_export_c(&text, sampler, NULL), INVALID_ARGUMENT, "ziggurat-hardened");
  offcenter_sampler_free(sampler);

  OK(offcenter_sampler_new(&sampler, OFFCENTER_ZIGGURAT_HARDENED, sigma("3"), NULL));
  WRITE("hardened.c", offcenter_sampler_export_c(&text, sampler, "noise"));
  REFUSED(offcenter_sampler_quantile(sampler, offcenter_double(0), "8", mpq_numref(x)), INVALID_ARGUMENT,
          "no quantile");
  offcenter_sampler_free(sampler);

  WRITE("core", offcenter_hardware_export(&text, "cdt", sigma("3"), "noise", bits, 2));
  REFUSED(offcenter_hardware_export(&text, "ziggurat", sigma("3"), NULL, bits, 1), INVALID_ARGUMENT,
          "fraction_bits");
  REFUSED(offcenter_hardware_export(&text, "lazy", sigma("3"), NULL, NULL, 0), INVALID_ARGUMENT, "rejection");
}

/* Samples at σ = `drawn`, held against σ = `claimed`. */
static offcenter_verdict check_integers(const char* drawn, const char* claimed, size_t count) {
  offcenter_sampler* sampler;
  offcenter_law* law;
  offcenter_integer_check* check;
  offcenter_report* report;
  OK(offcenter_sampler_new(&sampler, OFFCENTER_DYNAMIC, sigma(drawn), NULL));
  OK(offcenter_sample_integers(sampler, offcenter_double(0), rng, a, count));
  write_rows("integers", a, 1);
  OK(offcenter_law_new(&law, sigma(claimed), offcenter_double(0)));
  OK(offcenter_integer_check_new(&check, law));
  offcenter_law_free(law);
  REFUSED(offcenter_integer_check_report(&report, check, 1e-6), INVALID_ARGUMENT, "no samples");
  OK(offcenter_integer_check_add(check, a));
  REFUSED(offcenter_integer_check_report(&report, check, 0.9), OUT_OF_RANGE, "0.5");
  OK(offcenter_integer_check_report(&report, check, 1e-6));
  WRITE("integers.svg", offcenter_report_svg(&text, report));
  offcenter_integer_check_free(check);
  offcenter_sampler_free(sampler);
  return conclude("integers.report", report);
}

/* The vectors in a, all held against one center. */
static offcenter_verdict check_vectors(const offcenter_basis* basis, offcenter_center* center,
                                       int derandomized) {
  offcenter_center* centers[kSamples];
  offcenter_lattice_check* check;
  offcenter_report* report;
  for (int i = 0; i < kSamples; ++i) centers[i] = center;
  OK(offcenter_lattice_check_new(&check, basis, sigma("100")));
  REFUSED(offcenter_lattice_check_add(check, NULL, kSamples + 1, a, 0), INVALID_ARGUMENT,
          "number of integers");
  OK(offcenter_lattice_check_add(check, centers, kSamples, a, derandomized));
  OK(offcenter_lattice_check_report(&report, check, 1e-6));
  offcenter_lattice_check_free(check);
  return conclude("vectors.report", report);
}

static void lattices(void) {
  offcenter_basis* basis;
  offcenter_lattice* lattice;
  offcenter_center* coset;
  offcenter_perturbation* perturbation;
  rewind_rng();
  OK(offcenter_basis_table1(&basis, 16, rng, x, y));
  CHECK(mpq_cmp_ui(y, 4, 1) == 0);
  OK(offcenter_lattice_new(&lattice, OFFCENTER_PEIKERT, basis, offcenter_sigma(offcenter_mpq(x)), NULL));
  OK(offcenter_lattice_sample_each(lattice, NULL, 2, rng, a, NULL, 1));
  write_rows("table1", a, 16);
  offcenter_lattice_free(lattice);
  offcenter_basis_free(basis);
  REFUSED(offcenter_basis_table1(&basis, 12, rng, NULL, NULL), INVALID_ARGUMENT, "power of two");

  OK(offcenter_basis_new(&basis, 1, 4, (const int64_t[]){3, -1, 0, 2}));
  OK(offcenter_center_coset(&coset, (const int64_t[]){1, 0, 0, 0}, 4));
  OK(offcenter_lattice_new(&lattice, OFFCENTER_PEIKERT, basis, sigma("100"), NULL));
  WRITE("ideal.text", offcenter_lattice_export_text(&text, lattice));
  OK(offcenter_lattice_sample_each(lattice, NULL, kSamples, rng, a, NULL, 1));
  write_rows("vectors", a, 4);
  CHECK(check_vectors(basis, coset, 0) == OFFCENTER_FAIL);
  CHECK(check_vectors(basis, NULL, 1) == OFFCENTER_INCONCLUSIVE);
  CHECK(check_vectors(basis, NULL, 0) == OFFCENTER_PASS);

  OK(offcenter_lattice_perturb(&perturbation, lattice, rng));
  REFUSED(offcenter_lattice_complete(lattice, coset, perturbation, a, a), INVALID_ARGUMENT, "two arrays");
  OK(offcenter_lattice_complete(lattice, coset, perturbation, a, b));
  write_rows("completed", a, 4);
  write_rows("completed.coordinates", b, 4);
  REFUSED(offcenter_lattice_complete(lattice, NULL, perturbation, a, NULL), INVALID_ARGUMENT, "already used");
  offcenter_perturbation_free(perturbation);
  offcenter_lattice_free(lattice);
  offcenter_center_free(coset);
  offcenter_basis_free(basis);
}

static void gadget_check(void) {
  static int64_t targets[4 * kSamples + 1];
  offcenter_ring* ring;
  offcenter_gadget_key* key;
  offcenter_gadget* sampler;
  OK(offcenter_ring_new(&ring, 4, kQ));
  OK(offcenter_ring_uniform(ring, rng, targets, kSamples));
  OK(offcenter_integers_set(a, targets, (size_t)4 * kSamples));
  write_rows("gadget.targets", a, 4);
  OK(offcenter_gadget_key_generate(&key, 4, kQ, 1, 4, NULL, rng));
  OK(offcenter_gadget_key_save(key, "gadget.key"));
  OK(offcenter_gadget_new(&sampler, key, sigma("2000"), NULL, NULL, 0));
  OK(offcenter_gadget_sample(sampler, NULL, targets, kSamples, rng, a, 1));
  write_rows("gadget", a, view(a).count / kSamples);
  for (int shift = 1; shift >= 0; --shift) {
    offcenter_gadget_check* check;
    offcenter_report* report;
    OK(offcenter_gadget_check_new(&check, key, sigma("2000"), NULL));
    REFUSED(offcenter_gadget_check_add(check, NULL, targets, 1, a), INVALID_ARGUMENT, "number of integers");
    OK(offcenter_gadget_check_add(check, NULL, targets + shift, kSamples, a));
    OK(offcenter_gadget_check_report(&report, check, 1e-6));
    CHECK((conclude("gadget.report", report) == OFFCENTER_FAIL) == shift);
    offcenter_gadget_check_free(check);
  }
  offcenter_gadget_free(sampler);
  offcenter_gadget_key_free(key);
  offcenter_ring_free(ring);
}

static void approximate_check(void) {
  enum { kCount = 200, kLength = 4 * (2 + 3) };
  static int64_t targets[4 * kCount], x[kLength * kCount];
  const int64_t q = 1 << 30;
  const offcenter_gadget_form form = {4, 1, &q, 1, 64, 2, NULL, 0};
  const offcenter_setting settings[] = {{"first_sigma", offcenter_double(1e6)}, {NULL, offcenter_double(0)}};
  const offcenter_width width = sigma("20000"), first = sigma("1e6");
  offcenter_gadget_key* key;
  offcenter_gadget* sampler;
  for (int i = 0; i < 4 * kCount; ++i) targets[i] = i;
  OK(offcenter_gadget_key_generate_form(&key, &form, NULL, NULL, NULL, rng));
  OK(offcenter_gadget_new(&sampler, key, width, NULL, settings, 1));
  OK(offcenter_gadget_sample(sampler, NULL, targets, kCount, rng, a, 1));
  OK(offcenter_integers_get(a, x, (size_t)kLength * kCount));
  for (size_t i = 0; i < kCount; ++i)
    memmove(x + (kLength - 4) * i, x + kLength * i + 4, (kLength - 4) * sizeof *x);
  OK(offcenter_integers_set(a, x, (size_t)(kLength - 4) * kCount));
  for (int is_told = 0; is_told < 2; ++is_told) {
    offcenter_gadget_check* check;
    offcenter_report* report;
    OK(offcenter_gadget_check_new_first(&check, key, width, NULL, is_told ? &first : NULL));
    OK(offcenter_gadget_check_add_approximate(check, NULL, targets, kCount, a));
    OK(offcenter_gadget_check_report(&report, check, 1e-6));
    CHECK(conclude("approximate.report", report) == (is_told ? OFFCENTER_PASS : OFFCENTER_FAIL));
    offcenter_gadget_check_free(check);
  }
  offcenter_gadget_free(sampler);
  offcenter_gadget_key_free(key);
}

int main(void) {
  mpq_inits(x, y, NULL);
  OK(offcenter_key_from_hex("1f", seed));
  OK(offcenter_rng_from_key(&rng, seed));
  OK(offcenter_integers_new(&a));
  OK(offcenter_integers_new(&b));
  ntru_keys();
  ntru_preimages();
  laws_and_keys();
  integer_samplers();
  /* Seeded. Under a new seed, each of the checks that should pass would fail with a chance of 1e-6. */
  CHECK(check_integers("6", "3", kSamples) == OFFCENTER_FAIL);
  CHECK(check_integers("3", "3", 10) == OFFCENTER_INCONCLUSIVE);
  CHECK(check_integers("3", "3", kSamples) == OFFCENTER_PASS);
  lattices();
  gadget_check();
  approximate_check();
  offcenter_integers_free(a);
  offcenter_integers_free(b);
  offcenter_rng_free(rng);
  mpq_clears(x, y, NULL);
  return 0;
}
