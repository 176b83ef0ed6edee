// Klein's sampler over a ring at any size, through the shared transform. Internal.
//
// A draw is linear but for its roundings. So the integer parts of the wide offsets are taken up the tree as
// if nothing were rounded, and added to the center y_i. What the tree then has to round is the fractional
// part of that sum, with small offsets, and doubles do for it.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "offcenter/peikert/lattice/row_walk.h"
#include "offcenter/peikert/methods/klein/ball_factors.h"
#include "offcenter/peikert/methods/klein/fast_route.h"
#include "offcenter/peikert/methods/klein/ring_kernels.h"
#include "offcenter/sampler/core/pool.h"

namespace offcenter::internal::klein {

// Needs the rounding mode "to nearest". Threads may share it.
class LimbRoute {
 public:
  // It borrows the factors.
  LimbRoute(const LatticeParameters& parameters, const FastFactors& factors);
  ~LimbRoute();

  // False if it cannot prove the draw right. It counts the products that FLINT had to make.
  bool Draw(const DrawRequest& request, std::atomic<uint64_t>& flint_products) const;
  size_t table_bytes() const { return table_bytes_ + product_.table_bytes(); }

 private:
  struct Matrices;
  struct Workspace;

  const Matrices& At(Precision precision) const;
  RowAttempt TryAt(Precision precision, Arithmetic arithmetic, Workspace& workspace) const;
  // Into the workspace's x_i.
  void RaiseWholes(size_t row, Precision precision, Workspace& workspace) const;
  // From the rests to the steps.
  bool DrawRests(size_t row, double radius, Arithmetic arithmetic, Workspace& workspace) const;

  Basis basis_;
  double extra_radius_;
  const FastFactors& factors_;
  std::shared_ptr<const Transforms> transforms_;
  Product product_;
  OffsetKernels offset_kernels_;
  std::array<RingKernels, 2> kernels_;  // by arithmetic
  Arithmetic first_arithmetic_;
  std::vector<size_t> powers_;  // of each step of a polynomial
  // For each level and place, the places of its pair's even and odd slot.
  std::vector<std::array<std::vector<uint32_t>, 2>> partners_;
  PerPrecision<Matrices> matrices_;
  // The limbs that the draws so far have needed, by a sixteenth of their centers' bits.
  mutable std::array<std::atomic<uint8_t>, Center::kMaxBits / 16 + 2> limbs_ = {};
  mutable std::atomic<size_t> table_bytes_ = 0;
  mutable Pool<Workspace> workspaces_;
};

}  // namespace offcenter::internal::klein
