#include "offcenter/ring/dense/kernels.h"

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ring/dense/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/core/doubles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dense::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kPanel>;
using V = hn::Vec<Tag>;

constexpr size_t kLanes = hn::MaxLanes(Tag());
constexpr size_t kVectors = kPanel / kLanes;

template <size_t kRows>
HWY_INLINE void AddTerm(V* tile, const double* left, const double* right) {
#pragma GCC unroll 24
  for (size_t i = 0; i < kRows * kVectors; ++i) {
    tile[i] = hn::MulAdd(hn::Set(Tag(), left[i / kVectors * kPanel]),
                         hn::Load(Tag(), right + i % kVectors * kLanes), tile[i]);
  }
}

// The sums of kRows rows stay in registers. A few rows have several each, so that no sum waits for the last.
template <size_t kRows>
HWY_INLINE void Tile(double* sum, const double* left, size_t panel_size, const double* right, Range depth) {
  constexpr size_t kSize = kRows * kVectors;
  constexpr size_t kCopies = kSize < 8 ? 8 / kSize : 1;
  V tile[kCopies * kSize];
#pragma GCC unroll 24
  for (V& part : tile) part = hn::Zero(Tag());
  for (size_t j = depth.first; j < depth.end;) {
    const double* column = left + j / kPanel * panel_size + j % kPanel;
    if (j % kPanel != 0 || j + kPanel > depth.end) {
      AddTerm<kRows>(tile, column, right + j++ * kPanel);
      continue;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kPanel; ++i)
      AddTerm<kRows>(tile + i % kCopies * kSize, column + i, right + (j + i) * kPanel);
    j += kPanel;
  }
#pragma GCC unroll 24
  for (size_t i = kSize; i < kCopies * kSize; ++i) tile[i % kSize] = tile[i % kSize] + tile[i];
#pragma GCC unroll 24
  for (size_t i = 0; i < kSize; ++i)
    hn::Store(hn::Load(Tag(), sum + i * kLanes) + tile[i], Tag(), sum + i * kLanes);
}

void MultiplyAdd(double* sum, const double* left, const double* right, size_t rows, Range depth) {
  // As many as the registers hold, and then two thirds of that: a batch of 32 is whole tiles.
  constexpr size_t kMost = kLanes == 8 ? 12 : kLanes == 1 ? 2 : 6;
  constexpr size_t kFewer = (2 * kMost + 2) / 3;
  const size_t panel_size = Shape{rows}.panel_size();
  size_t row = 0;
  for (; rows - row >= kMost && rows - row != 2 * kFewer; row += kMost)
    Tile<kMost>(sum + row * kPanel, left + row * kPanel, panel_size, right, depth);
  for (; rows - row >= kFewer; row += kFewer)
    Tile<kFewer>(sum + row * kPanel, left + row * kPanel, panel_size, right, depth);
  for (; row < rows; ++row) Tile<1>(sum + row * kPanel, left + row * kPanel, panel_size, right, depth);
}

void Carry(double* lower, double* upper, size_t size) {
  const V magic = hn::Set(Tag(), kUnitMagic * kRadix);
  for (size_t i = 0; i < size; i += kLanes) {
    const V value = hn::Load(Tag(), lower + i);
    const V moved = (value + magic) - magic;
    hn::Store(value - moved, Tag(), lower + i);
    hn::Store(hn::MulAdd(moved, hn::Set(Tag(), 1 / kRadix), hn::Load(Tag(), upper + i)), Tag(), upper + i);
  }
}

void Combine(double keep, double* to, double factor, const double* from, size_t size) {
  for (size_t i = 0; i < size; i += kLanes) {
    const V kept = hn::Set(Tag(), keep) * hn::Load(Tag(), to + i);
    hn::Store(hn::MulAdd(hn::Set(Tag(), factor), hn::Load(Tag(), from + i), kept), Tag(), to + i);
  }
}

double Largest(const double* plane, size_t size) {
  V largest = hn::Zero(Tag());
  for (size_t i = 0; i < size; i += kLanes) largest = hn::Max(largest, hn::Abs(hn::Load(Tag(), plane + i)));
  return hn::GetLane(hn::MaxOfLanes(Tag(), largest));
}

double Squares(const double* plane, size_t size) {
  V sum = hn::Zero(Tag());
  for (size_t i = 0; i < size; i += kLanes)
    sum = hn::MulAdd(hn::Load(Tag(), plane + i), hn::Load(Tag(), plane + i), sum);
  return hn::GetLane(hn::SumOfLanes(Tag(), sum));
}

constexpr Kernels kKernels = {MultiplyAdd, Carry, Combine, Largest, Squares};

}  // namespace

const Kernels& GetKernels() { return kKernels; }

}  // namespace offcenter::internal::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::dense {

const Kernels& Kernels::Active() { return OFFCENTER_CHOOSE_KERNEL(GetKernels)(); }

}  // namespace offcenter::internal::dense
#endif
