// The error model of numbers with three limbs or more. It follows one vector of n complex numbers through the
// operations of transform.h. Its sizes pass the range of a double. Internal.
//
// With K limbs of b bits and R = 2^b, a real number is 2^e·Σ x_i/R^(i+1), for integers x_0 to x_{K-1}. All
// numbers of a vector share e, and their ulp is 2^e/R^K.
#pragma once

#include <cstddef>

#include "offcenter/ring/fourier/precision.h"

namespace offcenter::internal {

// Of a constant factor's slots, each of which has a modulus of at most 2^exponent.
struct LimbFactorBounds {
  long exponent = 0;
  long double largest = 0;  // bounds each modulus
  long double norm = 0;     // bounds their Euclidean norm
  long double error = 0;    // bounds each slot's error
};

// Each number has a modulus below 2^(exponent-1), all through a transform.
struct LimbBounds {
  // Of fixed-point numbers that have at most this norm, and are each within `radius` of the true ones.
  static LimbBounds OfCoefficients(Precision precision, long double norm, long double radius, size_t n);
  static LimbBounds OfSlots(Precision precision, long double norm, size_t n);

  // A sum of products starts as Sum(Σ SizeOfTerm, the greatest ExponentOfTerm), and takes each term in turn.
  long double SizeOfTerm(const LimbFactorBounds& factor) const;
  long ExponentOfTerm(const LimbFactorBounds& factor) const { return exponent + factor.exponent; }
  static LimbBounds Sum(Precision precision, long double size, long exponent);
  void AddTerm(const LimbBounds& vector, const LimbFactorBounds& factor, size_t n);
  void AddLevels(size_t n);

  // The error of each sum, after a split into integers and rests.
  long double Radius() const;
  long double ulp() const;

  Precision precision = kLeastDigits;
  long exponent = 0;
  long double norm = 0;      // bounds the numbers' Euclidean norm
  long double error = 0;     // bounds that of their distance from the true ones
  long double one_norm = 0;  // if it is not 0, bounds the sum of their moduli
};

}  // namespace offcenter::internal
