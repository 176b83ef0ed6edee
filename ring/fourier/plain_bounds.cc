// The error analysis of plain doubles, with u = 2^-53. proofs/ring/plain.py proves the product, and checks
// these functions against it.
//
// Product. It rounds a_re·w and then the result, which costs 2u|a·w|. Added to a sum, it rounds two partial
// sums instead, which costs 2u times the sizes of all terms so far. A twiddle's own error is at most u/√2.
//
// Node. With k parts it is √k times a unitary map. Each number goes through at most one product, and one sum
// for each level. With eight parts it may also go through one more sum, and a factor that is off by 0.62u. So
// nodes of 1, 2 and 3 levels cost 3.71u, 4.71u and 7.33u times the size of their numbers. That is at
// most 2.45u for each level, and 1.26u more for a pass of one level, of which a transform has at most two.
//
// Peak. Norms charge each term with its factor's largest slot, which for an inverse is many times the others.
// By Cauchy and Schwarz a product's 1-norm is at most that of the two Euclidean norms, and so is that of each
// of its errors. A coefficient is a sum of all slots with weights of modulus 1, so it inherits at most the
// 1-norm of their errors. After each step, the numbers that it depends on are such sums of disjoint sets of
// slots. So the levels cost the same multiple of the peak.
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
  error += (inherited + 2 * kUnitRoundoff * high) * kBoundSlack;

  const double peak_term = factor.norm * vector.high * kBoundSlack + kLeastNorm;
  peak += peak_term;
  const double error_norm = std::min(factor.error_norm, std::sqrt(static_cast<double>(n)) * factor.error);
  const double peak_inherited = factor.norm * vector.error + error_norm * (vector.high + vector.error);
  peak_error += (peak_inherited + 2 * kUnitRoundoff * peak) * kBoundSlack;
}

// The levels' recurrence, solved.
void PlainBounds::AddLevels(size_t n) {
  const double levels = std::countr_zero(n);
  const double roundoff = std::min(3.71 * levels, 2.45 * levels + 2 * 1.26) * kUnitRoundoff;
  const double slack = 1 + levels * (kBoundSlack - 1);
  const double growth = std::sqrt(static_cast<double>(n)) * slack;
  error = growth * (error + roundoff * high);
  high *= growth;
  if (n > 1) peak_error = slack * (peak_error + roundoff * peak);
  peak *= slack;
}

// The split itself is exact.
double PlainBounds::Radius() const { return high < 0x1p100 ? std::min(error, peak_error) : high + error; }

}  // namespace offcenter::internal
