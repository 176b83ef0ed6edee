/* Gadget trapdoors in the C interface (C99), under the rules at the head of offcenter.h.
 * docs/reference/gadget.md has the mathematics. A matrix is its polynomials row by row, and a polynomial is N
 * coefficients with the constant term first. The settings are "security", "smoothing" and "first_sigma". The
 * handles are those of trapdoor.h, which has the calls for messages. */
#ifndef OFFCENTER_C_GADGET_H_
#define OFFCENTER_C_GADGET_H_

#include "offcenter/c/ring.h"
#include "offcenter/c/trapdoor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Keys: a public A, and with a secret key also the trapdoor R ---- */

typedef offcenter_trapdoor_key offcenter_gadget_key;

/* `trapdoor_width` may be NULL, for σ = 3.2. N = 1024, q = 8380417, rank 1 and base 2 give a sound key. */
OFFCENTER_CHECKED offcenter_gadget_key_generate(offcenter_gadget_key** key, size_t degree, int64_t q,
                                                size_t rank, int64_t base,
                                                const offcenter_width* trapdoor_width, offcenter_rng* rng);
/* From the caller's d×d matrix Â and 2d×dk matrix R. `r_count` is the number of R's coefficients. */
OFFCENTER_CHECKED offcenter_gadget_key_new(offcenter_gadget_key** key, size_t degree, int64_t q, size_t rank,
                                           int64_t base, const int64_t* a_hat, const int64_t* r,
                                           size_t r_count);

/* The whole form of a key. With several moduli, each matrix mod q and each target is in residue form: all of
 * it mod the first, then all mod the next. R and the preimages are plain integers. */
typedef struct {
  size_t degree;
  size_t rank;
  const int64_t* moduli;
  size_t modulus_count;
  int64_t base;
  size_t drop;                       /* how many of the lowest digits have no columns */
  const offcenter_number* tag_bound; /* with those; NULL for 8 */
  int digits_first;                  /* whether G is g ⊗ I, and not I ⊗ g */
} offcenter_gadget_form;

/* The key records `width`, which may be NULL, and the settings, whose list ends with a NULL name. R is drawn
 * again until that width is accepted. */
OFFCENTER_CHECKED offcenter_gadget_key_generate_form(offcenter_gadget_key** key,
                                                     const offcenter_gadget_form* form,
                                                     const offcenter_width* trapdoor_width,
                                                     const offcenter_width* width,
                                                     const offcenter_setting* settings, offcenter_rng* rng);
/* A secret key from any Ā of t columns and its R of t rows, or a public one from all m columns of A. A
 * `singular_bound` of 0 is none. */
OFFCENTER_CHECKED offcenter_gadget_key_new_secret(offcenter_gadget_key** key,
                                                  const offcenter_gadget_form* form, size_t top_columns,
                                                  const int64_t* a_bar, const int64_t* r, size_t r_count,
                                                  int64_t singular_bound);
OFFCENTER_CHECKED offcenter_gadget_key_new_public(offcenter_gadget_key** key,
                                                  const offcenter_gadget_form* form, size_t columns,
                                                  const int64_t* a, int64_t singular_bound);
/* An identity's key, one level down: secret or public, as the parent's is. The variant may be NULL, and has
 * no tag. */
OFFCENTER_CHECKED offcenter_gadget_key_delegate(offcenter_gadget_key** child,
                                                const offcenter_gadget_key* parent,
                                                const offcenter_gadget_variant* variant, const void* identity,
                                                size_t identity_size);
/* The same key without R. */
OFFCENTER_CHECKED offcenter_gadget_key_public(offcenter_gadget_key** key, const offcenter_gadget_key* from);
/* The file of `offcenter keygen --gadget`, secret or public. Only its owner can read a secret key's file, and
 * none is replaced. */
OFFCENTER_CHECKED offcenter_gadget_key_parse(offcenter_gadget_key** key, const char* text, size_t size);
OFFCENTER_CHECKED offcenter_gadget_key_load(offcenter_gadget_key** key, const char* path);
OFFCENTER_CHECKED offcenter_gadget_key_save(const offcenter_gadget_key* key, const char* path);
void offcenter_gadget_key_free(offcenter_gadget_key* key);

typedef struct {
  size_t degree;  /* N */
  size_t rank;    /* d */
  size_t digits;  /* k */
  size_t columns; /* m */
  int64_t q;      /* 0 if there are several moduli */
  int64_t base;
  int is_secret;
} offcenter_gadget_shape;

OFFCENTER_CHECKED offcenter_gadget_key_shape(const offcenter_gadget_key* key, offcenter_gadget_shape* out);
OFFCENTER_CHECKED offcenter_gadget_key_moduli(const offcenter_gadget_key* key, offcenter_integers* out);
OFFCENTER_CHECKED offcenter_gadget_key_trapdoor(const offcenter_gadget_key* key, offcenter_integers* out);

/* A tag H and an extension B, for the matrix [Ā | H·G - Ā·R | B]. `tag_size` is 0 for no tag, 1 for a
 * polynomial h with H = h·I, or d for a matrix. B has d rows, and may have no columns. It fails with
 * OFFCENTER_INVALID_ARGUMENT if the tag has no inverse mod q. */
