// The law that every integer sampler draws from: D(Z, σ, c) gives v a probability proportional to
// exp(-(v-c)²/2σ²).
#pragma once

#include <memory>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

// The probabilities of D(Z, σ, c), computed in ball arithmetic. Immutable, cheap to copy and thread-safe.
class GaussianLaw {
 public:
  static constexpr int kMaxBits = 16384;
  static constexpr int kMaxDeviations = 150;

  // Throws OutOfRange unless 0.1 ≤ σ ≤ 2^4096. The center is any rational.
  explicit GaussianLaw(const Width& width, const Rational& center = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  GaussianLaw(const GaussianLaw&) = default;
  GaussianLaw& operator=(const GaussianLaw&) = default;

  const Width& width() const;
  const Rational& center() const;

  // P(X = v), P(X ≤ v) and P(X > v), each within one unit in its last place however small it is. Only a
  // probability too small for any double gives 0.
  double Pmf(const Integer& v) const;
  double Cdf(const Integer& v) const;
  double Tail(const Integer& v) const;

  // The same as dyadic fractions with a relative error below 2^-bits. Throws OutOfRange unless
  // 1 ≤ bits ≤ kMaxBits, or if all the values in question are over kMaxDeviations·σ from the center, where
  // the probability is below 2^-16000.
  Rational Pmf(const Integer& v, int bits) const;
  Rational Cdf(const Integer& v, int bits) const;
  Rational Tail(const Integer& v, int bits) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace offcenter
