/* The C interface (C99). The weight of x is exp(-(x-c)²/2σ²) = exp(-π(x-c)²/s²).
 *
 * A call that can fail returns a status, and no exception leaves it. After a failure a new handle is NULL and
 * other results are unspecified. Each handle is released by its own _free, which accepts NULL, and none needs
 * the handles or the memory that it was made from. A source, an array of integers, a perturbation and a check
 * serve one thread at a time; all other handles are immutable and may be shared. A result may take the memory
 * of any input.
 *
 * No call needs GMP's types: an exact result comes as the text "n" or "n/d", which
 * offcenter_text reads back. multiprecision.h has the same calls for GMP's and MPFR's types. */
#ifndef OFFCENTER_C_OFFCENTER_H_
#define OFFCENTER_C_OFFCENTER_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define OFFCENTER_CHECKED __attribute__((warn_unused_result)) offcenter_status
#else
#define OFFCENTER_CHECKED offcenter_status
#endif

typedef enum {
  OFFCENTER_OK = 0,
  OFFCENTER_INVALID_ARGUMENT = 1, /* NULL, NaN, a width that is not positive, a singular basis */
  OFFCENTER_OUT_OF_RANGE = 2,     /* past a stated limit, or a result that may not fit int64_t */
  OFFCENTER_PARSE_ERROR = 3,
  OFFCENTER_PRECISION_EXHAUSTED = 4,
  OFFCENTER_SYSTEM_ERROR = 5, /* the operating system or the caller's generator failed */
  OFFCENTER_NO_MEMORY = 6,
  OFFCENTER_INTERNAL_ERROR = 7,
  OFFCENTER_INTERRUPTED = 8 /* by the callback of offcenter_observe */
} offcenter_status;

/* One line on this thread's latest failure, valid until its next one. A caller that may change threads
 * between two calls, as in Go, takes the calls of offcenter/c/reentrant.h, which hand it their own message.
 */
const char* offcenter_message(void);

/* A call that takes a `char**` sets it to a new string, or to NULL on a failure. This wipes and releases one.
 */
void offcenter_string_free(char* text);

/* From now on, this thread's set-ups and reductions call `callback`, maybe often, or none if it is NULL.
 * `done` of the stage's `total` steps are behind, and a total of 0 is not known. A result other than 0 ends
 * the call with OFFCENTER_INTERRUPTED, though FLINT then finishes a reduction on a thread of its own. */
typedef int (*offcenter_progress)(void* context, const char* stage, size_t done, size_t total);
OFFCENTER_CHECKED offcenter_observe(offcenter_progress callback, void* context);

/* ---- Exact numbers. Make them with the calls below; they borrow what they point to. ---- */

typedef struct {
  int kind;
  double value;
  const void* pointer;
} offcenter_number;

offcenter_number offcenter_double(double value);
/* "3.19", "-1/3", "1e-3", "0x1.8p+1" or "2^38.2". */
offcenter_number offcenter_text(const char* text);
/* The nearest double, or an infinity if the number is too large for one. */
OFFCENTER_CHECKED offcenter_to_double(offcenter_number number, double* out);

typedef struct {
  int is_s;
  offcenter_number number;
} offcenter_width;

offcenter_width offcenter_sigma(offcenter_number sigma);
offcenter_width offcenter_s(offcenter_number s);

/* ---- An array of integers of any size, in flat words. Batches fill one, and can refill it. ---- */

typedef struct offcenter_integers offcenter_integers;

/* It starts empty, and holds at most 2^32 integers. Threads may read one at once, while none changes it. */
OFFCENTER_CHECKED offcenter_integers_new(offcenter_integers** integers);
/* Wipes them. */
void offcenter_integers_free(offcenter_integers* integers);
OFFCENTER_CHECKED offcenter_integers_set(offcenter_integers* integers, const int64_t* values, size_t count);
OFFCENTER_CHECKED offcenter_integers_set_numbers(offcenter_integers* integers, const offcenter_number* values,
                                                 size_t count);

/* `count` integers, each `words` words of two's complement with the least significant first. */
typedef struct {
  size_t count;
  size_t words;
  const uint64_t* data; /* only to be read, and only until the array next changes */
} offcenter_words;

OFFCENTER_CHECKED offcenter_integers_view(const offcenter_integers* integers, offcenter_words* out);
OFFCENTER_CHECKED offcenter_integers_set_words(offcenter_integers* integers, const offcenter_words* words);
/* In decimal, with one space between neighbours. */
OFFCENTER_CHECKED offcenter_integers_text(char** text, const offcenter_integers* integers);
/* `count` must be the array's. It fails if a value does not fit; then ask for another form, since
 * drawing again would bias the result. */
