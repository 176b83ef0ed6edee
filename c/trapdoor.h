/* Keys and preimages of either kind in the C interface (C99), under the rules at the head of offcenter.h.
 * ntru.h and gadget.h make the keys, and name these same handles after their kinds. A polynomial is N
 * coefficients with the constant term first. */
#ifndef OFFCENTER_C_TRAPDOOR_H_
#define OFFCENTER_C_TRAPDOOR_H_

#include "offcenter/c/offcenter.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Keys, secret or public ---- */

typedef struct offcenter_trapdoor_key offcenter_trapdoor_key;
/* A tag and an extension, which only a gadget key takes. NULL is the key's own matrix. */
typedef struct offcenter_gadget_variant offcenter_gadget_variant;

/* A secret key of a scheme such as "falcon-512", which records its parameters. For a key from elsewhere, the
 * setting "scheme" names them. */
OFFCENTER_CHECKED offcenter_trapdoor_key_generate(offcenter_trapdoor_key** key, const char* scheme,
                                                  offcenter_rng* rng);
/* Any key that the command's --key takes: the JSON of `offcenter keygen`, or Falcon's. */
OFFCENTER_CHECKED offcenter_trapdoor_key_parse(offcenter_trapdoor_key** key, const void* bytes, size_t size);
OFFCENTER_CHECKED offcenter_trapdoor_key_load(offcenter_trapdoor_key** key, const char* path);
/* The same key without its secret. */
OFFCENTER_CHECKED offcenter_trapdoor_key_public(offcenter_trapdoor_key** key,
                                                const offcenter_trapdoor_key* from);
/* A secret key that records this width and these settings as its own, as `offcenter keygen` does. Its
 * messages get unrelated targets. A NULL width is the published one. */
OFFCENTER_CHECKED offcenter_trapdoor_key_with_parameters(offcenter_trapdoor_key** key,
                                                         const offcenter_trapdoor_key* from,
                                                         const offcenter_width* width,
                                                         const offcenter_setting* settings);
OFFCENTER_CHECKED offcenter_trapdoor_key_json(char** text, const offcenter_trapdoor_key* key);
/* Only its owner can read a secret key's file. A file that holds one is replaced only if `overwrite` is set.
 */
OFFCENTER_CHECKED offcenter_trapdoor_key_save(const offcenter_trapdoor_key* key, const char* path,
                                              int overwrite);
void offcenter_trapdoor_key_free(offcenter_trapdoor_key* key);

typedef struct {
  size_t degree; /* N */
  size_t target_size;
  size_t preimage_size; /* under the variant */
  int64_t q;            /* 0 if there are several moduli */
  int is_secret;
  int is_gadget;
} offcenter_trapdoor_shape;

OFFCENTER_CHECKED offcenter_trapdoor_key_shape(const offcenter_trapdoor_key* key,
                                               const offcenter_gadget_variant* variant,
                                               offcenter_trapdoor_shape* out);
/* The hash of the key, the variant and the message, which offcenter_trapdoor_extract answers. `target_size`
 * must be the key's. */
OFFCENTER_CHECKED offcenter_trapdoor_key_target(const offcenter_trapdoor_key* key,
                                                const offcenter_gadget_variant* variant, const void* message,
                                                size_t message_size, int64_t* out, size_t target_size);
/* The public matrix times x, in [0, q). */
OFFCENTER_CHECKED offcenter_trapdoor_key_image(const offcenter_trapdoor_key* key,
                                               const offcenter_gadget_variant* variant,
                                               const offcenter_integers* x, offcenter_integers* out);
/* Sets `valid` to whether that is the target mod q and ‖x‖ ≤ max_norm, and to 0 on a failure. */
OFFCENTER_CHECKED offcenter_trapdoor_key_verify(const offcenter_trapdoor_key* key,
                                                const offcenter_gadget_variant* variant,
                                                const int64_t* target, const offcenter_integers* x,
                                                offcenter_number max_norm, int* valid);

/* ---- Samplers. The key's own parameters serve for a NULL width, and for each setting that is left out. ----
 */

typedef struct offcenter_trapdoor offcenter_trapdoor;

