#include "offcenter/sampler/quantile/operands.h"

#include <algorithm>
#include <array>
#include <bit>

namespace offcenter::internal::quantile {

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

DoublePair SigmaOf(const Width& width) {
  std::array<uint64_t, 2> mantissa;
  const long exponent = Mantissa(width.value(), mantissa);
  DoublePair value{exponent < 0 ? 0x1p-900 : 0x1p900, 0};
  if (std::abs(exponent) < 900) {
    const auto unit = std::bit_cast<double>((1023 + exponent - 53) << 52);
    const auto low = static_cast<int64_t>(mantissa[1] << 53 >> 1 | mantissa[0] >> 12);
    value = ExactSum(static_cast<double>(static_cast<int64_t>(mantissa[1] >> 11)) * unit,
                     static_cast<double>(low) * 0x1p-63 * unit);
  }
  return SigmaOf(value, width.is_s() ? Convention::kS : Convention::kSigma);
}

// In units of 2^-54, rounded down. A `whole` that stays 0 allocates nothing.
double SplitCenter(const Rational& center, Integer& whole) {
  if (center.IsInteger()) {
    if (whole != center.numerator()) whole = center.numerator();
    return 0;
  }
  constexpr uint64_t kHalf = uint64_t{1} << 53;
  const auto rest = [](uint64_t low) {
    return static_cast<double>(static_cast<int64_t>(low % (2 * kHalf) - kHalf)) * 0x1p-54;
  };
  if (center.numerator().fits_slong_p() && center.denominator().fits_slong_p()) {
    const int64_t denominator = center.denominator().get_si();
    const __int128_t scaled = __int128_t{center.numerator().get_si()} << 54;
    const __int128_t units = (scaled < 0 ? scaled - (denominator - 1) : scaled) / denominator + kHalf;
    if (const auto nearest = static_cast<long>(units >> 54); whole != nearest) whole = nearest;
    return rest(static_cast<uint64_t>(units));
  }
  const mpz_ptr units = whole.get_mpz_t();
  mpz_mul_2exp(units, center.numerator().get_mpz_t(), 54);
  mpz_fdiv_q(units, units, center.denominator().get_mpz_t());
  mpz_add_ui(units, units, kHalf);
  const uint64_t low = mpz_sgn(units) < 0 ? -mpz_getlimbn(units, 0) : mpz_getlimbn(units, 0);
  mpz_fdiv_q_2exp(units, units, 54);
  return rest(low);
}

DoublePair NearestPair(const Ball& value) {
  const double high = value.Nearest();
  Ball rest;
  arb_set_d(rest, high);
  arb_sub(rest, value, rest, 64);
  return {high, rest.Nearest()};
}

Integer NearestInteger(const Ball& value) {
  Fmpz nearest;
  if (arf_is_finite(arb_midref(value)) != 0) arf_get_fmpz(nearest, arb_midref(value), ARF_RND_NEAR);
  return ToInteger(nearest);
}

std::optional<PairWidth> PairWidth::Of(const Ball& sigma) {
  const DoublePair pair = NearestPair(sigma);
  const double error = mag_get_d(arb_radref(sigma)) / pair.high * 1.01 + 0x1p-104;
  if (!(pair.high >= kLeast && pair.high < kLimit && error <= kGreatestError)) return std::nullopt;
  return PairWidth{pair, error};
}

}  // namespace offcenter::internal::quantile
