/* NTRU keys and preimages in the C interface (C99), under the rules at the head of offcenter.h. A polynomial
 * is N coefficients with the constant term first. A target u is one polynomial, taken mod q, and its preimage
 * is two, s₁ and then s₂, with s₁ + s₂·h = u mod q. The handles are those of trapdoor.h, which has the calls
 * for messages. */
#ifndef OFFCENTER_C_NTRU_H_
#define OFFCENTER_C_NTRU_H_

#include "offcenter/c/trapdoor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Keys: a public h = g/f mod q, and with a secret key also f, g, F and G with f·G - g·F = q ---- */

typedef offcenter_trapdoor_key offcenter_ntru_key;

/* N is a power of two up to 4096, and 2 ≤ q ≤ 2^40. N = 1024 and q = 12289 give a sound key. */
OFFCENTER_CHECKED offcenter_ntru_key_generate(offcenter_ntru_key** key, size_t degree, int64_t q,
                                              offcenter_rng* rng);
/* From the 4N coefficients of f, g, F and G in turn, or from the N of h. f must have an inverse mod q. */
OFFCENTER_CHECKED offcenter_ntru_key_new(offcenter_ntru_key** key, int64_t q,
                                         const offcenter_integers* trapdoor);
OFFCENTER_CHECKED offcenter_ntru_key_new_public(offcenter_ntru_key** key, int64_t q,
                                                const offcenter_integers* h);
/* The same key without its secret. */
OFFCENTER_CHECKED offcenter_ntru_key_public(offcenter_ntru_key** key, const offcenter_ntru_key* from);
/* A secret key in any form that the command's --key takes: the JSON of `offcenter keygen`, or Falcon's. */
OFFCENTER_CHECKED offcenter_ntru_key_parse(offcenter_ntru_key** key, const void* bytes, size_t size);
OFFCENTER_CHECKED offcenter_ntru_key_load(offcenter_ntru_key** key, const char* path);
/* The JSON of --public-key. */
OFFCENTER_CHECKED offcenter_ntru_key_parse_public(offcenter_ntru_key** key, const void* bytes, size_t size);
OFFCENTER_CHECKED offcenter_ntru_key_load_public(offcenter_ntru_key** key, const char* path);
/* Either kind as JSON. Only its owner can read a secret key's file, and none is replaced. */
OFFCENTER_CHECKED offcenter_ntru_key_json(char** text, const offcenter_ntru_key* key);
OFFCENTER_CHECKED offcenter_ntru_key_save(const offcenter_ntru_key* key, const char* path);
void offcenter_ntru_key_free(offcenter_ntru_key* key);

typedef struct {
  size_t degree; /* N */
  int64_t q;
  int is_secret;
} offcenter_ntru_shape;

OFFCENTER_CHECKED offcenter_ntru_key_shape(const offcenter_ntru_key* key, offcenter_ntru_shape* out);
/* f, g, F and G in turn; and h, in [0, q). */
OFFCENTER_CHECKED offcenter_ntru_key_trapdoor(const offcenter_ntru_key* key, offcenter_integers* out);
OFFCENTER_CHECKED offcenter_ntru_key_h(const offcenter_ntru_key* key, offcenter_integers* out);
/* The rows (g, -f) and (G, -F). The preimages of u are the coset (u, 0) of their lattice. */
OFFCENTER_CHECKED offcenter_ntru_key_basis(offcenter_basis** basis, const offcenter_ntru_key* key);

/* s₁ + s₂·h, in [0, q). */
OFFCENTER_CHECKED offcenter_ntru_key_image(const offcenter_ntru_key* key, const offcenter_integers* s,
                                           offcenter_integers* out);
/* Sets `valid` to whether that is the target's N integers mod q and ‖s‖ ≤ max_norm, and to 0 on a failure. */
OFFCENTER_CHECKED offcenter_ntru_key_verify(const offcenter_ntru_key* key, const int64_t* target,
                                            const offcenter_integers* s, offcenter_number max_norm,
                                            int* valid);

/* ---- Preimages. The algorithm, such as "hybrid" or "klein", and the settings are a lattice's. ---- */

typedef offcenter_trapdoor offcenter_ntru;

OFFCENTER_CHECKED offcenter_ntru_new(offcenter_ntru** sampler, const char* algorithm,
                                     const offcenter_ntru_key* key, offcenter_width width,
                                     const offcenter_setting* settings, size_t setting_count);
void offcenter_ntru_free(offcenter_ntru* sampler);
/* σ·√(2N), the root mean square of ‖s‖. */
OFFCENTER_CHECKED offcenter_ntru_expected_norm(const offcenter_ntru* sampler, double* out);
/* A new handle for the lattice's sampler inside, which has the bounds and the description. */
OFFCENTER_CHECKED offcenter_ntru_lattice(offcenter_lattice** lattice, const offcenter_ntru* sampler);

/* As offcenter_trapdoor_sample and offcenter_trapdoor_derandomized, under their rules. */
OFFCENTER_CHECKED offcenter_ntru_sample(const offcenter_ntru* sampler, const int64_t* targets, size_t count,
                                        offcenter_rng* rng, offcenter_integers* out, int threads);
OFFCENTER_CHECKED offcenter_ntru_derandomized(const offcenter_ntru* sampler, const int64_t* targets,
                                              size_t count, const uint8_t seed[32], offcenter_integers* out,
                                              int threads);

#ifdef __cplusplus
}
#endif

#endif
