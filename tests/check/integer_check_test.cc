// Every draw is seeded. A good file fails at the default rate for one seed in 10^6.
#include "offcenter/check/integer_check.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <functional>
#include <random>

#include "offcenter/check/bounds.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/tests/check/findings.h"

namespace offcenter {
namespace {

using testing::Failed;
using testing::Find;
using Verdict = CheckReport::Verdict;

constexpr size_t kMany = 2000000;

// Draws by weight(v) on [-60, 60], with no help from the library.
std::vector<int64_t> Draw(size_t count, const std::function<double(int)>& weight, uint64_t seed = 1) {
  std::vector<double> sums = {0};
  for (int v = -60; v <= 60; ++v) sums.push_back(sums.back() + weight(v));
  std::vector<int64_t> samples(count);
  std::mt19937_64 engine(seed);
  const double* sum = sums.data();
  for (int64_t& sample : samples) {
    const double u = static_cast<double>(engine() >> 11) * 0x1p-53 * sum[121];
    int index = 0;
    for (int step = 64; step > 0; step /= 2)
      index += index + step <= 120 && sum[index + step] <= u ? step : 0;
    sample = index - 60;
  }
  return samples;
}

double Rho(double x, double sigma) { return std::exp(-x * x / (2 * sigma * sigma)); }

std::vector<int64_t> Good(size_t count) {
  return Draw(count, [](int v) { return Rho(v, 6); });
}

CheckReport Check(const std::vector<int64_t>& samples, double sigma = 6, double center = 0) {
  IntegerCheck check(GaussianLaw(Width::Sigma(sigma), center));
  check.Add(samples);
  return check.Report();
}

TEST(IntegerCheck, PassesAGoodSampler) { EXPECT_EQ(Check(Good(kMany / 10)).verdict, Verdict::kPass); }

// At 3σ the value is too rare to move any moment.
TEST(IntegerCheck, NamesOneValueThatIsTooFrequent) {
  const CheckReport report = Check(Draw(kMany, [](int v) { return Rho(v, 6) * (v == 18 ? 1.4 : 1); }));
  EXPECT_TRUE(Failed(report, "worst value"));
  EXPECT_TRUE(Find(report, "worst value").detail.starts_with("18 occurs"));
  EXPECT_FALSE(Failed(report, "mean") || Failed(report, "variance"));
}

TEST(IntegerCheck, CatchesARoundedNormal) {
  const auto normal = [](double x) { return std::erf(x / (1.5 * std::sqrt(2))); };
  const CheckReport report =
      Check(Draw(kMany / 10, [&](int v) { return normal(v + 0.5) - normal(v - 0.5); }), 1.5);
  EXPECT_TRUE(Failed(report, "variance") && Failed(report, "chi-square"));
}

TEST(IntegerCheck, EachMomentCatchesItsOwnFault) {
  const std::pair<const char*, double (*)(double)> faults[] = {
      {"mean", [](double x) { return 0.05 * x; }},
      {"variance", [](double x) { return 0.03 * (x * x - 1); }},
      {"skewness", [](double x) { return 0.02 * x * (x * x - 3); }},
      {"kurtosis", [](double x) { return 0.01 * (x * x * (x * x - 6) + 3); }}};
  for (const auto& fault : faults) {
    const CheckReport report =
        Check(Draw(100000, [&](int v) { return Rho(v, 6) * std::max(0.0, 1 + fault.second(v / 6.0)); }));
    for (const auto& other : faults) EXPECT_EQ(Failed(report, other.first), &other == &fault) << fault.first;
  }
}

TEST(IntegerCheck, CatchesACutTailAndAnOutlier) {
  EXPECT_TRUE(Failed(Check(Draw(200000, [](int v) { return std::abs(v) < 21 ? Rho(v, 6) : 0; })), "tails"));
  std::vector<int64_t> samples = Good(1000);
  samples[500] = -54;
  EXPECT_TRUE(Failed(Check(samples), "extreme"));
  EXPECT_EQ(Check({INT64_MIN}).verdict, Verdict::kFail);
}

TEST(IntegerCheck, CatchesDependenceThatLeavesTheHistogramRight) {
  for (const size_t lag : {1, 8}) {
    std::vector<int64_t> samples = Good(50000);
    for (size_t i = lag; i < samples.size(); i += 5) samples[i] = -samples[i - lag];
    const CheckReport report = Check(samples);
    EXPECT_TRUE(Failed(report, "neighbours"));
    EXPECT_TRUE(Find(report, "neighbours").detail.ends_with(std::to_string(lag) + " apart"));
    EXPECT_FALSE(Failed(report, "chi-square"));
  }
}

TEST(IntegerCheck, CatchesBadLowBitsAndRepeatsAtALargeSigma) {
  const Integer center = Integer(1) << 300;
  const GaussianLaw law(Width::Sigma(0x1p100), center);
  const Dynamic sampler;
  Rng rng = Rng::FromHex("1");
  IntegerCheck good(law);
  IntegerCheck through_double = good;
  IntegerCheck stuck = good;
  IntegerCheck repeating = good;
  for (int i = 0; i < 1000; ++i) {
    Integer sample = sampler.Sample(law.width(), law.center(), rng);
    good.Add(sample);
    through_double.Add(center + Integer(Integer(sample - center).get_d()));
    for (int again = 0; again < (i == 500 ? 2 : 1); ++again) repeating.Add(sample);
    mpz_setbit(sample.get_mpz_t(), 70);
    stuck.Add(sample);
  }
  EXPECT_EQ(good.Report().verdict, Verdict::kPass);
  EXPECT_EQ(through_double.Report().conclusion, "the samples do not follow this law (low bits)");
  EXPECT_TRUE(Find(stuck.Report(), "low bits").detail.starts_with("bit 70 is set 1000 times"));
  EXPECT_TRUE(Failed(repeating.Report(), "neighbours"));
}

std::vector<int64_t> Around(double center, double sigma, size_t count, uint64_t seed = 1) {
  return Draw(
      count, [&](int v) { return Rho(v - center, sigma); }, seed);
}

std::vector<int64_t> Joined(std::vector<int64_t> first, const std::vector<int64_t>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

TEST(IntegerCheck, CatchesARunThatComesAgainAtAnyWidth) {
  for (const double sigma : {0.3, 1.0, 6.0}) {
    const std::vector<int64_t> good = Around(0.25, sigma, 150000);
    EXPECT_EQ(Check(good, sigma, 0.25).verdict, Verdict::kPass);
    const CheckReport report = Check(Joined(good, {good.begin() + 100, good.begin() + 2100}), sigma, 0.25);
    EXPECT_EQ(report.conclusion, "the samples do not follow this law (replay)") << sigma;
  }
}

TEST(IntegerCheck, CatchesCopiesInAnyOrder) {
  const std::vector<int64_t> good = Around(0, 3, 5000);
  std::vector<int64_t> thrice = Joined(Joined(good, good), good);
  std::ranges::shuffle(thrice, std::mt19937_64(1));
  const CheckReport::Finding finding = Find(Check(thrice, 3), "repeats");
  EXPECT_TRUE(finding.failed);
  EXPECT_EQ(finding.detail, "each sample occurs a multiple of 3 times");
}

TEST(IntegerCheck, CatchesACenterOrAWidthThatDrifts) {
  const std::string drift = "the samples do not follow this law (drift)";
  for (const double sigma : {0.6, 6.0}) {
    const double step = sigma / 20;
    const std::vector<int64_t> high = Around(step, sigma, 80000);
    const std::vector<int64_t> low = Around(-step, sigma, 80000, 2);
    EXPECT_EQ(Check(Joined(high, low), sigma).conclusion, drift);
    const std::vector<int64_t> wide = Around(0, sigma + step, 80000);
    EXPECT_EQ(Check(Joined(wide, Around(0, sigma - step, 80000, 2)), sigma).conclusion, drift);
    // Two threads that take turns, sample by sample or piece by piece.
    for (const size_t piece : {1, 3000}) {
      if (sigma < 1) continue;
      std::vector<int64_t> mixed;
      mixed.reserve(high.size());
      for (size_t i = 0; i < high.size(); ++i) mixed.push_back(i / piece % 2 == 0 ? high[i] : low[i]);
      EXPECT_TRUE(Failed(Check(mixed, sigma), "drift")) << piece;
    }
  }
}

TEST(IntegerCheck, TakesWidthsBeyondDoubles) {
  const Width width = Width::Sigma(Integer(Integer(1) << 4096));
  IntegerCheck good{GaussianLaw(width)};
  IntegerCheck narrow = good;
  IntegerCheck even = good;
  // The leading bits are a normal's, and the rest are uniform.
  gmp_randclass bits(gmp_randinit_mt);
  std::mt19937_64 engine(1);
  for (int i = 0; i < 300; ++i) {
    const Integer sample =
        (Integer(std::normal_distribution<>(0, 0x1p30)(engine)) << 4066) + bits.get_z_bits(4066);
    good.Add(sample);
    narrow.Add(sample / 2);
    even.Add(sample >> 1 << 1);
  }
  EXPECT_EQ(good.Report().verdict, Verdict::kPass);
  EXPECT_TRUE(Failed(narrow.Report(), "variance"));
  EXPECT_EQ(even.Report().conclusion, "the samples do not follow this law (low bits)");
}

TEST(IntegerCheck, SaysWhenThereAreTooFewSamples) {
  EXPECT_EQ(Check(Good(kLeastSamples - 1)).verdict, Verdict::kInconclusive);
  EXPECT_EQ(Check(Good(kLeastSamples)).verdict, Verdict::kPass);
  EXPECT_THROW(Check({}), InvalidArgument);
}

TEST(IntegerCheck, JudgesAnAllButCertainValue) {
  std::vector<int64_t> samples(1000, 7);
  EXPECT_EQ(Check(samples, 0.1, 7).verdict, Verdict::kPass);
  samples[3] = 8;
  EXPECT_EQ(Check(samples, 0.1, 7).verdict, Verdict::kFail);
}

TEST(IntegerCheck, KeepsItsFalseAlarmRate) {
  const Dynamic sampler;
  Rng rng = Rng::FromHex("2");
  const struct {
    double sigma;
    const char* center;
    int count;
  } cases[] = {
      {0.1, "0.47", 300}, {0.3, "0", 5}, {1.5, "1/3", 1000}, {6, "1e40", 100}, {0x1p200, "-1/3", 200}};
  for (const auto& [sigma, center, count] : cases) {
    const GaussianLaw law(Width::Sigma(sigma), Rational::Parse(center));
    const IntegerCheck fresh(law);
    SCOPED_TRACE(law.width().Describe());
    testing::ExpectFalseAlarmRate([&, size = count](double rate) {
      IntegerCheck check = fresh;
      for (int i = 0; i < size; ++i) {
        if (law.width().CompareSigma(1) > 0) {
          check.Add(sampler.Sample(law.width(), law.center(), rng));
          continue;
        }
        const double u = static_cast<double>(rng() >> 11) * 0x1p-53;
        Integer v = 0;
        while (law.Cdf(v) <= u) ++v;
        while (law.Cdf(v - 1) > u) --v;
        check.Add(v);
      }
      return check.Report(rate);
    });
  }
}

// Over all outcomes of 30 draws on three cells, no p-value may be below the exact chance of one as small.
TEST(Bounds, AreValidAndCloseForEveryOutcome) {
  constexpr uint64_t kDraws = 30;
  const std::vector<double> p = {0.69, 0.3, 0.01};
  const std::vector<double> scores = {-1, 0.5, 9};
  using Counts = const std::vector<uint64_t>&;
  const std::function<double(Counts)> tests[] = {[&](Counts k) {
                                                   return internal::Binomial(k[1], kDraws, {p[1], 1 - p[1]});
                                                 },
                                                 [&](Counts k) { return internal::TestCounts(k, p).log_p; },
                                                 [&](Counts k) { return internal::TestMean(k, p, scores); }};
  for (const auto& test : tests) {
    std::vector<std::pair<double, double>> outcomes;
    for (uint64_t a = 0; a <= kDraws; ++a) {
      for (uint64_t b = 0; a + b <= kDraws; ++b) {
        const std::vector<uint64_t> counts = {a, b, kDraws - a - b};
        double chance = std::tgamma(kDraws + 1);
        for (size_t i = 0; i < 3; ++i) {
          const auto k = static_cast<double>(counts[i]);
          chance *= std::pow(p[i], k) / std::tgamma(k + 1);
        }
        outcomes.emplace_back(std::exp(test(counts)), chance);
      }
    }
    std::ranges::sort(outcomes);
    double as_small = 0;
    for (const auto& [p_value, chance] : outcomes) {
      as_small += chance;
      EXPECT_LE(as_small, p_value * (1 + 1e-6));
      EXPECT_TRUE(as_small > 1e-9 || p_value < 1e-6) << p_value << " for " << as_small;
    }
  }
}

// The same for the tests of repeats, which are not close, with counts on both sides of Stirling's series.
TEST(Bounds, OnRepeatsAreValidForEveryOutcome) {
  constexpr uint64_t kDraws = 120;
  const double p[] = {0.69, 0.3, 0.01};
  std::vector<std::pair<double, double>> outcomes[2];
  for (uint64_t a = 0; a <= kDraws; ++a) {
    for (uint64_t b = 0; a + b <= kDraws; ++b) {
      const uint64_t counts[] = {a, b, kDraws - a - b};
      std::vector<internal::Tally> tallies;
      double log_chance = std::lgamma(kDraws + 1);
      for (size_t i = 0; i < 3; ++i) {
        const auto k = static_cast<double>(counts[i]);
        log_chance += k * std::log(p[i]) - std::lgamma(k + 1);
        if (counts[i] > 0) tallies.push_back({counts[i], std::log(p[i])});
      }
      outcomes[0].emplace_back(std::exp(internal::TestClumping(tallies)), std::exp(log_chance));
      outcomes[1].emplace_back(std::exp(internal::TestCopies(tallies).log_p), std::exp(log_chance));
    }
  }
  for (auto& of_one_test : outcomes) {
    std::ranges::sort(of_one_test);
    EXPECT_LT(of_one_test.front().first, 1e-100);
    double as_small = 0;
    for (const auto& [p_value, chance] : of_one_test) ASSERT_LE(as_small += chance, p_value * (1 + 1e-6));
  }
}

}  // namespace
}  // namespace offcenter
