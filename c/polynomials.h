/* The lattice calls of the C interface for FLINT's polynomials. They have a header of their own because FLINT
 * defines `ulong` and `slong` as macros. An fmpz_poly_t serves as an array of one. */
#ifndef OFFCENTER_C_POLYNOMIALS_H_
#define OFFCENTER_C_POLYNOMIALS_H_

#include "offcenter/c/offcenter.h"

#include <flint/fmpz_poly.h>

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

/* The array in `count` equal parts, each into an initialised polynomial. */
OFFCENTER_CHECKED offcenter_integers_get_polys(const offcenter_integers* integers, fmpz_poly_struct* out,
                                               size_t count);

/* One vector, into m initialised polynomials; `rank` is m. */
OFFCENTER_CHECKED offcenter_lattice_sample_polys(const offcenter_lattice* sampler,
                                                 const offcenter_center* center, offcenter_rng* rng,
                                                 fmpz_poly_struct* out, size_t rank);

#ifdef __cplusplus
}
#endif

#endif
