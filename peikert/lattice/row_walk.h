// A draw through the fast transform, for every method: from the last polynomial of z to the first, each
// around
//     y_i = Σ_j c_j·C_ji + Σ_{j>i} z_j·K_ji + the method's own terms.
// Internal.
#pragma once

#include <algorithm>
#include <vector>

#include "offcenter/peikert/lattice/center_rows.h"
#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/ring/product.h"

namespace offcenter::internal {

// matrix·scale. In limbs it is accurate relative to its largest entry, or to `least_size` if that is more.
FastMatrix ToFast(const FastTransform& transform, const RingMatrix& matrix, const Ball& scale,
                  int least_size = 0);

// Refilling it allocates nothing, once it has held as much.
struct RowWorkspace : Product::Workspace {
  explicit RowWorkspace(const Basis& basis)
      : z(basis.rank()), x(basis.rank()), c(basis.columns()), rest(basis.degree()), steps(basis.degree()) {}

  CenterRows center;          // the caller loads it
  std::vector<IntegerRow> z;  // the result
  IntegerVector integers;     // of x
  std::vector<FastVector> x, c;
  SecretArray<double> rest;
  SecretArray<int64_t> steps;
};

struct RowAttempt {
  bool is_decided;
  long double radius;  // the greatest so far
};

// Past these bits after the point, a center no longer moves y. A transform there and back multiplies a norm
// by n, and a center's errors have the norm √N·2^-bits.
long CenterFractionBits(const FastMatrix& center);

// add_own(i) adds to the workspace's terms. round(i, extent) draws z_i from y_i in the workspace's sum, and
// says whether that is decided.
template <typename AddOwn, typename Round>
RowAttempt WalkRows(const Transforms& transforms, Precision precision, const FastMatrix& from_center,
                    const FastMatrix& feedback, long center_fraction_bits, RowWorkspace& workspace,
                    const AddOwn& add_own, const Round& round) {
  const FastTransform& transform = transforms.At(precision);
  if (precision.has_digits()) workspace.center.AddWords(center_fraction_bits);
  const std::span<const Coefficients> center = workspace.center.rows();
  for (size_t j = 0; j < center.size(); ++j) transform.Forward(center[j], workspace.c[j]);

  const auto c = [&](size_t j) -> const FastVector& { return workspace.c[j]; };
  const auto z = [&](size_t j) -> const FastVector& { return workspace.z[j].SlotsIn(transform); };
  long double greatest = 0;
  for (size_t i = workspace.z.size(); i-- > 0;) {
    workspace.terms.clear();
    add_own(i);
    from_center.AddTerms(i, center.size(), c, workspace.terms);
    feedback.AddTerms(i, workspace.z.size(), z, workspace.terms);
    // Paired doubles keep the slots of y, from which those of z may follow.
    FastVector* slots = precision == kPaired ? &workspace.z[i].RoomForSlots() : nullptr;
    transform.InverseOfSum(workspace.terms, slots, workspace.sum);

    const Extent extent = transform.ExtentOf(workspace.sum);
    greatest = std::max(greatest, extent.radius);
    if (!round(i, extent)) return {false, greatest};
  }
  return {true, greatest};
}

// From the workspace's z. Returns whether FLINT had to make the product.
bool WriteDraw(const DrawRequest& request, const Product& product, RowWorkspace& workspace);

}  // namespace offcenter::internal
