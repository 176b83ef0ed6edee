/* The batches that sweep.py times through the C interface, from samplers that it has saved. */
#include <stdio.h>
#include <stdlib.h>

#include "offcenter/c/trapdoor.h"

static offcenter_lattice* lattice;
static offcenter_trapdoor* trapdoor;
static offcenter_integers* out;

static void check(offcenter_status status) {
  if (status == OFFCENTER_OK) return;
  fprintf(stderr, "%s\n", offcenter_message());
  exit(1);
}

void load(const char* path, int is_trapdoor) {
  if (out == NULL) check(offcenter_integers_new(&out));
  if (is_trapdoor) {
    offcenter_trapdoor_free(trapdoor);
    check(offcenter_trapdoor_load(&trapdoor, path, 0));
  } else {
    offcenter_lattice_free(lattice);
    check(offcenter_lattice_load(&lattice, path, 0));
  }
}

/* Around a row of `doubles` each, in the coset of a row of `integers` each, or else around 0. */
void vectors(const double* doubles, const int64_t* integers, size_t count, size_t dimension) {
  offcenter_rng* rng = NULL;
  offcenter_center** centers = (offcenter_center**)calloc(count, sizeof *centers);
  check(offcenter_rng_from_seed(&rng, 1));
  for (size_t i = 0; i < count; ++i) {
    if (doubles != NULL) check(offcenter_center_around(&centers[i], doubles + i * dimension, dimension));
    if (integers != NULL) check(offcenter_center_coset(&centers[i], integers + i * dimension, dimension));
  }
  check(offcenter_lattice_sample_each(lattice, centers, count, rng, out, NULL, 1));
  for (size_t i = 0; i < count; ++i) offcenter_center_free(centers[i]);
  free((void*)centers);
  offcenter_rng_free(rng);
}

void preimages(const int64_t* targets, size_t count) {
  offcenter_rng* rng = NULL;
  check(offcenter_rng_from_seed(&rng, 1));
  check(offcenter_trapdoor_sample(trapdoor, NULL, targets, count, rng, out, 1));
  offcenter_rng_free(rng);
}

/* The lowest word of each result. */
void lowest_words(uint64_t* words) {
  offcenter_words view;
  check(offcenter_integers_view(out, &view));
  for (size_t i = 0; i < view.count; ++i) words[i] = view.data[i * view.words];
}