OFFCENTER_CHECKED offcenter_gadget_variant_new(offcenter_gadget_variant** variant,
                                               const offcenter_gadget_key* key, const int64_t* tag,
                                               size_t tag_size, const int64_t* extension,
                                               size_t extension_columns);
void offcenter_gadget_variant_free(offcenter_gadget_variant* variant);

/* That matrix, and its product with x mod q. */
OFFCENTER_CHECKED offcenter_gadget_key_matrix(const offcenter_gadget_key* key,
                                              const offcenter_gadget_variant* variant,
                                              offcenter_integers* out);
OFFCENTER_CHECKED offcenter_gadget_key_image(const offcenter_gadget_key* key,
                                             const offcenter_gadget_variant* variant,
                                             const offcenter_integers* x, offcenter_integers* out);
/* Sets `valid` to whether that is the target's dN integers mod q and ‖x‖ ≤ max_norm, and to 0 on a failure.
 */
OFFCENTER_CHECKED offcenter_gadget_key_verify(const offcenter_gadget_key* key,
                                              const offcenter_gadget_variant* variant, const int64_t* target,
                                              const offcenter_integers* x, offcenter_number max_norm,
                                              int* valid);

/* Under dropped digits: the whole preimage, from one without its first d polynomials. */
OFFCENTER_CHECKED offcenter_gadget_key_restore(const offcenter_gadget_key* key,
                                               const offcenter_gadget_variant* variant, const int64_t* target,
                                               const offcenter_integers* approximate,
                                               offcenter_integers* out);

/* ---- Preimages. `bottom` is NULL, or a second width for all but the top 2d polynomials. ---- */

typedef offcenter_trapdoor offcenter_gadget;

OFFCENTER_CHECKED offcenter_gadget_new(offcenter_gadget** sampler, const offcenter_gadget_key* key,
                                       offcenter_width width, const offcenter_width* bottom,
                                       const offcenter_setting* settings, size_t setting_count);
void offcenter_gadget_free(offcenter_gadget* sampler);
OFFCENTER_CHECKED offcenter_gadget_distance_log2(const offcenter_gadget* sampler, double* out);
OFFCENTER_CHECKED offcenter_gadget_ratio_log2(const offcenter_gadget* sampler, double* out);

/* As offcenter_trapdoor_sample and offcenter_trapdoor_derandomized, under their rules. */
OFFCENTER_CHECKED offcenter_gadget_sample(const offcenter_gadget* sampler,
                                          const offcenter_gadget_variant* variant, const int64_t* targets,
                                          size_t count, offcenter_rng* rng, offcenter_integers* out,
                                          int threads);
OFFCENTER_CHECKED offcenter_gadget_derandomized(const offcenter_gadget* sampler,
                                                const offcenter_gadget_variant* variant,
                                                const int64_t* targets, size_t count, const uint8_t seed[32],
                                                offcenter_integers* out, int threads);

/* As offcenter_gadget_key_delegate, with no new set-up. */
OFFCENTER_CHECKED offcenter_gadget_delegate(offcenter_gadget_key** child, const offcenter_gadget* sampler,
                                            const offcenter_gadget_variant* variant, const void* identity,
                                            size_t identity_size, int threads);

/* A preimage in two halves. The second uses the perturbation up, which must still be freed. */
typedef offcenter_perturbation offcenter_gadget_perturbation;

OFFCENTER_CHECKED offcenter_gadget_perturb(offcenter_gadget_perturbation** perturbation,
                                           const offcenter_gadget* sampler, offcenter_rng* rng);
OFFCENTER_CHECKED offcenter_gadget_complete(const offcenter_gadget* sampler,
                                            const offcenter_gadget_variant* variant, const int64_t* target,
                                            offcenter_gadget_perturbation* perturbation,
                                            offcenter_integers* out);
void offcenter_gadget_perturbation_free(offcenter_gadget_perturbation* perturbation);

/* ---- The gadget's coset sampler: z in Z^k with Σ base^i·z_i = v mod q ---- */

typedef struct offcenter_gadget_coset offcenter_gadget_coset;

OFFCENTER_CHECKED offcenter_gadget_coset_least_sigma_text(char** text, int64_t q, int64_t base,
                                                          const offcenter_setting* settings);
OFFCENTER_CHECKED offcenter_gadget_coset_new(offcenter_gadget_coset** sampler, int64_t q, int64_t base,
                                             offcenter_width width, const offcenter_setting* settings,
                                             size_t setting_count);
/* Its values are in residue form, and `count` counts them all. The list of settings ends with a NULL name. */
OFFCENTER_CHECKED offcenter_gadget_coset_new_moduli(offcenter_gadget_coset** sampler, const int64_t* moduli,
                                                    size_t modulus_count, int64_t base, offcenter_width width,
                                                    const offcenter_setting* settings);
void offcenter_gadget_coset_free(offcenter_gadget_coset* sampler);
OFFCENTER_CHECKED offcenter_gadget_coset_distance_log2(const offcenter_gadget_coset* sampler, double* out);
OFFCENTER_CHECKED offcenter_gadget_coset_describe(char** text, const offcenter_gadget_coset* sampler);
/* The k digits of each value in turn. */
OFFCENTER_CHECKED offcenter_gadget_coset_sample(const offcenter_gadget_coset* sampler, const int64_t* values,
                                                size_t count, offcenter_rng* rng, offcenter_integers* out);

#ifdef __cplusplus
}
#endif

#endif
