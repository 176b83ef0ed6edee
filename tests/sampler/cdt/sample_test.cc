// Draws from a seeded source: the stream, the law, uncertain centers and refusals.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <thread>
#include <vector>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/quantile/quantile.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter {
namespace {

constexpr Resolver kResolvers[] = {Resolver::kTwin, Resolver::kLazy, Resolver::kTaylor};
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Of every magnitude, and around each limit of the lookup.
std::vector<double> MixedCenters(size_t count) {
  const double special[] = {
      0,      0.5,          -0x1p-60, 0x1p-1074,     0.999,      0x1p44,  -0x1p44 + 0.25,
      0x1p51, 0x1p51 - 0.5, -0x1p51,  -0x1p51 - 0.5, 0x1p52 + 1, -0x1p62, -0x1.8p53};
  Rng rng = Rng::FromSeed(7);
  std::vector<double> centers(count);
  for (double& center : centers) {
    const auto word = static_cast<int64_t>(rng());
    center = word % 5 == 0 ? special[rng() % std::size(special)]
                           : std::ldexp(word, -2 - static_cast<int>(rng() % 70));
  }
  return centers;
}

std::vector<int64_t> Draw(const Cdt& cdt, std::span<const double> centers, uint64_t seed = 1) {
  Rng rng = Rng::FromSeed(seed);
  std::vector<int64_t> out(centers.size());
  cdt.Sample(centers, rng, out);
  return out;
}

// The next draw's p, as docs/internals/stream.md defines it.
Probability NextP(Rng& rng, size_t bytes) {
  std::vector<uint8_t> digits(bytes, 0);
  rng.Side(rng.position()).Fill(std::span(digits).subspan(2));
  rng.Fill(std::span(digits).first(2));
  std::swap(digits[0], digits[1]);
  digits.push_back(0x80);
  return Probability::FromBytes(digits);
}

TEST(Sample, IsTheExactQuantileOfTheStreamsP) {
  const Width width = Width::Sigma(Rational(13, 10));
  const std::vector<double> centers = MixedCenters(1500);
  const std::vector<int64_t> out = Draw(TaylorCdt(width), centers);
  Rng rng = Rng::FromSeed(1);
  for (size_t i = 0; i < centers.size(); ++i) {
    ASSERT_EQ(internal::ExactQuantile(width, centers[i], NextP(rng, 18), out[i] - 1, out[i] + 1), out[i])
        << i;
  }
}

// The center is bisected until the draw flips within 2^-(L+8), where each digit of p, and its final 1,
// counts.
TEST(Sample, UsesExactlyTheDigitsThatTheSecurityAsks) {
  const Width width = Width::Sigma(1);
  for (const auto& [security, bytes] : {std::pair(40, 7), {48, 8}, {49, 9}, {128, 18}, {320, 42}}) {
    const Cdt cdt(internal::AsComponent(), Resolver::kLazy, width,
                  {.security = security, .centers = 4, .lookup_bytes = 1});
    Rng rng = Rng::FromSeed(security);
    rng.Seek(1001);
    const Probability p = NextP(rng, bytes);
    const Integer value = internal::ExactQuantile(width, 0, p);
    mpq_class low = 0;
    mpq_class step = 1;
    for (int i = 0; i < 8 * bytes + 8; ++i) {
      step /= 2;
      if (internal::IsBelowCdf(width, p, value - low - step)) low += step;
    }
    for (const int above : {0, 1}) {
      rng.Seek(1001);
      EXPECT_EQ(cdt.Sample(Rational(low + above * step), rng), value + above) << security;
    }
    rng.Seek(1001);
    EXPECT_EQ(cdt.SampleBetween(low - 0x1p-40, low, rng), value);
    rng.Seek(1001);
    EXPECT_EQ(cdt.SampleBetween(low, low + step, rng), std::nullopt);
    EXPECT_EQ(rng.position(), 1003);
  }
}

TEST(Sample, IsTheSameForEveryResolverTableAndKernel) {
  const Width width = Width::Sigma(6);
  const std::vector<double> centers = MixedCenters(30000);
  const std::vector<int64_t> expected = Draw(LazyCdt(width, {.centers = 1, .lookup_bytes = 0}), centers);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const Resolver resolver : kResolvers) {
      for (const int bytes : {0, 1, 2}) {
        EXPECT_EQ(Draw(Cdt(resolver, width, {.centers = 50, .lookup_bytes = bytes, .degree = 1}), centers),
                  expected);
      }
    }
  }
}

