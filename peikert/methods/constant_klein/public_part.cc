#include "offcenter/peikert/methods/constant_klein/public_part.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <string>

#include "offcenter/peikert/methods/klein/ring_factors.h"
#include "offcenter/sampler/core/process_cache.h"

namespace offcenter::internal::constant_klein {
namespace {

constexpr int kRoundingBits = 24;

// A little below η, so that no leaf has an a near 0, where a root would lose half its digits.
Rational RoundingSigma(size_t count, const Rational& epsilon) {
  const Integer steps = Refine(64, "rounding the smoothing parameter", [&](long precision) {
    Ball eta = SmoothingParameter(count, epsilon, precision);
    arb_mul_2exp_si(eta, eta, kRoundingBits);
    return eta.Floor();
  });
  return {steps - 1, Integer(1) << kRoundingBits};
}

DoublePair SquareOf(Ball value) {
  arb_sqr(value, value, 128);
  return quantile::NearestPair(value);
}

PairMatrix RootsWithInverses(const Basis& basis) {
  const PairMatrix own = klein::BlankRingFactors(basis).roots;
  PairMatrix roots(4, own.columns());
  for (size_t part = 0; part < 2; ++part) {
    for (size_t j = 0; j < own.columns(); ++j) {
      const DoublePair root = own.Get(part, j);
      const double scale = part == 0 ? 0.5 : -0.5;
      roots.Set(part, j, root);
      roots.Set(2 + part, j, {scale * root.high, scale * root.low});
    }
  }
  return roots;
}

}  // namespace

void PublicPart::RequireSmoothing(size_t count, const Rational& epsilon) {
  if (RoundingSigma(count, epsilon).mpq() >= 1) return;
  // 2π²/ln 2 = 28.48.
  throw OutOfRange(
      "smoothing = " + epsilon.ToDecimal() +
      " is too large for klein in constant time, where the smoothing parameter must be above 1; at this "
      "size it is from 2^-" +
      std::to_string(29 - std::bit_width(count)) + " down");
}

std::shared_ptr<const PublicPart> PublicPart::Shared(const Basis& basis, const Rational& epsilon) {
  return OncePerProcess(
      std::to_string(basis.degree()) + ' ' + std::to_string(basis.rank()) + ' ' + epsilon.ToString(),
      [&] { return PublicPart(basis, epsilon); });
}

PublicPart::PublicPart(const Basis& basis, const Rational& given_epsilon)
    : epsilon(given_epsilon),
      r(Width::Sigma(RoundingSigma(basis.coordinate_count(), epsilon))),
      eta_squared(SquareOf(SmoothingParameter(basis.coordinate_count(), epsilon, 128))),
      offsets(std::make_unique<const OffsetTable>(r)),
      roots(RootsWithInverses(basis)),
      margin(0x1p-43 / static_cast<double>(basis.coordinate_count())) {}

// Each of the two sums is within 1 ± δ of its mean, where δ is that of η times exp(2π²·(η² - its width²)).
// The last factor covers the rounding here.
Rational PublicPart::SmoothingAt(double excess) const {
  const auto share = [&](double variance) {
    return std::exp(2 * std::numbers::pi * std::numbers::pi * (eta_squared.high - variance));
  };
  const double rounding = r.ApproximateSigma();
  return epsilon.ToDouble() * (share(rounding * rounding) + share(eta_squared.high * excess * excess)) *
         (1 + 0x1p-30);
}

Variances PublicPart::VariancesAt(const Width& width, int log_w) const {
  return {SquareOf(SigmaBall(width, 128)), eta_squared, SquareOf(SigmaBall(r, 128)), log_w};
}

}  // namespace offcenter::internal::constant_klein
