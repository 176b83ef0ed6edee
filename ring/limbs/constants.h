// Takes the constants of the transform from Arb's balls to limbs. Internal.
#pragma once

#include <vector>

#include "offcenter/ring/fourier/transform.h"
#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal {

// Arb's radius for each part of a constant is at most an ulp over 2^kRadiusBits.
inline constexpr long kRadiusBits = 3;
// In ulps. Each part is off by 1/2 for rounding, by its radius, and by 1 that a saved last limb may differ
// by.
inline constexpr long double kFactorError = 2.5L;

// SlotLayout::Arrange's octant, each root within 1/R^K.
std::vector<double> LimbOctant(const SlotLayout& layout, Precision precision);

// As FastTransform::MakeFactor.
FastFactor LimbFactor(const SlotLayout& layout, Precision precision, const Slots& slots, const Ball& scale,
                      const Ball& size);

// The sizes of a factor's slots, with the error that is given.
LimbFactorBounds MeasureLimbFactor(const SlotLayout& layout, Precision precision, const double* blocks,
                                   long exponent, long double error);

// The saved exponent of a factor that is exactly zero. All others are greater.
inline constexpr long kZeroFactor = -8192;

// For a factor that Arb made. Its exponent and then each slot's limbs go to `leading`, but for the last limb
// of each part: that goes to `last`, and may differ by one between versions of Arb.
inline size_t SavedLeadingLimbs(const SlotLayout& layout, Precision precision) {
  return 1 + 2 * (precision.limbs - 1) * layout.n();
}
void SaveLimbFactor(const SlotLayout& layout, Precision precision, const FastFactor& factor, Table& leading,
                    Table& last);
// It checks what the bounds on sizes rest on, so that false numbers can give a wrong result but never an
// overflow.
FastFactor LoadLimbFactor(const SlotLayout& layout, Precision precision, const Table& leading,
                          const Table& last, size_t index);

}  // namespace offcenter::internal