TEST(Sample, IsTheSameHoweverItIsCalled) {
  const LazyCdt cdt(Width::Sigma(100), {.centers = 4});
  const std::vector<double> centers = MixedCenters(20000);
  const std::vector<int64_t> expected = Draw(cdt, centers);
  Rng rng = Rng::FromSeed(1);
  std::vector<int64_t> out(centers.size());
  size_t done = 0;
  for (const size_t size : {0, 1, 2, 11, 12, 13, 63, 64, 65, 67, 68, 69, 1023, 1025, 5000}) {
    cdt.Sample(std::span(centers).subspan(done, size), rng, std::span(out).subspan(done, size));
    done += size;
  }
  for (; done < 15000; ++done) out[done] = cdt.Sample(centers[done], rng);
  for (; done < centers.size(); ++done) out[done] = cdt.Sample(Rational(centers[done]), rng).get_si();
  EXPECT_EQ(out, expected);
  EXPECT_EQ(rng.position(), 2 * centers.size());

  std::thread other([&] { out = Draw(cdt, centers); });
  EXPECT_EQ(Draw(cdt, centers), expected);
  other.join();
  EXPECT_EQ(out, expected);

  for (const Rational& center :
       {Rational(1, 3), Rational(-7, 3), Rational((Integer(1) << 62) + mpq_class(1, 7))}) {
    Rng many = Rng::FromSeed(2);
    Rng single = Rng::FromSeed(2);
    many.Seek(1);
    single.Seek(1);
    cdt.Sample(center, many, std::span(out).first(5000));
    for (size_t i = 0; i < 5000; ++i) ASSERT_EQ(cdt.Sample(center, single), out[i]);
  }
}

TEST(Sample, KeepsAnIntegerCenterExact) {
  const LazyCdt cdt(Width::Sigma(2));
  Rng rng = Rng::FromSeed(3);
  Rng same = Rng::FromSeed(3);
  for (const int64_t center : {int64_t{-5}, (int64_t{1} << 60) + 1}) {
    EXPECT_EQ(cdt.Sample(center, rng), center + cdt.Sample(0.0, same));
  }
}

// tests/model/cdt.py gives these too.
TEST(Sample, KeepsStreamVersion1) {
  const std::vector<double> centers(12, 0.25);
  EXPECT_EQ(Draw(LazyCdt(Width::Sigma(6)), centers),
            std::vector<int64_t>({6, -2, -1, 2, 1, 0, -16, 3, -5, 4, -4, -4}));
}

// 25 checks, each with a false-alarm rate of 10^-6.
TEST(Sample, HasTheGaussianLaw) {
  for (const double sigma : {0.1, 0.3, 1.3, 8.0, 1024.0}) {
    const TaylorCdt cdt(Width::Sigma(sigma));
    // At σ = 0.1 only the centers near 1/2 give more than one value.
    for (const double center : {0.999, -0x1p-60, 0.5 - 1.0 / 64, -12345.53}) {
      const std::vector<int64_t> samples = Draw(cdt, std::vector<double>(200000, center));
      EXPECT_GT(testing::GaussianPValue(samples, sigma, center), testing::kFalseAlarmRate)
          << sigma << " " << center;
    }
    const Integer base = Integer(1) << 70;
    const Rational center = base + mpq_class(1, 3);
    Rng rng = Rng::FromSeed(4);
    std::vector<int64_t> samples(30000);
    for (int64_t& sample : samples) sample = Integer(cdt.Sample(center, rng) - base).get_si();
    EXPECT_GT(testing::GaussianPValue(samples, sigma, 1.0 / 3), testing::kFalseAlarmRate) << sigma;
  }
}

