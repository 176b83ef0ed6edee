// Certified polynomials for the upper tail of the discrete Gaussian, as a function of the center. Internal.
#pragma once

#include <cstddef>
#include <vector>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

// H(s) = F(-s - 1/2), for the F of quantile/cdf.h.
Ball Tail(const Width& width, const Rational& s, long precision);

// Integers a_k, lowest degree first, such that for σ ≥ 1.2 and all x in [-1, 1]
//   |Σ a_k·x^k - 2^bits·H(middle + radius·x)| ≤ tolerance + (number of coefficients).
// The radius is at most 2σ, and the tolerance at least 2.
std::vector<Integer> TailPolynomial(const Width& width, const Rational& middle, const Rational& radius,
                                    long bits, long tolerance);

// If a polynomial with `terms` coefficients is within e of that function on [-1, 1], its derivative in x is
// within (e + 2) times this number of the function's.
double SlopeErrorFactor(const Width& width, const Rational& radius, long bits, size_t terms);

// A polynomial of as few terms as can be that is within `tolerance` of this one on [-1, 1].
std::vector<Integer> Economize(std::vector<Integer> polynomial, Integer tolerance);

}  // namespace offcenter::internal
