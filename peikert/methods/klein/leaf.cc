#include "offcenter/peikert/methods/klein/leaf.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "offcenter/sampler/quantile/fine_step.h"
#include "offcenter/sampler/quantile/sum_step.h"

#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/exact_step.h"

namespace offcenter::internal::klein {
namespace {

using dynamic::FineInterval;
using dynamic::SummedCdf;

// Holds 2^32·p for every p with the same first 32 + `bits` digits, or with `flip` 2^32·(1 - p).
Ball ScaledUniform(const Digits& digits, long bits, bool flip) {
  const size_t words = bits / 64 + 1;
  std::vector<mp_limb_t> limbs(words + 1);
  SideStream side = digits.Side();
  const uint64_t mask = flip ? ~uint64_t{0} : 0;
  limbs[words] = static_cast<uint32_t>(digits.leading ^ mask);
  for (size_t i = words; i-- > 0;) limbs[i] = __builtin_bswap64(side.Word()) ^ mask;
  Ball scaled;
  mpz_t view;
  arf_set_mpz(arb_midref(scaled), mpz_roinit_n(view, limbs.data(), static_cast<long>(limbs.size())));
  WipeLimbs(limbs.data(), limbs.size());
  arb_add_error_2exp_si(scaled, 0);
  arb_mul_2exp_si(scaled, scaled, -64 * static_cast<long>(words));
  return scaled;
}

bool IsUpperHalf(const Digits& digits) { return digits.leading >> 31 != 0; }

// Near Φ⁻¹(p).
Ball GuessQuantile(const Digits& digits, long bits) {
  Ball q = ScaledUniform(digits, bits, IsUpperHalf(digits));
  arb_get_mid_arb(q, q);
  arb_mul_2exp_si(q, q, -32);
  Ball w = dynamic::NormalDeviation(q, bits);
  if (!IsUpperHalf(digits)) arb_neg(w, w);
  return w;
}

Integer NearestToMidpoint(const Ball& value) {
  Fmpz nearest;
  if (arf_is_finite(arb_midref(value)) != 0) arf_get_fmpz(nearest, arb_midref(value), ARF_RND_NEAR);
  return ToInteger(nearest);
}

std::optional<Integer> TryCdf(const Ball& sigma, const Ball& center, const Digits& digits, long precision) {
  const Width lowest = Width::Sigma(sigma.Lower());
  Ball slack(lowest.value(), precision + 8);
  arb_div(slack, sigma, slack, precision + 8);
  arb_sub_ui(slack, slack, 1, precision);
  arb_mul_2exp_si(slack, slack, 1);
  // p, widened by what the true width can add to the cdf.
  Ball p = ScaledUniform(digits, precision, false);
  arb_mul_2exp_si(p, p, -32);
  arb_add_error(p, slack);

  const Integer whole = NearestToMidpoint(center);
  Ball guess = GuessQuantile(digits, BitsFor(sigma));
  arb_mul(guess, guess, sigma, precision);
  Ball fraction;
  arb_sub(fraction, center, Ball(whole), precision);
  arb_add(guess, guess, fraction, precision);
  const mpq_class least = fraction.Lower().mpq();
  const mpq_class greatest = fraction.Upper().mpq();
  // The normal quantile is less than one step off, but for narrow widths far out in a tail.
  Integer v = NearestToMidpoint(guess);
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

// p and the summed cdf leave a gap that the center may use up at the rate 1/σ. The doubles here are off by
// less than 2^-50, for which SummedCdf::kError has room.
Settled BySum(double sigma, double center, uint32_t leading) {
  const SummedCdf cdf(sigma, center);
  const std::optional<int64_t> value = cdf.Decide(leading);
  if (!value) return {0, 0};
  const auto v = static_cast<int>(*value);
  const double gap = std::min(leading * 0x1p-32 - cdf.At(v - 1), cdf.At(v) - (leading + 1.0) * 0x1p-32);
  return {v, (gap - SummedCdf::kError) * sigma};
}

// The series' slope in σ is below 6 where the table reaches, and the interval has room for the sum's
// rounding.
Settled ByFineSeries(const PairWidth& width, double center, const Digits& digits) {
  std::array<uint8_t, 8> bytes;
  digits.Side().Fill(bytes);
  uint64_t following = 0;
  for (const uint8_t byte : bytes) following = following << 8 | byte;
  const std::optional<FineInterval> y =
      FineInterval::Enclose(dynamic::NormalTable::Get(), width.sigma, digits.leading, following);
  if (!y) return {0, 0};
  const double sum = center + y->rest;
  const double nearest = (sum + 0x1.8p52) - 0x1.8p52;
  return {y->whole + static_cast<int64_t>(nearest),
          0.5 - std::abs(sum - nearest) - y->radius - 6 * width.error * width.sigma.high};
}

Settled ByArb(const PairWidth& width, double center, const Digits& digits) {
  constexpr long kPrecision = 128;
  Ball sigma(Rational(mpq_class(width.sigma.high) + width.sigma.low), kPrecision);
  arb_add_error(sigma, Ball(Rational(2 * width.error * width.sigma.high), kPrecision));
  for (const int margin_log2 : {-12, -20, -28, -36, -44}) {
    Ball centers(Rational(center), kPrecision);
    arb_add_error_2exp_si(centers, margin_log2);
    const std::optional<Integer> value = TryCdf(sigma, centers, digits, kPrecision);
    if (value && abs(*value) < 0x1p62) return {value->get_si(), std::ldexp(1, margin_log2)};
  }
  return {0, 0};
}

}  // namespace

std::optional<PairWidth> ToPairWidth(const Ball& sigma) {
  const DoublePair pair = dynamic::NearestPair(sigma);
  const double error = mag_get_d(arb_radref(sigma)) / pair.high * 1.01 + 0x1p-104;
  if (!(pair.high >= PairWidth::kLeast && pair.high < PairWidth::kLimit &&
        error <= PairWidth::kGreatestError))
    return std::nullopt;
  return PairWidth{pair, error};
}

Settled Settle(const PairWidth& width, double center, const Digits& digits) {
  const Settled settled = width.sigma.high < SummedCdf::kSigmaLimit
                              ? BySum(width.sigma.high, center, digits.leading)
                              : ByFineSeries(width, center, digits);
  return settled.margin > 0x1p-44 ? settled : ByArb(width, center, digits);
}

long BitsFor(const Ball& sigma) { return 40 + std::max(0L, arf_abs_bound_lt_2exp_si(arb_midref(sigma))); }

// For |w| ≤ 5, the series of dynamic/series_bound.h puts the offset within 1/σ of σ·w.
std::optional<Integer> DrawWide(const Ball& sigma, const Ball& center, const Digits& digits,
                                const WideQuantiles& quantiles) {
  const bool upper_half = IsUpperHalf(digits);
  const uint32_t whole = upper_half ? ~digits.leading : digits.leading;
  if (whole < dynamic::NormalTable::kLeastN || !(sigma.LowerDouble() >= 0x1p50)) return std::nullopt;
  const long bits = BitsFor(sigma);
  Ball y = quantiles.Deviation(ScaledUniform(digits, bits, upper_half), whole, bits);
  arb_mul(y, y, sigma, bits);
  (upper_half ? arb_add : arb_sub)(y, center, y, std::max(bits, BitsFor(center)));
  if (arb_is_finite(y) == 0) return std::nullopt;
  Fmpz nearest;
  arf_get_fmpz(nearest, arb_midref(y), ARF_RND_NEAR);
  arb_sub_fmpz(y, y, nearest, 64);
  if (!(std::abs(y.Nearest()) + mag_get_d(arb_radref(y)) < 0.5 - 0x1p-49)) return std::nullopt;
  return ToInteger(nearest);
}

std::optional<Integer> DrawByCdf(const Ball& sigma, const Ball& center, const Digits& digits,
                                 long precision) {
  if (arb_is_finite(center) == 0 || !(sigma.LowerDouble() >= 0.4)) return std::nullopt;
  const long usual = BitsFor(sigma);
  std::optional<Integer> value = TryCdf(sigma, center, digits, usual);
  return value || precision <= usual ? value : TryCdf(sigma, center, digits, precision);
}

}  // namespace offcenter::internal::klein
