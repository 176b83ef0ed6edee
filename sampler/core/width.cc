#include "offcenter/sampler/core/width.h"

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {

using internal::Ball;

Width::Width(const Rational& value, bool is_s) : value_(value), is_s_(is_s) {
  if (value.mpq() <= 0) {
    throw InvalidArgument(std::string(is_s ? "s" : "sigma") + " must be positive, got " + value.ToDecimal());
  }
}

double Width::ApproximateSigma() const {
  return is_s_ ? internal::SigmaBall(*this, 96).Nearest() : value_.ToDouble();
}

long Width::CeilLog2Sigma() const {
  // The value is above 2^(difference - 1), and σ above a quarter of that.
  long exponent = static_cast<long>(internal::BitLength(value_.numerator())) -
                  static_cast<long>(internal::BitLength(value_.denominator())) - (is_s_ ? 2 : 0);
  const auto power = [](long e) {
    return e < 0 ? Rational(mpq_class(1) >> -e) : Rational(mpq_class(1) << e);
  };
  while (CompareSigma(power(exponent)) > 0) ++exponent;
  return exponent;
}

int Width::CompareSigma(const Rational& bound) const {
  if (!is_s_) return sgn(value_.mpq() - bound.mpq());
  // s/√(2π) is irrational, so there is no tie.
  return internal::Refine(64, "comparing a width with its limit", [&](long precision) -> std::optional<int> {
    const Ball sigma = internal::SigmaBall(*this, precision);
    const Ball limit(bound, precision);
    if (arb_overlaps(sigma, limit) != 0) return std::nullopt;
    return arb_gt(sigma, limit) != 0 ? 1 : -1;
  });
}

std::string Width::Describe() const {
  if (!is_s_) return "sigma = " + value_.ToDecimal(9);
  return "s = " + value_.ToDecimal(9) + " (sigma = " + internal::SigmaBall(*this, 64).Lower().ToDecimal() +
         ")";
}

void RequireSigmaIn(const Width& width, std::string_view sampler, std::string_view least,
                    std::string_view greatest, std::string_view if_below, std::string_view if_above) {
  const Rational low = Rational::Parse(least);
  const bool below = width.CompareSigma(low) < 0 && width.CompareSigma(low.ToDouble()) < 0;
  if (!below && width.CompareSigma(Rational::Parse(greatest)) <= 0) return;
  const std::string advice(below ? if_below : if_above);
  throw OutOfRange(width.Describe() + " is out of range: " + std::string(sampler) + " takes sigma from " +
                   std::string(least) + " to " + std::string(greatest) +
                   (advice.empty() ? "" : "; " + advice));
}

}  // namespace offcenter
