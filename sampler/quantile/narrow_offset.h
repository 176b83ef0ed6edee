// The offset y of series_bound.h below σ = 1, where that series does not hold. Internal.
//
// With w = Φ⁻¹(p), for 0.41 ≤ σ ≤ 1 and |w| ≤ 4,
//
//   | y - w·(σ - 1/(24σ)) |  ≤  (6 + 1.5w²)·2^-10/σ³.
//
// tests/sampler/quantile/narrow_offset_test.cc proves it for the whole range. At σ = 0.9 it leaves one draw
// in 50 open.
#pragma once

#include <cmath>

namespace offcenter::internal::quantile {

class NarrowOffset {
 public:
  // The kernels give w as the offset at this width.
  static constexpr double kStandIn = 16;

  explicit NarrowOffset(double sigma)
      : slope_(sigma - 1 / (24 * sigma)), scale_(0x1p-10 / (sigma * sigma * sigma)) {}

  double slope() const { return slope_; }
  double Remainder(double w) const { return (6 + 1.5 * w * w) * scale_; }

  // From an enclosure at kStandIn to one at σ. By the series, that offset is within 10^-5 of w·kSlope. So w
  // is known to radius/kSlope + 10^-6, which moves the left side above by less, and the right side by less
  // than 1%.
  void Rescale(double& middle, double& radius) const {
    constexpr double kSlope = kStandIn - 1 / (24 * kStandIn);
    const double w = middle * (1 / kSlope);
    middle = w * slope_;
    radius = std::abs(w) < 3.99 && radius < 0.1 ? 1.02 * Remainder(w) + radius * (1 / kSlope) : NAN;
  }

 private:
  double slope_;
  double scale_;
};

}  // namespace offcenter::internal::quantile