// Within five standard deviations, a false-alarm rate of 10^-6 for each.
TEST(Sample, CountsTheShareOfEachStep) {
  constexpr size_t kDraws = 100000;
  std::vector<double> centers(kDraws);
  for (size_t i = 0; i < kDraws; ++i) centers[i] = (static_cast<double>(i) + 0.37) / kDraws;
  const auto count = [&](const Cdt& cdt) {
    Rng rng = Rng::FromSeed(5);
    std::vector<int64_t> out(kDraws);
    CdtCounters counters;
    cdt.Sample(std::span(centers).subspan(100), rng, std::span(out).subspan(100), &counters);
    for (size_t i = 0; i < 100; ++i) cdt.Sample(centers[i], rng, &counters);
    EXPECT_EQ(counters.draws(), kDraws);
    return counters;
  };
  const auto expect_share = [&](uint64_t seen, double share) {
    EXPECT_NEAR(static_cast<double>(seen), share * kDraws, 5 * std::sqrt(share * kDraws));
  };
  const Width width = Width::Sigma(6);
  expect_share(count(TwinCdt(width, {.centers = 256, .lookup_bytes = 0})).full_cdf, 1.0 / 256);
  expect_share(count(LazyCdt(width, {.centers = 16, .lookup_bytes = 0})).estimate, 1.0 / 16);
  expect_share(kDraws - count(LazyCdt(width, {.lookup_bytes = 1})).lookup, 0.129);
  expect_share(kDraws - count(TaylorCdt(width)).lookup, 0.0008);
}

TEST(SampleUncertain, FailsExactlyWhenTheEndsDiffer) {
  const Width width = Width::Sigma(2.25);
  Rng source = Rng::FromSeed(6);
  std::uniform_real_distribution<double> uniform(-1000, 1000);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const TaylorCdt cdt(width, {.centers = 16});
    for (const auto& [radius, size] : {std::pair(0.25, 1), {0.03, 5}, {0.01, 16}, {0x1p-11, 301}}) {
      int failures = 0;
      for (int round = 0; round < 100; ++round) {
        std::vector<double> centers(size);
        for (double& center : centers) center = uniform(source);
        Rng rng = Rng::FromSeed(round);
        Rng exact = Rng::FromSeed(round);
        std::vector<int64_t> out(size);
        const bool same = cdt.SampleUncertain(centers, radius, rng, out);
        bool expected = true;
        for (int i = 0; i < size; ++i) {
          const mpq_class center(centers[i]);
          const std::optional<Integer> value = cdt.SampleBetween(center - radius, center + radius, exact);
          expected &= value.has_value();
          ASSERT_TRUE(!value || *value == out[i]);
        }
        ASSERT_EQ(same, expected);
        ASSERT_EQ(rng.position(), exact.position());
        failures += same ? 0 : 1;
      }
      EXPECT_TRUE(failures > 0 && failures < 100);
    }
  }
}

// The two doubles around the center at which a draw flips.
TEST(SampleUncertain, TellsNeighbouringDoublesApart) {
  for (const Resolver resolver : kResolvers) {
    const Cdt cdt(resolver, Width::Sigma(2.25), {.centers = 16});
    const auto same = [&](double center, double radius) {
      Rng rng = Rng::FromSeed(8);
      int64_t out = 0;
      return cdt.SampleUncertain({&center, 1}, radius, rng, {&out, 1});
    };
    double low = 1;
    const int64_t value = Draw(cdt, {&low, 1}, 8)[0];
    for (int bit = 1; bit <= 52; ++bit) {
      const double next = low + std::ldexp(1, -bit);
      if (Draw(cdt, {&next, 1}, 8)[0] == value) low = next;
    }
    EXPECT_TRUE(same(low - 0x1p-30, 0x1p-30));
    EXPECT_FALSE(same(low - 0x1p-30, 0x1p-30 + 0x1p-52));
    EXPECT_TRUE(same(low + 0x1p-52 + 0x1p-30, 0x1p-30));
    EXPECT_FALSE(same(low + 0x1p-30, 0x1p-30));
    for (const double radius : {0.5, 1e9, kInfinity}) EXPECT_FALSE(same(-0.999, radius));
  }
}

