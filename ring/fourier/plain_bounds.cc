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
//
// Peak. Norms charge each term with its factor's largest slot, which for an inverse is many times the others.
// By Cauchy and Schwarz a product's 1-norm is at most that of the two Euclidean norms, and so is that of each
// of its errors. A coefficient is a sum of all slots with weights of modulus 1, so it inherits at most the
// 1-norm of their errors. At each level it depends on one number of each node, and those are such sums of
// disjoint sets of slots. So a level adds 4u·peak.
#include <bit>
#include <cmath>

#include "offcenter/ring/fourier/double_bounds.h"

namespace offcenter::internal {

PlainBounds PlainBounds::OfCoefficients(double norm, size_t /*n*/) {
  const double high = norm + kLeastNorm;
  return {high, kUnitRoundoff * high};
}

void PlainBounds::AddTerm(const PlainBounds& vector, const FactorBounds& factor, size_t n) {
  const double term = factor.largest * vector.high * kBoundSlack + kLeastNorm;
  high += term;
  const double inherited = factor.largest * vector.error + factor.error * (vector.high + vector.error);
  error += (inherited + 2 * kUnitRoundoff * term + kUnitRoundoff * high) * kBoundSlack;

  const double peak_term = factor.norm * vector.high * kBoundSlack + kLeastNorm;
  peak += peak_term;
  const double peak_inherited = factor.norm * vector.error + std::sqrt(static_cast<double>(n)) *
                                                                 factor.error * (vector.high + vector.error);
  peak_error += (peak_inherited + 2 * kUnitRoundoff * peak_term + kUnitRoundoff * peak) * kBoundSlack;
}

// The levels' recurrence, solved.
void PlainBounds::AddLevels(size_t n) {
  const double levels = std::countr_zero(n);
  const double slack = 1 + levels * (kBoundSlack - 1);
  const double growth = std::sqrt(static_cast<double>(n)) * slack;
  error = growth * (error + levels * 4 * kUnitRoundoff * high);
  high *= growth;
  if (n > 1) peak_error = slack * (peak_error + levels * 4 * kUnitRoundoff * peak);
  peak *= slack;
}

// The split itself is exact.
double PlainBounds::Radius() const { return high < 0x1p100 ? std::min(error, peak_error) : high + error; }

}  // namespace offcenter::internal
