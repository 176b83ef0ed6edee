// The error models of plain and of paired doubles. Each follows one vector of n complex numbers through the
// operations of transform.h, and its fields are Euclidean norms over all of them. A bound that is infinite or
// NaN means that the vector is useless. Internal.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace offcenter::internal {

// Of a constant factor's slots.
struct FactorBounds {
  double largest = 0;  // bounds each high part's modulus
  double norm = 0;     // bounds the high parts' Euclidean norm
  double error = 0;    // bounds each slot's error
  bool is_real = false;
  double error_norm = std::numeric_limits<double>::infinity();  // bounds the errors' Euclidean norm
};

inline constexpr double kUnitRoundoff = 0x1p-53;
// Covers factors such as 1 + u, and the rounding of the bounds themselves, a sum of up to 2^22 terms among
// them.
inline constexpr double kBoundSlack = 1 + 0x1p-20;
// No norm is taken to be smaller, so underflow, at 2^-1022 an operation, is far inside that slack.
inline constexpr double kLeastNorm = 0x1p-300;

// The floor stands in for squares that underflow.
inline double NormOfSquares(double squares) { return std::sqrt(squares) * kBoundSlack + kLeastNorm; }

// The least power of two q with 2^50·q > size, or infinity from 2^400 on.
double QuantumFor(double size);

struct PlainBounds {
  // Coefficients whose nearest doubles have at most this norm, and slots that are exact doubles.
  static PlainBounds OfCoefficients(double norm, size_t n);
  static PlainBounds OfSlots(double norm) { return {norm + kLeastNorm, 0}; }

  // A sum of products starts as Sum(Σ SizeOfTerm), and takes each term in turn.
  double SizeOfTerm(const FactorBounds& /*factor*/) const { return 0; }
  static PlainBounds Sum(double /*size*/) { return {0, 0, 0, 0}; }
  void AddTerm(const PlainBounds& vector, const FactorBounds& factor, size_t n);
  void AddLevels(size_t n);

  // Splitting into integers and rests: a q with 2^51·q above each part, and the error of each sum.
  double quantum() const { return QuantumFor(size()); }
  double Radius() const;
  // Bounds each number.
  double size() const { return std::min(high, peak); }

  double high = 0;   // bounds the numbers
  double error = 0;  // bounds their distance from the true ones
  // The same for each number alone. In a sum of products they bound the 1-norms, which the inverse needs.
  double peak = std::numeric_limits<double>::infinity();
  double peak_error = std::numeric_limits<double>::infinity();
};

// A number is a high and a low part. The high parts are multiples of a common quantum q, so they add exactly.
struct PairedBounds {
  // The low parts, if there are any, are the rounded remainders of the true coefficients.
  static PairedBounds OfCoefficients(double norm, size_t n);
  static PairedBounds OfSlots(double norm) { return {.step = 1, .high = norm + kLeastNorm}; }

  double SizeOfTerm(const FactorBounds& factor) const;
  static PairedBounds Sum(double size);
  void AddTerm(const PairedBounds& vector, const FactorBounds& factor, size_t n);
  void AddLevels(size_t n);

  // Whether the low parts are too large to be split, and small enough to be carried into the high ones.
  bool NeedsCarry() const { return low >= 0x1p50 && low < 0x1p49 * step; }
  void Carry(size_t n);

  double quantum() const { return step; }
  double Radius() const;
  double size() const { return 0x1p51 * step + low; }

  double step = 0;      // q
  double high = 0;      // bounds the high parts
  double low = 0;       // bounds the low parts
  double error = 0;     // bounds high + low - true value
  double one_norm = 0;  // if it is not 0, bounds the sum of the high parts' moduli
};

}  // namespace offcenter::internal
