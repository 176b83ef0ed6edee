#include "offcenter/sampler/quantile/exact_step.h"

#include <algorithm>

#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/operands.h"
#include "offcenter/sampler/quantile/quantile.h"

namespace offcenter::internal::quantile {
namespace {

// Enough bits of Φ⁻¹(p) to decide nearly every draw at this width.
long BitsFor(const Ball& sigma) { return 40 + std::max(0L, arf_abs_bound_lt_2exp_si(arb_midref(sigma))); }

// The integer nearest to fraction + σ·Φ⁻¹(p). Only the time depends on how good it is.
Integer Guess(const Ball& sigma, const Ball& fraction, const Ball& p) {
  const long precision = BitsFor(sigma);
  const bool upper_half = arf_cmp_2exp_si(arb_midref(p), -1) >= 0;
  Ball q;
  arf_sub_ui(arb_midref(q), arb_midref(p), upper_half ? 1 : 0, precision, ARF_RND_NEAR);
  arb_abs(q, q);
  Ball sum = fraction;
  (upper_half ? arb_addmul : arb_submul)(sum, NormalDeviation(q, precision), sigma, precision);
  return NearestInteger(sum);
}

// Holds every number with the same first 32 + `bits` digits.
Ball Enclose(const Uniform& p, long bits) {
  const size_t words = bits / 64 + 1;
  SecretArray<mp_limb_t> limbs(words + 1);
  const std::span rest(reinterpret_cast<uint8_t*>(limbs.data()), 8 * words);
  p.ReadRest(Uniform::kEndless, rest);
  std::ranges::reverse(rest);
  limbs[words] = p.Leading();
  Ball ball;
  mpz_t view;
  arf_set_mpz(arb_midref(ball), mpz_roinit_n(view, limbs.data(), std::ssize(limbs)));
  arb_add_error_2exp_si(ball, 0);
  arb_mul_2exp_si(ball, ball, -64 * static_cast<long>(words) - 32);
  return ball;
}

std::optional<Integer> TryCdf(const Ball& sigma, const Ball& center, const Uniform& uniform, long precision) {
  const Width lowest = Width::Sigma(sigma.Lower());
  Ball slack(lowest.value(), precision + 8);
  arb_div(slack, sigma, slack, precision + 8);
  arb_sub_ui(slack, slack, 1, precision);
  arb_mul_2exp_si(slack, slack, 1);
  // p, widened by what the true width can add to the cdf.
  Ball p = Enclose(uniform, precision);
  arb_add_error(p, slack);

  const Integer whole = NearestInteger(center);
  Ball fraction;
  arb_sub(fraction, center, Ball(whole), precision);
  const mpq_class least = fraction.Lower().mpq();
  const mpq_class greatest = fraction.Upper().mpq();
  // The normal quantile is less than one step off, but for narrow widths far out in a tail.
  Integer v = Guess(sigma, fraction, p);
  for (int steps = 0, direction = 0; steps < 64; ++steps, v += direction) {
    const Ball above = Cdf(lowest, Rational(v - greatest), precision);
    const Ball below = Cdf(lowest, Rational(v - 1 - least), precision);
    if (arb_lt(p, above) != 0 && arb_ge(p, below) != 0) return whole + v;
    const int toward = arb_ge(p, above) != 0 ? 1 : arb_lt(p, below) != 0 ? -1 : 0;
    if (toward == 0 || toward == -direction) break;
    direction = toward;
  }
  return std::nullopt;
}

}  // namespace

Ball NormalDeviation(const Ball& q, long precision) {
  Ball deviation;
  Ball root;
  arb_mul_2exp_si(deviation, q, 1);
  arb_hypgeom_erfcinv(root, deviation, precision);
  arb_sqrt_ui(deviation, 2, precision);
  arb_mul(deviation, deviation, root, precision);
  return deviation;
}

Integer DrawExactly(const Width& width, const Rational& center, const Uniform& uniform) {
  const long bits = width.CeilLog2Sigma();
  const Probability p = uniform.All(Uniform::SideBytes(bits));
  const Integer whole = center.Floor();
  Integer near =
      whole + Guess(SigmaBall(width, 64 + std::max(0L, bits)), Ball(Rational(center.mpq() - whole), 64),
                    Ball(p.ToRational(), 8 * std::ssize(p.bytes())));
  const auto reaches = [&](const Integer& v) { return IsBelowCdf(width, p, Rational(v - center.mpq())); };
  const bool downward = reaches(near);
  Integer step = downward ? -1 : 1;
  for (; reaches(near + step) == downward; step *= 2) near += step;
  return downward ? ExactQuantile(width, center, p, near + step + 1, near)
                  : ExactQuantile(width, center, p, near + 1, near + step);
}

std::optional<Integer> DrawByCdf(const Ball& sigma, const Ball& center, const Uniform& p, long precision) {
  if (arb_is_finite(center) == 0 || !(sigma.LowerDouble() >= 0.4)) return std::nullopt;
  const long usual = BitsFor(sigma);
  std::optional<Integer> value = TryCdf(sigma, center, p, usual);
  return value || precision <= usual ? value : TryCdf(sigma, center, p, precision);
}

}  // namespace offcenter::internal::quantile
