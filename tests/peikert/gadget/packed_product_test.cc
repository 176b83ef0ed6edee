// Two entries in each transform, against FLINT.
#include "offcenter/peikert/gadget/packed_product.h"

#include <cmath>
#include <numeric>

#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/gadget/fixtures.h"

namespace offcenter::testing {
namespace {

using internal::PackedProduct;

constexpr size_t kDegree = 64;

// All entries have one norm.
PolyMatrix Signs(size_t columns, int64_t size) {
  Rng rng = Rng::FromSeed(columns);
  PolyMatrix matrix(2, columns, kDegree);
  for (int64_t& value : matrix.coefficients()) value = rng() % 2 == 0 ? size : -size;
  return matrix;
}

// From the last column to the first.
std::optional<PackedProduct> Packed(const PolyMatrix& matrix, double norm) {
  std::vector<size_t> order(matrix.columns());
  std::iota(order.rbegin(), order.rend(), 0);
  return PackedProduct::For(matrix, order, std::make_shared<internal::Transforms>(kDegree), norm);
}

// Multiplies the first row's adjoint times `scale`, whose product meets the bound of Cauchy and Schwarz.
bool TakesAdjoint(const PackedProduct& product, const PolyMatrix& matrix, int64_t scale) {
  PackedProduct::Workspace workspace;
  product.Start(workspace);
  Numbers vector(matrix.columns() * kDegree);
  for (size_t j = matrix.columns(); j-- > 0;) {
    std::vector<double> entry(kDegree);
    for (size_t m = 0; m < kDegree; ++m)
      entry[m] = static_cast<double>(matrix.at(0, j)[(kDegree - m) % kDegree] > 0 ? scale : -scale) *
                 (m == 0 ? 1 : -1);
    product.Load(entry.data(), &vector[j * kDegree], workspace);
  }
  Numbers sums(2 * kDegree, 7);
  if (!product.AddTo(sums, workspace)) return false;
  const std::vector<Integer> exact = matrix.Times(std::vector<Integer>(vector.begin(), vector.end()));
  EXPECT_EQ(exact[0], scale * std::abs(matrix.at(0, 0)[0]) * std::ssize(vector));
  for (size_t i = 0; i < sums.size(); ++i) EXPECT_EQ(sums[i], exact[i] + 7) << scale;
  return true;
}

TEST(PackedProduct, IsExactUntilItRefuses) {
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const size_t columns : {2, 3, 8}) {
      for (const int64_t size : {1, 500}) {
        const PolyMatrix matrix = Signs(columns, size);
        const PackedProduct product = Packed(matrix, 10 * std::sqrt(kDegree)).value();
        for (int64_t scale = 1; scale <= 24; ++scale) {
          const bool taken = TakesAdjoint(product, matrix, scale);
          EXPECT_EQ(TakesAdjoint(product, matrix, -scale), taken);
          EXPECT_TRUE(taken ? scale < 20 : scale > 10) << scale;
        }
      }
    }
  }
}

TEST(PackedProduct, NeedsRoomAndAPair) {
  EXPECT_TRUE(Packed(Signs(2, 1), 0x1p18));
  EXPECT_FALSE(Packed(Signs(2, 1), 0x1p20));  // for the transform's error
  EXPECT_FALSE(Packed(Signs(2, 1), 0x1p21));
  EXPECT_FALSE(Packed(Signs(2, TwoTo(62)), 1));
  EXPECT_FALSE(Packed(Signs(2, 0), 8));
  EXPECT_FALSE(Packed(Signs(1, 1), 8));
}

}  // namespace
}  // namespace offcenter::testing
