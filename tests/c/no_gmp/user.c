/* Takes each result that has a form in GMP's types in its other form, and prints three wide draws. */
#define OFFCENTER_NO_GMP

#include "../expect.h"
#include "offcenter/c/check.h"
#include "offcenter/c/ntru.h"
#include "offcenter/c/responses.h"

#include "offcenter/c/reentrant.h"

#if defined(__GNU_MP__) || defined(MPFR_VERSION)
#error "a header has included GMP's or MPFR's"
#endif

static void print(char* text) {
  puts(text);
  offcenter_string_free(text);
}

static double value_of(char* text) {
  double value;
  OK(offcenter_to_double(offcenter_text(text), &value));
  offcenter_string_free(text);
  return value;
}

static void use_words(offcenter_integers* values) {
  const uint64_t data[] = {5, 1, UINT64_MAX - 1, UINT64_MAX};
  offcenter_words words = {2, 2, data};
  OK(offcenter_integers_set_words(values, &words));
  OK(offcenter_integers_view(values, &words));
  OK(offcenter_integers_set_words(values, &words));
  CHECK(holds(values, "18446744073709551621 -2"));
  REFUSED(offcenter_integers_set_words(values, &(offcenter_words){2, 0, data}), INVALID_ARGUMENT, "one word");
  REFUSED(offcenter_integers_set_words(values, &(offcenter_words){2, 1, NULL}), INVALID_ARGUMENT, "NULL");
  REFUSED(offcenter_integers_set_words(values, &(offcenter_words){2, SIZE_MAX, data}), OUT_OF_RANGE, "words");
  OK(offcenter_integers_set_words(values, &(offcenter_words){0, 1, NULL}));
  CHECK(holds(values, ""));
}

static void use_the_law(void) {
  const offcenter_width width = offcenter_sigma(offcenter_double(3));
  const offcenter_number v = offcenter_double(2);
  offcenter_law* law;
  offcenter_sampler* sampler;
  char* text;
  double rounded;
  OK(offcenter_law_new(&law, width, offcenter_text("1/3")));
  OK(offcenter_law_pmf(law, v, &rounded));
  OK(offcenter_law_pmf_text(&text, law, v, 200));
  CHECK((float)value_of(text) == (float)rounded);
  OK(offcenter_law_cdf(law, v, &rounded));
  OK(offcenter_law_cdf_text(&text, law, v, 200));
  CHECK((float)value_of(text) == (float)rounded);
  OK(offcenter_law_tail(law, v, &rounded));
  OK(offcenter_law_tail_text(&text, law, v, 200));
  CHECK((float)value_of(text) == (float)rounded);
  CHECK(offcenter_law_tail_text(&text, law, v, 0) != OFFCENTER_OK && text == NULL);
  offcenter_law_free(law);
  OK(offcenter_sampler_new(&sampler, OFFCENTER_LAZY, width, NULL));
  OK(offcenter_sampler_quantile_text(&text, sampler, offcenter_text("2^70"), "8"));
  CHECK(is_text(text, "1180591620717411303424"));
  offcenter_sampler_free(sampler);
}

static void draw_wide(offcenter_rng* rng, offcenter_integers* values) {
  offcenter_dynamic* dynamic;
  char* text;
  OK(offcenter_dynamic_new(&dynamic));
  OK(offcenter_dynamic_sample_integers(dynamic, offcenter_sigma(offcenter_text("2^100")),
                                       offcenter_text("1/3"), rng, values, 3));
  OK(offcenter_integers_text(&text, values));
  print(text);
  offcenter_dynamic_free(dynamic);
}

static void use_lattices(offcenter_rng* rng, offcenter_integers* values) {
  const offcenter_number entry = offcenter_text("5/7");
  offcenter_basis* basis;
  offcenter_lattice* lattice;
  offcenter_integers* coordinates;
  char *text, *paper_r;
  int64_t numerator, z;
  OK(offcenter_basis_from_numbers(&basis, 1, 1, &entry));
  OK(offcenter_basis_denominator_text(&text, basis));
  CHECK(is_text(text, "7"));
  OK(offcenter_lattice_least_sigma_text(&text, OFFCENTER_KLEIN, basis, NULL));
  OK(offcenter_lattice_new(&lattice, OFFCENTER_KLEIN, basis, offcenter_sigma(offcenter_text(text)), NULL));
  CHECK(value_of(text) < 2);
  OK(offcenter_integers_new(&coordinates));
  do {
    OK(offcenter_lattice_sample_numerators(lattice, NULL, 1, rng, values, coordinates, 1));
    OK(offcenter_integers_get(values, &numerator, 1));
    OK(offcenter_integers_get(coordinates, &z, 1));
  } while (z == 0);
  CHECK(numerator == 5 * z);
  offcenter_integers_free(coordinates);
  offcenter_lattice_free(lattice);
  offcenter_basis_free(basis);

  CHECK(offcenter_basis_table1_text(&basis, 3, rng, &text, NULL) != OFFCENTER_OK && text == NULL);
  OK(offcenter_basis_table1_text(&basis, 1024, rng, &text, &paper_r));
  CHECK(value_of(text) > 0x1p30 && value_of(paper_r) < 100);
  offcenter_basis_free(basis);
}

static void use_keys(offcenter_rng* rng) {
  const offcenter_setting klein[] = {{"sampler", offcenter_text("klein")}, {NULL, offcenter_double(0)}};
  offcenter_ntru_key* key;
  offcenter_gadget_coset* coset;
  char *least, *published;
  OK(offcenter_ntru_key_generate(&key, 16, 12289, rng));
  OK(offcenter_trapdoor_least_sigma_text(&least, key, klein));
  OK(offcenter_trapdoor_published_sigma_text(&published, key, klein));
  const double sigma = value_of(least);
  CHECK(sigma < value_of(published));
  offcenter_ntru* sampler;
  CHECK(offcenter_ntru_new(&sampler, "klein", key, offcenter_sigma(offcenter_double(0.999 * sigma)), NULL,
                           0) == OFFCENTER_OUT_OF_RANGE);
  OK(offcenter_ntru_new(&sampler, "klein", key, offcenter_sigma(offcenter_double(1.001 * sigma)), NULL, 0));
  offcenter_ntru_free(sampler);
  offcenter_ntru_key_free(key);

  OK(offcenter_gadget_coset_least_sigma_text(&least, 12289, 8, NULL));
  OK(offcenter_gadget_coset_new(&coset, 12289, 8, offcenter_sigma(offcenter_text(least)), NULL, 0));
  CHECK(value_of(least) < 20);
  offcenter_gadget_coset_free(coset);
}

static void use_rejection(void) {
  const offcenter_setting settings[] = {{"repetitions", offcenter_text("3.5")}, {NULL, offcenter_double(0)}};
  offcenter_rejection* step;
  char* text;
  OK(offcenter_rejection_new(&step, offcenter_sigma(offcenter_double(600)), offcenter_double(5), settings));
  OK(offcenter_rejection_repetitions_text(&text, step));
  CHECK(is_text(text, "7/2"));
  offcenter_rejection_free(step);
}

int main(void) {
  offcenter_rng* rng;
  offcenter_integers* values;
  OK(offcenter_rng_from_seed(&rng, 0x1f));
  OK(offcenter_integers_new(&values));
  draw_wide(rng, values);
  use_words(values);
  use_the_law();
  use_lattices(rng, values);
  use_keys(rng);
  use_rejection();
  offcenter_integers_free(values);
  offcenter_rng_free(rng);
  return 0;
}
