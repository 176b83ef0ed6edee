// The fast transform in plain and in paired doubles. Internal.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "offcenter/ring/fourier/transform.h"
#include "offcenter/sampler/core/tables.h"

namespace offcenter::internal {

// Writes `value` as two doubles, and returns a bound on what they miss. From 2^400 on that is infinite.
double SplitBall(arb_srcptr value, double& high, double& low);

// SlotLayout::Arrange's octant in pairs, each root within 2^-104.
std::vector<double> PairedOctant(const SlotLayout& layout);

// `limbs` is 1, for a PlainTransform, or 2. The layout must outlive the transform.
std::unique_ptr<FastTransform> MakeDoubleTransform(const SlotLayout& layout, size_t limbs,
                                                   std::span<const double> paired_octant);

// A factor of paired doubles as one of plain doubles.
FastFactor HighParts(const SlotLayout& layout, const FastFactor& paired);

// The sizes of a factor's high parts, with the error that is given.
FactorBounds MeasureFactor(const SlotLayout& layout, size_t limbs, const double* blocks, double error);

// Saved tables hold pairs. Loading checks what the bounds on sizes rest on, so that false numbers can give a
// wrong result but never an overflow.

void SaveOctant(std::span<const double> paired_octant, Tables& tables);
// Empty if `saved` has none.
std::vector<double> LoadOctant(const SlotLayout& layout, const Tables& saved);
// A factor is its error and then each slot's two parts, whatever the lane count.
inline size_t SavedPairs(const SlotLayout& layout) { return 1 + 2 * layout.n(); }
void SavePairedFactor(const SlotLayout& layout, const FastFactor& factor, Table& table);
FastFactor LoadPairedFactor(const SlotLayout& layout, const Table& table, size_t index);

}  // namespace offcenter::internal
