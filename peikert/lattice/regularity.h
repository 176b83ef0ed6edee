// Whether an integer matrix has independent rows, or is positive definite. Internal.
#pragma once

#include <optional>

#include "offcenter/ring/poly_matrix.h"
#include "offcenter/sampler/core/hasher.h"

namespace offcenter::internal {

// A yes is proven. A no is wrong for one digest in 2^80.
bool HasIndependentRows(const Matrix& rows, const Digest& digest);
// The same for whether a symmetric matrix G of numbers is positive definite. If so, the result bounds the
// roots of the diagonal of G⁻¹.
std::optional<double> LongestDual(const Matrix& symmetric, const Digest& digest);

}  // namespace offcenter::internal
