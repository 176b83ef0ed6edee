/* The calls of the C interface (C99) for GMP's and MPFR's types, under the rules at the head of offcenter.h.
 * Each has a counterpart without them, where it is documented. A result goes into a number that the caller
 * has initialised. None of them runs in constant time. */
#ifndef OFFCENTER_C_MULTIPRECISION_H_
#define OFFCENTER_C_MULTIPRECISION_H_

#include <gmp.h>
#include <mpfr.h>

#include "offcenter/c/offcenter.h"

#ifdef __cplusplus
extern "C" {
#endif

struct offcenter_rejection;
struct offcenter_trapdoor_key;

/* As offcenter_text. */
offcenter_number offcenter_mpz(mpz_srcptr value);
offcenter_number offcenter_mpq(mpq_srcptr value);
offcenter_number offcenter_mpfr(mpfr_srcptr value);

/* As the calls without _mpz, at any size. */
OFFCENTER_CHECKED offcenter_integers_get_mpz(const offcenter_integers* integers, mpz_t* out, size_t count);
OFFCENTER_CHECKED offcenter_sample_mpz(const offcenter_sampler* sampler, offcenter_number center,
                                       offcenter_rng* rng, mpz_ptr out);
OFFCENTER_CHECKED offcenter_lattice_sample_mpz(const offcenter_lattice* sampler,
                                               const offcenter_center* center, offcenter_rng* rng, mpz_t* out,
                                               size_t dimension);
OFFCENTER_CHECKED offcenter_lattice_derandomized_mpz(const offcenter_lattice* sampler,
                                                     const offcenter_center* center, const uint8_t key[32],
                                                     mpz_t* out, size_t dimension);
/* One draw of offcenter_dynamic_sample_integers. */
OFFCENTER_CHECKED offcenter_dynamic_sample_mpz(const offcenter_dynamic* sampler, offcenter_width width,
                                               offcenter_number center, offcenter_rng* rng, mpz_ptr out);
/* offcenter_lattice_sample_numerators, with the basis's denominator. */
OFFCENTER_CHECKED offcenter_lattice_sample_fractions(const offcenter_lattice* sampler,
                                                     offcenter_center* const* centers, size_t count,
                                                     offcenter_rng* rng, offcenter_integers* numerators,
                                                     mpz_ptr denominator, offcenter_integers* coordinates,
                                                     int threads);

/* As the calls that end in _text. */
OFFCENTER_CHECKED offcenter_law_pmf_mpq(const offcenter_law* law, offcenter_number v, int bits, mpq_ptr out);
OFFCENTER_CHECKED offcenter_law_cdf_mpq(const offcenter_law* law, offcenter_number v, int bits, mpq_ptr out);
OFFCENTER_CHECKED offcenter_law_tail_mpq(const offcenter_law* law, offcenter_number v, int bits, mpq_ptr out);
OFFCENTER_CHECKED offcenter_sampler_quantile(const offcenter_sampler* sampler, offcenter_number center,
                                             const char* p, mpz_ptr out);
OFFCENTER_CHECKED offcenter_basis_table1(offcenter_basis** basis, size_t degree, offcenter_rng* rng,
                                         mpq_ptr sigma, mpq_ptr paper_r);
OFFCENTER_CHECKED offcenter_basis_denominator(const offcenter_basis* basis, mpz_ptr out);
OFFCENTER_CHECKED offcenter_lattice_least_sigma(const char* algorithm, const offcenter_basis* basis,
                                                const offcenter_setting* settings, mpq_ptr out);
OFFCENTER_CHECKED offcenter_trapdoor_published_sigma(const struct offcenter_trapdoor_key* key,
                                                     const offcenter_setting* settings, mpq_ptr out);
OFFCENTER_CHECKED offcenter_trapdoor_least_sigma(const struct offcenter_trapdoor_key* key,
                                                 const offcenter_setting* settings, mpq_ptr out);
OFFCENTER_CHECKED offcenter_gadget_coset_least_sigma(int64_t q, int64_t base,
                                                     const offcenter_setting* settings, size_t setting_count,
                                                     mpq_ptr out);
OFFCENTER_CHECKED offcenter_rejection_repetitions(const struct offcenter_rejection* step, mpq_ptr out);

/* The trapdoor's two, with the algorithm of offcenter_ntru_new or the second width of offcenter_gadget_new.
 */
OFFCENTER_CHECKED offcenter_ntru_published_sigma(const char* algorithm,
                                                 const struct offcenter_trapdoor_key* key,
                                                 const offcenter_setting* settings, size_t setting_count,
                                                 mpq_ptr out);
OFFCENTER_CHECKED offcenter_ntru_least_sigma(const char* algorithm, const struct offcenter_trapdoor_key* key,
                                             const offcenter_setting* settings, size_t setting_count,
                                             mpq_ptr out);
OFFCENTER_CHECKED offcenter_gadget_published_sigma(const struct offcenter_trapdoor_key* key,
                                                   const offcenter_width* bottom,
                                                   const offcenter_setting* settings, size_t setting_count,
                                                   mpq_ptr out);
OFFCENTER_CHECKED offcenter_gadget_least_sigma(const struct offcenter_trapdoor_key* key,
                                               const offcenter_width* bottom,
                                               const offcenter_setting* settings, size_t setting_count,
                                               mpq_ptr out);

#ifdef __cplusplus
}
#endif

#endif