OFFCENTER_CHECKED offcenter_integers_get(const offcenter_integers* integers, int64_t* out, size_t count);
/* Residues in [0, q) for moduli up to 2^63: all by the first modulus, then all by the second, and so on.
 * `count` must be the array's times `modulus_count`. */
OFFCENTER_CHECKED offcenter_integers_residues(const offcenter_integers* integers, const uint64_t* moduli,
                                              size_t modulus_count, int64_t* out, size_t count);
/* Replaces each by its residue, for a modulus of any size. */
OFFCENTER_CHECKED offcenter_integers_reduce(offcenter_integers* integers, offcenter_number modulus);

/* Narrow integers. These and offcenter_integers_set and _get run in constant time. A value out of range is
 * OFFCENTER_OUT_OF_RANGE and nothing is written; only whether there was one is made public. */
OFFCENTER_CHECKED offcenter_integers_set_int8(offcenter_integers* integers, const int8_t* values,
                                              size_t count);
OFFCENTER_CHECKED offcenter_integers_set_int16(offcenter_integers* integers, const int16_t* values,
                                               size_t count);
OFFCENTER_CHECKED offcenter_integers_set_int32(offcenter_integers* integers, const int32_t* values,
                                               size_t count);
OFFCENTER_CHECKED offcenter_integers_get_int8(const offcenter_integers* integers, int8_t* out, size_t count);
OFFCENTER_CHECKED offcenter_integers_get_int16(const offcenter_integers* integers, int16_t* out,
                                               size_t count);
OFFCENTER_CHECKED offcenter_integers_get_int32(const offcenter_integers* integers, int32_t* out,
                                               size_t count);
/* The same for residues in [0, q), where the type holds q - 1 and q ≤ 2^63. Setting lifts them to (-q/2,
 * q/2]. Getting reduces any integers, in constant time if each takes one word, as after a draw in constant
 * time. */
OFFCENTER_CHECKED offcenter_integers_set_residues16(offcenter_integers* integers, uint64_t q,
                                                    const uint16_t* values, size_t count);
OFFCENTER_CHECKED offcenter_integers_set_residues32(offcenter_integers* integers, uint64_t q,
                                                    const uint32_t* values, size_t count);
OFFCENTER_CHECKED offcenter_integers_set_residues64(offcenter_integers* integers, uint64_t q,
                                                    const uint64_t* values, size_t count);
OFFCENTER_CHECKED offcenter_integers_get_residues16(const offcenter_integers* integers, uint64_t q,
                                                    uint16_t* out, size_t count);
OFFCENTER_CHECKED offcenter_integers_get_residues32(const offcenter_integers* integers, uint64_t q,
                                                    uint32_t* out, size_t count);
OFFCENTER_CHECKED offcenter_integers_get_residues64(const offcenter_integers* integers, uint64_t q,
                                                    uint64_t* out, size_t count);

/* ---- The random source ---- */

typedef struct offcenter_rng offcenter_rng;

/* Writes `size` random bytes and returns 0, or fails with another value. */
typedef int (*offcenter_generator)(void* context, uint8_t* out, size_t size);

/* With these two, a forked child takes a new key from the system. The second calls `generator` once, for the
 * 32 bytes of the first key. */
OFFCENTER_CHECKED offcenter_rng_from_system(offcenter_rng** rng);
OFFCENTER_CHECKED offcenter_rng_from_generator(offcenter_rng** rng, offcenter_generator generator,
                                               void* context);
/* These three replay, so in a forked child they fail until offcenter_rng_seek has placed them there. The seed
 * 0x1f is the command's --seed 1f. */
OFFCENTER_CHECKED offcenter_rng_from_seed(offcenter_rng** rng, uint64_t seed);
OFFCENTER_CHECKED offcenter_rng_from_hex(offcenter_rng** rng, const char* seed);
OFFCENTER_CHECKED offcenter_rng_from_key(offcenter_rng** rng, const uint8_t key[32]);
/* Wipes the key. */
void offcenter_rng_free(offcenter_rng* rng);

OFFCENTER_CHECKED offcenter_rng_bytes(offcenter_rng* rng, uint8_t* out, size_t size);
/* The bytes of the main stream used so far, and the lattice vectors drawn so far. */
OFFCENTER_CHECKED offcenter_rng_tell(const offcenter_rng* rng, uint64_t* position, uint64_t* vector_index);
OFFCENTER_CHECKED offcenter_rng_seek(offcenter_rng* rng, uint64_t position, uint64_t vector_index);

