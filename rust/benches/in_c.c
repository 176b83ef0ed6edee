/* The C side of against_c.rs. For each name that it reads, it runs that work once and prints its clock ticks.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <offcenter/c/trapdoor.h>

enum { kDraws = 1 << 20, kVectors = 256, kMessages = 64 };

static void Check(offcenter_status status) {
  if (status == OFFCENTER_OK) return;
  fprintf(stderr, "%s\n", offcenter_message());
  exit(1);
}

static offcenter_trapdoor* Signer(const char* scheme, offcenter_rng* rng) {
  offcenter_trapdoor_key* key;
  offcenter_trapdoor* signer;
  Check(offcenter_trapdoor_key_generate(&key, scheme, rng));
  Check(offcenter_trapdoor_new(&signer, key, NULL, NULL));
  offcenter_trapdoor_key_free(key);
  return signer;
}

int main(void) {
  offcenter_rng* rng;
  offcenter_sampler *lazy, *ziggurat;
  offcenter_dynamic* dynamic;
  offcenter_basis* basis;
  offcenter_lattice* lattice;
  offcenter_integers* out;
  char* sigma;
  Check(offcenter_rng_from_seed(&rng, 1));
  Check(offcenter_sampler_new(&lazy, OFFCENTER_LAZY, offcenter_sigma(offcenter_double(3)), NULL));
  Check(offcenter_sampler_new(&ziggurat, OFFCENTER_ZIGGURAT, offcenter_sigma(offcenter_double(215)), NULL));
  Check(offcenter_dynamic_new(&dynamic));
  Check(offcenter_basis_table1_text(&basis, 1024, rng, &sigma, NULL));
  Check(offcenter_lattice_new(&lattice, OFFCENTER_PEIKERT, basis, offcenter_sigma(offcenter_text(sigma)),
                              NULL));
  Check(offcenter_integers_new(&out));
  offcenter_trapdoor* falcon = Signer("falcon-512", rng);
  offcenter_trapdoor* gadget = Signer("gadget-1024", rng);

  /* From malloc, as a Vec is, since the speed of a batch depends on where its arrays lie. */
  double* centers = malloc(kDraws * sizeof *centers);
  double* sigmas = malloc(kDraws * sizeof *sigmas);
  int64_t* draws = malloc(kDraws * sizeof *draws);
  if (centers == NULL || sigmas == NULL || draws == NULL) abort();
  for (int i = 0; i < kDraws; ++i) {
    centers[i] = i * 0.618;
    sigmas[i] = 2 + i % 100;
  }
  char bytes[kMessages];
  const char* messages[kMessages];
  size_t sizes[kMessages];
  for (int i = 0; i < kMessages; ++i) {
    bytes[i] = (char)i;
    messages[i] = &bytes[i];
    sizes[i] = 1;
  }

  char name[32];
  while (fgets(name, sizeof name, stdin) != NULL) {
    const clock_t start = clock();
    if (strcmp(name, "lazy\n") == 0) {
      Check(offcenter_sample_each(lazy, centers, rng, draws, kDraws));
    } else if (strcmp(name, "lazy-single\n") == 0) {
      for (int i = 0; i < kDraws; ++i) Check(offcenter_sample(lazy, centers[i], rng, &draws[i]));
    } else if (strcmp(name, "ziggurat\n") == 0) {
      Check(offcenter_sample_around(ziggurat, offcenter_double(0), rng, draws, kDraws));
    } else if (strcmp(name, "dynamic\n") == 0) {
      Check(offcenter_dynamic_sample_sigma(dynamic, sigmas, centers, rng, draws, kDraws));
    } else if (strcmp(name, "table1-1024\n") == 0) {
      Check(offcenter_lattice_sample_each(lattice, NULL, kVectors, rng, out, NULL, 1));
    } else {
      const offcenter_trapdoor* signer = strcmp(name, "falcon-512\n") == 0 ? falcon : gadget;
      Check(offcenter_trapdoor_extract(signer, NULL, messages, sizes, kMessages, out, 1));
    }
    printf("%ld\n", (long)(clock() - start));
    fflush(stdout);
  }
  free(draws);
  free(sigmas);
  free(centers);
}
