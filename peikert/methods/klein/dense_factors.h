// The constants of Klein's fast route for N = 1. Internal.
//
// C is m×k and the feedback is k×k, both padded. Beyond the rounding of each entry, column i of C is off by
// at most drift_i in the Euclidean norm, and L_ji by at most drift_i·‖b_j‖.
#pragma once

#include <optional>
#include <vector>

#include "offcenter/peikert/methods/klein/fast_route.h"

#include "offcenter/peikert/methods/klein/ball_factors.h"

namespace offcenter::internal::klein {

// B, rounded. Nothing if an entry has more than 200 bits; below that, no overflow or underflow matters.
std::optional<PairMatrix> RoundBasis(const Basis& basis);

// The Euclidean norms of the rows, or of the columns.
SecretArray<double> RowNorms(const PairMatrix& matrix);
SecretArray<double> ColumnNorms(const PairMatrix& matrix);

// The matrices in their sizes, but all zero.
FastFactors BlankDenseFactors(const Basis& basis);

// Without the widths. Nothing if the balls are too wide. RoundBasis must take the basis.
std::optional<FastFactors> RoundDenseFactors(const Basis& basis, const BallFactors& factors);

}  // namespace offcenter::internal::klein
