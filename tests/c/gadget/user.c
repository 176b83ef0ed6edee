/* Makes each call of c/gadget.h. It saves a key at the path that it is given, and prints two preimages. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../expect.h"
#include "offcenter/c/gadget.h"

enum { kQ = 12289, kSize = 4 * (2 + 5) };
static const int64_t kTargets[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static const int64_t kTag[4] = {3, 1, 4, 1};

static void UseTheRing(offcenter_rng* rng) {
  offcenter_ring* ring;
  int64_t a[4], inverse[4], again[4];
  const int64_t one[4] = {1}, zero[4] = {0};
  OK(offcenter_ring_new(&ring, 4, kQ));
  OK(offcenter_ring_hash(ring, "test", "abc", 3, a, 1));
  OK(offcenter_ring_uniform(ring, rng, again, 1));
  CHECK(memcmp(a, again, sizeof a) != 0);
  OK(offcenter_ring_inverse(ring, 1, a, inverse));
  OK(offcenter_ring_multiply(ring, 1, 1, 1, a, inverse, a));
  CHECK(memcmp(a, one, sizeof a) == 0);
  CHECK(offcenter_ring_inverse(ring, 1, zero, a) == OFFCENTER_INVALID_ARGUMENT);
  CHECK(offcenter_ring_multiply(ring, SIZE_MAX, 2, 1, a, a, a) == OFFCENTER_OUT_OF_RANGE);
  offcenter_ring_free(ring);
}

static void UseTheCosetSampler(offcenter_rng* rng, offcenter_integers* out, mpq_t sigma) {
  offcenter_gadget_coset* coset;
  const offcenter_setting foreign = {"tables", offcenter_double(4)};
  int64_t z[2];
  double distance;
  CHECK(offcenter_gadget_coset_least_sigma(99, 10, &foreign, 1, sigma) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_gadget_coset_least_sigma(99, 10, NULL, 0, sigma));
  OK(offcenter_gadget_coset_new(&coset, 99, 10, offcenter_sigma(offcenter_mpq(sigma)), NULL, 0));
  OK(offcenter_gadget_coset_sample(coset, kTag, 1, rng, out));
  OK(offcenter_integers_get(out, z, 2));
  OK(offcenter_gadget_coset_distance_log2(coset, &distance));
  CHECK((z[0] + 10 * z[1] - 3) % 99 == 0 && distance <= -128);
  offcenter_gadget_coset_free(coset);
}

/* The same key from its own Â and R, in two halves and under an extension. */
static void UseOwnKey(const offcenter_gadget_key* open, const offcenter_gadget_key* secret,
                      offcenter_rng* rng, offcenter_integers* x, mpq_t sigma) {
  offcenter_gadget_key* own;
  offcenter_gadget* sampler;
  offcenter_gadget_variant* variant;
  offcenter_gadget_perturbation* perturbation;
  int64_t a[kSize], r[40], image[4];
  int valid;
  OK(offcenter_gadget_key_matrix(open, NULL, x));
  OK(offcenter_integers_get(x, a, kSize));
  CHECK(offcenter_gadget_key_trapdoor(open, x) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_gadget_key_trapdoor(secret, x));
  OK(offcenter_integers_get(x, r, 40));
  OK(offcenter_gadget_key_new(&own, 4, kQ, 1, 8, a + 4, r, 40));
  OK(offcenter_gadget_published_sigma(own, NULL, NULL, 0, sigma));
  OK(offcenter_gadget_least_sigma(own, NULL, NULL, 0, sigma));
  OK(offcenter_gadget_new(&sampler, own, offcenter_sigma(offcenter_mpq(sigma)), NULL, NULL, 0));
  OK(offcenter_gadget_variant_new(&variant, open, kTag, 1, kTargets, 2));
  OK(offcenter_gadget_perturb(&perturbation, sampler, rng));
  OK(offcenter_gadget_complete(sampler, variant, kTargets, perturbation, x));
  CHECK(offcenter_gadget_complete(sampler, variant, kTargets, perturbation, x) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_gadget_key_verify(open, variant, kTargets, x, offcenter_double(2e4), &valid));
  CHECK(valid);
  OK(offcenter_gadget_key_verify(open, variant, kTargets + 1, x, offcenter_double(2e4), &valid));
  CHECK(!valid);
  OK(offcenter_gadget_sample(sampler, NULL, kTargets, 1, rng, x, 1));
  OK(offcenter_gadget_key_image(open, NULL, x, x));
  OK(offcenter_integers_get(x, image, 4));
  CHECK(memcmp(image, kTargets, sizeof image) == 0);
  offcenter_gadget_perturbation_free(perturbation);
  offcenter_gadget_variant_free(variant);
  offcenter_gadget_free(sampler);
  offcenter_gadget_key_free(own);
}

