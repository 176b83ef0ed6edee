// Each table and estimate against the bound that it claims.
#include <gtest/gtest.h>

#include <array>
#include <cfenv>
#include <cmath>
#include <random>

#include "offcenter/sampler/cdt/double_cdf.h"
#include "offcenter/sampler/cdt/grid.h"
#include "offcenter/sampler/cdt/lookup.h"
#include "offcenter/sampler/cdt/taylor_table.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::cdt {
namespace {

constexpr double kSigmas[] = {0.1, 0.17, 0.5, 1, 3.2, 40, 1024};

mpq_class ExactCdf(double sigma, const Rational& t) { return Cdf(Width::Sigma(sigma), t, 90).Lower().mpq(); }

// Over random t, t midway between points of a grid of step 1/n, where a Taylor polynomial is at its worst,
// and t far outside.
double GreatestError(const Estimate& estimate, double sigma, int centers) {
  Rng rng = Rng::FromSeed(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  double greatest = 0;
  for (int i = 0; i < 150; ++i) {
    double t = (i % 3 == 0 ? 10 * sigma + 2 : sigma * std::min(2.0, 4 * sigma)) * uniform(rng) - 0.5;
    if (i % 2 == 0) t = (std::floor(t * centers) + 0.5) / centers;
    if (i < 2) t = i == 0 ? -1e9 : 1e9;
    greatest = std::max(greatest, std::abs(mpq_class(ExactCdf(sigma, t) - estimate.Cdf(t)).get_d()));
  }
  return greatest;
}

TEST(DoubleCdf, KeepsItsBound) {
  for (const double sigma : kSigmas) {
    const DoubleCdf estimate(Width::Sigma(sigma));
    EXPECT_LE(GreatestError(estimate, sigma, 1), estimate.error()) << sigma;
    EXPECT_LT(estimate.error(), 0x1p-35) << sigma;
  }
}

TEST(TaylorTable, KeepsItsBound) {
  for (const double sigma : kSigmas) {
    for (const auto& [density, degree] :
         {std::pair(1, 1), std::pair(3, 2), std::pair(5, 4), std::pair(11, 10)}) {
      if (sigma > 100 && degree > 4) continue;
      const auto centers = static_cast<int>(std::ceil(density / AnalyticRadius(sigma)));
      const TaylorTable estimate(Width::Sigma(sigma), centers, degree);
      EXPECT_LE(GreatestError(estimate, sigma, centers), estimate.error()) << sigma << " " << degree;
      EXPECT_LT(estimate.error(), std::pow(2 * density, -degree - 1) + 0x1p-42) << sigma << " " << degree;
    }
  }
}

TEST(Grid, EnclosesTheCdfWithinTwoUnits) {
  for (const double sigma : kSigmas) {
    const Grid grid(Width::Sigma(sigma), 3);
    for (int64_t v = -grid.reach(); v < grid.reach(); v += std::max<int64_t>(1, grid.reach() / 20)) {
      for (const int64_t row : {-5, 0, 1, 5}) {
        const mpq_class exact = ExactCdf(sigma, Rational(3 * v - row, 3)) << kFixedBits;
        EXPECT_TRUE(grid.Lower(v, {row, row}) <= exact && exact <= grid.Upper(v, {row, row}))
            << sigma << " " << v;
        EXPECT_EQ(grid.Upper(v, {row, row}) - grid.Lower(v, {row, row}), 2);
      }
    }
  }
}

TEST(Grid, TwinsLieOnEitherSideOfTheCenter) {
  const Grid grid(Width::Sigma(1), 12);
  const auto twins = [&](const Fraction& center) {
    return std::pair(grid.TwinsOf(center).below, grid.TwinsOf(center).above);
  };
  using Rows = std::pair<int64_t, int64_t>;
  EXPECT_EQ(twins(Fraction(0.25, 0)), Rows(3, 3));
  EXPECT_EQ(twins(Fraction(0.25, 0x1p-100)), Rows(3, 4));
  EXPECT_EQ(twins(Fraction(-0x1p-1074, 0)), Rows(-1, 0));
  EXPECT_EQ(twins(Fraction(0.999, 0.5)), Rows(17, 18));
  EXPECT_EQ(twins(Fraction(Rational(-1, 1000))), Rows(11, 12));
  EXPECT_EQ(twins(Fraction(Rational(mpq_class(1) >> 100))), Rows(0, 1));
}

TEST(Lookup, EdgesEncloseTheQuantile) {
  for (const double sigma : kSigmas) {
    const Lookup lookup(Width::Sigma(sigma), 2);
    EXPECT_LE(lookup.buckets().slack, 2) << sigma;
    for (int i = 1; i < 65536; i += i < 8 || i > 65527 || (i > 32760 && i < 32776) ? 1 : 455) {
      const int64_t edge = lookup.buckets().edges[i] - Buckets::kBias;
      EXPECT_LE(ExactCdf(sigma, Rational(edge, Buckets::kOne)) * 65536, i) << sigma;
      EXPECT_GE(ExactCdf(sigma, Rational(edge + lookup.buckets().slack, Buckets::kOne)) * 65536, i) << sigma;
    }
  }
}

// Arb is too slow for every edge. DoubleCdf is not, and has no part in building the table.
TEST(Lookup, NoEdgeContradictsTheDoubleCdf) {
  const Width width = Width::Sigma(2.25);
  const Lookup lookup(width, 2);
  const DoubleCdf cdf(width);
  for (int i = 1; i < 65536; ++i) {
    const auto edge = static_cast<double>(lookup.buckets().edges[i] - Buckets::kBias);
    ASSERT_LE(cdf.Cdf(edge / Buckets::kOne) - cdf.error(), i * 0x1p-16);
    ASSERT_GE(cdf.Cdf((edge + static_cast<double>(lookup.buckets().slack)) / Buckets::kOne) + cdf.error(),
              i * 0x1p-16);
  }
}

// For each bucket, center_of(low, high) makes a center from the table's bounds on Q. Checks each decided draw
// against those bounds, and returns how many are left.
template <typename CenterOf>
size_t LeftOfAllBuckets(const Lookup& lookup, double radius, CenterOf center_of) {
  constexpr size_t kSize = Lookup::kMaxBatch;
  const Buckets buckets = lookup.buckets();
  const auto bound = [&](size_t edge, int64_t slack) {
    return static_cast<long double>(buckets.edges[edge] + slack - Buckets::kBias) / Buckets::kOne;
  };
  size_t left = 0;
  for (size_t first = 0; first < 65536; first += kSize) {
    std::array<uint16_t, kSize> leading;
    std::array<double, kSize> centers;
    std::array<int64_t, kSize> out;
    std::array<uint16_t, kSize> undecided;
    for (size_t i = 0; i < kSize; ++i) {
      leading[i] = static_cast<uint16_t>(first + i);
      centers[i] = static_cast<double>(center_of(bound(first + i, 0), bound(first + i + 1, buckets.slack)));
    }
    const size_t count = lookup.Decide({reinterpret_cast<const uint8_t*>(leading.data()), centers.data(),
                                        out.data(), kSize, Buckets::Margin(radius)},
                                       undecided.data());
    left += count;
    for (size_t i = 0, next = 0; i < kSize; ++i) {
      // Without the center's whole part, a long double holds these sums.
      const double whole = std::floor(centers[i]);
      const auto draw = [&](long double q) { return std::floor(centers[i] - whole + q) + 1 + whole; };
      if (next < count && undecided[next] == i) {
        ++next;
      } else if (draw(bound(first + i, 0) - radius) != out[i] ||
                 draw(bound(first + i + 1, buckets.slack) + radius) != out[i]) {
        ADD_FAILURE() << "bucket " << first + i << " decided " << out[i] << " around " << centers[i];
        return left;
      }
    }
  }
  return left;
}

TEST(Lookup, NoBatchDecidesABucketThatReachesPastAStep) {
  for (const double sigma : {0.1, 0.6, 2.25, 8.0, 100.0}) {
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Lookup lookup(Width::Sigma(sigma), 2);
      if (sigma > 1 && sigma <= 8) {
        EXPECT_TRUE(lookup.sketch());
      }
      for (const auto& [mode, radius] :
           {std::pair(FE_TONEAREST, 0.0), std::pair(FE_UPWARD, 0x1p-9), std::pair(FE_DOWNWARD, 0.0)}) {
        SCOPED_TRACE(::testing::Message() << sigma << " " << SimdName(simd) << " " << mode);
        const double r = radius;
        std::fesetround(mode);
        EXPECT_EQ(LeftOfAllBuckets(lookup, r, [&](auto low, auto) { return r - low - 0x1p-30; }), 65536);
        EXPECT_EQ(LeftOfAllBuckets(lookup, r, [&](auto, auto high) { return 7 - r - high; }), 65536);
        EXPECT_LT(LeftOfAllBuckets(lookup, r, [](auto low, auto) { return 0.5 - low - 0x1p40; }),
                  2 + 2 * sigma + 1);
        std::fesetround(FE_TONEAREST);
      }
    }
  }
}

TEST(Lookup, ABatchLeavesCentersThatItCannotSplit) {
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const Lookup lookup(Width::Sigma(2), 2);
    for (const double center :
         {0x1p51 - 1, 0x1p51, -0x1p51, -0x1p51 - 1, -0x1.8p53, 1e300, -HUGE_VAL, std::nan("")}) {
      const size_t left = LeftOfAllBuckets(lookup, 0, [&](auto, auto) { return center; });
      EXPECT_TRUE(std::abs(center) <= 0x1p51 || left == 65536) << center;
    }
  }
}

}  // namespace
}  // namespace offcenter::internal::cdt
