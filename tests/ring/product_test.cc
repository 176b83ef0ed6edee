// The matrix, its product and the modulus, each against plain arithmetic in GMP.
#include <gtest/gtest.h>

#include "offcenter/ring/product.h"
#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal {
namespace {

Polynomial RandomSigned(size_t count, int bits, gmp_randclass& random) {
  Polynomial values(count);
  for (Integer& value : values) value = random.get_z_bits(bits + 1) - (Integer(1) << bits);
  return values;
}

// All its coefficients, and its entries as a product takes them.
std::pair<Polynomial, std::vector<IntegerRow>> VectorOf(const std::vector<Polynomial>& polynomials,
                                                        const Transforms& transforms) {
  Polynomial all;
  std::vector<IntegerRow> entries(polynomials.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i].Assign(WordsOf(IntegerVector(polynomials[i])), transforms);
    all.insert(all.end(), polynomials[i].begin(), polynomials[i].end());
  }
  return {std::move(all), std::move(entries)};
}

TEST(Modulus, AgreesWithGmpFromOneToTheLargestWord) {
  gmp_randclass random(gmp_randinit_mt);
  for (const uint64_t q : {1UL, 2UL, 12289UL, (1UL << 62) - 57, 1UL << 62, (1UL << 63) - 25, 1UL << 63}) {
    const Modulus modulus = Modulus::OfWord(q);
    const auto residue = [&](const Integer& x) {
      return static_cast<int64_t>(mpz_fdiv_ui(x.get_mpz_t(), q));
    };
    for (const int bits : {3, 63, 127, 300}) {
      Polynomial values = RandomSigned(200, bits, random);
      values.insert(values.end(), {0, -1, 1 - (Integer(1) << bits), (Integer(1) << bits) - 1});
      const IntegerVector words(values);
      std::vector<int64_t> residues(values.size());
      modulus.Reduce(words.data().data(), words.words(), residues);
      for (size_t i = 0; i < values.size(); ++i) {
        ASSERT_EQ(residues[i], residue(values[i])) << q;
        for (const int64_t x : {INT64_MIN, INT64_MAX, int64_t{-1}, static_cast<int64_t>(words.data()[i])})
          ASSERT_EQ(modulus.Times(x, modulus.Prepare(residues[i])), residue(values[i] * x)) << q;
      }
    }
  }
}

TEST(Product, IsExactForAWholeADenseAndALoadedVector) {
  gmp_randclass random(gmp_randinit_mt);
  for (const size_t degree : {1, 2, 32}) {
    for (const int bits : {2, 20, 40, 60, 200, 4000}) {
      SCOPED_TRACE(::testing::Message() << degree << " " << bits);
      // The middle row is zero.
      std::vector columns(4, std::vector(3, Polynomial(degree)));
      const Polynomial v = RandomSigned(4 * degree, bits, random);
      Polynomial expected(3 * degree);
      for (size_t j = 0; j < 4; ++j) {
        for (const size_t i : {0, 2}) {
          columns[j][i] = RandomSigned(degree, bits, random);
          for (size_t e = 0; e < degree * degree; ++e) {
            const size_t power = e / degree + e % degree;
            expected[i * degree + power % degree] +=
                (power < degree ? 1 : -1) * columns[j][i][e / degree] * v[j * degree + e % degree];
          }
        }
      }
      const auto matrix = std::make_shared<const Matrix>(Matrix::OfColumns(columns));
      EXPECT_EQ(matrix->Entry(2, 1), columns[1][2]);
      EXPECT_EQ(matrix->Times(v), expected);

      const auto transforms = std::make_shared<const Transforms>(degree);
      const IntegerVector words(v);
      std::vector<IntegerRow> entries(4);
      for (size_t j = 0; j < 4; ++j)
        entries[j].Assign({&words.data()[j * degree * words.words()], words.words()}, *transforms);
      Product::Workspace workspace;
      IntegerVector out;
      Product(matrix, transforms).Multiply(entries, 0, workspace, out);
      EXPECT_EQ(out.ToIntegers(), expected);
      IntegerVector of_zero;
      const std::vector<uint64_t> zeros(v.size());
      const Product::Job jobs[] = {{{zeros.data()}, &of_zero}, {{words.data().data(), words.words()}, &out}};
      out.Reset(0, 1);
      Product(matrix, nullptr).MultiplyEach(jobs, 0, workspace);
      EXPECT_EQ(out.ToIntegers(), expected);
      EXPECT_EQ(of_zero.ToIntegers(), Polynomial(3 * degree));
      if (bits > 60) continue;

      std::vector<int64_t> narrow(v.size());
      words.CopyTo(narrow);
      Polynomial loaded;
      Product(matrix, transforms).Apply(narrow, workspace, [&](size_t, Words row) {
        for (size_t m = 0; m < degree; ++m)
          LoadWords({row.data + m * row.width, row.width}, loaded.emplace_back());
      });
      EXPECT_EQ(loaded, expected);
    }
  }
}

