/* The tests of `offcenter check` in the C interface (C99), under the rules at the head of offcenter.h.
 * docs/reference/check.md describes them. A check takes anyone's samples, in the order that they were drawn.
 */
#ifndef OFFCENTER_C_CHECK_H_
#define OFFCENTER_C_CHECK_H_

#include "offcenter/c/gadget.h"
#include "offcenter/c/offcenter.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Reports. Independent draws from the law fail with a chance of at most the false-alarm rate, provided
 * that their number does not depend on earlier reports. The rate is from 1e-100 to 0.5, and the command's is
 * 1e-6. A check without samples has no report. ---- */

typedef struct offcenter_report offcenter_report;

typedef enum {
  OFFCENTER_PASS = 1,
  OFFCENTER_FAIL = 2,
  OFFCENTER_INCONCLUSIVE = 3 /* no test fails, but there are too few samples to pass */
} offcenter_verdict;

OFFCENTER_CHECKED offcenter_report_verdict(const offcenter_report* report, offcenter_verdict* out);
/* What the command prints, and its --chart. */
OFFCENTER_CHECKED offcenter_report_text(char** text, const offcenter_report* report);
OFFCENTER_CHECKED offcenter_report_svg(char** text, const offcenter_report* report);
void offcenter_report_free(offcenter_report* report);

/* ---- Integers ---- */

typedef struct offcenter_integer_check offcenter_integer_check;

OFFCENTER_CHECKED offcenter_integer_check_new(offcenter_integer_check** check, const offcenter_law* law);
OFFCENTER_CHECKED offcenter_integer_check_add(offcenter_integer_check* check,
                                              const offcenter_integers* samples);
OFFCENTER_CHECKED offcenter_integer_check_report(offcenter_report** report,
                                                 const offcenter_integer_check* check,
                                                 double false_alarm_rate);
void offcenter_integer_check_free(offcenter_integer_check* check);

/* ---- Vectors of a lattice or its cosets. Leakage is judged against this basis: give the secret one. ---- */

typedef struct offcenter_lattice_check offcenter_lattice_check;

OFFCENTER_CHECKED offcenter_lattice_check_new(offcenter_lattice_check** check, const offcenter_basis* basis,
                                              offcenter_width width);
/* The covariance is as in offcenter_lattice_new_covariance, and a NULL basis means Z^n. */
OFFCENTER_CHECKED offcenter_lattice_check_new_covariance(offcenter_lattice_check** check,
                                                         const offcenter_basis* basis, size_t size,
                                                         size_t degree, const offcenter_number* covariance);
/* `count` vectors and their centers, as in offcenter_lattice_sample_each. Set `derandomized` for a sampler
 * that always gives one center the same answer: a center's later vectors then count for membership alone. */
OFFCENTER_CHECKED offcenter_lattice_check_add(offcenter_lattice_check* check,
                                              offcenter_center* const* centers, size_t count,
                                              const offcenter_integers* vectors, int derandomized);
/* For a rational basis, as in offcenter_lattice_sample_numerators. */
OFFCENTER_CHECKED offcenter_lattice_check_add_fractions(offcenter_lattice_check* check,
                                                        offcenter_center* const* centers, size_t count,
                                                        const offcenter_integers* numerators,
                                                        offcenter_number denominator);
OFFCENTER_CHECKED offcenter_lattice_check_report(offcenter_report** report,
                                                 const offcenter_lattice_check* check,
                                                 double false_alarm_rate);
void offcenter_lattice_check_free(offcenter_lattice_check* check);

/* ---- Gadget preimages. With a public key, the tests that need R are left out. ---- */

typedef struct offcenter_gadget_check offcenter_gadget_check;

OFFCENTER_CHECKED offcenter_gadget_check_new(offcenter_gadget_check** check, const offcenter_gadget_key* key,
                                             offcenter_width width, const offcenter_width* bottom);
/* The same with the first block's width, under dropped digits. NULL is a sampler's default. */
OFFCENTER_CHECKED offcenter_gadget_check_new_first(offcenter_gadget_check** check,
                                                   const offcenter_gadget_key* key, offcenter_width width,
                                                   const offcenter_width* bottom,
                                                   const offcenter_width* first);
/* `count` targets and their preimages, as in offcenter_gadget_sample. */
OFFCENTER_CHECKED offcenter_gadget_check_add(offcenter_gadget_check* check,
                                             const offcenter_gadget_variant* variant, const int64_t* targets,
                                             size_t count, const offcenter_integers* preimages);
/* The same for preimages without their first d polynomials. */
OFFCENTER_CHECKED offcenter_gadget_check_add_approximate(offcenter_gadget_check* check,
                                                         const offcenter_gadget_variant* variant,
                                                         const int64_t* targets, size_t count,
                                                         const offcenter_integers* preimages);
OFFCENTER_CHECKED offcenter_gadget_check_report(offcenter_report** report,
                                                const offcenter_gadget_check* check, double false_alarm_rate);
void offcenter_gadget_check_free(offcenter_gadget_check* check);

#ifdef __cplusplus
}
#endif

#endif
