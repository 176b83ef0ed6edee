#include "offcenter/sampler/quantile/exact_step.h"

#include <algorithm>

#include "offcenter/sampler/quantile/quantile.h"

namespace offcenter::internal::dynamic {
namespace {

// The integer nearest to c + σ·Φ⁻¹(p). Only the time depends on how good it is.
Integer Guess(const Width& width, const Rational& center, const Probability& p) {
  const long precision = 32 + std::max(0L, width.CeilLog2Sigma());
  const bool upper_half = p.LeadingWord() >> 63 != 0;
  const Rational q = upper_half ? Rational(1 - p.ToRational().mpq()) : p.ToRational();
  Ball offset = NormalDeviation(Ball(q, precision), precision);
  Integer whole = center.Floor();
  arb_mul(offset, offset, SigmaBall(width, precision), precision);
  if (!upper_half) arb_neg(offset, offset);
  arb_add(offset, offset, Ball(Rational(center.mpq() - whole), precision), precision);
  if (arb_is_finite(offset) == 0) return whole;
  Fmpz nearest;
  arf_get_fmpz(nearest, arb_midref(offset), ARF_RND_NEAR);
  return whole + ToInteger(nearest);
}

}  // namespace

Integer SearchQuantile(const Width& width, const Rational& center, const Probability& p) {
  const auto reaches = [&](const Integer& v) { return IsBelowCdf(width, p, Rational(v - center.mpq())); };
  Integer near = Guess(width, center, p);
  const bool downward = reaches(near);
  Integer step = downward ? -1 : 1;
  for (; reaches(near + step) == downward; step *= 2) near += step;
  return downward ? ExactQuantile(width, center, p, near + step + 1, near)
                  : ExactQuantile(width, center, p, near + 1, near + step);
}

Ball NormalDeviation(const Ball& q, long precision) {
  Ball deviation;
  Ball root;
  arb_mul_2exp_si(deviation, q, 1);
  arb_hypgeom_erfcinv(root, deviation, precision);
  arb_sqrt_ui(deviation, 2, precision);
  arb_mul(deviation, deviation, root, precision);
  return deviation;
}

DoublePair NearestPair(const Ball& value) {
  const double high = value.Nearest();
  Ball rest;
  arb_set_d(rest, high);
  arb_sub(rest, value, rest, 64);
  return {high, rest.Nearest()};
}

}  // namespace offcenter::internal::dynamic
