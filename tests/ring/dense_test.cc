// The dense layer against Arb's matrices, which share none of its code.
#include <gtest/gtest.h>

#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/ring/dense/cholesky.h"
#include "offcenter/ring/dense/fixed_factor.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::internal::dense {
namespace {

constexpr long kExact = 1024;

struct Both {
  Matrix fast;
  SlotMatrix truth;
};

// Sevenths below 2^bits in size. With `all_alike` no error can cancel another.
Both Random(Shape shape, long bits, size_t precision, gmp_randclass& random, bool all_alike = false) {
  Matrix::Builder builder(shape, bits, precision);
  SlotMatrix truth(shape.rows, shape.columns);
  const mpq_class unit =
      bits < 0 ? mpq_class(1, Integer(7) << (300 - bits)) : mpq_class(Integer(1) << bits, Integer(7) << 300);
  Integer numerator;
  for (size_t e = 0; e < shape.rows * shape.columns; ++e) {
    if (e == 0 || !all_alike) numerator = 7 * (random.get_z_bits(301) - (Integer(1) << 300)) + 1;
    const Rational value(numerator * unit);
    builder.Set(e / shape.columns, e % shape.columns, value);
    acb_set_arb(truth(e / shape.columns, e % shape.columns), Ball(value, kExact));
  }
  return {std::move(builder).Finish(), std::move(truth)};
}

// The radius holds the whole error, and is below 2^-good_bits of the norm.
void ExpectEncloses(Matrix fast, const SlotMatrix& truth, long good_bits) {
  const Bound radius = fast.radius();
  EXPECT_TRUE(radius < fast.Norm().Shifted(-good_bits))
      << radius.bits() - fast.Norm().bits() << " " << good_bits;
  fast.SetRadius(Bound());
  Ball squares;
  for (size_t e = 0; e < fast.rows() * fast.columns(); ++e) {
    Ball error = fast.Entry(e / fast.columns(), e % fast.columns());
    arb_sub(error, error, acb_realref(truth(e / fast.columns(), e % fast.columns())), kExact);
    arb_addmul(squares, error, error, kExact);
  }
  arb_sqrtpos(squares, squares, kExact);
  EXPECT_TRUE(Bound::Of(squares) < radius) << Bound::Of(squares).bits() - radius.bits();
}

TEST(DenseMatrix, EnclosesSumsAndProductsAtEveryPrecision) {
  gmp_randclass random(gmp_randinit_mt);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const size_t precision : {0, 1, 2, 9}) {
      // The last depth passes a carry.
      for (const auto& [rows, depth, columns] : {std::array<size_t, 3>{1, 1, 1}, {53, 19, 9}, {3, 4200, 2}}) {
        SCOPED_TRACE(::testing::Message() << SimdName(simd) << " " << precision << " " << depth);
        const long good_bits = BitsOfDigits(precision) + 30;
        const Both a = Random({rows, depth}, 70, precision, random, depth > 1000);
        const Both b = Random({depth, columns}, -33, precision, random, depth > 1000);
        ExpectEncloses(a.fast * b.fast, a.truth.Times(b.truth, kExact), good_bits);
        ExpectEncloses(a.fast.Gram(), a.truth.Gram(kExact), good_bits);
        ExpectEncloses(b.fast.Transposed().At(precision / 2), b.truth.Adjoint(),
                       BitsOfDigits(precision / 2) + 40);
        if (depth > 1000) continue;
        for (const long bits : {70, 69, 51, 50, 0, -200}) {
          Both c = Random({rows, depth}, bits, precision, random);
          acb_mat_sub(c.truth, c.truth, a.truth, kExact);
          ExpectEncloses(c.fast - a.fast, c.truth, good_bits);
        }
      }
    }
  }
}

