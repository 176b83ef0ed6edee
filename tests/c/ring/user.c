/* Makes each call of c/responses.h and c/ring.h, and prints a challenge. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../expect.h"
#include "offcenter/c/responses.h"
#include "offcenter/c/ring.h"

static void DrawUniformly(offcenter_rng* rng, offcenter_integers* wide) {
  int64_t c[8], again[8];
  OK(offcenter_fixed_weight(3, 1, rng, c, 8));
  for (int i = 0; i < 8; ++i) printf("%" PRId64 "\n", c[i]);
  OK(offcenter_rng_seek(rng, 0, 0));
  OK(offcenter_uniform(-9, 9, rng, c, 8));
  OK(offcenter_rng_seek(rng, 0, 0));
  OK(offcenter_uniform_integers(offcenter_text("-9"), offcenter_double(9), rng, wide, 8));
  OK(offcenter_integers_get(wide, again, 8));
  CHECK(memcmp(c, again, sizeof c) == 0);
  CHECK(offcenter_uniform(1, 0, rng, c, 8) == OFFCENTER_INVALID_ARGUMENT);
  CHECK(offcenter_fixed_weight(1, 0, rng, NULL, 8) == OFFCENTER_INVALID_ARGUMENT);
}

static void Reject(offcenter_rng* rng, offcenter_integers* wide) {
  const offcenter_width width = offcenter_sigma(offcenter_double(60));
  const offcenter_setting paper[] = {{"repetitions", offcenter_text("2.72")},
                                     {"security", offcenter_double(100)},
                                     {NULL, offcenter_double(0)}};
  const offcenter_setting bimodal[] = {{"bimodal", offcenter_double(1)}, {NULL, offcenter_double(0)}};
  const offcenter_setting foreign[] = {{"tables", offcenter_double(1)}, {NULL, offcenter_double(0)}};
  const int64_t v[2] = {3, 4}, far[2] = {-90000, 0};
  offcenter_rejection* step;
  int accepted;
  double distance;
  mpq_t m;
  mpq_init(m);
  CHECK(offcenter_rejection_new(&step, width, offcenter_double(5), foreign) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_rejection_new(&step, width, offcenter_double(5), paper));
  OK(offcenter_rejection_repetitions(step, m));
  OK(offcenter_rejection_distance_log2(step, &distance));
  CHECK(mpq_cmp_ui(m, 272, 100) == 0 && -104 < distance && distance < -103);
  OK(offcenter_rejection_accept(step, far, v, 2, rng, &accepted));
  CHECK(accepted);
  CHECK(offcenter_rejection_accept(step, v, far, 2, rng, &accepted) == OFFCENTER_OUT_OF_RANGE && !accepted);
  offcenter_rejection_free(step);

  OK(offcenter_rejection_new(&step, width, offcenter_double(5), bimodal));
  OK(offcenter_rejection_accept(step, far, v, 2, rng, &accepted));
  CHECK(!accepted);
  OK(offcenter_integers_set(wide, v, 2));
  OK(offcenter_rejection_accept_integers(step, wide, wide, rng, &accepted));
  CHECK(accepted);
  offcenter_rejection_free(step);
  mpq_clear(m);
}

#define SAME(got, ...)                                  \
  do {                                                  \
    const int64_t expected[] = {__VA_ARGS__};           \
    CHECK(memcmp(got, expected, sizeof expected) == 0); \
  } while (0)

/* a = 3 - 20x, with x^2 = -1, mod 9 and mod 7. */
static void UseResidues(offcenter_rng* rng, offcenter_integers* wide) {
  const int64_t moduli[2] = {9, 7}, plain[2] = {3, -20};
  const offcenter_ring_gadget gadget = {3, 0, NULL}, dropping = {3, 1, "digits"};
  int64_t a[4], b[4], g[16], z[8];
  size_t k;
  offcenter_ring* ring;
  CHECK(offcenter_ring_new_moduli(&ring, 2, moduli, (size_t)-1) == OFFCENTER_OUT_OF_RANGE);
  OK(offcenter_ring_new_moduli(&ring, 2, moduli, 2));
  OK(offcenter_integers_set(wide, plain, 2));
  CHECK(offcenter_ring_residues(ring, wide, g, 2) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_ring_residues(ring, wide, a, 1));
  SAME(a, 3, 7, 3, 1);
  OK(offcenter_ring_conjugate(ring, a, b, 1));
  OK(offcenter_ring_multiply(ring, 1, 1, 1, a, b, g));
  SAME(g, 409 % 9, 0, 409 % 7, 0);
  OK(offcenter_ring_add(ring, a, b, g, 1));
  SAME(g, 6, 0, 6, 0);
  OK(offcenter_ring_subtract(ring, a, b, b, 1));
  OK(offcenter_ring_centered(ring, b, wide, 1));
  OK(offcenter_integers_get(wide, z, 2));
  SAME(z, 0, 63 - 40);

  CHECK(offcenter_ring_gadget_digits(ring, dropping, &k) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_ring_gadget_digits(ring, gadget, &k));
  CHECK(k == 4);
  OK(offcenter_ring_gadget_matrix(ring, gadget, 1, g));
  OK(offcenter_ring_decompose(ring, gadget, 1, 1, 1, a, z));
  SAME(z, 0, 1, 1, -1, 0, 1, 1, 0);
  OK(offcenter_ring_uniform(ring, rng, a, 1));
  OK(offcenter_ring_decompose(ring, gadget, 0, 1, 1, a, z));
  OK(offcenter_ring_multiply_plain(ring, 1, k, 1, g, z, b));
  CHECK(memcmp(a, b, sizeof a) == 0);
  offcenter_ring_free(ring);
}

int main(void) {
  offcenter_rng* rng;
  offcenter_integers* wide;
  OK(offcenter_rng_from_hash(&rng, "challenge", "abc", 3));
  OK(offcenter_integers_new(&wide));
  DrawUniformly(rng, wide);
  Reject(rng, wide);
  UseResidues(rng, wide);
  offcenter_integers_free(wide);
  offcenter_rng_free(rng);
  return 0;
}
