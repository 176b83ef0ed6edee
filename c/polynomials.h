/* The calls of the C interface for FLINT's polynomials and matrices. They have a header of their own because
 * FLINT defines `ulong` and `slong` as macros. An fmpz_poly_t or an fmpq_poly_t serves as an array of one.
 * None runs in constant time. */
#ifndef OFFCENTER_C_POLYNOMIALS_H_
#define OFFCENTER_C_POLYNOMIALS_H_

#include "offcenter/c/offcenter.h"

#include "offcenter/c/flint_access.h"

#ifdef __cplusplus
extern "C" {
#endif

/* k² entries, row by row, each with at most N coefficients. */
OFFCENTER_CHECKED offcenter_basis_from_polys(offcenter_basis** basis, size_t rank, size_t degree,
                                             const fmpz_poly_struct* entries);

/* c is m polynomials, and `rank` is m. */
OFFCENTER_CHECKED offcenter_center_around_polys(offcenter_center** center, const fmpz_poly_struct* c,
                                                size_t rank, size_t degree);
OFFCENTER_CHECKED offcenter_center_coset_polys(offcenter_center** center, const fmpz_poly_struct* c,
                                               size_t rank, size_t degree);

/* The N coefficients of each of `count` polynomials in turn. */
OFFCENTER_CHECKED offcenter_integers_set_polys(offcenter_integers* integers, const fmpz_poly_struct* values,
                                               size_t count, size_t degree);
/* The array in `count` equal parts, each into an initialised polynomial. */
OFFCENTER_CHECKED offcenter_integers_get_polys(const offcenter_integers* integers, fmpz_poly_struct* out,
                                               size_t count);

/* One vector, into m initialised polynomials; `rank` is m. */
OFFCENTER_CHECKED offcenter_lattice_sample_polys(const offcenter_lattice* sampler,
                                                 const offcenter_center* center, offcenter_rng* rng,
                                                 fmpz_poly_struct* out, size_t rank);

/* Only the FLINT that made a polynomial may write to it, and that need not be the library's. So `set` is the
 * caller's fmpz_poly_set, or NULL for the library's own. The two macros pass it; without them the shared
 * library takes the one that the dynamic linker finds. */
typedef void (*offcenter_poly_set)(fmpz_poly_struct* out, const fmpz_poly_struct* from);

OFFCENTER_CHECKED offcenter_integers_get_polys_with(const offcenter_integers* integers, fmpz_poly_struct* out,
                                                    size_t count, offcenter_poly_set set);
OFFCENTER_CHECKED offcenter_lattice_sample_polys_with(const offcenter_lattice* sampler,
                                                      const offcenter_center* center, offcenter_rng* rng,
                                                      fmpz_poly_struct* out, size_t rank,
                                                      offcenter_poly_set set);

/* Call the rest without _with and the last argument, which the macros below supply. */

/* The rows are a basis with N = 1, and may be fewer than the columns. */
OFFCENTER_CHECKED offcenter_basis_from_fmpz_mat_with(offcenter_basis** basis, const fmpz_mat_struct* matrix,
                                                     const offcenter_flint* flint);
/* Row by row. `out` is initialised, with as many entries as the array. */
OFFCENTER_CHECKED offcenter_integers_set_fmpz_mat_with(offcenter_integers* integers,
                                                       const fmpz_mat_struct* matrix,
                                                       const offcenter_flint* flint);
OFFCENTER_CHECKED offcenter_integers_get_fmpz_mat_with(const offcenter_integers* integers,
                                                       fmpz_mat_struct* out, const offcenter_flint* flint);

/* As the calls for fmpz_poly_t. The third divides the array by a positive integer. */
OFFCENTER_CHECKED offcenter_basis_from_fmpq_polys_with(offcenter_basis** basis, size_t rank, size_t degree,
                                                       const fmpq_poly_struct* entries,
                                                       const offcenter_flint* flint);
OFFCENTER_CHECKED offcenter_center_around_fmpq_polys_with(offcenter_center** center,
                                                          const fmpq_poly_struct* c, size_t rank,
                                                          size_t degree, const offcenter_flint* flint);
OFFCENTER_CHECKED offcenter_integers_get_fmpq_polys_with(const offcenter_integers* numerators,
                                                         offcenter_number denominator, fmpq_poly_struct* out,
                                                         size_t count, const offcenter_flint* flint);

/* NOLINTBEGIN(readability-identifier-naming): each stands in for the function of its name. */
#define offcenter_integers_get_polys(...) offcenter_integers_get_polys_with(__VA_ARGS__, fmpz_poly_set)
#define offcenter_lattice_sample_polys(...) offcenter_lattice_sample_polys_with(__VA_ARGS__, fmpz_poly_set)
#define offcenter_basis_from_fmpz_mat(...) \
  offcenter_basis_from_fmpz_mat_with(__VA_ARGS__, offcenter_flint_of_caller())
#define offcenter_integers_set_fmpz_mat(...) \
  offcenter_integers_set_fmpz_mat_with(__VA_ARGS__, offcenter_flint_of_caller())
#define offcenter_integers_get_fmpz_mat(...) \
  offcenter_integers_get_fmpz_mat_with(__VA_ARGS__, offcenter_flint_of_caller())
#define offcenter_basis_from_fmpq_polys(...) \
  offcenter_basis_from_fmpq_polys_with(__VA_ARGS__, offcenter_flint_of_caller())
#define offcenter_center_around_fmpq_polys(...) \
  offcenter_center_around_fmpq_polys_with(__VA_ARGS__, offcenter_flint_of_caller())
#define offcenter_integers_get_fmpq_polys(...) \
  offcenter_integers_get_fmpq_polys_with(__VA_ARGS__, offcenter_flint_of_caller())
/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
