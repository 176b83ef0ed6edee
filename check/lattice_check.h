// Tests anyone's vectors against the Gaussian on a lattice or its cosets: membership exactly, and leakage of
// the basis statistically. Memory is bounded. docs/reference/check.md describes the tests.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "offcenter/check/report.h"
#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/peikert/lattice/center.h"
#include "offcenter/peikert/lattice/covariance.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

class LatticeCheck {
 public:
  // Throws OutOfRange unless 0.1 ≤ σ ≤ 2^4096.
  LatticeCheck(const Basis& basis, const Width& width);
  // The covariance is as LatticeSampler takes it. This, and a Gram matrix above, throw OutOfRange if doubles
  // cannot follow the law's shape.
  LatticeCheck(const Basis& basis, const Covariance& covariance);
  LatticeCheck(LatticeCheck&&) noexcept;
  LatticeCheck& operator=(LatticeCheck&&) noexcept;
  ~LatticeCheck();

  // A vector that was drawn for `center`, as LatticeSampler takes it. Each may have its own.
  void Add(std::span<const Integer> vector, const Center& center = {});
  // The same for a rational basis.
  void AddRational(std::span<const Rational> vector, const Center& center = {});
  // For a sampler that always gives one center the same answer. If the center has come this way before, only
  // membership is tested, since the vector is no new draw.
  void AddDerandomized(std::span<const Integer> vector, const Center& center);
  uint64_t count() const;

  // Independent draws from the law fail with a chance of at most `false_alarm_rate`, provided that their
  // number does not depend on earlier reports. Throws InvalidArgument if there are no vectors.
  CheckReport Report(double false_alarm_rate = kDefaultFalseAlarmRate) const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace offcenter