/* Keys for offcenter_rng_from_key and for the derandomized calls. The second is the command's --seed. */
OFFCENTER_CHECKED offcenter_key_from_system(uint8_t out[32]);
OFFCENTER_CHECKED offcenter_key_from_hex(const char* seed, uint8_t out[32]);
/* An independent key for each purpose, context and index. */
OFFCENTER_CHECKED offcenter_key_derive(const uint8_t key[32], const char* purpose, const void* context,
                                       size_t context_size, uint64_t index, uint8_t out[32]);

/* ---- The law that every sampler over the integers draws from, for 0.1 ≤ σ ≤ 2^4096 ---- */

typedef struct offcenter_law offcenter_law;

OFFCENTER_CHECKED offcenter_law_new(offcenter_law** law, offcenter_width width, offcenter_number center);
void offcenter_law_free(offcenter_law* law);
/* P(X = v), P(X ≤ v) and P(X > v) for an integer v, each within one unit in its last place. */
OFFCENTER_CHECKED offcenter_law_pmf(const offcenter_law* law, offcenter_number v, double* out);
OFFCENTER_CHECKED offcenter_law_cdf(const offcenter_law* law, offcenter_number v, double* out);
OFFCENTER_CHECKED offcenter_law_tail(const offcenter_law* law, offcenter_number v, double* out);
/* The same with a relative error below 2^-bits, for 1 to 16384 bits and probabilities down to 2^-16000. */
OFFCENTER_CHECKED offcenter_law_pmf_text(char** text, const offcenter_law* law, offcenter_number v, int bits);
OFFCENTER_CHECKED offcenter_law_cdf_text(char** text, const offcenter_law* law, offcenter_number v, int bits);
OFFCENTER_CHECKED offcenter_law_tail_text(char** text, const offcenter_law* law, offcenter_number v,
                                          int bits);

/* ---- Samplers over the integers ---- */

/* An algorithm is the command's name for it. The two Ziggurats take only integer centers, and the last three
 * sample lattices. */
#define OFFCENTER_TWIN "twin"
#define OFFCENTER_LAZY "lazy"
#define OFFCENTER_TAYLOR "taylor"
#define OFFCENTER_ZIGGURAT "ziggurat"
#define OFFCENTER_ZIGGURAT_HARDENED "ziggurat-hardened"
#define OFFCENTER_ISOCHRONOUS "isochronous"
#define OFFCENTER_DYNAMIC "dynamic"
#define OFFCENTER_PEIKERT "peikert"
#define OFFCENTER_HYBRID "hybrid"
#define OFFCENTER_KLEIN "klein"

/* An option, by the command's name with _ for -: {"smoothing", offcenter_text("2^-36")}, {"rounding",
 * offcenter_text("taylor")} or {"two_path", offcenter_double(1)}. One that has no effect is refused. A list
 * of them ends at one whose name is NULL, or after `setting_count` where a call takes that. NULL is an empty
 * list.
 */
typedef struct {
  const char* name;
  offcenter_number value;
} offcenter_setting;

typedef struct offcenter_sampler offcenter_sampler;

OFFCENTER_CHECKED offcenter_sampler_new(offcenter_sampler** sampler, const char* algorithm,
                                        offcenter_width width, const offcenter_setting* settings);
void offcenter_sampler_free(offcenter_sampler* sampler);
/* log₂ of the bound on one draw's statistical distance. */
OFFCENTER_CHECKED offcenter_sampler_distance_log2(const offcenter_sampler* sampler, double* out);

OFFCENTER_CHECKED offcenter_sample(const offcenter_sampler* sampler, double center, offcenter_rng* rng,
                                   int64_t* out);
/* One draw for each center. */
OFFCENTER_CHECKED offcenter_sample_each(const offcenter_sampler* sampler, const double* centers,
                                        offcenter_rng* rng, int64_t* out, size_t count);
/* Many draws around one center. */
OFFCENTER_CHECKED offcenter_sample_around(const offcenter_sampler* sampler, offcenter_number center,
                                          offcenter_rng* rng, int64_t* out, size_t count);
/* Many draws around one center, at any width. */
OFFCENTER_CHECKED offcenter_sample_integers(const offcenter_sampler* sampler, offcenter_number center,
                                            offcenter_rng* rng, offcenter_integers* out, size_t count);

