// The shape of a Gaussian that is no sphere. A check whitens: it takes each offset x, in units of σ, to x·W,
// where the law is a sphere on the lattice with the basis B·W. Internal.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "offcenter/check/scale.h"
#include "offcenter/peikert/lattice/covariance.h"

#include "offcenter/peikert/lattice/slot_matrix.h"

namespace offcenter::internal {

// With M = L·L*, W is L for a Gram matrix M, and the inverse of L* for a covariance M over σ².
class Ellipsoid {
 public:
  // Of the basis's Gram matrix.
  explicit Ellipsoid(const Basis& basis);
  // The basis is FitTo's.
  Ellipsoid(const Covariance& covariance, const Basis& basis, const Scale& scale);

  // The same lattice over a ring that the covariance has too. Throws InvalidArgument if their sizes differ.
  static Basis FitTo(const Covariance& covariance, const Basis& basis);

  bool is_covariance() const { return is_covariance_; }
  // W in each slot. Empty if the precision is too low. Throws OutOfRange if doubles could not whiten.
  std::optional<std::vector<SlotMatrix>> InBalls(long precision) const;
  // Its rows, at N = 1. None if its condition could spoil their first six digits.
  std::vector<std::vector<double>> InDoubles() const;

 private:
  size_t size_;
  size_t degree_;
  bool is_covariance_;
  std::function<Rational(size_t row, size_t column, size_t power)> coefficient_;  // of M
};

}  // namespace offcenter::internal
