// The constants of Klein's fast route for N ≥ 2. Internal.
//
// A polynomial is two rows of its matrix, the real and the imaginary parts of its slots. The polynomials are
// in the order of these functions, and the slopes have a row for each polynomial of z, in the order of the
// draws. Before it is rounded, each slope is right to 2^-110, and each slot to 2^-110 of its polynomial's
// SizeOf. FastFactors::error comes on top of both.
#pragma once

#include <optional>

#include "offcenter/peikert/methods/klein/fast_route.h"

#include "offcenter/peikert/methods/klein/ball_factors.h"

namespace offcenter::internal::klein {

inline size_t CenterRow(const Basis& basis, size_t j, size_t i) { return 2 * (j * basis.rank() + i); }
inline size_t FeedbackRow(size_t j, size_t i) { return j * (j - 1) + 2 * i; }
inline size_t BasisRow(const Basis& basis, size_t i, size_t j) { return 2 * (i * basis.columns() + j); }

// At least the modulus of each slot, and at least 2^-64.
double SizeOf(const PairMatrix& matrix, size_t row);

// The matrices in their sizes, all zero but for the roots.
FastFactors BlankRingFactors(const Basis& basis);

// Without the leaves. Nothing if the balls are too wide.
std::optional<FastFactors> RoundRingFactors(const Basis& basis, const BallFactors& factors);

}  // namespace offcenter::internal::klein
