/* What a signature or a proof draws beside its Gaussians, in the C interface (C99), under the rules at the
 * head of offcenter.h: uniform integers, challenges, and the rejection step of Fiat–Shamir with aborts.
 * docs/reference/ring.md has the mathematics. None of it runs in constant time. */
#ifndef OFFCENTER_C_RESPONSES_H_
#define OFFCENTER_C_RESPONSES_H_

#include "offcenter/c/offcenter.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A source that is a public function of the purpose and the message, for challenges and tags. */
OFFCENTER_CHECKED offcenter_rng_from_hash(offcenter_rng** rng, const char* purpose, const void* message,
                                          size_t message_size);

/* Exactly uniform, with both ends included. -1 and 1 give a ternary vector. */
OFFCENTER_CHECKED offcenter_uniform(int64_t least, int64_t greatest, offcenter_rng* rng, int64_t* out,
                                    size_t count);
OFFCENTER_CHECKED offcenter_uniform_integers(offcenter_number least, offcenter_number greatest,
                                             offcenter_rng* rng, offcenter_integers* out, size_t count);
/* One vector with exactly `weight` entries of ±1, or of 1 unless `is_signed`, and the rest 0. */
OFFCENTER_CHECKED offcenter_fixed_weight(size_t weight, int is_signed, offcenter_rng* rng, int64_t* out,
                                         size_t length);

/* For masks y of this width around 0, and every v with ‖v‖ ≤ max_norm. The settings are "security",
 * "repetitions" for M, and "bimodal", where the caller gives v a secret, uniform sign in each trial. */
typedef struct offcenter_rejection offcenter_rejection;

OFFCENTER_CHECKED offcenter_rejection_new(offcenter_rejection** step, offcenter_width width,
                                          offcenter_number max_norm, const offcenter_setting* settings);
void offcenter_rejection_free(offcenter_rejection* step);
OFFCENTER_CHECKED offcenter_rejection_repetitions_text(char** text, const offcenter_rejection* step);
OFFCENTER_CHECKED offcenter_rejection_distance_log2(const offcenter_rejection* step, double* out);
/* Sets `accepted` to whether the response z = y + v may be published, and to 0 on a failure. */
OFFCENTER_CHECKED offcenter_rejection_accept(const offcenter_rejection* step, const int64_t* z,
                                             const int64_t* v, size_t length, offcenter_rng* rng,
                                             int* accepted);
OFFCENTER_CHECKED offcenter_rejection_accept_integers(const offcenter_rejection* step,
                                                      const offcenter_integers* z,
                                                      const offcenter_integers* v, offcenter_rng* rng,
                                                      int* accepted);

#ifdef __cplusplus
}
#endif

#endif
