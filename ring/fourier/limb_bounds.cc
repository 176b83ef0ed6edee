// The error analysis of numbers in limbs. Sums and carries are exact, so only these steps round.
// proofs/ring/limbs.py proves that, and checks these functions against it.
//
// Loading. Each part loses the bits below its ulp: under √2 ulp in modulus.
//
// Product. Take x with |x_i| ≤ R and a constant w with |w_j| ≤ R/2 in each part, for i, j ≥ 1. Column s is
// the sum of the x_i·w_j with i + j = s. LimbNumber::Times keeps the columns below K - 1 whole. It rounds
// each of the 2K real products in a part of column K - 1 by half an ulp, which is √2·K ulp in modulus. It
// leaves out column K, whose K - 1 complex products weigh one ulp each, and the further columns, which weigh
// about 1/R of that. A twiddle is within 1/R^K of the true one, and costs half an ulp as |x| < 1/2. The total
// is below 2.5K ulp.
//
// Shift. A product may move down to the exponent of its sum. It then loses half an ulp of the last limb that
// it keeps, and what lies below that limb, which is just over half an ulp: under 1.5 ulp in modulus. But its
// own error is at least halved, so 2.5K ulp covers both.
//
// Level. A level of butterflies is √2 times a unitary map and holds n/2 products. Forward or inverse, it
// gives error ← √2·(error + 2.5K·√(n/2) ulp).
//
// Exponent. Each number inside a transform is a sum of distinct inputs with weights of modulus 1, so it is at
// most their 1-norm, plus rounding of under 2^36 ulp. That is far inside the slack, as R^K is at least 2^147.
#include "offcenter/ring/fourier/limb_bounds.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace offcenter::internal {
namespace {

// Covers the rounding of the bounds themselves, a sum of up to 2^22 terms among them.
constexpr long double kSlack = 1 + 0x1p-20L;

long double LongRootOf(size_t n) { return std::sqrt(static_cast<long double>(n)) * kSlack; }

// The split needs a 2 at least. Past the greatest, every error bound is infinite or huge.
long ExponentFor(long double one_norm) {
  if (!(one_norm < 0x1p16000L)) return 32000;
  return std::ilogb(std::max(one_norm * kSlack, 1.0L)) + 2;
}

long double ProductRounding(const LimbBounds& bounds) {
  return 2.5L * static_cast<long double>(bounds.precision.limbs) * bounds.ulp();
}

LimbBounds Loaded(Precision precision, long double norm, long double one_norm, size_t n) {
  LimbBounds bounds{precision, ExponentFor(one_norm)};
  bounds.error = LongRootOf(2 * n) * bounds.ulp();
  bounds.norm = norm + bounds.error;
  return bounds;
}

}  // namespace

long double LimbBounds::ulp() const {
  return std::ldexp(1.0L, static_cast<int>(exponent - precision.total_bits()));
}

LimbBounds LimbBounds::OfCoefficients(Precision precision, long double norm, long double radius, size_t n) {
  LimbBounds bounds = Loaded(precision, norm, LongRootOf(n) * norm, n);
  bounds.error += LongRootOf(2 * n) * radius;
  return bounds;
}

LimbBounds LimbBounds::OfSlots(Precision precision, long double norm, size_t n) {
  return Loaded(precision, norm, norm, n);
}

// By the inequalities of Cauchy-Schwarz and Hölder.
long double LimbBounds::SizeOfTerm(const LimbFactorBounds& factor) const {
  const long double size = norm * factor.norm;
  return one_norm == 0 ? size : std::min(size, one_norm * factor.largest);
}

LimbBounds LimbBounds::Sum(Precision precision, long double size, long exponent) {
  return {precision, std::max(exponent, ExponentFor(size)), 0, 0, size * kSlack};
}

void LimbBounds::AddTerm(const LimbBounds& vector, const LimbFactorBounds& factor, size_t n) {
  const long double rounding = LongRootOf(n) * ProductRounding(*this);
  norm += (factor.largest * vector.norm + rounding) * kSlack;
  one_norm += LongRootOf(n) * rounding;
  const long double inherited = factor.largest * vector.error + factor.error * (vector.norm + vector.error);
  error += (inherited + rounding) * kSlack;
}

void LimbBounds::AddLevels(size_t n) {
  constexpr long double kGrowth = std::numbers::sqrt2_v<long double> * kSlack;
  const long double rounding = LongRootOf(n / 2) * ProductRounding(*this);
  one_norm = 0;
  for (size_t size = 1; size < n; size *= 2) {
    error = kGrowth * (error + rounding);
    norm = kGrowth * (norm + rounding);
  }
}

// A rest keeps 52 bits of the fraction.
long double LimbBounds::Radius() const { return (error + 0x1p-52L) * kSlack; }

}  // namespace offcenter::internal
