#include "offcenter/ring/forecast.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "offcenter/ring/fourier/double_bounds.h"
#include "offcenter/ring/fourier/limb_bounds.h"

namespace offcenter::internal {
namespace {

// The models are linear but for their powers of two, so each runs once, on a factor of norm 1 and an input
// that is clear of their floors. Just above a power of two, the input meets nearly the worst rounding of an
// exponent.
constexpr double kInput = 0x1.1p64;

template <typename Bounds>
Bounds Transformed(Bounds bounds, size_t n) {
  bounds.AddLevels(n);
  return bounds;
}

template <typename Bounds>
long double DoubleRadius(size_t n, Forecast::Input input, double largest, double factor_error,
                         Forecast::Factors factors) {
  const Bounds vector = input == Forecast::Input::kSlots ? Bounds::OfSlots(kInput)
                                                         : Transformed(Bounds::OfCoefficients(kInput, n), n);
  FactorBounds factor = {
      .largest = largest, .norm = 1, .error = factor_error * largest, .error_norm = factor_error};
  if (factors == Forecast::Factors::kFromForward) {
    const Bounds slots = Transformed(Bounds::OfCoefficients(kInput, n), n);
    factor.error = factor.error_norm = slots.error / slots.high;
  }
  Bounds sum = Bounds::Sum(vector.SizeOfTerm(factor));
  sum.AddTerm(vector, factor, n);
  sum.AddLevels(n);
  // A pair's radius is not linear.
  if constexpr (std::is_same_v<Bounds, PlainBounds>) return sum.Radius() / kInput;
  return sum.error / kInput;
}

long double LimbRadius(size_t n, Forecast::Input input, double largest, Forecast::Factors factors) {
  const LimbBounds slots = Transformed(LimbBounds::OfCoefficients(kLeastDigits, kInput, 0, n), n);
  const LimbBounds vector =
      input == Forecast::Input::kSlots ? LimbBounds::OfSlots(kLeastDigits, kInput, n) : slots;
  LimbFactorBounds factor = {std::ilogb(largest) + 1, largest, 1,
                             std::ldexp(5.0L * largest, static_cast<int>(-kLeastDigits.total_bits()))};
  if (factors == Forecast::Factors::kFromForward) factor = {2, largest, 1, slots.error / slots.norm};
  LimbBounds sum = LimbBounds::Sum(kLeastDigits, vector.SizeOfTerm(factor), vector.ExponentOfTerm(factor));
  sum.AddTerm(vector, factor, n);
  // Wide inputs are measured by their largest coefficient, which overstates their norm.
  return 8 * Transformed(sum, n).error / kInput;
}

// From `known`, where the radius is `excess` times the budget. Each limb also adds to the rounding.
Precision DigitsFor(Precision known, long double excess) {
  if (excess <= 1) return known;
  if (!(excess < 0x1p16000L)) return {Precision::kMaxLimbs + 1};
  const long wanted = known.total_bits() + std::ilogb(excess / static_cast<long double>(known.limbs)) + 1;
  Precision precision = {known.limbs + 1};
  while (precision.limbs <= Precision::kMaxLimbs &&
         precision.total_bits() < wanted + static_cast<long>(std::bit_width(precision.limbs))) {
    ++precision.limbs;
  }
  return precision;
}

}  // namespace

Forecast::Forecast(size_t n, Input input, Gain gain, Factors in_doubles, Factors in_limbs) {
  if (!(gain.norm > 0)) return;
  const long double ratio = gain.largest / gain.norm;
  const double largest = ratio > 0x1p-20L && ratio < 1 ? static_cast<double>(ratio) : 1;
  radius_ = {gain.norm * DoubleRadius<PlainBounds>(n, input, largest, kUnitRoundoff, in_doubles),
             gain.norm * DoubleRadius<PairedBounds>(n, input, largest, 0x1p-106, in_doubles),
             gain.norm * LimbRadius(n, input, largest, in_limbs)};
}

Forecast operator*(Forecast forecast, long double norm) {
  for (long double& radius : forecast.radius_) radius *= norm;
  return forecast;
}

Precision Forecast::Choose(Precision least, long double budget) const {
  for (; !least.has_digits(); ++least.limbs) {
    if (radius_[least.limbs - 1] <= budget) return least;
  }
  return std::max(least, DigitsFor(kLeastDigits, radius_.back() / budget));
}

Precision Escalate(Precision failed, long double radius, long double budget) {
  const Precision next = {failed.limbs + 1};
  return failed.has_digits() ? std::max(next, DigitsFor(failed, radius / budget)) : next;
}

}  // namespace offcenter::internal
