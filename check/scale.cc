#include "offcenter/check/scale.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace offcenter::internal {
namespace {

double Held(double mantissa, long exponent) {
  return std::clamp(std::ldexp(mantissa, static_cast<int>(std::clamp(exponent, -2000L, 64L))), -Scale::kFar,
                    Scale::kFar);
}

}  // namespace

Scale::Scale(const Width& width) : exponent(std::max(0L, width.CeilLog2Sigma())) {
  const Rational small(width.value().mpq() >> exponent);
  const double sigma = (width.is_s() ? Width::S(small) : Width::Sigma(small)).ApproximateSigma();
  mantissa = std::ldexp(sigma, -std::ilogb(sigma));
  exponent += std::ilogb(sigma);
}

double Scale::Measure(const Integer& value) const {
  long size = 0;
  const double top = mpz_get_d_2exp(&size, value.get_mpz_t());
  return Held(top / mantissa, size - exponent);
}

double Scale::Measure(const Rational& value) const {
  long size = 0;
  long divisor_size = 0;
  const double top = mpz_get_d_2exp(&size, value.numerator().get_mpz_t());
  const double divisor = mpz_get_d_2exp(&divisor_size, value.denominator().get_mpz_t());
  return Held(top / divisor / mantissa, size - divisor_size - exponent);
}

Rational Scale::sigma() const {
  const mpq_class value(mantissa);
  return exponent < 0 ? Rational(value >> -exponent) : Rational(value << exponent);
}

double Scale::log() const { return std::log(mantissa) + std::numbers::ln2 * static_cast<double>(exponent); }

}  // namespace offcenter::internal
