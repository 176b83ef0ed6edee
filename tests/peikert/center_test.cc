#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "offcenter/peikert/lattice/coset_batch.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/peikert/refusal.h"

#include "offcenter/peikert/convert.h"

namespace offcenter::testing {
namespace {

TEST(Center, HashesEqualNumbersAlike) {
  const Digest digest = Center::Around(std::vector<int64_t>{-3, 70000, 0}).digest();
  EXPECT_EQ(Center::Around(std::vector<double>{-3, 70000, -0.0}).digest(), digest);
  EXPECT_EQ(Center::Around(std::vector<Rational>{-3, 70000, 0}).digest(), digest);
  EXPECT_EQ(Center::Coset(std::vector<Integer>{3, -70000, 0}).digest(), digest);
  EXPECT_EQ(Center::Around(std::vector<double>{0, -0.0}).digest(), Center().digest());
  constexpr int64_t kBig = int64_t{1} << 53;
  EXPECT_NE(Center::Around(std::vector<int64_t>{kBig + 1}).digest(),
            Center::Around(std::vector<int64_t>{kBig}).digest());
}

TEST(Center, TakesShortIntegersToTheirEndsInEveryLane) {
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const int64_t edge : {-32769L, -32768L, -32767L, 32767L, 32768L, 32769L, 1L << 32, INT64_MIN}) {
      for (size_t place = 0; place < 75; ++place) {
        std::vector<int64_t> values(75, -5);
        values[place] = edge;
        std::vector<double> negated(80);
        for (size_t i = 0; i < values.size(); ++i) negated[i] = -static_cast<double>(values[i]);
        const Center center = Center::Coset(values, 80);
        ASSERT_TRUE(std::ranges::equal(center.high(), negated));
        ASSERT_EQ(center.digest(), Center::Around(negated).digest());
      }
    }
  }
}

TEST(Center, RefusesWhatIsNotAPointOfTheSpace) {
  ExpectRefusal<InvalidArgument>([] { Center::Around(std::vector<double>{std::nan("")}); }, "finite");
  ExpectRefusal<OutOfRange>([] { Center::Coset(std::vector<Integer>{Integer(1) << 4096}); }, "2^4096");
  const PeikertSampler sampler(Basis::Ideal({1, 0}), Width::Sigma(3));
  ExpectRefusal<InvalidArgument>([&] { Draw(sampler, Center::Around(std::vector<double>{0}), 1); },
                                 "dimension 2");
}

// Around each power of two, and around the ties of its doubles and of their remainders.
std::vector<Integer> EdgesAt(int bits) {
  std::vector<Integer> edges = {0};
  for (const int below : {0, 1, 52, 53, 54, 106, 107, 108}) {
    for (const int step : {-1, 0, 1}) {
      const Integer value =
          PowerOfTwo(bits) - ((below == 0 ? 0 : 3) * PowerOfTwo(bits) >> (below + 1)) + step;
      edges.insert(edges.end(), {value, -value});
    }
  }
  return edges;
}

TEST(Center, TakesWideIntegersExactly) {
  for (const int bits :
       {52, 53, 54, 62, 63, 64, 65, 110, 124, 125, 126, 127, 128, 129, 191, 500, 1023, 1024, 1030, 4095}) {
    const std::vector<Integer> values = EdgesAt(bits);
    const Center center = Center::Coset(IntegerVector(values));
    internal::Hasher hasher;
    hasher.Text("exact");
    for (size_t i = 0; i < values.size(); ++i) {
      const Rational exact = -values[i];
      hasher.Text(exact.ToString());
      ASSERT_EQ(center[i], exact) << bits;
      ASSERT_EQ(center.high()[i], exact.ToDouble()) << bits;
      if (center.low().empty() || !std::isfinite(center.high()[i])) continue;
      ASSERT_EQ(center.low()[i], Rational(exact.mpq() - center.high()[i]).ToDouble()) << bits;
    }
    EXPECT_EQ(center.low().empty(), bits == 52);
    EXPECT_EQ(center.digest() == hasher.Finish(), bits != 52);
  }
  EXPECT_EQ(Center::Coset(std::vector<int64_t>{INT64_MIN, 0}).digest(),
            Center::Around(std::vector<double>{0x1p63}).digest());
}

// Against MPFR and GMP's own text.
void ExpectFractions(const std::vector<Rational>& values) {
  const Center center = Center::Around(values);
  internal::Hasher hasher;
  hasher.Text("exact");
  bool are_doubles = true;
  IntegerVector scratch;
  const Center::FixedPoint fixed = center.ToFixedPoint(192, scratch);
  for (size_t i = 0; i < values.size(); ++i) {
    SCOPED_TRACE(values[i].ToString());
    if (i < center.zero_from()) hasher.Text(values[i].ToString());
    ASSERT_EQ(center[i], values[i]);
    ASSERT_EQ((*fixed.values)[i], Rational(values[i].mpq() << fixed.fraction_bits).Floor());
    const double high = values[i].ToDouble();
    ASSERT_EQ(center.high()[i], high);
    const Rational rest = std::isfinite(high) ? Rational(values[i].mpq() - high) : values[i];
    ASSERT_EQ(center.low().empty() ? 0 : center.low()[i], rest.ToDouble());
    are_doubles = are_doubles && rest == Rational();
  }
  ASSERT_EQ(center.low().empty(), are_doubles);
  ASSERT_EQ(center.digest(), are_doubles ? Center::Around(center.high()).digest() : hasher.Finish());
}

