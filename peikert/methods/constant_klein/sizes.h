// Bounds on secret numbers, with no branch, division or root. Internal.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "offcenter/peikert/methods/klein/pair_matrix.h"

namespace offcenter::internal::constant_klein {

// For positive numbers, to two roundings. It hands on an infinity, perhaps as a NaN.
inline double Greater(double a, double b) { return (a + b + std::abs(a - b)) * 0.5; }

// From 1 to 1.083 times the modulus of a slot: the greater part, and √2 - 1 of the other.
inline double ModulusOf(const klein::PairMatrix& matrix, size_t row, size_t slot) {
  const double re = std::abs(matrix.High(row, slot));
  const double im = std::abs(matrix.High(row + 1, slot));
  return 0.7072 * (re + im) + 0.2929 * std::abs(re - im);
}

// 1 if |value| is above the positive limit or is a NaN, and otherwise 0.
inline uint64_t Exceeds(double value, double limit) {
  return (std::bit_cast<uint64_t>(limit) - std::bit_cast<uint64_t>(std::abs(value))) >> 63;
}

// The least power of two above a positive number.
inline double PowerAbove(double value) {
  return std::bit_cast<double>((std::bit_cast<uint64_t>(value) | ((uint64_t{1} << 52) - 1)) + 1);
}

}  // namespace offcenter::internal::constant_klein
