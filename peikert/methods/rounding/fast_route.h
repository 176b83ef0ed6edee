// Finds a draw's coordinates through the fast transform. It either gives what the ball route would, or says
// that it cannot tell. Internal.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/row_walk.h"
#include "offcenter/peikert/methods/rounding/ball_route.h"
#include "offcenter/peikert/methods/rounding/rounding_matrices.h"
#include "offcenter/ring/product.h"

namespace offcenter::internal {

// Needs the rounding mode "to nearest". Threads may share it.
class FastRoute {
 public:
  using Workspace = RowWorkspace;

  // x·A, one for each row.
  struct Shaped {
    Simd simd;  // the order of slots in memory follows the lane count
    Precision precision;
    std::vector<FastVector> rows;
  };

  // Matrices in limbs come from `saved`, from `factors` if that is not null and accurate enough, or from Arb.
  FastRoute(FactorProblem problem, std::shared_ptr<const Transforms> transforms, IntegerSamplers samplers,
            double extra_radius, RoundingMatrices paired, Gain basis_gain, const Tables& saved,
            const Factors* factors);
  // The paired matrices, and those that a draw around the origin needs.
  void Save(Tables& tables) const;

  // For a product that tolerates this radius, in place of 1/2.
  void Tolerate(double product_radius);

  Workspace MakeWorkspace() const { return Workspace(problem_.basis); }
  size_t table_bytes() const { return table_bytes_; }
  // The least that any draw takes. Past Transforms::highest(), no draw succeeds.
  Precision base() const { return base_; }

  // The half of a draw that needs no center, if a draw can succeed.
  std::optional<Shaped> Shape(const Key& perturbation_key, Workspace& workspace) const;
  // Tries as many precisions as may help. `shaped` is null, or comes from the same perturbation key.
  bool Round(const Key& perturbation_key, const Shaped* shaped, const Key& rounding_key,
             Workspace& workspace) const;
  // One try in plain doubles, with `corner` in place of the last rows and columns of A.
  bool RoundWithCorner(const Key& perturbation_key, const FastMatrix& corner, const Key& rounding_key,
                       Workspace& workspace) const;

  // The steps of Round.
  void Perturb(const Key& key, Workspace& workspace) const;
  // From `shaped`, or from the workspace's integers if that is null.
  RowAttempt TryAt(Precision precision, const Shaped* shaped, const Key& rounding_key, double extra_radius,
                   Workspace& workspace, const FastMatrix* corner = nullptr) const;

 private:
  // The precision for a draw whose radius has this forecast, and the radius that it should then keep.
  Precision Choose(const Forecast& forecast, Precision least) const;
  long double BudgetAt(Precision precision) const;
  const RoundingMatrices& At(Precision precision, const Tables* saved = nullptr,
                             const Factors* factors = nullptr) const;
  RoundingMatrices MakeMatrices(Precision precision, const Tables* saved, const Factors* factors) const;
  void LoadPerturbation(Precision precision, Workspace& workspace) const;
  // From y in the workspace's sum. Returns whether each draw is decided.
  bool RoundRow(Precision precision, Extent extent, double extra_radius, Rng& rng, IntegerRow& z,
                Workspace& workspace) const;
  Precision FindBase(Precision precision, const Tables& saved, const Factors* factors) const;

  FactorProblem problem_;
  std::shared_ptr<const Transforms> transforms_;
  IntegerSamplers samplers_;
  double extra_radius_;
  PerPrecision<RoundingMatrices> matrices_;
  mutable std::atomic<size_t> table_bytes_ = 0;
  Forecast from_center_;           // of norm 1
  long center_fraction_bits_ = 0;  // past which a center no longer moves y
  long double moving_radius_ = 0;  // up to which PlainTransform::MoveSlots is accurate enough
  long double basis_gain_;
  Precision base_ = kPlain;
  // The least whose radius leaves a draw open so seldom that the next one's matrices can wait until then.
  Precision sure_ = kPlain;
};

}  // namespace offcenter::internal