TEST(Center, TakesFractionsExactly) {
  gmp_randclass random(gmp_randinit_default);
  const std::vector<int> sizes = {2, 30, 52, 53, 54, 63, 64, 65, 128, 200, 900, 1200};
  std::vector<Rational> all;
  for (const int above : sizes) {
    for (const int below : sizes) {
      for (int i = 0; i < 8; ++i) {
        all.emplace_back((i % 2 * 2 - 1) * Integer(random.get_z_bits(above)), random.get_z_bits(below) + 1);
        ExpectFractions({all.back(), 0.5});
      }
    }
  }
  all.insert(all.end(), {Rational(1, PowerOfTwo(20000) + 1), INT64_MIN, 0, 0});
  ExpectFractions(all);
}

TEST(Center, RoundsFractionsAtTheTiesOfBothDoubles) {
  for (const int bits : {53, 107, 110, 122, 123, 124, 125, 126, 200}) {
    for (const Integer& edge : EdgesAt(bits)) {
      for (const Rational& beside : {Rational(), Rational(1, 3), Rational(-1, PowerOfTwo(90))}) {
        for (const int shift : {0, 1, 70, 400, 1100})
          ExpectFractions({Rational((edge + beside.mpq()) / PowerOfTwo(shift)), 0.5});
      }
    }
  }
  // The second double is at a tie, with ever fewer bits of the quotient left below it.
  for (int gap = 54; gap < 80; ++gap) {
    for (const int tie : {1, 3}) {
      for (const int side : {-1, 1}) {
        const mpq_class rest = (PowerOfTwo(53) + tie + mpq_class(side, 3000001)) / PowerOfTwo(53 + gap);
        ExpectFractions({Rational(1 + rest), Rational(-1 - rest)});
      }
    }
  }
}

TEST(Center, TakesReducedFractions) {
  CenterFractions fractions;
  fractions.AppendReduced(INT64_MIN, 3);
  fractions.AppendReduced(-5, INT64_MAX);
  ExpectRefusal<InvalidArgument>([&] { fractions.AppendReduced(1, 0); }, "denominator");
  EXPECT_EQ(Center::Around(fractions).digest(),
            Center::Around(std::vector{Rational(INT64_MIN, 3), Rational(-5, INT64_MAX)}).digest());
  fractions.Append(Rational(PowerOfTwo(4098), 3));
  ExpectRefusal<OutOfRange>([&] { Center::Around(fractions); }, "2^4096");
}

TEST(Center, GivesTheFloorAtAnyFixedPoint) {
  const std::vector<double> doubles = {0,       -1,   0.1, -0.1, 0x1p-1074, -0x1p-1074, 0x1.fffffffffffffp62,
                                       -0x1p63, 1e300};
  const std::vector<Rational> fractions = {Rational(1, 3), Rational(-PowerOfTwo(300), 7), 0};
  for (const Center& center : {Center::Around(doubles), Center::Around(std::span(doubles).first(8)),
                               Center::Around(std::span(doubles).last(3)), Center::Around(fractions)}) {
    for (const long bits : {0, 1, 64, 96, 200, 1100}) {
      IntegerVector scratch;
      const auto [values, fraction_bits, is_exact] = center.ToFixedPoint(bits, scratch);
      ASSERT_TRUE(is_exact ? fraction_bits == 0 : fraction_bits >= bits);
      for (size_t i = 0; i < values->size(); ++i) {
        ASSERT_EQ((*values)[i], Rational(center[i].mpq() << fraction_bits).Floor());
        ASSERT_TRUE(!is_exact || center[i].IsInteger());
      }
    }
  }
}

TEST(Convert, TakesVectorsThroughFlintAtEveryWidth) {
  fmpz_poly_struct polynomials[2];
  for (fmpz_poly_struct& polynomial : polynomials) fmpz_poly_init(&polynomial);
  // Down again too, so that small values replace large ones.
  for (const int bits : {10, 61, 62, 63, 64, 127, 128, 300, 62, 10}) {
    std::vector<Integer> values = EdgesAt(bits);
    values.resize(128);
    ToFmpzPolys(IntegerVector(values), polynomials);
    ASSERT_EQ(FromFmpzPolys(polynomials, 64), values);
    IntegerVector back;
    FromFmpzPolys(polynomials, 64, back);
    ASSERT_EQ(back.ToIntegers(), values);
  }
  for (fmpz_poly_struct& polynomial : polynomials) fmpz_poly_clear(&polynomial);
}

// Each round refills the centers of the last, whichever form those took.
TEST(CosetBatch, GivesTheCentersOfSingleCosets) {
  constexpr size_t kHead = 70;
  constexpr int64_t kLastValues[] = {5, 0, -3, 32768, -32768, 40000, INT64_MAX, 1, 2, 3, 4, 6};
  Rng rng = Rng::FromSeed(1);
  internal::CosetBatch batch(kHead, 2 * kHead);
  for (int round = 0; round < 60; ++round) {
    std::vector<int64_t> heads((1 + rng() % internal::CosetBatch::kMaxCount) * kHead);
    for (size_t i = 0; i < heads.size(); ++i)
      heads[i] = i % kHead == kHead - 1 ? kLastValues[rng() % std::size(kLastValues)]
                                        : static_cast<int64_t>(rng() % 12289);
    const std::span<const Center> centers = batch.Assign(heads);
    ASSERT_EQ(centers.size() * kHead, heads.size());
    for (size_t i = 0; i < centers.size(); ++i) {
      const Center single = Center::Coset(std::span(heads).subspan(i * kHead, kHead), 2 * kHead);
      EXPECT_EQ(centers[i].digest(), single.digest());
      EXPECT_EQ(centers[i].zero_from(), single.zero_from());
      EXPECT_TRUE(centers[i].is_coset());
      EXPECT_TRUE(std::ranges::equal(centers[i].high(), single.high()));
      EXPECT_TRUE(std::ranges::equal(centers[i].low(), single.low()));
    }
  }
}

}  // namespace
}  // namespace offcenter::testing
