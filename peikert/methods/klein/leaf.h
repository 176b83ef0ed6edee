// One integer draw of Klein's sampler, whose width and center are known only within bounds. Internal.
//
// With the F of gaussian/cdf.h, the draw is the v with F(v - 1 - c) ≤ p < F(v - c). Every width is above the
// least η, which is 0.42, and for σ ≥ 0.4
//
//   |∂F/∂c| ≤ 1/σ   and   |∂F/∂σ| ≤ 2/σ.
//
// For these are the covariances of an indicator, whose deviation is at most 1/2, with x/σ² and x²/σ³, where
// x = X - c. And E x⁴ < 16σ⁴: by Poisson's formula it is at most σ⁴·(3 + 2Σ (a⁴ + 6a² + 3)·e)/(1 - 2Σ e),
// with a = 2πσj and e = exp(-a²/2) for j ≥ 1, which falls with σ and is below 11σ⁴ at 0.4.
#pragma once

#include <optional>

#include "offcenter/peikert/methods/klein/digits.h"
#include "offcenter/peikert/methods/klein/pair_width.h"

#include "offcenter/peikert/methods/klein/wide_quantiles.h"

namespace offcenter::internal::klein {

// Nothing if the width is past PairWidth's limits.
std::optional<PairWidth> ToPairWidth(const Ball& sigma);

// A draw that holds for every center less than `margin` from the given one. The margin may be 0 or less.
struct Settled {
  int64_t value;
  double margin;
};

// For |center| ≤ 1/2. It sums the weights or takes the series in pairs of doubles, and if that leaves the
// draw open, asks Arb.
Settled Settle(const PairWidth& width, double center, const Digits& digits);

// Enough bits of Φ⁻¹(p) to decide nearly every draw at this width.
long BitsFor(const Ball& sigma);

// The draw, if it is the same for all widths and centers in these balls. The first is for σ ≥ 2^50. The
// second compares p with the cdf, and is the last word.
std::optional<Integer> DrawWide(const Ball& sigma, const Ball& center, const Digits& digits,
                                const WideQuantiles& quantiles);
std::optional<Integer> DrawByCdf(const Ball& sigma, const Ball& center, const Digits& digits, long precision);

}  // namespace offcenter::internal::klein
