// The width of a Gaussian. The weight of x is exp(-(x-c)²/2σ²), which is exp(-π(x-c)²/s²) for s = σ·√(2π).
#pragma once

#include <string>
#include <string_view>

#include "offcenter/sampler/core/rational.h"

namespace offcenter {

// A positive width, held exactly in the convention that it was given in.
class Width {
 public:
  static Width Sigma(const Rational& sigma) { return {sigma, false}; }
  static Width S(const Rational& s) { return {s, true}; }

  bool is_s() const { return is_s_; }
  // σ or s, as given, and "sigma" or "s".
  const Rational& value() const { return value_; }
  std::string name() const { return is_s_ ? "s" : "sigma"; }

  // σ within one part in 2^52; infinity from 2^1024 on.
  double ApproximateSigma() const;
  // σ over value(), as near as a double comes: 1 or 1/√(2π).
  double sigma_per_unit() const { return is_s_ ? 0.3989422804014327 : 1; }
  // The least e with σ ≤ 2^e, at any size.
  long CeilLog2Sigma() const;
  // The exact sign of σ - bound.
  int CompareSigma(const Rational& bound) const;
  // "sigma = 3.19" or "s = 8 (sigma = 3.19154)", for messages.
  std::string Describe() const;

  friend bool operator==(const Width&, const Width&) = default;

 private:
  Width(const Rational& value, bool is_s);

  Rational value_;
  bool is_s_;
};

// Throws OutOfRange unless least ≤ σ ≤ greatest. The limits are text such as "0.3" or "2^49", and the double
// nearest to `least` passes too. The message ends with the advice for the side that was missed.
void RequireSigmaIn(const Width& width, std::string_view sampler, std::string_view least,
                    std::string_view greatest, std::string_view if_below = "",
                    std::string_view if_above = "");

}  // namespace offcenter
