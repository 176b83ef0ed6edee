// A draw through the fast transform. Each step either gives what the ball route would, or says that it cannot
// tell. Nothing here allocates but the Make functions. Internal.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/peikert/center.h"
#include "offcenter/peikert/routes/draw.h"
#include "offcenter/sampler/core/integer_vector.h"

#include "offcenter/peikert/ring/grid_transform.h"
#include "offcenter/peikert/routes/factors.h"

namespace offcenter::internal {

class FastRoute {
 public:
  // One for each row.
  using Rows = std::vector<GridVector>;

  struct Workspace {
    Rows x, c, z;  // slots
    GridVector sum;
    std::vector<GridTerm> terms;
    SecretArray<double> coordinates;  // z, one padded row after another
    SecretArray<double> rest;
    SecretArray<int64_t> integers;
    double radius = 0;  // the largest that Round used
  };

  FastRoute(const Factors& factors, const Basis& basis, IntegerSamplers samplers, double extra_radius);
  // log₂ W, if `saved` has all the matrices. The constructor below needs them.
  static std::optional<int> SavedLogW(const Tables& saved);
  FastRoute(const Tables& saved, const Basis& basis, IntegerSamplers samplers, double extra_radius);
  void Save(int log_w, Tables& tables) const;

  Workspace MakeWorkspace() const;
  Rows MakeRows() const { return {rank_, transform_.MakeVector()}; }
  size_t table_bytes() const;

  bool IsUsable() const { return samplers_.perturbation.fits_int64(); }

  // The precisions worth trying, cheapest first.
  std::span<const Precision> precisions() const { return std::span(kPrecisions).last(tries_plain_ ? 2 : 1); }

  // Draws x into the workspace.
  void Perturb(const Key& key, Workspace& workspace) const;
  // Takes the workspace's x to x·A.
  void Shape(Workspace& workspace, Rows& shaped) const;
  // Finds z from `shaped`, or from the workspace's x if that is null.
  bool Round(const Center& center, const Rows* shaped, const Key& key, Precision precision,
             Workspace& workspace) const;
  // After Round: z·B, less the center if it is a coset's.
  bool Multiply(const Center& center, Workspace& workspace, IntegerVector& out) const;
  // After Round: z.
  std::vector<Integer> Coordinates(const Workspace& workspace) const;

 private:
  static constexpr std::array kPrecisions = {Precision::kPlain, Precision::kGrid};

  // Column-major, since a column makes one sum.
  using Matrix = std::vector<GridFactor>;

  Matrix Convert(const RingMatrix& matrix, const Ball& scale) const;
  void AddTerms(std::span<const GridVector> rows, const Matrix& matrix, size_t height, size_t column,
                Workspace& workspace) const;
  void LoadCenterRow(const Center& center, size_t row, Precision precision, GridVector& out) const;
  bool PlainDoublesWillDo() const;

  size_t degree_;
  size_t rank_;
  size_t columns_;
  IntegerSamplers samplers_;
  double extra_radius_;
  GridTransform transform_;
  // Each includes the inverse transform's scale.
  Matrix basis_, center_, perturbation_, feedback_;
  bool tries_plain_ = false;
};

}  // namespace offcenter::internal
