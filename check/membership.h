// A point's exact coordinates in a basis. Internal.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/check/geometry.h"

namespace offcenter::internal {

class Membership {
 public:
  // The geometry must outlive this.
  explicit Membership(const Geometry& geometry);
  ~Membership();

  // The integers z with z·B = point, if there are any. Both answers are exact.
  std::optional<std::vector<Integer>> Coordinates(std::span<const Integer> point);
  // What whitens to Geometry::Project of the whitened offset/σ, for an offset whose part outside the span
  // would swamp the rest in doubles.
  std::vector<double> Project(std::span<const Rational> offset, const Scale& scale);

 private:
  class Solver;

  // One with at least this precision, or null if that is too low for the basis.
  const Solver* SolverAt(long precision);

  const Geometry& geometry_;
  std::unique_ptr<Solver> solver_;  // kept, as the next vector will need as much
  bool solved_exactly_ = false;
};

}  // namespace offcenter::internal
