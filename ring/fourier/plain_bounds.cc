// The error analysis of plain doubles, with u = 2^-53. proofs/ring/plain.py proves the product, and checks
// these functions against it.
//
// Product. It rounds a_re·w and then the result, which costs 2u|a·w|. A twiddle's own error costs u|a·w|
// more.
//
// Sum. It costs u times its size.
//
// Level. A level of butterflies is √2 times a unitary map, with a product and a sum on the way of each
// number. Forward or inverse, it gives error ← √2·(error + 4u·high).
#include <bit>
#include <cmath>

#include "offcenter/ring/fourier/double_bounds.h"

namespace offcenter::internal {

PlainBounds PlainBounds::OfCoefficients(double norm, size_t /*n*/) {
  const double high = norm + kLeastNorm;
  return {high, kUnitRoundoff * high};
}

void PlainBounds::AddTerm(const PlainBounds& vector, const FactorBounds& factor, size_t /*n*/) {
  const double term = factor.largest * vector.high * kBoundSlack + kLeastNorm;
  high += term;
  const double inherited = factor.largest * vector.error + factor.error * (vector.high + vector.error);
  error += (inherited + 2 * kUnitRoundoff * term + kUnitRoundoff * high) * kBoundSlack;
}

// The levels' recurrence, solved.
void PlainBounds::AddLevels(size_t n) {
  const double levels = std::countr_zero(n);
  const double growth = std::sqrt(static_cast<double>(n)) * (1 + levels * (kBoundSlack - 1));
  error = growth * (error + levels * 4 * kUnitRoundoff * high);
  high *= growth;
}

// The split itself is exact.
double PlainBounds::Radius() const { return high < 0x1p100 ? error : high + error; }

}  // namespace offcenter::internal
