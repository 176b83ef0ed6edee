#include "offcenter/sampler/quantile/law.h"

#include <cmath>
#include <numbers>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter {
namespace {

using internal::Ball;

constexpr long kDoubleBits = 64;
constexpr long kLawGuardBits = 32;
// A tail that starts at x has probability at most ρ(x)/ρ(1/2), which from 40σ on is below 2^-1136.
constexpr double kUnderflowDeviations = 40;

// |x|/σ, roughly. It only picks precisions and finds the cases that are out of reach.
double DeviationsOf(const Width& width, const Rational& x) {
  return std::abs(Rational(x.mpq() / internal::SigmaBall(width, 64).Lower().mpq()).ToDouble());
}

// Calls enclose(precision), with more bits each time, until its relative radius is below 2^-bits.
template <typename Enclose>
Ball ToRelativeAccuracy(long bits, long precision, Enclose enclose) {
  for (int attempt = 0; attempt < 3; ++attempt, precision *= 2) {
    Ball value = enclose(precision);
    if (arb_rel_accuracy_bits(value) >= bits) return value;
  }
  throw PrecisionExhausted("a probability could not be enclosed to " + std::to_string(bits) + " bits");
}

// ρ(x). Within kMaxDeviations·σ the exponent is below 2^14, which the guard bits cover.
Ball Weight(const Width& width, const Rational& x, long precision) {
  return internal::Rho(Ball(x, precision), internal::SigmaBall(width, precision), precision);
}

// 1/Σρ(v-c), from the likeliest value. Its probability is a step of F, about 1/σ high.
Ball InverseMass(const Width& width, const Rational& center, long bits) {
  const Rational t(Rational(center.mpq() + mpq_class(1, 2)).Floor() - center.mpq());
  const long lost = std::max(0L, width.CeilLog2Sigma());
  return ToRelativeAccuracy(bits, bits + lost + kLawGuardBits, [&](long precision) {
    Ball step = internal::Cdf(width, t, precision);
    arb_sub(step, step, internal::Cdf(width, t.mpq() - 1, precision), precision);
    arb_div(step, step, Weight(width, t, precision), precision);
    return step;
  });
}

// How far out the lower tail F(t) starts.
double Depth(const Width& width, const Rational& t) { return t.mpq() < 0 ? DeviationsOf(width, t) : 0; }

// F(t). Its error is absolute, so the leading zeros of a tail are asked for too.
Ball LowerTail(const Width& width, const Rational& t, long bits) {
  const double depth = Depth(width, t);
  const auto zeros = static_cast<long>(depth * depth * std::numbers::log2e / 2);
  return ToRelativeAccuracy(bits, bits + zeros + kLawGuardBits,
                            [&](long precision) { return internal::Cdf(width, t, precision); });
}

double LowerTailAsDouble(const Width& width, const Rational& t) {
  const internal::NearestRounding keeps_subnormals;
  return Depth(width, t) > kUnderflowDeviations ? 0 : LowerTail(width, t, kDoubleBits).Nearest();
}

void RequireReach(int bits, double deviations) {
  if (bits < 1 || bits > GaussianLaw::kMaxBits) {
    throw OutOfRange("a probability has 1 to " + std::to_string(GaussianLaw::kMaxBits) + " bits, got " +
                     std::to_string(bits));
  }
  if (deviations > GaussianLaw::kMaxDeviations) {
    throw OutOfRange("the value is more than " + std::to_string(GaussianLaw::kMaxDeviations) +
                     " sigma from the center, too far for a probability as a fraction; as a double it is 0");
  }
}

// A ball accurate to bits + 3, rounded to bits + 2: the two errors are each at most 2^-(bits+2).
Rational ToFraction(const Ball& value, int bits) {
  Ball rounded;
  arf_set_round(arb_midref(rounded), arb_midref(value), bits + 2, ARF_RND_NEAR);
  return rounded.Lower();
}

Rational LowerTailAsFraction(const Width& width, const Rational& t, int bits) {
  RequireReach(bits, Depth(width, t));
  return ToFraction(LowerTail(width, t, bits + 3), bits);
}

}  // namespace

struct GaussianLaw::Impl {
  static constexpr long kMassBits = 320;

  Ball Pmf(const Rational& x, long bits) const {
    return ToRelativeAccuracy(bits, bits + kLawGuardBits, [&](long precision) {
      Ball value = precision <= kMassBits ? inverse_mass : InverseMass(width, center, precision);
      arb_mul(value, value, Weight(width, x, precision), precision);
      return value;
    });
  }

  Width width;
  Rational center;
  Ball inverse_mass;
};

GaussianLaw::GaussianLaw(const Width& width, const Rational& center) {
  RequireSigmaIn(width, "the exact law", "0.1", "2^4096");
  impl_ = std::make_shared<const Impl>(Impl{width, center, InverseMass(width, center, Impl::kMassBits)});
}

const Width& GaussianLaw::width() const { return impl_->width; }

const Rational& GaussianLaw::center() const { return impl_->center; }

double GaussianLaw::Pmf(const Integer& v) const {
  const internal::NearestRounding keeps_subnormals;
  const Rational x(v - center().mpq());
  return DeviationsOf(width(), x) > kUnderflowDeviations ? 0 : impl_->Pmf(x, kDoubleBits).Nearest();
}

double GaussianLaw::Cdf(const Integer& v) const { return LowerTailAsDouble(width(), v - center().mpq()); }

// 1 - F(t) = F(-1-t).
double GaussianLaw::Tail(const Integer& v) const {
  return LowerTailAsDouble(width(), center().mpq() - v - 1);
}

Rational GaussianLaw::Pmf(const Integer& v, int bits) const {
  const Rational x(v - center().mpq());
  RequireReach(bits, DeviationsOf(width(), x));
  return ToFraction(impl_->Pmf(x, bits + 3), bits);
}

Rational GaussianLaw::Cdf(const Integer& v, int bits) const {
  return LowerTailAsFraction(width(), v - center().mpq(), bits);
}

Rational GaussianLaw::Tail(const Integer& v, int bits) const {
  return LowerTailAsFraction(width(), center().mpq() - v - 1, bits);
}

}  // namespace offcenter
