// An upper bound of any size, whose arithmetic rounds up. Internal.
#pragma once

#include "offcenter/sampler/core/ball.h"

namespace offcenter::internal::dense {

// Its exponent stays within a word, so it owns no memory.
class Bound {
 public:
  Bound() = default;
  // |value|·2^exponent.
  explicit Bound(double value, long exponent = 0) {
    mag_set_d(&value_, value);
    mag_mul_2exp_si(&value_, &value_, exponent);
  }
  static Bound Of(arb_srcptr ball) {
    Bound bound;
    arb_get_mag(&bound.value_, ball);
    return bound;
  }
  static Bound RadiusOf(arb_srcptr ball) {
    Bound bound;
    mag_set(&bound.value_, arb_radref(ball));
    return bound;
  }

  friend Bound operator+(Bound a, const Bound& b) {
    mag_add(&a.value_, &a.value_, &b.value_);
    return a;
  }
  friend Bound operator*(Bound a, const Bound& b) {
    mag_mul(&a.value_, &a.value_, &b.value_);
    return a;
  }
  friend bool operator<(const Bound& a, const Bound& b) { return mag_cmp(&a.value_, &b.value_) < 0; }
  Bound Shifted(long bits) const {
    Bound shifted;
    mag_mul_2exp_si(&shifted.value_, &value_, bits);
    return shifted;
  }

  double ToDouble() const { return mag_get_d(&value_); }
  // An e with value < 2^e. Those of 0 and of infinity are far beyond all others.
  long bits() const {
    constexpr long kFar = 1L << 30;
    if (mag_is_special(&value_) == 0) return MAG_EXP(&value_);
    return mag_is_zero(&value_) != 0 ? -kFar : kFar;
  }
  void Widen(arb_ptr ball) const { arb_add_error_mag(ball, &value_); }

 private:
  mag_struct value_ = {0, 0};
};

}  // namespace offcenter::internal::dense
