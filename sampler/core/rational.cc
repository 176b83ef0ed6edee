#include "offcenter/sampler/core/rational.h"

#include <mpfr.h>

#include <bit>
#include <cmath>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter {

Rational::Rational(double value) {
  if (std::isnan(value)) throw InvalidArgument("expected a finite number, got NaN");
  if (std::isinf(value)) throw InvalidArgument("expected a finite number, got infinity");
  // A thread that flushes subnormal numbers would have GMP read one as 0.
  const auto bits = std::bit_cast<uint64_t>(value);
  if (bits << 1 >> 53 != 0) {
    value_ = value;
  } else if (const auto units = static_cast<long>(bits << 1 >> 1); units != 0) {
    value_ = mpq_class(bits >> 63 != 0 ? -units : units) >> 1074;
  }
}

Rational::Rational(mpq_class value) : value_(std::move(value)) {
  if (value_.get_den() == 0) throw InvalidArgument("a fraction has a zero denominator");
  value_.canonicalize();
}

Rational::Rational(const Integer& numerator, const Integer& denominator)
    : Rational(mpq_class(numerator, denominator)) {}

Integer Rational::Floor() const {
  Integer floor;
  mpz_fdiv_q(floor.get_mpz_t(), numerator().get_mpz_t(), denominator().get_mpz_t());
  return floor;
}

double Rational::ToDouble() const {
  MPFR_DECL_INIT(rounded, 53);
  mpfr_set_q(rounded, value_.get_mpq_t(), MPFR_RNDN);
  const internal::NearestRounding nearest;
  return mpfr_get_d(rounded, MPFR_RNDN);
}

std::string Rational::ToDecimal(int digits) const {
  if (digits < 1 || digits > 100) throw OutOfRange("a decimal form has 1 to 100 digits");
  MPFR_DECL_INIT(rounded, 384);
  mpfr_set_q(rounded, value_.get_mpq_t(), MPFR_RNDN);
  std::vector<char> text(digits + 32);
  mpfr_snprintf(text.data(), text.size(), "%.*Rg", digits, rounded);
  return text.data();
}

}  // namespace offcenter
