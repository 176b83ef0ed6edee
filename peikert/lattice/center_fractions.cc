#include "offcenter/peikert/lattice/center_fractions.h"

#include <cstdlib>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter {
namespace {

[[noreturn]] void RefuseDenominator() { throw InvalidArgument("a fraction's denominator must be positive"); }

}  // namespace

CenterFractions::CenterFractions(size_t count) {
  places_.reserve(count);
  words_.reserve(2 * count);
}

void CenterFractions::AppendReduced(int64_t numerator, int64_t denominator) {
  if (numerator == INT64_MIN) return AppendReduced(Integer(numerator), Integer(denominator));
  if (denominator <= 0) RefuseDenominator();
  places_.push_back({words_.size(), 1, 1, numerator < 0});
  words_.push_back(std::abs(numerator));
  words_.push_back(denominator);
}

void CenterFractions::AppendReduced(const Integer& numerator, const Integer& denominator) {
  if (sgn(denominator) <= 0) RefuseDenominator();
  places_.push_back(
      {words_.size(), AppendMagnitude(numerator), AppendMagnitude(denominator), sgn(numerator) < 0});
}

uint32_t CenterFractions::AppendMagnitude(const Integer& value) {
  const size_t count = internal::WordsFor(value);
  for (size_t i = 0; i < count; ++i)
    words_.push_back(mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(i)));
  return static_cast<uint32_t>(count);
}

Rational CenterFractions::operator[](size_t index) const {
  const Parts fraction = parts(index);
  mpq_class value;
  internal::LoadWords(fraction.numerator, value.get_num());
  internal::LoadWords(fraction.denominator, value.get_den());
  if (fraction.is_negative) value = -value;
  return {std::move(value)};
}

}  // namespace offcenter