/* A σ that suffices and can be made public, and the secret key's own least one, which cannot. The setting
 * "sampler" names an NTRU key's algorithm, and "bottom_sigma" a gadget key's second width. */
OFFCENTER_CHECKED offcenter_trapdoor_published_sigma_text(char** text, const offcenter_trapdoor_key* key,
                                                          const offcenter_setting* settings);
OFFCENTER_CHECKED offcenter_trapdoor_least_sigma_text(char** text, const offcenter_trapdoor_key* key,
                                                      const offcenter_setting* settings);
OFFCENTER_CHECKED offcenter_trapdoor_new(offcenter_trapdoor** sampler, const offcenter_trapdoor_key* key,
                                         const offcenter_width* width, const offcenter_setting* settings);
void offcenter_trapdoor_free(offcenter_trapdoor* sampler);

/* The one preimage of each message's target, one after another, with nothing to keep but the key. It fails
 * unless the sampler has the key's own parameters. */
OFFCENTER_CHECKED offcenter_trapdoor_extract(const offcenter_trapdoor* sampler,
                                             const offcenter_gadget_variant* variant,
                                             const char* const* messages, const size_t* message_sizes,
                                             size_t count, offcenter_integers* out, int threads);

/* The rest is for a scheme with targets of its own. Each must be the output of a hash, and none may get two
 * preimages under one matrix, since either gives away a short vector of the secret lattice.
 *
 * These two give one preimage after another for `count` targets, the same as one call each would on any
 * number of threads. The first is for salted targets. The second gives each target one answer under a secret
 * seed, such as the key's own, which the third writes. */
OFFCENTER_CHECKED offcenter_trapdoor_sample(const offcenter_trapdoor* sampler,
                                            const offcenter_gadget_variant* variant, const int64_t* targets,
                                            size_t count, offcenter_rng* rng, offcenter_integers* out,
                                            int threads);
OFFCENTER_CHECKED offcenter_trapdoor_derandomized(const offcenter_trapdoor* sampler,
                                                  const offcenter_gadget_variant* variant,
                                                  const int64_t* targets, size_t count,
                                                  const uint8_t seed[32], offcenter_integers* out,
                                                  int threads);
OFFCENTER_CHECKED offcenter_trapdoor_seed(const offcenter_trapdoor* sampler, uint8_t out[32]);
/* A preimage in two halves, as a lattice's vector. */
OFFCENTER_CHECKED offcenter_trapdoor_perturb(offcenter_perturbation** perturbation,
                                             const offcenter_trapdoor* sampler, offcenter_rng* rng);
OFFCENTER_CHECKED offcenter_trapdoor_complete(const offcenter_trapdoor* sampler,
                                              const offcenter_gadget_variant* variant, const int64_t* target,
                                              offcenter_perturbation* perturbation, offcenter_integers* out);

typedef struct {
  double expected_norm; /* the root mean square of a preimage's norm, under the variant */
  double distance_log2;
  double ratio_log2;
  double fallback_log2;
  int rough_hardness_bits; /* of the key at this width, by the core-SVP model */
  int forging_is_trivial;
} offcenter_trapdoor_figures;

OFFCENTER_CHECKED offcenter_trapdoor_get_figures(const offcenter_trapdoor* sampler,
                                                 const offcenter_gadget_variant* variant,
                                                 offcenter_trapdoor_figures* out);
OFFCENTER_CHECKED offcenter_trapdoor_describe(char** text, const offcenter_trapdoor* sampler);
OFFCENTER_CHECKED offcenter_trapdoor_describe_queries(char** text, const offcenter_trapdoor* sampler,
                                                      double queries);
/* The file of `offcenter precompute preimage`. It holds the secret key, and is guarded as one. */
OFFCENTER_CHECKED offcenter_trapdoor_save(const offcenter_trapdoor* sampler, const char* path, int overwrite);
OFFCENTER_CHECKED offcenter_trapdoor_load(offcenter_trapdoor** sampler, const char* path, int verify);
/* A new handle for the sampler's secret key. */
OFFCENTER_CHECKED offcenter_trapdoor_get_key(offcenter_trapdoor_key** key, const offcenter_trapdoor* sampler);

#ifdef __cplusplus
}
#endif

#endif
