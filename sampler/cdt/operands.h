// A draw's center and its p: bounds in fixed point for the fast steps, and exact values for the last.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/quantile/probability.h"

namespace offcenter::internal::cdt {

// Fixed-point numbers are int64_t multiples of 2^-62.
inline constexpr int kFixedBits = 62;
inline constexpr double kFixedUnit = 0x1p-62;

// A center less an integer. It lies strictly between -3/2 and 3/2.
class Fraction {
 public:
  // The exact sum of `part`, in (-1, 1), and `shift`, in [-1/2, 1/2].
  Fraction(double part, double shift);
  // center - floor(center). It borrows the center.
  explicit Fraction(const Rational& center);

  // The bounds are at most two units apart.
  int64_t low() const { return low_; }
  int64_t high() const { return high_; }
  // Within 2^-51.
  double Approximate() const { return static_cast<double>(low_) * kFixedUnit; }
  Rational Exact() const;

 private:
  int64_t low_;
  int64_t high_;
  double part_ = 0;
  double shift_ = 0;
  const Rational* center_ = nullptr;
};

// A p, of which only the first 16 digits are read until a comparison needs more. It borrows its arguments.
class Digits {
 public:
  // The most digits that a drawn p has before its final 1.
  static constexpr int kMaxDigits = 336;

  // `leading`, then bytes of the side stream at `position` up to `digits` digits in all, then a 1.
  Digits(uint16_t leading, const Rng& rng, uint64_t position, int digits)
      : leading_(leading), rng_(&rng), position_(position), bytes_(digits / 8) {}
  explicit Digits(const Probability& p)
      : leading_(static_cast<uint16_t>(p.LeadingWord() >> 48)), given_(&p) {}

  uint16_t leading() const { return leading_; }
  // low ≤ p < high.
  int64_t low() const { return low_; }
  int64_t high() const { return high_; }
  // Brings the bounds to one unit apart.
  void Extend();
  Probability Exact() const;

 private:
  uint16_t leading_;
  int64_t low_ = int64_t{leading_} << (kFixedBits - 16);
  int64_t high_ = (int64_t{leading_} + 1) << (kFixedBits - 16);
  const Probability* given_ = nullptr;
  const Rng* rng_ = nullptr;
  uint64_t position_ = 0;
  size_t bytes_ = 0;
};

}  // namespace offcenter::internal::cdt