/* The least v with p < P(X ≤ v), from a CDT or the dynamic sampler. p is its hex digits after the point, so
 * "8" is 1/2. */
OFFCENTER_CHECKED offcenter_sampler_quantile_text(char** text, const offcenter_sampler* sampler,
                                                  offcenter_number center, const char* p);

/* A new width for each draw. */
typedef struct offcenter_dynamic offcenter_dynamic;

OFFCENTER_CHECKED offcenter_dynamic_new(offcenter_dynamic** sampler);
void offcenter_dynamic_free(offcenter_dynamic* sampler);
OFFCENTER_CHECKED offcenter_dynamic_sample_sigma(const offcenter_dynamic* sampler, const double* sigmas,
                                                 const double* centers, offcenter_rng* rng, int64_t* out,
                                                 size_t count);
OFFCENTER_CHECKED offcenter_dynamic_sample_s(const offcenter_dynamic* sampler, const double* widths,
                                             const double* centers, offcenter_rng* rng, int64_t* out,
                                             size_t count);
/* Many draws at one width and center, of any size. */
OFFCENTER_CHECKED offcenter_dynamic_sample_integers(const offcenter_dynamic* sampler, offcenter_width width,
                                                    offcenter_number center, offcenter_rng* rng,
                                                    offcenter_integers* out, size_t count);

/* ---- Samplers over lattices. A vector is m polynomials of N coefficients, constant terms first. ---- */

/* A k×m matrix over Z[x]/(x^N+1) whose rows are a basis of the lattice: kmN coefficients, row by row. */
typedef struct offcenter_basis offcenter_basis;

/* These two have m = k. */
OFFCENTER_CHECKED offcenter_basis_new(offcenter_basis** basis, size_t rank, size_t degree,
                                      const int64_t* coefficients);
OFFCENTER_CHECKED offcenter_basis_from_numbers(offcenter_basis** basis, size_t rank, size_t degree,
                                               const offcenter_number* coefficients);
OFFCENTER_CHECKED offcenter_basis_from_integers(offcenter_basis** basis, size_t rank, size_t columns,
                                                size_t degree, const offcenter_integers* coefficients);
/* A rational basis: each of the numerators over one positive integer. offcenter_basis_from_numbers takes
 * fractions too. Only offcenter_lattice_sample_numerators draws its vectors; the other calls give
 * coordinates. */
OFFCENTER_CHECKED offcenter_basis_from_fractions(offcenter_basis** basis, size_t rank, size_t columns,
                                                 size_t degree, const offcenter_integers* numerators,
                                                 offcenter_number denominator);
/* The lattice with this symmetric, positive definite matrix G of inner products, rank × rank. Its vectors and
 * centers are coordinates, and z has the weight exp(-(z-c)·G·(z-c)ᵀ/2σ²). */
OFFCENTER_CHECKED offcenter_basis_from_gram(offcenter_basis** basis, size_t rank,
                                            const offcenter_number* gram);
/* The next three take an integer matrix, row by row, and give N = 1. This one LLL-reduces what its rows
 * generate; they may be dependent. Another build of FLINT may reduce differently, so keep the result. */
OFFCENTER_CHECKED offcenter_basis_reduced(offcenter_basis** basis, size_t rows, size_t columns,
                                          const offcenter_integers* generators);
/* The x with x = s·A mod q for some s, and the x with A·x = 0 mod q, in Hermite normal form. */
OFFCENTER_CHECKED offcenter_basis_q_ary(offcenter_basis** basis, size_t rows, size_t columns,
                                        const offcenter_integers* a, offcenter_number q);
OFFCENTER_CHECKED offcenter_basis_q_ary_kernel(offcenter_basis** basis, size_t rows, size_t columns,
                                               const offcenter_integers* a, offcenter_number q);
/* The ideal (g) of the command's --table1 N, with the table's σ and its rounding width as a σ. Either of
 * those may be NULL. g depends on the source's key alone, and the source does not advance. */
OFFCENTER_CHECKED offcenter_basis_table1_text(offcenter_basis** basis, size_t degree, offcenter_rng* rng,
                                              char** sigma, char** paper_r);
void offcenter_basis_free(offcenter_basis* basis);
/* k, m and N, and the coefficients times their least common denominator. Those of a Gram matrix are the
 * identity. */
OFFCENTER_CHECKED offcenter_basis_shape(const offcenter_basis* basis, size_t* rank, size_t* columns,
                                        size_t* degree);