TEST(DenseMatrix, CholeskysFactorIsEnclosedOrRefused) {
  gmp_randclass random(gmp_randinit_mt);
  for (const size_t size : {1, 2, 37}) {
    for (const size_t precision : {0, 1, 5}) {
      SCOPED_TRACE(::testing::Message() << size << " " << precision);
      const Both b = Random({size, size + 3}, 10, precision, random);
      const Matrix g = b.fast.Gram();
      SlotMatrix lower = b.truth.Gram(kExact);
      const Ball largest = *internal::LargestEigenvalue(b.truth.Gram(kExact), Ball(), 200);
      ASSERT_EQ(lower.Cholesky(kExact), Definite::kYes);
      const Cholesky root(g);
      ASSERT_EQ(root.definite, Definite::kYes);
      ExpectEncloses(root.upper, lower.Adjoint(), BitsOfDigits(precision) + 15);
      ExpectEncloses(root.inverse, *lower.RightInverse(kExact), BitsOfDigits(precision) + 15);
      for (size_t i = 0; i < size; ++i) EXPECT_TRUE(arb_contains(root.diagonal[i], lower.Diagonal(i)));
      if (precision == 0) continue;

      const std::optional<Ball> found = LargestEigenvalue(g, 32);
      ASSERT_TRUE(found);
      EXPECT_TRUE(arb_overlaps(*found, largest));
      EXPECT_GT(arb_rel_accuracy_bits(*found), 30);
      const Ball below(Rational(largest.Lower().mpq() * mpq_class(1 - 0x1p-25)), kExact);
      EXPECT_EQ(Cholesky(Matrix::Scalar(size, below, precision) - g).definite, Definite::kNo);
    }
  }
  // Of rank 2, which no precision can tell from either side.
  EXPECT_EQ(Cholesky(Random({3, 2}, 0, 3, random).fast.Gram()).definite, Definite::kUnknown);
  Matrix::Builder swap({2, 2}, 1, 1);
  swap.Set(0, 1, Rational(1));
  swap.Set(1, 0, Rational(1));
  EXPECT_EQ(Definiteness(std::move(swap).Finish()), Definite::kNo);
}

// Its radius is for the worst rows, which have every entry at the limit.
TEST(FixedFactor, KeepsEachEntryWithinItsRadius) {
  gmp_randclass random(gmp_randinit_mt);
  constexpr size_t kDepth = 300;
  for (const long bits : {0, 13, 19, 20, 39, 63, 64, 200}) {
    for (const double budget : {0.4, 0x1p-20, 0x1p-44}) {
      SCOPED_TRACE(::testing::Message() << bits << " " << budget);
      Both matrix = Random({kDepth, 9}, 3, 16, random, true);
      const FixedFactor fixed([&](size_t precision) { return matrix.fast.At(precision); });
      const FixedFactor::Cut& cut = *fixed.For(bits, budget);
      EXPECT_LE(cut.Radius(bits), budget);
      const Integer values[] = {-(Integer(1) << bits), (Integer(1) << bits) - 1, random.get_z_bits(bits)};
      Rows rows;
      Sum sum;
      rows.Start({3, kDepth}, bits, 0, cut.precision());
      for (size_t row = 0; row < 3; ++row) {
        const IntegerVector words(std::vector(kDepth, values[row]));
        rows.Set(row, {0, kDepth}, {words.data().data(), words.words()}, 0);
      }
      sum.Start(rows, cut.factor());
      sum.Add(rows, cut.factor(), {0, kDepth}, {0, 9});
      for (size_t row = 0; row < 3; ++row) {
        IntegerVector whole;
        const size_t width = cut.BitsOfProduct(bits) / 64 + 1;
        const std::span<uint64_t> words = whole.Reset(1, width);
        std::ranges::fill(words, 0);
        double rest = 0;
        sum.Split(row, {8, 9}, {words.data(), width}, &rest);
        Ball error(Rational(whole[0] + mpq_class(rest)), kExact);
        arb_submul(error, Ball(Integer(values[row] * kDepth)), acb_realref(matrix.truth(0, 0)), kExact);
        EXPECT_LE(Bound::Of(error).ToDouble(), cut.Radius(bits));
      }
    }
  }
}

}  // namespace
}  // namespace offcenter::internal::dense