// From sizes that paired doubles decide, through those that they miss by more and more bits, to limbs.
// Entries of one sign and size bring the largest errors.
TEST(Product, MendsTheLowBitsThatPairedDoublesMiss) {
  gmp_randclass random(gmp_randinit_mt);
  constexpr size_t kDegree = 512;
  const auto transforms = std::make_shared<const Transforms>(kDegree);
  for (const bool is_flat : {false, true}) {
    const auto entry = [&](int bits) {
      Polynomial values = RandomSigned(kDegree, is_flat ? bits - 8 : bits, random);
      for (Integer& value : values) value -= Integer(is_flat ? 1 : 0) << bits;
      return values;
    };
    const auto matrix = std::make_shared<const Matrix>(
        Matrix::OfColumns({{entry(50), entry(10)}, {entry(50), Polynomial(kDegree)}}));
    const Product product(matrix, transforms);
    Product::Workspace workspace;
    int mended = 0;
    for (int bits = 16; bits <= 50; ++bits) {
      auto [v, entries] = VectorOf({entry(bits), entry(bits)}, *transforms);
      IntegerVector out;
      const bool is_mended = product.Multiply(entries, 0, workspace, out).is_mended;
      EXPECT_FALSE(is_mended && (bits == 16 || bits == 50)) << bits;
      mended += is_mended ? 1 : 0;
      ASSERT_EQ(out.ToIntegers(), matrix->Times(v)) << bits;
    }
    EXPECT_GE(mended, 14);
  }
}

// From sizes that plain doubles decide to those that need pairs. The halves of the second row are zero in
// turn, and with entries of one sign and size they may fall short of their forecast.
TEST(Product, TakesTheMatrixInHalvesWherePlainDoublesMissByAFewBits) {
  gmp_randclass random(gmp_randinit_mt);
  constexpr size_t kDegree = 256;
  const auto transforms = std::make_shared<const Transforms>(kDegree);
  for (const int shape : {0, 1, 2}) {
    const auto entry = [&](int bits, int shift = 0) {
      Polynomial values = RandomSigned(kDegree, shape == 2 ? bits - 1 : bits, random);
      for (Integer& value : values) value = (value - (Integer(shape == 2 ? 1 : 0) << bits)) << shift;
      return values;
    };
    const auto matrix = std::make_shared<const Matrix>(Matrix::OfColumns(
        {{entry(20), shape == 0 ? entry(4) : entry(4, 16)}, {entry(20), Polynomial(kDegree)}}));
    const Product product(matrix, transforms);
    Product::Workspace workspace;
    int by_halves = 0;
    for (int bits = 4; bits <= 34; ++bits) {
      auto [v, entries] = VectorOf({entry(bits), entry(bits)}, *transforms);
      IntegerVector out;
      const bool is_by_halves = product.Multiply(entries, 0, workspace, out).is_by_halves;
      EXPECT_FALSE(is_by_halves && (bits == 4 || bits == 34)) << bits;
      by_halves += is_by_halves ? 1 : 0;
      ASSERT_EQ(out.ToIntegers(), matrix->Times(v)) << shape << " " << bits;
    }
    EXPECT_GE(by_halves, 8) << shape;
  }
}

