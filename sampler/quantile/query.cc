#include "offcenter/sampler/quantile/query.h"

#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/core/words.h"
#include "offcenter/sampler/quantile/exact_step.h"
#include "offcenter/sampler/quantile/fine_step.h"
#include "offcenter/sampler/quantile/mantissa.h"
#include "offcenter/sampler/quantile/sum_step.h"
#include "offcenter/sampler/quantile/wide_step.h"

namespace offcenter::internal::dynamic {
namespace {

void RequireFinite(double value, const char* name) {
  if (std::isfinite(value)) return;
  throw InvalidArgument(std::string(name) + " must be finite, got " + std::to_string(value));
}

std::array<uint8_t, Digits::kLeadingBytes> LeadingBytes(const Digits& digits) {
  return std::bit_cast<std::array<uint8_t, Digits::kLeadingBytes>>(digits.Leading());
}

}  // namespace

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

DoublePair CheckedSigma(const Width& width) {
  const DoublePair sigma = SigmaOf(width);
  const Rational& value = width.value();
  const bool wide_enough =
      sigma.high >= kClearOfLeast || (!width.is_s() && mpq_cmp_ui(value.mpq().get_mpq_t(), 1, 10) >= 0);
  if (!wide_enough || (sigma.high > kClearOfGreatest && BitsAbove(value) > 4096)) RequireDynamicWidth(width);
  return sigma;
}

// In units of 2^-54, rounded down.
double SplitCenter(const Rational& center, Integer& whole) {
  if (center.IsInteger()) {
    whole = center.numerator();
    return 0;
  }
  constexpr uint64_t kHalf = uint64_t{1} << 53;
  const mpz_ptr units = whole.get_mpz_t();
  mpz_mul_2exp(units, center.numerator().get_mpz_t(), 54);
  mpz_fdiv_q(units, units, center.denominator().get_mpz_t());
  mpz_add_ui(units, units, kHalf);
  const uint64_t low = mpz_sgn(units) < 0 ? -mpz_getlimbn(units, 0) : mpz_getlimbn(units, 0);
  mpz_fdiv_q_2exp(units, units, 54);
  return static_cast<double>(static_cast<int64_t>(low % (2 * kHalf) - kHalf)) * 0x1p-54;
}

Width WidthOf(double width, Convention convention) {
  RequireFinite(width, convention == Convention::kSigma ? "sigma" : "s");
  return convention == Convention::kSigma ? Width::Sigma(width) : Width::S(width);
}

Rational CenterFrom(double center) {
  RequireFinite(center, "the center");
  return center;
}

void RequireDynamicWidth(const Width& width) { RequireSigmaIn(width, "dynamic", "0.1", "2^4096"); }

bool DrawsFitInt64(const Width& width, const Rational& center) {
  if (BitsAbove(width.value()) <= 57 && BitsAbove(center) <= 61) return true;
  const mpq_class room = (Integer(1) << 63) - 1 - abs(center.mpq());
  return width.CompareSigma(Rational(room / kReach)) < 0;
}

void RequireDrawsFitInt64(const Width& width, const Rational& center) {
  if (DrawsFitInt64(width, center)) return;
  throw OutOfRange("draws at " + width.Describe() + " around " + center.ToDecimal() +
                   " may not fit int64; ask for Integer results");
}

std::optional<int64_t> Approximation::Settle(const NormalTable& table, const Digits& digits,
                                             DynamicCounters& counters) const {
  const NearestRounding rounding;
  std::optional<int64_t> offset;
  if (sigma.high < SummedCdf::kSigmaLimit) {
    offset = SummedCdf(sigma.high, fraction).Decide(digits.Leading());
    if (offset) ++counters.sum;
  } else if (sigma.high < FineInterval::kSigmaLimit) {
    const auto interval = FineInterval::Enclose(table, sigma, digits.Leading(), digits.Following());
    if (interval) offset = interval->Decide(fraction);
    if (offset) ++counters.fine;
  }
  return offset;
}

std::optional<int64_t> Approximation::Decide(const SeriesKernels& kernels, const Digits& digits,
                                             DynamicCounters& counters) const {
  const int64_t offset = sigma.high < 0x1p31 ? kernels.decide_one(*kernels.table, sigma.high, fraction,
                                                                  LeadingBytes(digits).data())
                                             : SeriesKernels::kOpen;
  if (offset == SeriesKernels::kOpen) return Settle(*kernels.table, digits, counters);
  ++counters.series;
  return offset;
}

int64_t SettleDoubles(const SeriesKernels& kernels, Convention convention, double width, double center,
                      const Digits& digits, DynamicCounters& counters) {
  const NearestRounding rounding;
  const double rough = width * SigmaScale(convention).high;
  const double least = convention == Convention::kSigma ? 0.1 : kClearOfLeast;  // the double is above 1/10
  if (!(rough >= least && std::fabs(center) + kReach * rough < kClearOfInt64)) [[unlikely]] {
    const Width exact = WidthOf(width, convention);
    RequireFinite(center, "the center");
    CheckedSigma(exact);
    RequireDrawsFitInt64(exact, center);
  }
  int64_t whole = 0;
  const Approximation approximation{SigmaOf({width, 0}, convention), SplitCenter(center, whole)};
  // The series may have passed over a center only for its size.
  const std::optional<int64_t> offset = std::fabs(center) > SeriesKernels::kGreatestCenter
                                            ? approximation.Decide(kernels, digits, counters)
                                            : approximation.Settle(*kernels.table, digits, counters);
  if (offset) return whole + *offset;
  return ExactQuery(WidthOf(width, convention), center).Settle(*kernels.table, digits, counters).get_si();
}

ExactQuery::ExactQuery(const Width& width, const Rational& center) : width_(width), center_(center) {
  const NearestRounding rounding;
  approximation_ = {CheckedSigma(width), SplitCenter(center, whole_)};
}

Integer ExactQuery::Decide(const SeriesKernels& kernels, const Digits& digits,
                           DynamicCounters& counters) const {
  return Complete(approximation_.Decide(kernels, digits, counters), *kernels.table, digits, counters);
}

Integer ExactQuery::Settle(const NormalTable& table, const Digits& digits, DynamicCounters& counters) const {
  return Complete(approximation_.Settle(table, digits, counters), table, digits, counters);
}

Integer ExactQuery::Complete(std::optional<int64_t> offset, const NormalTable& table, const Digits& digits,
                             DynamicCounters& counters) const {
  if (offset) return whole_ + static_cast<long>(*offset);
  if (approximation_.sigma.high >= WideStep::kLeastSigma) {
    const WideStep step(width_);
    std::array<uint64_t, kMaxMantissaWords> words;
    if (step.Decide(table, digits, {}, approximation_.fraction, 0, words.data())) {
      ++counters.fine;
      Integer value;
      LoadWords(std::span(words).first(step.words()), value);
      if (whole_ != 0) value += whole_;
      return value;
    }
  }
  ++counters.exact;
  return SearchQuantile(width_, center_, digits.All(Digits::SideBytes(width_.CeilLog2Sigma())));
}

}  // namespace offcenter::internal::dynamic