OFFCENTER_CHECKED offcenter_basis_coefficients(const offcenter_basis* basis, offcenter_integers* out);
OFFCENTER_CHECKED offcenter_basis_denominator_text(char** text, const offcenter_basis* basis);

/* Points of the lattice around c, or points of the coset c + L around the origin. NULL is the origin. With
 * the setting constant_time, a center made from int64_t takes a time that does not depend on its values, from
 * its making to the int64_t or the words of the result. */
typedef struct offcenter_center offcenter_center;

OFFCENTER_CHECKED offcenter_center_around(offcenter_center** center, const double* c, size_t dimension);
OFFCENTER_CHECKED offcenter_center_around_int64(offcenter_center** center, const int64_t* c,
                                                size_t dimension);
OFFCENTER_CHECKED offcenter_center_around_numbers(offcenter_center** center, const offcenter_number* c,
                                                  size_t dimension);
OFFCENTER_CHECKED offcenter_center_coset(offcenter_center** center, const int64_t* c, size_t dimension);
OFFCENTER_CHECKED offcenter_center_coset_numbers(offcenter_center** center, const offcenter_number* c,
                                                 size_t dimension);
void offcenter_center_free(offcenter_center* center);

typedef struct offcenter_lattice offcenter_lattice;

OFFCENTER_CHECKED offcenter_lattice_least_sigma_text(char** text, const char* algorithm,
                                                     const offcenter_basis* basis,
                                                     const offcenter_setting* settings);
OFFCENTER_CHECKED offcenter_lattice_new(offcenter_lattice** sampler, const char* algorithm,
                                        const offcenter_basis* basis, offcenter_width width,
                                        const offcenter_setting* settings);
/* Peikert's sampler with a covariance S in place of σ²I: the weight is exp(-(v-c)·S⁻¹·(v-c)ᵀ/2). S is a
 * size × size matrix of polynomials with `degree` coefficients, row by row. It has a row for each column of
 * the basis, or for each coordinate. A NULL basis means Z^n. */
OFFCENTER_CHECKED offcenter_lattice_new_covariance(offcenter_lattice** sampler, const offcenter_basis* basis,
                                                   size_t size, size_t degree,
                                                   const offcenter_number* covariance,
                                                   const offcenter_setting* settings, size_t setting_count);
void offcenter_lattice_free(offcenter_lattice* sampler);
OFFCENTER_CHECKED offcenter_lattice_distance_log2(const offcenter_lattice* sampler, double* out);
/* log₂ δ: with ideal integer draws, each vector's probability is within a factor 1 ± δ of the true one. */
OFFCENTER_CHECKED offcenter_lattice_ratio_log2(const offcenter_lattice* sampler, double* out);
/* log₂ of the bound on the chance that a vector takes variable time: 0 without the setting constant_time. */
OFFCENTER_CHECKED offcenter_lattice_fallback_log2(const offcenter_lattice* sampler, double* out);
/* A new handle for the sampler's basis. */
OFFCENTER_CHECKED offcenter_lattice_basis(offcenter_basis** basis, const offcenter_lattice* sampler);
/* k and N. */
OFFCENTER_CHECKED offcenter_lattice_shape(const offcenter_lattice* sampler, size_t* rank, size_t* degree);

/* Each draws one vector, and `dimension` must be mN. They refuse beforehand if a coefficient may not fit,
 * since drawing again until one does would bias the result. */
OFFCENTER_CHECKED offcenter_lattice_sample(const offcenter_lattice* sampler, const offcenter_center* center,
                                           offcenter_rng* rng, int64_t* out, size_t dimension);
/* One secret key and one center always give one vector. A coset takes offcenter_lattice_coset_derandomized.
 */
OFFCENTER_CHECKED offcenter_lattice_derandomized(const offcenter_lattice* sampler,
                                                 const offcenter_center* center, const uint8_t key[32],
                                                 int64_t* out, size_t dimension);

/* `count` draws, one for each center, and the same as one call each would give on any number of threads.
 * `centers`, or any of them, may be NULL for the origin. `vectors` gets them one after another, and
 * `coordinates` the kN integers z of each vector z·B, or c + z·B in the coset c. Either may be NULL. */
OFFCENTER_CHECKED offcenter_lattice_sample_each(const offcenter_lattice* sampler,
                                                offcenter_center* const* centers, size_t count,
                                                offcenter_rng* rng, offcenter_integers* vectors,
                                                offcenter_integers* coordinates, int threads);
