// Exact arithmetic in R = Z[x]/(x^N+1), N a power of two.
#pragma once

#include <cstddef>
#include <vector>

#include "offcenter/sampler/core/rational.h"

namespace offcenter {

// N coefficients, the constant term first.
using Polynomial = std::vector<Integer>;

inline constexpr size_t kMaxDegree = size_t{1} << 18;

// Throws InvalidArgument unless `degree` is a power of two, and OutOfRange past kMaxDegree.
void RequireDegree(size_t degree);

// a·b in R. Both have the same N.
Polynomial Multiply(const Polynomial& a, const Polynomial& b);

}  // namespace offcenter
