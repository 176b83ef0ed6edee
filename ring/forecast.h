// Chooses a precision from sizes, by running the error models without any numbers. A wrong forecast costs
// time, and nothing else. Internal.
#pragma once

#include <array>
#include <cstddef>

#include "offcenter/ring/fourier/precision.h"

namespace offcenter::internal {

// The sums, over the factors that meet in one sum, of their bounds `largest` and `norm`.
struct Gain {
  long double largest = 0;
  long double norm = 0;
};

// The radius after Inverse, at each precision.
class Forecast {
 public:
  enum class Input { kCoefficients, kSlots };
  // Factors from FastTransform::Forward have a larger error than Arb's.
  enum class Factors { kFromArb, kFromForward };

  Forecast() = default;
  // For inputs of norm 1 each.
  Forecast(size_t n, Input input, Gain gain, Factors in_doubles, Factors in_limbs);

  friend Forecast operator*(Forecast forecast, long double norm);

  // The least precision, from `least` on, whose radius is within the budget. It may pass
  // Precision::kMaxLimbs.
  Precision Choose(Precision least, long double budget) const;

  // The greatest norm that keeps plain or paired doubles within the budget.
  long double GreatestNorm(Precision precision, long double budget) const {
    return budget / radius_[precision.limbs - 1];
  }

 private:
  // Of one, two and three limbs.
  std::array<long double, 3> radius_ = {};
};

// The least precision above `failed` that should bring its radius within the budget.
Precision Escalate(Precision failed, long double radius, long double budget);

}  // namespace offcenter::internal