/* The same for any basis: each vector is its numerators over the basis's denominator. */
OFFCENTER_CHECKED offcenter_lattice_sample_numerators(const offcenter_lattice* sampler,
                                                      offcenter_center* const* centers, size_t count,
                                                      offcenter_rng* rng, offcenter_integers* numerators,
                                                      offcenter_integers* coordinates, int threads);
OFFCENTER_CHECKED offcenter_lattice_derandomized_each(const offcenter_lattice* sampler,
                                                      offcenter_center* const* centers, size_t count,
                                                      const uint8_t key[32], offcenter_integers* vectors,
                                                      offcenter_integers* coordinates, int threads);
/* The one vector of each coset under the key, whichever representative is given. */
OFFCENTER_CHECKED offcenter_lattice_coset_derandomized(const offcenter_lattice* sampler,
                                                       offcenter_center* const* cosets, size_t count,
                                                       const uint8_t key[32], offcenter_integers* vectors,
                                                       offcenter_integers* coordinates, int threads);

/* A draw in two halves, of which the first needs no center, and takes the system's entropy whatever the
 * source. The second uses the perturbation up, which must still be freed. */
typedef struct offcenter_perturbation offcenter_perturbation;

OFFCENTER_CHECKED offcenter_lattice_perturb(offcenter_perturbation** perturbation,
                                            const offcenter_lattice* sampler, offcenter_rng* rng);
OFFCENTER_CHECKED offcenter_lattice_complete(const offcenter_lattice* sampler, const offcenter_center* center,
                                             offcenter_perturbation* perturbation, offcenter_integers* vector,
                                             offcenter_integers* coordinates);
void offcenter_perturbation_free(offcenter_perturbation* perturbation);

/* ---- Samplers as text ---- */

/* Lines of "name: value", as --describe prints them. None shows a coefficient of a basis. */
OFFCENTER_CHECKED offcenter_sampler_describe(char** text, const offcenter_sampler* sampler);
OFFCENTER_CHECKED offcenter_lattice_describe(char** text, const offcenter_lattice* sampler);
/* The same with --queries: what so many draws cost together. */
OFFCENTER_CHECKED offcenter_sampler_describe_queries(char** text, const offcenter_sampler* sampler,
                                                     double queries);
OFFCENTER_CHECKED offcenter_lattice_describe_queries(char** text, const offcenter_lattice* sampler,
                                                     double queries);
/* `offcenter precompute --format text`. A lattice's holds the basis. */
OFFCENTER_CHECKED offcenter_sampler_export_text(char** text, const offcenter_sampler* sampler);
OFFCENTER_CHECKED offcenter_lattice_export_text(char** text, const offcenter_lattice* sampler);
/* `--format c`, for the hardened Ziggurat. Here and below, a NULL name is "offcenter_gaussian". */
OFFCENTER_CHECKED offcenter_sampler_export_c(char** text, const offcenter_sampler* sampler, const char* name);
/* `offcenter precompute hardware`, for the core "ziggurat", "rejection", "cdt" or "baseline-box-muller". The
 * settings are "security", "strict" or its opposite "two_path", "fraction_bits" and "integer_bits". */
OFFCENTER_CHECKED offcenter_hardware_export(char** text, const char* algorithm, offcenter_width width,
                                            const char* name, const offcenter_setting* settings,
                                            size_t setting_count);

/* ---- Saved samplers: the files of `offcenter precompute`. OFFCENTER_DYNAMIC has nothing to save. ---- */

/* A file is written whole or not at all, and never over a secret key. A lattice's holds the basis, and only
 * its owner can read it. */
OFFCENTER_CHECKED offcenter_sampler_save(const offcenter_sampler* sampler, const char* path);
OFFCENTER_CHECKED offcenter_lattice_save(const offcenter_lattice* sampler, const char* path);
/* A file's tables are believed, unless `verify` is set: then they are computed afresh and compared. */
OFFCENTER_CHECKED offcenter_sampler_load(offcenter_sampler** sampler, const char* path, int verify);
OFFCENTER_CHECKED offcenter_lattice_load(offcenter_lattice** sampler, const char* path, int verify);

#ifdef __cplusplus
}
#endif

/* It comes along where GMP's and MPFR's headers are installed, unless OFFCENTER_NO_GMP is defined. */
#if !defined(OFFCENTER_NO_GMP) && defined(__has_include)
#if __has_include(<gmp.h>) && __has_include(<mpfr.h>)
#include "offcenter/c/multiprecision.h"
#endif
#endif

#endif
