/* Uses each call for fmpz_mat_t and fmpq_poly_t, with whichever FLINT the program is compiled against. */
#ifndef OFFCENTER_TESTS_C_FLINT_TYPES_H_
#define OFFCENTER_TESTS_C_FLINT_TYPES_H_

#include "expect.h"
#include "offcenter/c/polynomials.h"

/* A window's rows do not follow one another. */
static void use_matrices(offcenter_integers* values) {
  fmpz_mat_t whole, window, other, empty;
  offcenter_basis* basis;
  size_t rank, columns, degree;
  fmpz_mat_init(whole, 3, 4);
  fmpz_mat_init(other, 3, 2);
  fmpz_mat_init(empty, 2, 0);
  for (int i = 0; i < 11; ++i) fmpz_set_si(fmpz_mat_entry(whole, i / 4, i % 4), i - 6);
  fmpz_mul_2exp(fmpz_mat_entry(whole, 1, 1), fmpz_mat_entry(whole, 1, 1), 70);
  fmpz_mat_window_init(window, whole, 1, 1, 3, 4);
  OK(offcenter_integers_set_fmpz_mat(values, window));
  CHECK(holds(values, "-1180591620717411303424 0 1 3 4 0"));

  fmpz_set_si(fmpz_mat_entry(other, 2, 1), 99);
  OK(offcenter_integers_get_fmpz_mat(values, other));
  CHECK(fmpz_equal(fmpz_mat_entry(other, 0, 0), fmpz_mat_entry(whole, 1, 1)));
  CHECK(fmpz_equal_si(fmpz_mat_entry(other, 1, 1), 3) && fmpz_is_zero(fmpz_mat_entry(other, 2, 1)));
  REFUSED(offcenter_integers_get_fmpz_mat(values, whole), INVALID_ARGUMENT, "3 by 4");
  REFUSED(offcenter_integers_get_fmpz_mat(values, NULL), INVALID_ARGUMENT, "NULL");

  OK(offcenter_basis_from_fmpz_mat(&basis, window));
  OK(offcenter_basis_shape(basis, &rank, &columns, &degree));
  OK(offcenter_basis_coefficients(basis, values));
  CHECK(rank == 2 && columns == 3 && degree == 1 && holds(values, "-1180591620717411303424 0 1 3 4 0"));
  offcenter_basis_free(basis);
  CHECK(offcenter_basis_from_fmpz_mat(&basis, empty) != OFFCENTER_OK && basis == NULL);
  OK(offcenter_integers_set_fmpz_mat(values, empty));
  OK(offcenter_integers_get_fmpz_mat(values, empty));
  CHECK(holds(values, ""));
  fmpz_mat_window_clear(window);
  fmpz_mat_clear(empty);
  fmpz_mat_clear(other);
  fmpz_mat_clear(whole);
}

/* A derandomized vector follows from its exact center. */
static void compare_centers(const fmpq_poly_struct* c, const offcenter_number* numbers) {
  const int64_t identity[] = {1, 0, 0, 0, 0, 0, 1, 0};
  const uint8_t key[32] = {1};
  int64_t drawn[2][4];
  offcenter_basis* basis;
  offcenter_lattice* lattice;
  offcenter_center* centers[2];
  OK(offcenter_basis_new(&basis, 2, 2, identity));
  OK(offcenter_lattice_new(&lattice, OFFCENTER_KLEIN, basis, offcenter_sigma(offcenter_double(1000)), NULL));
  OK(offcenter_center_around_fmpq_polys(&centers[0], c, 2, 2));
  OK(offcenter_center_around_numbers(&centers[1], numbers, 4));
  for (int i = 0; i < 2; ++i) {
    OK(offcenter_lattice_derandomized(lattice, centers[i], key, drawn[i], 4));
    offcenter_center_free(centers[i]);
  }
  CHECK(memcmp(drawn[0], drawn[1], sizeof drawn[0]) == 0);
  REFUSED(offcenter_center_around_fmpq_polys(&centers[0], c, 2, 1), INVALID_ARGUMENT, "2 coefficients");
  offcenter_lattice_free(lattice);
  offcenter_basis_free(basis);
}

static void use_fractions(offcenter_integers* values) {
  const offcenter_number numbers[] = {offcenter_text("1/2"), offcenter_text("-5/3"), offcenter_text("2^-70"),
                                      offcenter_double(0)};
  fmpq_poly_struct given[2], taken[2];
  offcenter_basis* basis;
  char* denominator;
  for (int i = 0; i < 2; ++i) {
    fmpq_poly_init(&given[i]);
    fmpq_poly_init(&taken[i]);
  }
  CHECK(fmpq_poly_set_str(&given[0], "2  1/2 -5/3") == 0);
  CHECK(fmpq_poly_set_str(&given[1], "1  1/1180591620717411303424") == 0);
  compare_centers(given, numbers);

  OK(offcenter_basis_from_fmpq_polys(&basis, 1, 4, given));
  OK(offcenter_basis_coefficients(basis, values));
  OK(offcenter_basis_denominator_text(&denominator, basis));
  CHECK(holds(values, "3 -10 0 0") && is_text(denominator, "6"));
  offcenter_basis_free(basis);
  fmpq_poly_one(&taken[1]);
  OK(offcenter_integers_get_fmpq_polys(values, offcenter_double(6), taken, 2));
  CHECK(fmpq_poly_equal(&taken[0], &given[0]) && fmpq_poly_is_zero(&taken[1]) && fmpz_is_one(taken[1].den));
  OK(offcenter_integers_set(values, (const int64_t[]){4}, 1));
  OK(offcenter_integers_get_fmpq_polys(values, offcenter_text("2^72"), taken, 1));
  CHECK(fmpq_poly_equal(&taken[0], &given[1]));
  REFUSED(offcenter_integers_get_fmpq_polys(values, offcenter_double(0), taken, 1), INVALID_ARGUMENT,
          "positive");
  REFUSED(offcenter_integers_get_fmpq_polys(values, offcenter_double(1), taken, 2), INVALID_ARGUMENT,
          "one length");
  for (int i = 0; i < 2; ++i) {
    fmpq_poly_clear(&given[i]);
    fmpq_poly_clear(&taken[i]);
  }
}

static void use_flint_types(void) {
  offcenter_integers* values;
  fmpz_poly_t polynomial;
  OK(offcenter_integers_new(&values));
  use_matrices(values);
  use_fractions(values);
  fmpz_poly_init(polynomial);
  fmpz_poly_set_str(polynomial, "3  1 0 -2");
  OK(offcenter_integers_set_polys(values, polynomial, 1, 4));
  CHECK(holds(values, "1 0 -2 0"));
  REFUSED(offcenter_integers_set_polys(values, polynomial, 1, 2), INVALID_ARGUMENT, "3 coefficients");
  fmpz_poly_clear(polynomial);
  offcenter_integers_free(values);
}

#endif
