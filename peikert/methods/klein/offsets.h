// The random half of Klein's integer draws, for a few vectors at once. Internal.
//
// A draw at the width σ around c is the integer nearest to c + y, where the offset y = Q(p) + 1/2 does not
// depend on c. So vector code encloses all the offsets first, and what is left of a draw is a rounding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/peikert/methods/klein/transpose.h"
#include "offcenter/peikert/methods/klein/wide_offsets.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/quantile/ladder.h"

namespace offcenter::internal::klein {

// An integer, which is the draw for every center less than `margin` from the given one.
struct Rounded {
  DoublePair value;
  double margin;
};

// Those of ActiveSimd().
struct OffsetKernels {
  const quantile::Kernels* ladder = &quantile::Kernels::Active();
  Transpose transpose = ChooseTranspose();
};

// Each vector is a lane. The offsets come a window of steps at a time, so that they stay in the first cache,
// and step t of the window is at t·lanes + lane.
class Offsets {
 public:
  // The most steps in a window, times the lanes.
  static constexpr size_t kMaxWindow = 1024;
  // A rounding with no more margin than this is settled by a finer step.
  static constexpr double kSlimMargin = 0x1p-16;
  // What the few roundings of numbers near 1 take from a margin, with all that underflows.
  static constexpr double kMarginError = 0x1p-50;

  // The integer part of a wide leaf's offset is never in the middles. Round adds it, or the caller does.
  enum class Wholes { kInRound, kApart };

  // It borrows the leaves. Those in words need kApart.
  Offsets(const Leaves& leaves, const OffsetKernels& kernels, Wholes wholes);

  // It borrows the keys. `lanes` is at least their number, and the further lanes may not be rounded.
  void Start(std::span<const Key* const> keys, size_t lanes);
  void MoveWindow(size_t first_step, size_t steps);

  // The offset is within the radius of the middle, with room for the rounding of a sum of that size. The
  // radius is NaN where the series does not hold.
  const double* middles() const { return middles_.data(); }
  const double* radii() const { return radii_.data(); }

  // In the order of the draws. It is empty if no leaf is wide.
  const IntegerVector& wholes(size_t lane) const { return wide_[lane].wholes; }

  // For a step in the window. It adds an error of 2^-106·|center| to the center.
  Rounded Round(size_t step, size_t lane, DoublePair center) const;

 private:
  void SetLanes(size_t lanes);
  void EncloseBySeries(size_t first, size_t count);

  const Leaves& leaves_;
  OffsetKernels kernels_;
  Wholes wholes_;
  bool is_coarse_;
  size_t padded_steps_;
  std::span<const Key* const> keys_;
  size_t lanes_ = 0;
  // One of these has the width of each step and lane.
  SecretArray<float> coarse_widths_;
  SecretArray<double> fine_widths_;
  SecretArray<uint32_t> stream_;  // a row for each lane
  size_t first_step_ = 0;
  SecretArray<uint32_t> leading_;
  SecretArray<double> middles_;
  SecretArray<double> radii_;
  std::vector<WideOffsets> wide_;  // of each lane
};

}  // namespace offcenter::internal::klein
