// One draw from D(Z, σ, c): the least v with p < cdf(v), by ever more precise steps. Internal.
//
//   a line     σ < 1, for Klein    narrow_offset.h
//   floats     σ ≥ 1, in batches   kernels.h
//   doubles    1 ≤ σ < 2^31        kernels.h
//   a sum      σ < 4               sum_step.h
//   pairs      4 ≤ σ < 2^64        kernels.h
//   words      σ ≥ 2^40            wide_step.h
//   Arb        any σ               exact_step.h
//
// A step answers only if the draw is the same for all the widths, centers and unread digits that it cannot
// tell apart. A sampler runs the kernels on its batches itself, and brings here what they leave open.
#pragma once

#include <cstdint>
#include <optional>

#include "offcenter/sampler/quantile/counters.h"
#include "offcenter/sampler/quantile/exact_step.h"
#include "offcenter/sampler/quantile/kernels.h"
#include "offcenter/sampler/quantile/operands.h"
#include "offcenter/sampler/quantile/uniform.h"

namespace offcenter::internal::quantile {

// A draw in doubles. The center is an integer plus `fraction`.
struct Approximation {
  // The draw less that integer, if the steps up to the pairs can tell it.
  std::optional<int64_t> Decide(const Kernels& kernels, const Uniform& p, DynamicCounters& counters) const;
  // The same, after the series in doubles has left it open.
  std::optional<int64_t> Resume(const Kernels& kernels, const Uniform& p, DynamicCounters& counters) const;

  DoublePair sigma;   // right to one part in 2^100
  double fraction;    // at most 1/2 in magnitude, and right to 2^-53
  double radius = 0;  // how much further it may be off
};

// A draw at exact numbers, which it borrows. It may be decided only if 0.1 ≤ σ ≤ 2^4096.
class ExactQuery {
 public:
  ExactQuery(const Width& width, const Rational& center);

  double sigma() const { return approximation_.sigma.high; }

  // As above, but to the last step.
  Integer Decide(const Kernels& kernels, const Uniform& p, DynamicCounters& counters) const;
  Integer Resume(const Kernels& kernels, const Uniform& p, DynamicCounters& counters) const;

 private:
  Integer Complete(std::optional<int64_t> offset, const Kernels& kernels, const Uniform& p,
                   DynamicCounters& counters) const;

  const Width& width_;
  const Rational& center_;
  Integer whole_;
  Approximation approximation_;
};

// The rest is for a width that is a ball, and an endless p. It needs rounding to nearest.

// For a center whose radius is known only later, with |center| ≤ 1/2. It starts after the series in doubles.
Settled Settle(const Kernels& kernels, const PairWidth& width, double center, const Uniform& p);
// The same by Arb alone, at any width. It returns the margin.
double SettleByCdf(const Ball& sigma, double center, const Uniform& p, Integer& value);

// The draw, if a step before DrawByCdf can tell it. `pair` is PairWidth::Of(sigma).
std::optional<Integer> DecideInBalls(const Ball& sigma, const std::optional<PairWidth>& pair,
                                     const Ball& center, const Uniform& p);

}  // namespace offcenter::internal::quantile
