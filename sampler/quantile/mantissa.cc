#include "offcenter/sampler/quantile/mantissa.h"

#include <algorithm>
#include <array>
#include <bit>

namespace offcenter::internal::dynamic {

// With n words asked for, both operands keep n + 2 words and the quotient has as many, so the three cuts are
// each below 2^-64 of the last one, which is to n words.
long Mantissa(const Rational& value, std::span<uint64_t> words) {
  const auto kept = static_cast<mp_size_t>(words.size() + 2);
  const mpz_srcptr numerator = value.numerator().get_mpz_t();
  const mpz_srcptr denominator = value.denominator().get_mpz_t();
  const auto numerator_size = static_cast<mp_size_t>(mpz_size(numerator));
  const auto denominator_size = static_cast<mp_size_t>(mpz_size(denominator));
  const mp_size_t divisor_size = std::min(denominator_size, kept);
  const mp_size_t dividend_size = divisor_size + kept;
  const mp_size_t copied = std::min(numerator_size, dividend_size);

  std::array<mp_limb_t, 2 * kMaxMantissaWords + 4> dividend;
  std::fill_n(dividend.begin(), dividend_size - copied, 0);
  std::copy_n(mpz_limbs_read(numerator) + numerator_size - copied, copied, &dividend[dividend_size - copied]);
  std::array<mp_limb_t, kMaxMantissaWords + 3> divided;
  const mp_limb_t* quotient = dividend.data();
  if (!value.IsInteger()) {
    mpn_tdiv_qr(divided.data(), dividend.data(), 0, dividend.data(), dividend_size,
                mpz_limbs_read(denominator) + denominator_size - divisor_size, divisor_size);
    quotient = divided.data();
  }

  const mp_size_t top = quotient[kept] != 0 ? kept : kept - 1;
  const int shift = std::countl_zero(quotient[top]);
  const mp_limb_t* from = quotient + top - words.size();
  for (size_t i = 0; i < words.size(); ++i) words[i] = from[i + 1] << shift | from[i] >> 1 >> (63 - shift);
  return 64 * (numerator_size - denominator_size + top + 1 - kept) - shift;
}

}  // namespace offcenter::internal::dynamic
