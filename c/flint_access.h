/* How the library reaches into the caller's fmpz_mat_t and fmpq_poly_t, whose layouts differ between FLINT's
 * releases. These are compiled with the caller, against its FLINT, and the macros of polynomials.h pass them.
 */
#ifndef OFFCENTER_C_FLINT_ACCESS_H_
#define OFFCENTER_C_FLINT_ACCESS_H_

#include <stddef.h>

#include <flint/fmpq_poly.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>

typedef struct {
  void (*shape)(const fmpz_mat_struct* matrix, size_t* rows, size_t* columns);
  /* Its entries follow one another. The matrix has columns. */
  fmpz* (*row)(const fmpz_mat_struct* matrix, size_t index);
  void (*set_integer)(fmpz* out, const fmpz* from);
  /* Lends the numerator of all[index], and returns its denominator. */
  const fmpz* (*fraction)(const fmpq_poly_struct* all, size_t index, fmpz_poly_struct* numerator);
  void (*set_fraction)(fmpq_poly_struct* all, size_t index, const fmpz_poly_struct* numerator,
                       const fmpz* denominator);
} offcenter_flint;

static inline void offcenter_flint_shape(const fmpz_mat_struct* matrix, size_t* rows, size_t* columns) {
  *rows = (size_t)matrix->r;
  *columns = (size_t)matrix->c;
}

static inline fmpz* offcenter_flint_row(const fmpz_mat_struct* matrix, size_t index) {
  return fmpz_mat_entry(matrix, (slong)index, 0);
}

static inline const fmpz* offcenter_flint_fraction(const fmpq_poly_struct* all, size_t index,
                                                   fmpz_poly_struct* numerator) {
  numerator->coeffs = all[index].coeffs;
  numerator->alloc = all[index].alloc;
  numerator->length = all[index].length;
  return all[index].den;
}

static inline void offcenter_flint_set_fraction(fmpq_poly_struct* all, size_t index,
                                                const fmpz_poly_struct* numerator, const fmpz* denominator) {
  fmpq_poly_set_fmpz_poly(all + index, numerator);
  fmpz_set(all[index].den, denominator);
  fmpq_poly_canonicalise(all + index);
}

static inline const offcenter_flint* offcenter_flint_of_caller(void) {
  static const offcenter_flint flint = {offcenter_flint_shape, offcenter_flint_row, fmpz_set,
                                        offcenter_flint_fraction, offcenter_flint_set_fraction};
  return &flint;
}

#endif