// With all coefficients of one size and the right signs, the first of the product reaches the bound from the
// norms, on either side of 0. The third row has no partner.
TEST(Product, TakesTwoRowsAtOnceUpToTheirDistance) {
  gmp_randclass random(gmp_randinit_mt);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const size_t degree : {1, 4, 128}) {
      const auto transforms = std::make_shared<const Transforms>(degree);
      const Polynomial flat(degree, 8);
      const auto matrix = std::make_shared<const Matrix>(
          Matrix::OfColumns({{flat, RandomSigned(degree, 3, random), RandomSigned(degree, 2, random)}}));
      const Product product(matrix, transforms, FactorsOf(*matrix, *transforms, kPaired));
      Product::Workspace workspace;
      const long reach = (1L << 22) / 8 / static_cast<long>(degree);
      for (const long size : {1L, reach / 2, reach - 1, reach, reach + 1, 3 * reach / 2}) {
        for (const long sign : {1, -1}) {
          Polynomial v(degree, -sign * size);
          v[0] = sign * size;
          auto [all, entries] = VectorOf({v}, *transforms);
          IntegerVector out;
          const bool is_in_twos = product.Multiply(entries, 0, workspace, out).is_in_twos;
          ASSERT_EQ(out.ToIntegers(), matrix->Times(all)) << degree << " " << sign * size;
          ASSERT_EQ(out[0], sign * size * 8 * static_cast<long>(degree));
          EXPECT_TRUE(size <= reach / 2 ? is_in_twos : size < reach || !is_in_twos) << degree << " " << size;
        }
      }
    }
  }
}

// Low bits that are all as large as can be pass their forecast, so each half's own radius has to say no.
TEST(Product, LeavesTheHalvesWhenOneOfThemFallsShort) {
  gmp_randclass random(gmp_randinit_mt);
  constexpr size_t kDegree = 128;
  const auto transforms = std::make_shared<const Transforms>(kDegree);
  const Polynomial usual = RandomSigned(kDegree, 21, random);
  const Polynomial v = RandomSigned(kDegree, 16, random);
  const auto greatest_scale = [&](const Polynomial& g) {
    const Product product(std::make_shared<const Matrix>(Matrix::OfColumns({{g}})), transforms);
    Product::Workspace workspace;
    std::vector<IntegerRow> entries(1);
    IntegerVector out;
    long greatest = 0;
    for (long scale = 8; scale < 1 << 24; scale += scale / 8) {
      Polynomial scaled = v;
      for (Integer& value : scaled) value *= scale;
      entries[0].Assign(WordsOf(IntegerVector(scaled)), *transforms);
      if (product.Multiply(entries, 0, workspace, out).is_by_halves) greatest = scale;
    }
    return greatest;
  };
  Polynomial extreme = usual;
  for (Integer& value : extreme) value = (value >> 11 << 11) + 1023;
  EXPECT_GT(greatest_scale(extreme), 0);
  EXPECT_LT(greatest_scale(extreme), greatest_scale(usual) * 3 / 4);
}

// True errors lie far inside their bounds. So here the factor is that of g + 2^-20 and says so, and a vector
// of one term makes one coefficient, which should be 0, miss by all that is declared.
TEST(Product, MendsEachErrorUpToItsLimit) {
  gmp_randclass random(gmp_randinit_mt);
  constexpr size_t kDegree = 128;
  const auto transforms = std::make_shared<const Transforms>(kDegree);
  for (const int bits : {10, 45}) {
    Polynomial g = RandomSigned(kDegree, bits, random);
    g[0] = 0;
    const auto matrix = std::make_shared<const Matrix>(Matrix::OfColumns({{g}}));
    for (Integer& value : g) value <<= 20;
    g[0] = 1;
    FastMatrix factors(1, 1);
    factors.at(0, 0) = transforms->At(kPaired).MakeFactor(BallTransform(kDegree, 300).Forward(g),
                                                          Ball(Rational(1, 1 << 20), 300), Ball());
    std::get<FactorBounds>(factors.at(0, 0).bounds).error += 0x1p-19 / kDegree;
    const Product product(matrix, transforms, factors);
    const auto limit = static_cast<long>(product.mendable_radius());
    Product::Workspace workspace;
    for (const long miss : {1L, -1L, 1000L, limit - 16, 16 - limit, limit + 2, -2 - limit}) {
      Polynomial v(kDegree);
      v[5] = Integer(miss) << 20;
      std::vector<IntegerRow> entries(1);
      entries[0].Assign(WordsOf(IntegerVector(v)), *transforms);
      // Or else the halves, which have factors of their own, might take it.
      entries[0].SlotsIn(transforms->At(kPaired));
      IntegerVector out;
      EXPECT_EQ(product.Multiply(entries, 0, workspace, out).is_mended, std::abs(miss) < limit) << miss;
      EXPECT_EQ(out.ToIntegers(), matrix->Times(v)) << bits << " " << miss;
    }
  }
}

}  // namespace
}  // namespace offcenter::internal
