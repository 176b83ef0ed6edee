#include "offcenter/ring/unfolded.h"

#include <utility>

#include "offcenter/ring/fourier/ball_transform.h"

namespace offcenter::internal {

dense::Matrix Unfolded(const Matrix& matrix, size_t precision) {
  const size_t degree = matrix.degree();
  const IntegerVector& values = matrix.values();
  const size_t width = values.words();
  dense::Matrix::Builder builder({matrix.columns() * degree, matrix.rows() * degree}, MagnitudeBits(values),
                                 precision);
  Unfold(
      matrix.columns(), matrix.rows(), degree,
      [&](size_t i, size_t j) { return &values.data()[(j * matrix.columns() + i) * degree * width]; },
      [&](size_t row, size_t column, const uint64_t* entry, size_t power, int sign) {
        builder.Set(row, column, {entry + power * width, width}, 0, sign);
      });
  return std::move(builder).Finish();
}

dense::Matrix InSlots(dense::Matrix symmetric, size_t degree) {
  if (degree <= 2) return symmetric;
  const dense::Matrix rotation = SlotRotation(symmetric.rows(), degree, symmetric.precision());
  return (rotation * symmetric).SymmetricTimes(rotation.Transposed());
}

dense::Matrix FromSlots(dense::Matrix matrix, size_t degree) {
  if (degree <= 2) return matrix;
  return matrix * SlotRotation(matrix.columns(), degree, matrix.precision());
}

dense::Matrix SlotRotation(size_t size, size_t degree, size_t precision) {
  const long bits = dense::BitsOfDigits(precision) + 80;
  Slots roots = UnitRoots(degree, 2 * degree, bits);
  Ball scale;
  arb_rsqrt_ui(scale, degree / 2, bits);
  for (size_t m = 0; m < roots.size(); ++m) acb_mul_arb(roots[m], roots[m], scale, bits);
  dense::Matrix::Builder builder({size, size}, 1, precision);
  for (size_t row = 0; row < size; ++row) {
    const size_t part = row % degree;
    for (size_t m = 0; m < degree; ++m) {
      const acb_srcptr root = roots[(4 * (part / 2) + 1) * m % roots.size()];
      builder.Set(row, row - part + m, part % 2 == 0 ? acb_realref(root) : acb_imagref(root));
    }
  }
  return std::move(builder).Finish();
}

}  // namespace offcenter::internal