/* A child in residue form, and an approximate preimage under a key from its own parts. */
static void UseOtherForms(offcenter_rng* rng, offcenter_integers* x) {
  const int64_t moduli[2] = {kQ, 257};
  const offcenter_gadget_form residues = {4, 1, moduli, 2, 64, 0, NULL, 0};
  const offcenter_gadget_form dropped = {4, 1, moduli, 1, 64, 2, NULL, 0};
  const offcenter_setting first[] = {{"first_sigma", offcenter_double(1e5)}, {NULL, offcenter_double(0)}};
  const int64_t a_bar[8] = {1, 0, 0, 0, 5, 6, 7, 8}, r[8] = {1, -1, 0, 2, 0, 1, 1, -2};
  offcenter_gadget_key *root, *open, *child, *open_child;
  offcenter_gadget* sampler;
  offcenter_gadget_coset* coset;
  int64_t words[12], restored[12];
  int valid;
  OK(offcenter_gadget_key_generate_form(&root, &residues, NULL, NULL, NULL, rng));
  OK(offcenter_gadget_key_moduli(root, x));
  OK(offcenter_integers_get(x, words, 2));
  CHECK(memcmp(words, moduli, sizeof moduli) == 0);
  OK(offcenter_gadget_key_public(&open, root));
  OK(offcenter_trapdoor_new(&sampler, root, NULL, NULL));
  OK(offcenter_gadget_delegate(&child, sampler, NULL, "sales", 5, 1));
  OK(offcenter_gadget_key_delegate(&open_child, open, NULL, "sales", 5));
  offcenter_gadget_free(sampler);
  OK(offcenter_trapdoor_new(&sampler, child, NULL, NULL));
  OK(offcenter_gadget_sample(sampler, NULL, kTargets, 1, rng, x, 1));
  OK(offcenter_gadget_key_verify(open_child, NULL, kTargets, x, offcenter_double(1e11), &valid));
  CHECK(valid);
  offcenter_gadget_free(sampler);
  offcenter_gadget_key_free(open_child);
  offcenter_gadget_key_free(child);
  offcenter_gadget_key_free(open);
  offcenter_gadget_key_free(root);

  OK(offcenter_gadget_coset_new_moduli(&coset, moduli, 2, 64, offcenter_sigma(offcenter_double(200)), NULL));
  OK(offcenter_gadget_coset_sample(coset, kTag, 2, rng, x));
  OK(offcenter_integers_get(x, words, 5));
  CHECK((words[3] + 64 * words[4] - 1) % 257 == 0);
  offcenter_gadget_coset_free(coset);

  OK(offcenter_gadget_key_new_secret(&root, &dropped, 2, a_bar, r, 8, 9));
  OK(offcenter_gadget_key_matrix(root, NULL, x));
  OK(offcenter_integers_get(x, words, 12));
  OK(offcenter_gadget_key_new_public(&open, &dropped, 3, words, 9));
  OK(offcenter_trapdoor_new(&sampler, root, NULL, first));
  OK(offcenter_gadget_sample(sampler, NULL, kTargets, 1, rng, x, 1));
  OK(offcenter_integers_get(x, words, 12));
  OK(offcenter_integers_set(x, words + 4, 8));
  OK(offcenter_gadget_key_restore(open, NULL, kTargets, x, x));
  OK(offcenter_integers_get(x, restored, 12));
  for (int i = 0; i < 12; ++i) CHECK((restored[i] - words[i]) % kQ == 0);
  offcenter_gadget_free(sampler);
  offcenter_gadget_key_free(open);
  offcenter_gadget_key_free(root);
}

