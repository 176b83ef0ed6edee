/* A user's program, written against release 2. It runs in a folder with that release's stored files. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <offcenter/c/check.h>
#include <offcenter/c/gadget.h>
#include <offcenter/c/ntru.h>
#include <offcenter/c/offcenter.h>
#include <offcenter/c/polynomials.h>

#include "stored/noise.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define check(status) check_line(status, __LINE__)

static offcenter_rng* rng;
static offcenter_integers *x, *y;
static uint8_t seed[32];
static mpq_t sigma;

static void check_line(offcenter_status status, int line) {
  if (status == OFFCENTER_OK) return;
  fprintf(stderr, "line %d: %s\n", line, offcenter_message());
  exit(1);
}

static size_t length(const offcenter_integers* integers) {
  offcenter_words words;
  check(offcenter_integers_view(integers, &words));
  return words.count;
}

static void show_words(const char* label, const int64_t* values, size_t count) {
  printf("%s:", label);
  for (size_t i = 0; i < count; ++i) printf(" %" PRId64, values[i]);
  printf("\n");
}

static void show(const char* label, const offcenter_integers* integers) {
  int64_t values[256];
  check(offcenter_integers_get(integers, values, length(integers)));
  show_words(label, values, length(integers));
}

static void show_text(const char* label, char* text, const char* part) {
  printf("%s: %d\n", label, strstr(text, part) != NULL);
  offcenter_string_free(text);
}

static void show_report(offcenter_report* report) {
  offcenter_verdict verdict;
  char* text;
  check(offcenter_report_verdict(report, &verdict));
  printf("verdict: %d\n", (int)verdict);
  check(offcenter_report_text(&text, report));
  show_text("text", text, "PASS");
  check(offcenter_report_svg(&text, report));
  show_text("chart", text, "<svg");
  offcenter_report_free(report);
}

static offcenter_width width(const char* text) { return offcenter_sigma(offcenter_text(text)); }

static const uint8_t* take(void* buffer, size_t count) {
  check(offcenter_rng_bytes(rng, buffer, count));
  return buffer;
}

static void integers(void) {
  offcenter_sampler* sampler;
  char* text;
  const offcenter_setting few[] = {{"rectangles", offcenter_double(16)}, {NULL}};
  const uint64_t moduli[] = {12289, 40961};
  int64_t out[6];
  check(offcenter_sampler_new(&sampler, "ziggurat", width("2^100"), few));
  check(offcenter_sample_integers(sampler, offcenter_text("-1e40"), rng, x, 3));
  check(offcenter_integers_residues(x, moduli, 2, out, 6));
  show_words("residues", out, 6);
  check(offcenter_integers_reduce(x, offcenter_text("2^60")));
  show("reduced", x);
  offcenter_sampler_free(sampler);

  const offcenter_setting forms[][2] = {{{"two_path", offcenter_double(1)}, {NULL}},
                                        {{"strict", offcenter_double(1)}, {NULL}}};
  for (size_t i = 0; i < COUNT(forms); ++i) {
    check(offcenter_sampler_new(&sampler, "ziggurat-hardened", width("215"), forms[i]));
    check(offcenter_sample_integers(sampler, offcenter_double(0), rng, x, 4));
    show("hardened", x);
    check(offcenter_sampler_export_c(&text, sampler, "noise"));
    show_text("header", text, "noise_sample");
    offcenter_sampler_free(sampler);
  }
  uint8_t buffer[46];
  printf("exported: %d\n", (int)rand_sample(take, buffer));
  const offcenter_setting core[] = {{"security", offcenter_double(40)}, {"strict", offcenter_double(1)}};
  check(offcenter_hardware_export(&text, "rejection", width("2"), NULL, core, 2));
  show_text("core", text, "module offcenter_gaussian");

  mpz_t z;
  mpz_init(z);
  check(offcenter_sampler_new(&sampler, "lazy", width("3"), NULL));
  check(offcenter_sampler_quantile(sampler, offcenter_text("1/2"), "c", z));
  gmp_printf("quantile: %Zd\n", z);
  mpz_clear(z);
  check(offcenter_sampler_describe(&text, sampler));
  show_text("description", text, "sampler: lazy\n");
  check(offcenter_sampler_export_text(&text, sampler));
  show_text("export", text, "algorithm: lazy\n");

  offcenter_law* law;
  offcenter_integer_check* test;
  offcenter_report* report;
  double p[3];
  check(offcenter_law_new(&law, width("3"), offcenter_double(0.5)));
  check(offcenter_law_pmf(law, offcenter_double(1), &p[0]));
  check(offcenter_law_cdf(law, offcenter_double(1), &p[1]));
  check(offcenter_law_tail(law, offcenter_double(60), &p[2]));
  check(offcenter_law_pmf_mpq(law, offcenter_double(2), 100, sigma));
  printf("law: %.10g %.10g %.10g %.10g\n", p[0], p[1], p[2], mpq_get_d(sigma));
  check(offcenter_sample_integers(sampler, offcenter_double(0.5), rng, x, 1000));
  check(offcenter_integer_check_new(&test, law));
  check(offcenter_integer_check_add(test, x));
  check(offcenter_integer_check_report(&report, test, 1e-6));
  show_report(report);
  offcenter_integer_check_free(test);
  offcenter_law_free(law);
  offcenter_sampler_free(sampler);
}

static void lattices(void) {
  const int64_t a[] = {1, 0, 30, 57, 0, 1, 81, 12}, shift[] = {5, 0, -1, 0};
  const double point[] = {0.5, 1e6, -3, 0};
  offcenter_basis* bases[4];
  offcenter_center* centers[3] = {NULL};
  offcenter_lattice* lattice;
  size_t rank, columns, degree;
  double bound;
  check(offcenter_integers_set(x, a, COUNT(a)));
  check(offcenter_basis_from_integers(&bases[0], 2, 4, 1, x));
  check(offcenter_basis_q_ary(&bases[1], 2, 4, x, offcenter_double(97)));
  check(offcenter_basis_q_ary_kernel(&bases[2], 2, 4, x, offcenter_double(97)));
  check(offcenter_basis_reduced(&bases[3], 2, 4, x));
  check(offcenter_basis_shape(bases[3], &rank, &columns, &degree));
  printf("reduced: %zu %zu %zu\n", rank, columns, degree);
  offcenter_basis_free(bases[3]);
  check(offcenter_basis_table1(&bases[3], 4, rng, sigma, NULL));
  check(offcenter_center_around(&centers[1], point, 4));
  check(offcenter_center_coset(&centers[2], shift, 4));

  const offcenter_setting smoothing[] = {{"smoothing", offcenter_text("2^-36")}, {NULL}};
  for (size_t i = 0; i < COUNT(bases); ++i) {
    check(offcenter_basis_coefficients(bases[i], x));
    show("basis", x);
    check(offcenter_lattice_least_sigma("klein", bases[i], smoothing, sigma));
    check(offcenter_lattice_new(&lattice, "klein", bases[i], offcenter_sigma(offcenter_mpq(sigma)), smoothing));
    check(offcenter_lattice_ratio_log2(lattice, &bound));
    gmp_printf("least: %Qd %d\n", sigma, bound < -33);
    check(offcenter_lattice_sample_each(lattice, centers, 3, rng, x, y, 2));
    show("vectors", x);
    show("coordinates", y);
    check(offcenter_lattice_derandomized_each(lattice, centers, 2, seed, x, NULL, 1));
    show("derandomized", x);
    offcenter_perturbation* ahead;
    check(offcenter_lattice_perturb(&ahead, lattice, rng));
    check(offcenter_lattice_complete(lattice, centers[2], ahead, x, NULL));
    printf("completed: %zu\n", length(x));
    offcenter_perturbation_free(ahead);
    offcenter_lattice_free(lattice);
  }

  const offcenter_setting hidden[] = {
      {"constant_time", offcenter_double(1)}, {"center_bits", offcenter_double(24)}, {NULL}};
  check(offcenter_lattice_new(&lattice, "hybrid", bases[3], width("1e6"), hidden));
  check(offcenter_lattice_fallback_log2(lattice, &bound));
  check(offcenter_lattice_sample_each(lattice, centers, 3, rng, x, NULL, 1));
  show(bound <= -40 ? "constant time" : "variable time", x);

  offcenter_lattice_check* test;
  offcenter_report* report;
  check(offcenter_lattice_sample_each(lattice, NULL, 200, rng, x, NULL, 1));
  check(offcenter_lattice_check_new(&test, bases[3], width("1e6")));
  check(offcenter_lattice_check_add(test, NULL, 200, x, 0));
  check(offcenter_lattice_check_report(&report, test, 1e-6));
  show_report(report);
  offcenter_lattice_check_free(test);
  offcenter_lattice_free(lattice);

  const offcenter_number covariance[] = {offcenter_double(40), offcenter_text("-51/2"), offcenter_double(-25.5),
                                         offcenter_text("30")};
  fmpz_poly_t v;
  fmpz_poly_init(v);
  check(offcenter_lattice_new_covariance(&lattice, NULL, 2, 1, covariance, NULL, 0));
  check(offcenter_lattice_sample_each(lattice, NULL, 3, rng, x, NULL, 1));
  check(offcenter_integers_get_polys(x, v, 1));
  printf("covariance: ");
  fmpz_poly_print(v);
  printf("\n");
  fmpz_poly_clear(v);
  offcenter_lattice_free(lattice);

  const char* const paths[] = {"klein.sampler", "covariance-ring.sampler", "constant-hybrid.sampler", "oblong.sampler"};
  for (size_t i = 0; i < COUNT(paths); ++i) {
    check(offcenter_lattice_load(&lattice, paths[i], 1));
    check(offcenter_lattice_sample_each(lattice, NULL, 1, rng, x, NULL, 1));
    show(paths[i], x);
    offcenter_lattice_free(lattice);
  }
  for (size_t i = 0; i < COUNT(bases); ++i) offcenter_basis_free(bases[i]);
  for (size_t i = 0; i < COUNT(centers); ++i) offcenter_center_free(centers[i]);
}

static void ntru(void) {
  offcenter_ntru_key *key, *public_key;
  offcenter_ntru_shape shape;
  offcenter_ntru* sampler;
  offcenter_lattice* lattice;
  char* text;
  const int64_t target[] = {9001, 4242, 777, 12000, 3141, 5926, 5358, 9793};
  double norm;
  int valid;
  check(offcenter_ntru_key_generate(&key, 8, 12289, rng));
  check(offcenter_ntru_key_trapdoor(key, x));
  show("trapdoor", x);
  offcenter_ntru_key_free(key);
  check(offcenter_ntru_key_new(&key, 12289, x));
  check(offcenter_ntru_key_public(&public_key, key));
  check(offcenter_ntru_key_save(public_key, "h.json"));
  offcenter_ntru_key_free(public_key);
  check(offcenter_ntru_key_load_public(&public_key, "h.json"));
  check(offcenter_ntru_key_h(public_key, x));
  show("h", x);

  const char* const algorithms[] = {"hybrid", "klein"};
  for (size_t i = 0; i < COUNT(algorithms); ++i) {
    check(offcenter_ntru_least_sigma(algorithms[i], key, NULL, 0, sigma));
    gmp_printf("least: %Qd\n", sigma);
    check(offcenter_ntru_published_sigma(algorithms[i], key, NULL, 0, sigma));
    check(offcenter_ntru_new(&sampler, algorithms[i], key, offcenter_sigma(offcenter_mpq(sigma)), NULL, 0));
    check(offcenter_ntru_sample(sampler, target, 1, rng, x, 1));
    show("preimage", x);
    check(offcenter_ntru_derandomized(sampler, target, 1, seed, x, 1));
    show("derandomized", x);
    check(offcenter_ntru_key_image(public_key, x, y));
    show("image", y);
    check(offcenter_ntru_expected_norm(sampler, &norm));
    check(offcenter_ntru_key_verify(public_key, target, x, offcenter_double(2 * norm), &valid));
    gmp_printf("published: %Qd %.6g %d\n", sigma, norm, valid);
    check(offcenter_ntru_lattice(&lattice, sampler));
    check(offcenter_lattice_describe(&text, lattice));
    show_text("description", text, algorithms[i]);
    offcenter_lattice_free(lattice);
    offcenter_ntru_free(sampler);
  }
  offcenter_ntru_key_free(public_key);
  offcenter_ntru_key_free(key);

  check(offcenter_ntru_key_load(&key, "ntru.json"));
  check(offcenter_ntru_key_shape(key, &shape));
  printf("stored: %zu %" PRId64 " %d\n", shape.degree, shape.q, shape.is_secret);
  offcenter_ntru_key_free(key);
  printf("the other kind: %d\n", (int)offcenter_ntru_key_load(&key, "gadget.json"));
}

static void gadgets(void) {
  offcenter_ring* ring;
  const int64_t h[] = {3, 1, 0, 5};
  int64_t u[4], b[8], out[4], targets[200 * 4];
  check(offcenter_ring_new(&ring, 4, 12289));
  check(offcenter_ring_hash(ring, "release", "a message", 9, u, 1));
  check(offcenter_ring_uniform(ring, rng, b, 2));
  check(offcenter_ring_uniform(ring, rng, targets, 200));
  check(offcenter_ring_inverse(ring, 1, h, out));
  check(offcenter_ring_multiply(ring, 1, 1, 1, out, u, out));
  show_words("u/h", out, 4);
  offcenter_ring_free(ring);

  offcenter_gadget_key* key;
  offcenter_gadget_variant* variant;
  offcenter_gadget* sampler;
  const offcenter_width bottom = width("90");
  const offcenter_setting smoothing[] = {{"smoothing", offcenter_text("2^-36")}};
  int valid;
  check(offcenter_gadget_key_generate(&key, 4, 12289, 1, 32, NULL, rng));
  check(offcenter_gadget_key_trapdoor(key, x));
  show("trapdoor", x);
  check(offcenter_gadget_variant_new(&variant, key, h, 1, b, 2));
  check(offcenter_gadget_key_matrix(key, variant, x));
  show("matrix", x);
  check(offcenter_gadget_least_sigma(key, NULL, NULL, 0, sigma));
  gmp_printf("least: %Qd\n", sigma);
  check(offcenter_gadget_published_sigma(key, &bottom, smoothing, 1, sigma));
  const offcenter_width top = offcenter_sigma(offcenter_mpq(sigma));
  check(offcenter_gadget_new(&sampler, key, top, &bottom, smoothing, 1));
  check(offcenter_gadget_sample(sampler, NULL, u, 1, rng, x, 1));
  show("preimage", x);
  check(offcenter_gadget_derandomized(sampler, variant, u, 1, seed, x, 1));
  show("derandomized", x);
  check(offcenter_gadget_key_verify(key, variant, u, x, offcenter_double(1e5), &valid));
  gmp_printf("published: %Qd %d\n", sigma, valid);

  offcenter_gadget_perturbation* ahead;
  check(offcenter_gadget_perturb(&ahead, sampler, rng));
  check(offcenter_gadget_complete(sampler, variant, u, ahead, x));
  offcenter_gadget_perturbation_free(ahead);
  printf("completed: %zu\n", length(x));
  check(offcenter_gadget_key_image(key, variant, x, y));
  show("image", y);

  offcenter_gadget_check* test;
  offcenter_report* report;
  check(offcenter_gadget_sample(sampler, variant, targets, 200, rng, x, 2));
  check(offcenter_gadget_check_new(&test, key, top, &bottom));
  check(offcenter_gadget_check_add(test, variant, targets, 200, x));
  check(offcenter_gadget_check_report(&report, test, 1e-6));
  show_report(report);
  offcenter_gadget_check_free(test);
  offcenter_gadget_free(sampler);
  offcenter_gadget_variant_free(variant);
  check(offcenter_gadget_key_save(key, "saved.json"));
  offcenter_gadget_key_free(key);

  const char* const paths[] = {"saved.json", "gadget-rank2.json", "gadget-public.json", "gadget-unbounded.json"};
  for (size_t i = 0; i < COUNT(paths); ++i) {
    offcenter_gadget_shape s;
    check(offcenter_gadget_key_load(&key, paths[i]));
    check(offcenter_gadget_key_shape(key, &s));
    printf("%s: %zu %zu %zu %zu %" PRId64 " %" PRId64 " %d\n", paths[i], s.degree, s.rank, s.digits, s.columns, s.q,
           s.base, s.is_secret);
    offcenter_gadget_key_free(key);
  }
  printf("the other kind: %d\n", (int)offcenter_gadget_key_load(&key, "ntru.json"));

  offcenter_gadget_coset* coset;
  check(offcenter_gadget_coset_least_sigma(12289, 8, NULL, 0, sigma));
  check(offcenter_gadget_coset_new(&coset, 12289, 8, offcenter_sigma(offcenter_mpq(sigma)), NULL, 0));
  check(offcenter_gadget_coset_sample(coset, u, 4, rng, x));
  show("digits", x);
  offcenter_gadget_coset_free(coset);
}

int main(void) {
  check(offcenter_key_from_hex("0x2a", seed));
  check(offcenter_key_derive(seed, "worker", "context", 7, 3, seed));
  check(offcenter_rng_from_seed(&rng, 1));
  check(offcenter_integers_new(&x));
  check(offcenter_integers_new(&y));
  mpq_init(sigma);
  integers();
  lattices();
  ntru();
  gadgets();
  mpq_clear(sigma);
  offcenter_integers_free(y);
  offcenter_integers_free(x);
  offcenter_rng_free(rng);
  return 0;
}
