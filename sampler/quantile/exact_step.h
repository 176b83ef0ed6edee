// The last step: Arb compares p with the cdf, around a guess from the normal quantile. Internal.
//
// With the F of cdf.h, the draw is the v with F(v - 1 - c) ≤ p < F(v - c). For σ ≥ 0.4
//
//   |∂F/∂c| ≤ 1/σ   and   |∂F/∂σ| ≤ 2/σ.
//
// For these are the covariances of an indicator, whose deviation is at most 1/2, with x/σ² and x²/σ³, where
// x = X - c. And E x⁴ < 16σ⁴: by Poisson's formula it is at most σ⁴·(3 + 2Σ (a⁴ + 6a² + 3)·e)/(1 - 2Σ e),
// with a = 2πσj and e = exp(-a²/2) for j ≥ 1, which falls with σ and is below 11σ⁴ at 0.4.
#pragma once

#include <optional>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/quantile/uniform.h"

namespace offcenter::internal::quantile {

// Encloses -Φ⁻¹(q).
Ball NormalDeviation(const Ball& q, long precision);

// The draw, for exact numbers and a p that ends. It mostly takes two cdfs.
Integer DrawExactly(const Width& width, const Rational& center, const Uniform& p);

// The draw for an endless p, if it is the same for all widths and centers in these balls. It tries the bits
// that nearly always do, and then `precision`.
std::optional<Integer> DrawByCdf(const Ball& sigma, const Ball& center, const Uniform& p, long precision);

}  // namespace offcenter::internal::quantile
