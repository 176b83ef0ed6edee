// The dynamic sampler at one width, in the shape of the others. Internal.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/sampler/quantile/operands.h"

namespace offcenter::internal {

class FixedDynamic {
 public:
  FixedDynamic(const Width& width, const DynamicOptions& options) : dynamic_(options), width_(width) {
    Dynamic::RequireWidth(width);
    const NearestRounding nearest;
    sigma_ = quantile::SigmaOf(width).high;
    if (const double value = width.value().ToDouble(); std::isfinite(value) && width.value() == value)
      as_double_ = value;
  }

  int64_t SampleGuarded(double center, Rng& rng) const {
    if (as_double_ == 0) return dynamic_.SampleGuarded(width_, sigma_, center, rng);
    return width_.is_s() ? dynamic_.SampleSGuarded(as_double_, center, rng)
                         : dynamic_.SampleSigmaGuarded(as_double_, center, rng);
  }
  Integer Sample(const Rational& center, Rng& rng) const { return dynamic_.Sample(width_, center, rng); }
  void Sample(const Rational& center, Rng& rng, std::span<int64_t> out) const {
    dynamic_.Sample(width_, center, rng, out);
  }
  void Sample(const Rational& center, Rng& rng, size_t count, IntegerVector& out) const {
    dynamic_.SampleEach(width_, center, rng, count, out);
  }
  void Sample(std::span<const double> centers, Rng& rng, std::span<int64_t> out) const {
    try {
      dynamic_.SampleEach(width_, centers, rng, out);
    } catch (const InvalidArgument&) {
      // That message counts elements, in what may be one piece of the caller's. A single draw names the
      // center.
      Rng unused = Rng::FromSeed(0);
      for (const double center : centers) Sample(Rational(center), unused, out.first(1));
      throw;
    }
  }
  void SampleNear(std::span<const double> centers, double radius,
                  const std::function<Rational(size_t)>& exact, Rng& rng, IntegerVector& out) const {
    // A NaN asks for the exact center.
    std::vector<double> near(centers.begin(), centers.end());
    for (double& center : near) center = std::isfinite(center + radius) ? center : NAN;
    dynamic_.SampleEach(width_, DynamicCenters::Near(near, std::isfinite(radius) ? radius : 0, exact), rng,
                        near.size(), out);
  }
  std::vector<Integer> Quantile(std::span<const Rational> centers, std::span<const Probability> p) const {
    return dynamic_.Quantile(std::vector<Width>(centers.size(), width_), centers, p);
  }

  const Width& width() const { return width_; }
  int security() const { return dynamic_.security(); }
  double distance_log2() const { return dynamic_.distance_log2(); }
  size_t table_bytes() const { return dynamic_.table_bytes(); }

 private:
  Dynamic dynamic_;
  Width width_;
  double sigma_ = 0;
  double as_double_ = 0;  // the width, if a double holds it
};

}  // namespace offcenter::internal