TEST(Cdt, MeetsItsDistanceAndSize) {
  for (const double sigma : {0.1, 8.0, 1024.0}) {
    for (const int security : {40, 128, 320}) {
      const Cdt cdt(internal::AsComponent(), Resolver::kTwin, Width::Sigma(sigma),
                    {.security = security, .centers = 1, .lookup_bytes = 0});
      EXPECT_LE(cdt.distance_log2(), -security);
      EXPECT_GT(cdt.distance_log2(), -security - 16 + std::log2(8 * sigma));
    }
  }
  for (const Resolver resolver : kResolvers) EXPECT_LE(Cdt(resolver, Width::Sigma(8)).table_bytes(), 2000000);
}

TEST(Cdt, RefusesWidthsAndOptionsOutOfRange) {
  EXPECT_THROW(LazyCdt(Width::Sigma(0.0999)), OutOfRange);
  try {
    const LazyCdt cdt(Width::Sigma(1024.001));
    ADD_FAILURE();
  } catch (const OutOfRange& error) {
    EXPECT_NE(std::string(error.what()).find("use dynamic"), std::string::npos);
  }
  for (const CdtOptions& options :
       {CdtOptions{.security = 39}, CdtOptions{.security = 257}, CdtOptions{.centers = 0},
        CdtOptions{.centers = 8193}, CdtOptions{.lookup_bytes = -1}, CdtOptions{.lookup_bytes = 3},
        CdtOptions{.degree = 0}, CdtOptions{.degree = 11}}) {
    EXPECT_THROW(TaylorCdt(Width::Sigma(8), options), OutOfRange);
  }
  EXPECT_THROW(Cdt(internal::AsComponent(), Resolver::kLazy, Width::Sigma(8), {.security = 321}), OutOfRange);
}

TEST(Cdt, RefusesBadCentersInEveryLane) {
  Rng rng = Rng::FromSeed(9);
  std::vector<int64_t> out(19);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const LazyCdt cdt(Width::Sigma(2));
    for (const double bad : {kNan, -kNan, kInfinity, -kInfinity, 0x1p63, -1e300}) {
      EXPECT_THROW(cdt.Sample(bad, rng), InvalidArgument);
      for (size_t i = 0; i < out.size(); ++i) {
        std::vector<double> centers(out.size());
        centers[i] = bad;
        EXPECT_THROW(cdt.Sample(centers, rng, out), InvalidArgument);
      }
    }
  }
}

TEST(Cdt, RefusesWideResultsWrongLengthsAndBadBounds) {
  const LazyCdt cdt(Width::Sigma(2));
  Rng rng = Rng::FromSeed(9);
  std::vector<int64_t> out(100);
  EXPECT_THROW(cdt.Sample(std::vector<double>(100, -0x1p63), rng, out), OutOfRange);
  EXPECT_THROW(cdt.Sample(Rational(INT64_MAX), rng, out), OutOfRange);
  EXPECT_THROW(cdt.Sample(Rational(0x1p70), rng, out), OutOfRange);
  EXPECT_THROW(cdt.Sample(std::vector<double>(99), rng, out), InvalidArgument);
  EXPECT_THROW(cdt.Quantile(std::vector<double>(100), {}, out), InvalidArgument);
  EXPECT_THROW(cdt.Quantile(std::vector<Rational>(1), {}), InvalidArgument);
  EXPECT_THROW(cdt.SampleUncertain({}, -1, rng, {}), InvalidArgument);
  EXPECT_THROW(cdt.SampleUncertain({}, kNan, rng, {}), InvalidArgument);
  EXPECT_THROW(cdt.SampleBetween(1, 0, rng), InvalidArgument);
}

}  // namespace
}  // namespace offcenter
