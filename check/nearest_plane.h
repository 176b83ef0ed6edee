// The Gram-Schmidt directions of the kN rows in fast Fourier order, which Klein's sampler and Falcon draw
// along: row after row, and within a row its rotations x^j·b with the bits of j reversed. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/findings.h"
#include "offcenter/check/geometry.h"

namespace offcenter::internal {

// Shares no code with the sampler. It needs N ≥ 2; at N = 1 these are the geometry's own directions.
class NearestPlane {
 public:
  explicit NearestPlane(const Geometry& geometry);

  // Takes a vector along the geometry's directions, and gives it along these.
  std::vector<double> Turn(std::vector<Complex> along) const;
  // On the scale of Geometry::lengths.
  const std::vector<double>& lengths() const { return lengths_; }

  void Add(std::span<const Complex> along);
  Finding Test(const Smoothness& smoothness) const;

 private:
  struct Rotation {
    double cosine;
    double sine;
  };

  size_t slot_count_;
  std::vector<Complex> roots_;       // exp(-iπm/N) for m < N
  std::vector<Rotation> rotations_;  // in the order of their use
  std::vector<double> lengths_;
  uint64_t count_ = 0;
  std::vector<double> sums_;
  std::vector<double> squares_;
};

}  // namespace offcenter::internal
