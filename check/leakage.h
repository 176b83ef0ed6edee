// Tests that vectors are spherical: that their second moments show nothing of the basis. Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/check/bounds.h"
#include "offcenter/check/correlations.h"
#include "offcenter/check/findings.h"
#include "offcenter/check/geometry.h"
#include "offcenter/check/nearest_plane.h"
#include "offcenter/check/vector_moments.h"

namespace offcenter::internal {

class Leakage {
 public:
  // The geometry must outlive this.
  explicit Leakage(const Geometry& geometry);

  // Takes the part of (v - c)/σ that lies in the span of the rows.
  void Add(std::span<const double> x);
  uint64_t count() const { return vectors_.count(); }
  const Smoothness& smoothness() const { return smoothness_; }

  // Both need a vector, and the tests need smoothness().Epsilon() < 1.
  std::vector<Finding> Test() const;
  // The variance along the secret directions, from the shortest to the longest.
  std::vector<CheckReport::Bar> Bars() const;

 private:
  // Tests the squared lengths' sum in a subspace.
  double TestSubspace(double sum, double dimension) const;
  Finding TestDirections() const;
  Finding TestCoordinates() const;
  Finding TestShape() const;

  const Geometry& geometry_;
  Smoothness smoothness_;
  double parts_;  // the real dimension of one direction: 2, or 1 at N = 1
  std::optional<NearestPlane> nearest_plane_;
  std::optional<Correlations> correlations_;
  VectorMoments vectors_;
  // Sums over the vectors.
  std::vector<double> coordinate_squares_;
  std::vector<double> direction_squares_;
  double row_squares_ = 0;  // of x·B*
};

}  // namespace offcenter::internal
