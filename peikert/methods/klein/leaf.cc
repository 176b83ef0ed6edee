#include "offcenter/peikert/methods/klein/leaf.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "offcenter/sampler/dynamic/fine_step.h"
#include "offcenter/sampler/dynamic/series_bound.h"
#include "offcenter/sampler/dynamic/sum_step.h"

#include "offcenter/sampler/dynamic/exact_step.h"
#include "offcenter/sampler/gaussian/cdf.h"

namespace offcenter::internal::klein {
namespace {

using dynamic::FineInterval;
using dynamic::SummedCdf;

// Enough bits to place c + σ·w within 2^-40 or so.
long BitsFor(const Ball& sigma) { return 56 + std::max(0L, arf_abs_bound_lt_2exp_si(arb_midref(sigma))); }

// Holds every p with the same first `bits` digits.
Ball Uniform(const Digits& digits, long bits) {
  std::vector<uint8_t> bytes(bits / 8);
  digits.Side().Fill(bytes);
  Integer following;
  mpz_import(following.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  Ball p(Integer(2 * ((Integer(digits.leading) << (8 * bytes.size())) + following) + 1));
  arb_add_error_2exp_si(p, 0);
  arb_mul_2exp_si(p, p, -33 - 8 * static_cast<long>(bytes.size()));
  return p;
}

// Encloses Φ⁻¹(p). The subtraction from 1 is exact.
Ball NormalQuantile(const Digits& digits, Ball p, long precision) {
  const bool upper_half = digits.leading >> 31 != 0;
  if (upper_half) {
    arb_sub_ui(p, p, 1, ARF_PREC_EXACT);
    arb_neg(p, p);
  }
  Ball w = dynamic::NormalDeviation(p, precision);
  if (!upper_half) arb_neg(w, w);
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
  Ball p = Uniform(digits, precision);
  Ball guess;
  arb_get_mid_arb(guess, p);
  arb_add_error(p, slack);

  const Integer whole = NearestToMidpoint(center);
  arb_mul(guess, NormalQuantile(digits, guess, BitsFor(sigma)), sigma, precision);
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

// For σ ≥ 1 and |w| ≤ 5, the series' third term and its remainder are together below 1/(16σ³).
std::optional<Integer> DrawBySeries(const Ball& sigma, const Ball& center, const Digits& digits) {
  const long precision = BitsFor(sigma);
  const Ball w = NormalQuantile(digits, Uniform(digits, precision), precision);
  Ball size;
  arb_abs(size, w);
  if (arb_le(size, Ball(Integer(5))) == 0 || arb_ge(sigma, Ball(Integer(1))) == 0) return std::nullopt;
  Ball inverse;
  Ball y;
  arb_inv(inverse, sigma, 64);
  arb_div_si(y, inverse, -24, 64);
  arb_add(y, y, sigma, precision);
  arb_mul(y, y, w, precision);
  arb_pow_ui(inverse, inverse, 3, 32);
  arb_mul_2exp_si(inverse, inverse, -4);
  arb_add_error(y, inverse);
  arb_add(y, y, Ball(Rational(0.5), 2), precision);
  arb_add(y, y, center, precision + std::max(0L, arf_abs_bound_lt_2exp_si(arb_midref(center))));
  return y.Floor();
}

std::optional<Integer> DrawByCdf(const Ball& sigma, const Ball& center, const Digits& digits,
                                 long precision) {
  if (arb_is_finite(center) == 0 || !(sigma.LowerDouble() >= 0.4)) return std::nullopt;
  const long usual = BitsFor(sigma);
  std::optional<Integer> value = TryCdf(sigma, center, digits, usual);
  return value || precision <= usual ? value : TryCdf(sigma, center, digits, precision);
}

}  // namespace offcenter::internal::klein