static void PrintPreimages(const offcenter_gadget_key* key, offcenter_integers* out) {
  const offcenter_setting smoothing = {"smoothing", offcenter_text("2^-40")};
  const uint8_t seed[32] = {[31] = 7};
  offcenter_gadget* sampler;
  offcenter_gadget_variant* variant;
  int64_t x[2 * kSize];
  double distance, ratio;
  OK(offcenter_gadget_new(&sampler, key, offcenter_sigma(offcenter_double(3000)), NULL, &smoothing, 1));
  OK(offcenter_gadget_distance_log2(sampler, &distance));
  OK(offcenter_gadget_ratio_log2(sampler, &ratio));
  CHECK(distance > -38.1 && distance < -37.9 && ratio > -38.1 && ratio < -37.9);
  OK(offcenter_gadget_variant_new(&variant, key, kTag, 1, NULL, 0));
  OK(offcenter_gadget_derandomized(sampler, variant, kTargets, 2, seed, out, 2));
  OK(offcenter_integers_get(out, x, sizeof x / sizeof *x));
  for (int i = 0; i < 2 * kSize; ++i) printf("%" PRId64 "\n", x[i]);
  offcenter_gadget_variant_free(variant);
  offcenter_gadget_free(sampler);
}

static void UseAScheme(void) {
  const offcenter_setting own[] = {{"scheme", offcenter_text("gadget-1024")}, {NULL, offcenter_double(0)}};
  offcenter_rng* rng;
  offcenter_trapdoor_key* key;
  offcenter_trapdoor* sampler;
  offcenter_trapdoor_shape shape;
  OK(offcenter_rng_from_seed(&rng, 1));
  CHECK(offcenter_trapdoor_key_generate(&key, "gadget", rng) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_trapdoor_key_generate(&key, "gadget-1024", rng));
  OK(offcenter_trapdoor_key_shape(key, NULL, &shape));
  CHECK(shape.degree == 1024 && shape.q == 8380417 && shape.is_gadget && shape.is_secret);
  OK(offcenter_trapdoor_new(&sampler, key, NULL, own));
  offcenter_trapdoor_free(sampler);
  offcenter_trapdoor_key_free(key);
  offcenter_rng_free(rng);
}

int main(int argc, char** argv) {
  offcenter_rng* rng;
  offcenter_integers* integers;
  offcenter_gadget_key *made, *loaded, *open, *none;
  offcenter_gadget_shape shape;
  mpq_t sigma;
  CHECK(argc == 2);
  UseAScheme();
  mpq_init(sigma);
  OK(offcenter_rng_from_seed(&rng, 1));
  OK(offcenter_integers_new(&integers));
  OK(offcenter_gadget_key_generate(&made, 4, kQ, 1, 8, NULL, rng));
  OK(offcenter_gadget_key_save(made, argv[1]));
  OK(offcenter_gadget_key_load(&loaded, argv[1]));
  OK(offcenter_gadget_key_public(&open, loaded));
  OK(offcenter_gadget_key_shape(open, &shape));
  CHECK(shape.degree * shape.columns == kSize && shape.digits == 5 && !shape.is_secret);
  OK(offcenter_gadget_published_sigma(open, NULL, NULL, 0, sigma));
  CHECK(offcenter_gadget_key_parse(&none, "{}", 2) == OFFCENTER_PARSE_ERROR && none == NULL);
  CHECK(offcenter_gadget_key_load(&none, "/") == OFFCENTER_SYSTEM_ERROR);
  UseTheRing(rng);
  UseTheCosetSampler(rng, integers, sigma);
  UseOwnKey(open, loaded, rng, integers, sigma);
  UseOtherForms(rng, integers);
  PrintPreimages(loaded, integers);
  offcenter_gadget_key_free(made);
  offcenter_gadget_key_free(loaded);
  offcenter_gadget_key_free(open);
  offcenter_integers_free(integers);
  offcenter_rng_free(rng);
  mpq_clear(sigma);
  return 0;
}
