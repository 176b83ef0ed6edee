#include "offcenter/sampler/core/ball.h"

#include "offcenter/sampler/core/flint_release.h"

namespace offcenter::internal {
namespace {

Rational ToRational(const arf_struct* value) {
  // The exponent limit keeps a useless ball from becoming a gigabyte fraction.
  if (arf_is_finite(value) == 0 || arf_cmpabs_2exp_si(value, 1L << 24) > 0) {
    throw PrecisionExhausted("an enclosure is unbounded");
  }
  Fmpz mantissa;
  Fmpz exponent;
  arf_get_fmpz_2exp(mantissa, exponent, value);
  if (fmpz_bits(exponent) > 25) throw PrecisionExhausted("an enclosure has an extreme exponent");
  const long shift = fmpz_get_si(exponent);
  const mpq_class integer(ToInteger(mantissa));
  return shift < 0 ? Rational(integer >> -shift) : Rational(integer << shift);
}

// One end of `ball`, rounded outward, as the midpoint of an exact ball.
Ball End(const Ball& ball, bool upper, long precision) {
  Ball end;
  (upper ? arb_get_ubound_arf : arb_get_lbound_arf)(arb_midref(end), ball, precision);
  return end;
}

// Enough bits that rounding an end widens the ball by next to nothing.
long EndPrecision(const Ball& ball) {
  const long accuracy =
      arb_is_exact(ball) != 0 ? 0 : std::min(arb_rel_accuracy_bits(ball), 4 * kMaxPrecision);
  return std::max(arb_bits(ball), accuracy) + 64;
}

}  // namespace

void CleanUpFlintAtThreadExit() {
  struct Cleaner {
    // Every owner of one of FLINT's values comes through here first.
    Cleaner() { RequireOwnFlint(); }
    ~Cleaner() { flint_cleanup(); }
  };
  thread_local const Cleaner cleaner;
}

Ball::Ball(const Integer& value) : Ball() { arf_set_mpz(arb_midref(&ball_), value.get_mpz_t()); }

Ball::Ball(const Rational& value, long precision) : Ball(value.numerator()) {
  if (!value.IsInteger()) arb_div(&ball_, &ball_, Ball(value.denominator()), precision);
}

Rational Ball::Lower() const { return ToRational(arb_midref(End(*this, false, EndPrecision(*this)))); }

Rational Ball::Upper() const { return ToRational(arb_midref(End(*this, true, EndPrecision(*this)))); }

double Ball::LowerDouble() const { return arf_get_d(arb_midref(End(*this, false, 64)), ARF_RND_FLOOR); }

double Ball::UpperDouble() const { return arf_get_d(arb_midref(End(*this, true, 64)), ARF_RND_CEIL); }

double Ball::Nearest() const { return arf_get_d(arb_midref(&ball_), ARF_RND_NEAR); }

std::optional<Integer> Ball::Floor() const {
  if (arb_is_finite(&ball_) == 0 || mag_cmp_2exp_si(arb_radref(&ball_), 0) > 0) return std::nullopt;
  const long precision = EndPrecision(*this);
  Fmpz low;
  Fmpz high;
  arf_get_fmpz(low, arb_midref(End(*this, false, precision)), ARF_RND_FLOOR);
  arf_get_fmpz(high, arb_midref(End(*this, true, precision)), ARF_RND_FLOOR);
  if (fmpz_equal(low, high) == 0) return std::nullopt;
  return ToInteger(low);
}

Integer ToInteger(const fmpz* value) {
  Integer integer;
  fmpz_get_mpz(integer.get_mpz_t(), value);
  return integer;
}

Ball SigmaBall(const Width& width, long precision) {
  Ball sigma(width.value(), precision);
  if (width.is_s()) {
    Ball root;
    arb_const_pi(root, precision);
    arb_mul_2exp_si(root, root, 1);
    arb_sqrt(root, root, precision);
    arb_div(sigma, sigma, root, precision);
  }
  return sigma;
}

Rational Nearest53Bits(const std::function<void(Ball& result, long precision)>& enclose) {
  return Refine(128, "rounding a number to 53 bits", [&](long precision) -> std::optional<Rational> {
    Ball value;
    enclose(value, precision);
    Ball low = End(value, false, precision);
    Ball high = End(value, true, precision);
    arf_set_round(arb_midref(low), arb_midref(low), 53, ARF_RND_NEAR);
    arf_set_round(arb_midref(high), arb_midref(high), 53, ARF_RND_NEAR);
    if (arb_is_finite(value) == 0 || arb_equal(low, high) == 0) return std::nullopt;
    return low.Lower();
  });
}

}  // namespace offcenter::internal
