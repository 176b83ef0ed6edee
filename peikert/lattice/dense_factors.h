// The matrices behind a dense draw, and what the methods share in finding them. A draw rounds
//     y = c·C + x·A + z·K
// to z, a step at a time. The columns of each matrix, and the rows of K, are in the order of the steps.
// Internal.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/ring/dense/cholesky.h"
#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal {

inline bool IsDense(const Basis& basis) { return IsDense(basis.rank(), basis.columns(), basis.degree()); }

struct DenseFactors {
  dense::Matrix center;                                      // C
  std::optional<dense::Matrix> perturbation = std::nullopt;  // A, or else I
  std::optional<dense::Matrix> feedback = std::nullopt;      // K, or else 0
  // The rest affects speed alone. About the bits of the center, and of z around the origin; what a center's
  // bits add to z's; and how many more bits the method wants of its own numbers.
  long center_bits = 0;
  long z_bits = 0;
  long reach_bits = 0;
  long deficit = 0;
  bool is_saved = false;  // whether they came from a file
};

// What the first factors of a sampler can reach around a usual center. A vector is then left open once in
// 2^21 or less.
inline constexpr int kUsualBudgetLog2 = -36;

// log₂ of a radius that keeps that budget, for C, A or K by its index.
long UsualRadiusLog2(const DenseFactors& factors, size_t term, size_t rows);

// Each of the three with that radius. Those that are absent are null.
struct DenseTerm {
  const dense::Matrix* matrix;
  long radius_log2;
};
std::array<DenseTerm, 3> TermsOf(const DenseFactors& factors);

// As the tables of a saved sampler, for factors within half of those radii. Saving says whether pairs of
// doubles hold them. Loading gives nothing unless every table is there, and throws ParseError for one that
// cannot be right.
bool SaveDenseFactors(const DenseFactors& factors, Tables& tables);
std::optional<DenseFactors> LoadDenseFactors(const Basis& basis, bool has_perturbation, bool has_feedback,
                                             const Tables& tables);

// B·Bᵀ of the unfolded basis, or its Gram matrix.
dense::Matrix DenseGram(const Basis& basis, size_t precision);
// It takes a center to its inner products with the rows.
dense::Matrix DenseProjection(const Basis& basis, size_t precision);

// The precision at which the dense layer has about these bits of Arb's, unless Arb is then the faster.
std::optional<size_t> DensePrecision(const Basis& basis, long bits);
// One that should do for factors at this width.
size_t FirstDensePrecision(const Basis& basis, const Width& width);

// With G = U·D·Uᵀ for a unit lower triangular U: C = P·U⁻ᵀ·D⁻¹, and K = -U but for its diagonal. They are in
// the order of G's rows.
DenseFactors NearestPlaneFactors(const Basis& basis, const Width& width, const dense::Cholesky& gram,
                                 const dense::Matrix& projection);
// Step s draws coordinate order[s], and waits only for the earlier groups of steps.
void PutInOrder(std::span<const size_t> order, size_t group, DenseFactors& factors);

}  // namespace offcenter::internal
