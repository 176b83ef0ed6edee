#include "offcenter/sampler/quantile/ladder.h"

#include <array>
#include <cmath>

#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/core/words.h"
#include "offcenter/sampler/quantile/wide_step.h"

namespace offcenter::internal::quantile {
namespace {

// The sum's margin has room for a PairWidth's error, and that of the pairs has not.
inline Settled BySumOrPairs(const Kernels& kernels, DoublePair sigma, double center, const Uniform& p) {
  if (sigma.high < SummedCdf::kSigmaLimit) return SummedCdf(sigma.high, center).Settle(p.Leading());
  if (sigma.high >= Kernels::kSettleLimit) return {0, 0};
  return kernels.settle_fine(*kernels.table, sigma, center, p.Leading(), p.Following());
}

// Around whole + fraction.
std::optional<Integer> ByWords(const NormalTable& table, const WideStep& step, const Integer& whole,
                               double fraction, double radius, const Uniform& p) {
  std::array<uint64_t, kMaxMantissaWords> words;
  if (!step.Decide(table, p, {}, fraction, radius, words.data())) return std::nullopt;
  std::optional<Integer> value(std::in_place);
  LoadWords(std::span(words).first(step.words()), *value);
  if (whole != 0) *value += whole;
  return value;
}

Settled ByArb(const PairWidth& width, double center, const Uniform& p) {
  constexpr long kPrecision = 128;
  Ball sigma(Rational(mpq_class(width.sigma.high) + width.sigma.low), kPrecision);
  arb_add_error(sigma, Ball(Rational(2 * width.error * width.sigma.high), kPrecision));
  Integer value;
  const double margin = SettleByCdf(sigma, center, p, value);
  return abs(value) < 0x1p62 ? Settled{value.get_si(), margin} : Settled{0, 0};
}

}  // namespace

std::optional<int64_t> Approximation::Decide(const Kernels& kernels, const Uniform& p,
                                             DynamicCounters& counters) const {
  int64_t offset = Kernels::kOpen;
  if (sigma.high < 0x1p31 && radius == 0) {
    offset = kernels.decide_one(*kernels.table, sigma.high, fraction, p.leading_bytes());
  } else if (sigma.high < 0x1p31) {
    uint32_t open = 0;
    kernels.decide(*kernels.table, {&sigma.high, 1, &fraction, p.leading_bytes(), 1, radius}, &offset, &open);
  }
  if (offset == Kernels::kOpen) return Resume(kernels, p, counters);
  ++counters.series;
  return offset;
}

std::optional<int64_t> Approximation::Resume(const Kernels& kernels, const Uniform& p,
                                             DynamicCounters& counters) const {
  const NearestRounding rounding;
  const Settled settled = BySumOrPairs(kernels, sigma, fraction, p);
  if (!(settled.margin > radius)) return std::nullopt;
  ++(sigma.high < SummedCdf::kSigmaLimit ? counters.sum : counters.fine);
  return settled.value;
}

ExactQuery::ExactQuery(const Width& width, const Rational& center) : width_(width), center_(center) {
  const NearestRounding rounding;
  approximation_ = {SigmaOf(width), SplitCenter(center, whole_)};
}

Integer ExactQuery::Decide(const Kernels& kernels, const Uniform& p, DynamicCounters& counters) const {
  return Complete(approximation_.Decide(kernels, p, counters), kernels, p, counters);
}

Integer ExactQuery::Resume(const Kernels& kernels, const Uniform& p, DynamicCounters& counters) const {
  return Complete(approximation_.Resume(kernels, p, counters), kernels, p, counters);
}

Integer ExactQuery::Complete(std::optional<int64_t> offset, const Kernels& kernels, const Uniform& p,
                             DynamicCounters& counters) const {
  if (offset) return whole_ + static_cast<long>(*offset);
  if (sigma() >= WideStep::kLeastSigma) {
    if (auto value = ByWords(*kernels.table, WideStep(width_), whole_, approximation_.fraction, 0, p)) {
      ++counters.fine;
      return *std::move(value);
    }
  }
  ++counters.exact;
  return DrawExactly(width_, center_, p);
}

double SettleByCdf(const Ball& sigma, double center, const Uniform& p, Integer& value) {
  const long precision = 128 + std::max<long>(ARF_EXP(arb_midref(sigma)) - 57, 0);
  for (const int margin_log2 : {-12, -20, -28, -36, -44}) {
    Ball centers(Rational(center), precision);
    arb_add_error_2exp_si(centers, margin_log2);
    if (std::optional<Integer> found = DrawByCdf(sigma, centers, p, precision)) {
      value = *std::move(found);
      return std::ldexp(1, margin_log2);
    }
  }
  return 0;
}

Settled Settle(const Kernels& kernels, const PairWidth& width, double center, const Uniform& p) {
  Settled settled = BySumOrPairs(kernels, width.sigma, center, p);
  settled.margin -= series::kSlopeInSigma * width.error * width.sigma.high;
  return settled.margin > 0x1p-44 ? settled : ByArb(width, center, p);
}

std::optional<Integer> DecideInBalls(const Ball& sigma, const std::optional<PairWidth>& pair,
                                     const Ball& center, const Uniform& p) {
  const Kernels& kernels = Kernels::Active();
  const Integer whole = NearestInteger(center);
  Ball fraction;
  arb_sub_fmpz(fraction, center, Fmpz(whole), 64);
  const double radius = mag_get_d(arb_radref(fraction)) + 0x1p-52;
  if (pair) {
    const Settled settled = Settle(kernels, *pair, fraction.Nearest(), p);
    return settled.margin > radius ? std::optional<Integer>(whole + settled.value) : std::nullopt;
  }
  if (!(sigma.LowerDouble() >= WideStep::kLeastSigma) ||
      arf_cmp_2exp_si(arb_midref(sigma), WideStep::kGreatestLog2Sigma) > 0)
    return std::nullopt;
  return ByWords(*kernels.table, WideStep(sigma), whole, fraction.Nearest(),
                 radius + series::kSlopeInSigma * mag_get_d(arb_radref(sigma)), p);
}

}  // namespace offcenter::internal::quantile
