/* Z_q[x]/(x^N+1) in the C interface (C99), under the rules at the head of offcenter.h. docs/reference/ring.md
 * has the mathematics. A matrix is its polynomials row by row, and a polynomial is N coefficients with the
 * constant term first. The calls take any integers, and give residues in [0, q).
 *
 * With l moduli, an array is all its residues mod the first, then all mod the second, and so on. Sizes count
 * the polynomials of one modulus. Arrays that are called plain hold integers, and only once. */
#ifndef OFFCENTER_C_RING_H_
#define OFFCENTER_C_RING_H_

#include "offcenter/c/offcenter.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct offcenter_ring offcenter_ring;

/* For any q from 2 to 2^62, or for the product of up to 128 such words, which are coprime. */
OFFCENTER_CHECKED offcenter_ring_new(offcenter_ring** ring, size_t degree, int64_t q);
OFFCENTER_CHECKED offcenter_ring_new_moduli(offcenter_ring** ring, size_t degree, const int64_t* moduli,
                                            size_t moduli_count);
void offcenter_ring_free(offcenter_ring* ring);

/* From plain integers of any size, and back to those in (-q/2, q/2]. `count` polynomials each. */
OFFCENTER_CHECKED offcenter_ring_residues(const offcenter_ring* ring, const offcenter_integers* plain,
                                          int64_t* out, size_t count);
OFFCENTER_CHECKED offcenter_ring_centered(const offcenter_ring* ring, const int64_t* a,
                                          offcenter_integers* plain, size_t count);

/* For `count` polynomials. `out` may be a or b. The conjugate of a(x) is a(1/x). */
OFFCENTER_CHECKED offcenter_ring_add(const offcenter_ring* ring, const int64_t* a, const int64_t* b,
                                     int64_t* out, size_t count);
OFFCENTER_CHECKED offcenter_ring_subtract(const offcenter_ring* ring, const int64_t* a, const int64_t* b,
                                          int64_t* out, size_t count);
OFFCENTER_CHECKED offcenter_ring_conjugate(const offcenter_ring* ring, const int64_t* a, int64_t* out,
                                           size_t count);

/* A rows×inner matrix times an inner×columns one. All three are 1 for two polynomials. */
OFFCENTER_CHECKED offcenter_ring_multiply(const offcenter_ring* ring, size_t rows, size_t inner,
                                          size_t columns, const int64_t* a, const int64_t* b, int64_t* out);
OFFCENTER_CHECKED offcenter_ring_multiply_plain(const offcenter_ring* ring, size_t rows, size_t inner,
                                                size_t columns, const int64_t* a, const int64_t* plain,
                                                int64_t* out);
/* Of a size×size matrix. It fails with OFFCENTER_INVALID_ARGUMENT if there is none. */
OFFCENTER_CHECKED offcenter_ring_inverse(const offcenter_ring* ring, size_t size, const int64_t* a,
                                         int64_t* out);

/* `count` uniform polynomials: from the source, or as a public function of the purpose and the message. */
OFFCENTER_CHECKED offcenter_ring_uniform(const offcenter_ring* ring, offcenter_rng* rng, int64_t* out,
                                         size_t count);
OFFCENTER_CHECKED offcenter_ring_hash(const offcenter_ring* ring, const char* purpose, const void* message,
                                      size_t message_size, int64_t* out, size_t count);

/* The gadget (1, b, b², …). All but the base may be 0. */
typedef struct {
  int64_t base;
  size_t drop;       /* how many of the lowest digits have no column */
  const char* order; /* "rows" for I ⊗ g, which is the default, or "digits" for g ⊗ I */
} offcenter_ring_gadget;

/* k, the digits that have a column; and G, of `rank` rows and rank·k columns. */
OFFCENTER_CHECKED offcenter_ring_gadget_digits(const offcenter_ring* ring, offcenter_ring_gadget gadget,
                                               size_t* out);
OFFCENTER_CHECKED offcenter_ring_gadget_matrix(const offcenter_ring* ring, offcenter_ring_gadget gadget,
                                               size_t rank, int64_t* out);
/* G⁻¹ of a rows×columns matrix, with rows·k rows. The digits are in [0, b), or at most b/2 in size. */
OFFCENTER_CHECKED offcenter_ring_decompose(const offcenter_ring* ring, offcenter_ring_gadget gadget,
                                           int is_balanced, size_t rows, size_t columns, const int64_t* a,
                                           int64_t* plain);

#ifdef __cplusplus
}
#endif

#endif
