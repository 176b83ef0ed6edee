// Exact algebra along the tower Z ⊂ Z[x]/(x²+1) ⊂ … ⊂ Z[x]/(x^N+1), after Pornin and Prest, "More Efficient
// Algorithms for the NTRU Key Generation using the Field Norm". Internal.
#pragma once

#include <optional>

#include "offcenter/ring/polynomial.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::internal {

struct NtruSolution {
  Polynomial big_f;
  Polynomial big_g;
};

// Nothing, unless the resultants of f and g with x^N+1 are coprime. Then the solutions of f·G - g·F = q
// differ by multiples of (f, g), and this is the one for which (F·f* + G·g*)/(f·f* + g·g*) has all its
// coefficients in [-1/2, 1/2).
std::optional<NtruSolution> SolveNtru(const Polynomial& f, const Polynomial& g, const Integer& q);

}  // namespace offcenter::internal
