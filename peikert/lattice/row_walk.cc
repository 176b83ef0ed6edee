#include "offcenter/peikert/lattice/row_walk.h"

#include <cmath>

namespace offcenter::internal {

FastMatrix ToFast(const FastTransform& transform, const RingMatrix& matrix, const Ball& scale,
                  int least_size) {
  Ball size = matrix.Largest();
  if (arb_contains_si(size, least_size) == 0) arb_set_si(size, least_size);
  FastMatrix fast(matrix.rows(), matrix.columns());
  for (size_t j = 0; j < matrix.columns(); ++j) {
    for (size_t i = 0; i < matrix.rows(); ++i)
      fast.at(i, j) = transform.MakeFactor(matrix.at(i, j), scale, size);
  }
  return fast;
}

long CenterFractionBits(const FastMatrix& center) {
  return 96 + std::ilogb(std::max(center.gain().largest, 1.0L));
}

bool WriteDraw(const DrawRequest& request, const Product& product, RowWorkspace& workspace) {
  if (request.coordinates != nullptr) Concatenate(workspace.z, *request.coordinates);
  if (request.vector == nullptr) return false;
  const bool is_coset = request.center->is_coset();
  const Product::Result result =
      product.Multiply(workspace.z, is_coset ? workspace.center.norm() : 0, workspace, *request.vector);
  if (is_coset) workspace.center.SubtractFrom(result.words);
  return result.is_by_flint;
}

}  // namespace offcenter::internal
