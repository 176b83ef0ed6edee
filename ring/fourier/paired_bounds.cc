// The error analysis of paired doubles. u = 2^-53, and q is the quantum. proofs/ring/paired.py proves the
// product and the loading, and checks these functions against them.
//
// Product. Take a = a_h + a_l and a constant w = w_h + w_l with |w_l| ≤ u|w_h| and
// |a_h·w_h| ≤ (2^50 + 2^25)·q. In DoubleNumber::Times the running sums stay in the magic number's binade, so
// their differences are exact, and each of the two partial products drops at most q/2. Each part of the low
// result is those two remainders plus four cross terms; every partial sum is at most s = q + q/4 + |a_l·w_h|.
// Seven roundings (four of them without a_l) cost under 6us a part, 8.5us in modulus, and leaving out a_l·w_l
// costs u|a_l·w_h|. A twiddle's own error, at most 2^-104, costs uq. So with ℓ = |a_l·w_h| + 2q, the low part
// is at most ℓ and the error added is at most 10uℓ.
//
// Sum. High parts add exactly, and rounding a sum of low parts costs u times its size.
//
// Level. A level of butterflies is √2 times a unitary map and holds n/2 products. Forward or inverse, with
// Λ = low + 2q·√(n/2), it gives low ← √2·Λ, error ← √2·(error + 11uΛ) and high ← √2·(high + q·√n).
//
// Two levels. With R = q·√n, that gives low ← 2·low + 4.8R, error ← 2·error + 44u·low + 84uR and
// high ← 2·high + 3.4R, which also covers a node of four parts. Its 3n/4 products bring ℓ = low + √3·R, and a
// product and two sums cost 12uℓ. Forward, where the sums then double everything, that is low ← 2·low + 3.5R,
// error ← 2·error + 24u·low + 42uR and high ← 2·high + 2.5R. The inverse multiplies last, and so does not
// double R.
//
// Quantum. Each high part inside a transform is a sum of distinct inputs with weights of modulus 1, so it is
// at most their 1-norm, plus rounding of 2q for each of at most 2^24 products. A quantum with 2^50·q above
// that 1-norm keeps it within the product's limit.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "offcenter/ring/fourier/double_bounds.h"

namespace offcenter::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

double RootOf(size_t n) { return std::sqrt(static_cast<double>(n)) * kBoundSlack; }

}  // namespace

double QuantumFor(double size) {
  if (!(size < 0x1p400)) return kInfinity;
  constexpr uint64_t kExponent = uint64_t{0x7ff} << 52;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(std::max(size, kLeastNorm)) & kExponent) * 0x1p-49;
}

// Each of the 2n coefficients moves by at most q/2, and brings a remainder of at most q/8. Rounding that
// remainder, and then the sum of the two, is the whole error.
PairedBounds PairedBounds::OfCoefficients(double norm, size_t n) {
  const double q = QuantumFor(RootOf(n) * norm);
  const double low = q * RootOf(n);
  return {.step = q, .high = norm + low, .low = low, .error = 2 * kUnitRoundoff * low};
}

// By the inequalities of Cauchy-Schwarz and Hölder.
double PairedBounds::SizeOfTerm(const FactorBounds& factor) const {
  const double size = high * factor.norm;
  return one_norm == 0 ? size : std::min(size, one_norm * factor.largest);
}

PairedBounds PairedBounds::Sum(double size) {
  return {.step = QuantumFor(size * kBoundSlack), .one_norm = size * kBoundSlack};
}

void PairedBounds::AddTerm(const PairedBounds& vector, const FactorBounds& factor, size_t n) {
  const double rounding = 2 * step * RootOf(n);
  const double term_low = (factor.largest * vector.low + rounding) * kBoundSlack;
  high += (factor.largest * vector.high + rounding) * kBoundSlack;
  low += term_low;
  one_norm += rounding * RootOf(n);
  const double inherited =
      factor.largest * vector.error + factor.error * (vector.high + vector.low + vector.error);
  error += (inherited + 10 * kUnitRoundoff * term_low + kUnitRoundoff * low) * kBoundSlack;
}

void PairedBounds::AddLevels(size_t n) {
  constexpr double kGrowth = std::numbers::sqrt2 * kBoundSlack;
  const double rounding = step * RootOf(n);
  one_norm = 0;
  for (size_t size = 1; size < n; size *= 2) {
    const double lambda = low + kGrowth * rounding;
    error = kGrowth * (error + 11 * kUnitRoundoff * lambda);
    low = kGrowth * lambda;
    high = kGrowth * (high + rounding);
  }
}

// Each low part is loaded as a coefficient is, which is exact and leaves at most q/2. The high parts gain
// less than 2^49·q, and so stay below 2^51·q.
void PairedBounds::Carry(size_t n) {
  const double left = step * RootOf(n);
  high = (high + low + left) * kBoundSlack;
  low = left;
}

// The split adds a low part to the fraction of a high part, which is its one rounding.
double PairedBounds::Radius() const {
  if (!(step < 0x1p50 && low < 0x1p50)) return kInfinity;
  return (error + kUnitRoundoff * (0.5 + low)) * kBoundSlack;
}

}  // namespace offcenter::internal
