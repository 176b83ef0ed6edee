/* Makes each call of c/responses.h, and prints a challenge. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "offcenter/c/responses.h"

static void Require(int holds, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, offcenter_message());
  exit(1);
}
#define REQUIRE(condition) Require(condition, __LINE__)
#define OK(call) REQUIRE((call) == OFFCENTER_OK)

static void DrawUniformly(offcenter_rng* rng, offcenter_integers* wide) {
  int64_t c[8], again[8];
  OK(offcenter_fixed_weight(3, 1, rng, c, 8));
  for (int i = 0; i < 8; ++i) printf("%" PRId64 "\n", c[i]);
  OK(offcenter_rng_seek(rng, 0, 0));
  OK(offcenter_uniform(-9, 9, rng, c, 8));
  OK(offcenter_rng_seek(rng, 0, 0));
  OK(offcenter_uniform_integers(offcenter_text("-9"), offcenter_double(9), rng, wide, 8));
  OK(offcenter_integers_get(wide, again, 8));
  REQUIRE(memcmp(c, again, sizeof c) == 0);
  REQUIRE(offcenter_uniform(1, 0, rng, c, 8) == OFFCENTER_INVALID_ARGUMENT);
  REQUIRE(offcenter_fixed_weight(1, 0, rng, NULL, 8) == OFFCENTER_INVALID_ARGUMENT);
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
  REQUIRE(offcenter_rejection_new(&step, width, offcenter_double(5), foreign) == OFFCENTER_INVALID_ARGUMENT);
  OK(offcenter_rejection_new(&step, width, offcenter_double(5), paper));
  OK(offcenter_rejection_repetitions(step, m));
  OK(offcenter_rejection_distance_log2(step, &distance));
  REQUIRE(mpq_cmp_ui(m, 272, 100) == 0 && -104 < distance && distance < -103);
  OK(offcenter_rejection_accept(step, far, v, 2, rng, &accepted));
  REQUIRE(accepted);
  REQUIRE(offcenter_rejection_accept(step, v, far, 2, rng, &accepted) == OFFCENTER_OUT_OF_RANGE && !accepted);
  offcenter_rejection_free(step);

  OK(offcenter_rejection_new(&step, width, offcenter_double(5), bimodal));
  OK(offcenter_rejection_accept(step, far, v, 2, rng, &accepted));
  REQUIRE(!accepted);
  OK(offcenter_integers_set(wide, v, 2));
  OK(offcenter_rejection_accept_integers(step, wide, wide, rng, &accepted));
  REQUIRE(accepted);
  offcenter_rejection_free(step);
  mpq_clear(m);
}

int main(void) {
  offcenter_rng* rng;
  offcenter_integers* wide;
  OK(offcenter_rng_from_hash(&rng, "challenge", "abc", 3));
  OK(offcenter_integers_new(&wide));
  DrawUniformly(rng, wide);
  Reject(rng, wide);
  offcenter_integers_free(wide);
  offcenter_rng_free(rng);
  return 0;
}
