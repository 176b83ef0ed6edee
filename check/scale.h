// σ as a unit of length, also where it is too large for a double. Internal.
#pragma once

#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

// σ = mantissa·2^exponent, with 1 ≤ mantissa < 2.
struct Scale {
  // Lengths are held at this many σ, which fails any test of length and keeps all sums finite.
  static constexpr double kFar = 0x1p40;

  explicit Scale(const Width& width);

  // value/σ.
  double Measure(const Integer& value) const;
  double Measure(const Rational& value) const;
  Rational sigma() const;
  double log() const;

  double mantissa;
  long exponent;
};

}  // namespace offcenter::internal
