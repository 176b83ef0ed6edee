// The samplers at chosen p, where each step can be aimed at.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/quantile.h"
#include "offcenter/tests/sampler/quantile/known_quantiles.h"

namespace offcenter {
namespace {

constexpr Resolver kResolvers[] = {Resolver::kTwin, Resolver::kLazy, Resolver::kTaylor};

struct Cases {
  std::vector<Rational> centers;
  std::vector<Probability> p;
  std::vector<Integer> values;

  void Add(const Rational& center, const Probability& probability, const Integer& value) {
    centers.push_back(center);
    p.push_back(probability);
    values.push_back(value);
  }
};

CdtCounters CheckSingly(const Cdt& cdt, const Cases& cases) {
  CdtCounters counters;
  for (size_t i = 0; i < cases.p.size(); ++i) {
    EXPECT_EQ(cdt.Quantile(cases.centers[i], cases.p[i], &counters), cases.values[i]) << "case " << i;
  }
  return counters;
}

// Through both batch entries. The one for doubles takes the centers that are doubles.
void CheckInBatches(const Cdt& cdt, const Cases& cases) {
  EXPECT_EQ(cdt.Quantile(cases.centers, cases.p), cases.values);
  std::vector<double> centers;
  std::vector<Probability> p;
  std::vector<int64_t> values;
  for (size_t i = 0; i < cases.p.size(); ++i) {
    if (cases.centers[i] != cases.centers[i].ToDouble()) continue;
    centers.push_back(cases.centers[i].ToDouble());
    p.push_back(cases.p[i]);
    values.push_back(cases.values[i].get_si());
  }
  std::vector<int64_t> out(p.size());
  cdt.Quantile(centers, p, out);
  EXPECT_EQ(out, values);
}

TEST(Quantile, GivesTheKnownAnswersWithEveryResolverLookupAndKernel) {
  std::map<mpq_class, Cases> by_sigma;
  const auto rows = testing::ReadKnownQuantiles("narrow");
  ASSERT_EQ(rows.size(), 1538);
  for (const auto& row : rows) by_sigma[row.sigma.mpq()].Add(row.center, row.p, row.value);
  for (const auto& [sigma, cases] : by_sigma) {
    for (const Resolver resolver : kResolvers) {
      for (const int lookup_bytes : {0, 1, 2}) {
        for (const Simd simd : SupportedSimd()) {
          SCOPED_TRACE(::testing::Message()
                       << "sigma " << sigma.get_d() << ", resolver " << static_cast<int>(resolver)
                       << ", lookup " << lookup_bytes << ", " << SimdName(simd));
          const ScopedSimd scope(simd);
          // The default number of centers once, and a number that is quick to build otherwise.
          const bool first = simd == Simd::kScalar;
          const std::optional<int> centers = first && lookup_bytes == 2 ? std::nullopt : std::optional(16);
          const Cdt cdt(resolver, Width::Sigma(sigma), {.centers = centers, .lookup_bytes = lookup_bytes});
          if (first) CheckSingly(cdt, cases);
          CheckInBatches(cdt, cases);
        }
      }
    }
  }
}

// A p with 320 digits near `value`.
Probability Near(const mpq_class& value) {
  const std::string digits = Rational(value << 320).Floor().get_str(16);
  return Probability::FromHex(std::string(80 - digits.size(), '0') + digits);
}

// Pairs of p that lie 2^-gap to either side of a step of the cdf. The centers fall all over a cell of the
// grid.
Cases Straddling(const Width& width, int gap, size_t pairs, double spread = 2) {
  Cases cases;
  Rng rng = Rng::FromSeed(gap);
  std::uniform_real_distribution<double> uniform(-1, 1);
  while (cases.p.size() < 2 * pairs) {
    const Rational center = 3 * uniform(rng);
    const Integer v = Rational(center.mpq() + spread * width.ApproximateSigma() * uniform(rng)).Floor();
    const mpq_class step = internal::Cdf(width, v - center.mpq(), 330).Lower().mpq();
    const mpq_class offset = mpq_class(1) >> gap;
    if (step < 4 * offset || 1 - step < 4 * offset) continue;
    cases.Add(center, Near(step - offset), v);
    cases.Add(center, Near(step + offset), v + 1);
  }
  return cases;
}

// Each case must be settled by the step that it aims at, from both sides, so a comparison that is reversed in
// any one step gives wrong values here.
TEST(Quantile, IsRightOnBothSidesInEachStep) {
  struct Aim {
    Resolver resolver;
    int gap;
    uint64_t CdtCounters::*step;
  };
  const Width width = Width::Sigma(Rational(13, 10));
  for (const auto& [resolver, gap, step] : {
           Aim{Resolver::kTwin, 6, &CdtCounters::tables},
           Aim{Resolver::kTwin, 30, &CdtCounters::full_cdf},
           Aim{Resolver::kTwin, 300, &CdtCounters::full_cdf},
           Aim{Resolver::kLazy, 38, &CdtCounters::estimate},
           Aim{Resolver::kLazy, 50, &CdtCounters::full_cdf},
           Aim{Resolver::kLazy, 300, &CdtCounters::full_cdf},
           Aim{Resolver::kTaylor, 34, &CdtCounters::estimate},
           Aim{Resolver::kTaylor, 40, &CdtCounters::full_cdf},
           Aim{Resolver::kTaylor, 300, &CdtCounters::full_cdf},
       }) {
    SCOPED_TRACE(::testing::Message() << "resolver " << static_cast<int>(resolver) << ", gap " << gap);
    const Cases cases = Straddling(width, gap, 50, gap == 6 ? 0.5 : 2);
    const CdtCounters counters = CheckSingly(Cdt(resolver, width, {.centers = 64, .lookup_bytes = 0}), cases);
    EXPECT_EQ(counters.*step, 100);
    EXPECT_EQ(counters.draws(), 100);
  }
}

TEST(Quantile, IsRightNearStepsForAnyKnobsAndAtTheEndsOfTheRange) {
  const CdtOptions coarse = {.centers = 1, .lookup_bytes = 1, .degree = 1};
  const CdtOptions odd = {.centers = 7, .lookup_bytes = 0, .degree = 10};
  for (const auto& [width, options] :
       {std::pair(Width::Sigma(Rational(1, 10)), CdtOptions()),
        std::pair(Width::Sigma(Rational(1, 10)), coarse), std::pair(Width::Sigma(0.5), odd),
        std::pair(Width::S(8), odd), std::pair(Width::S(8), coarse),
        std::pair(Width::Sigma(1024), CdtOptions{.centers = 1})}) {
    for (const Resolver resolver : {Resolver::kLazy, Resolver::kTaylor}) {
      const Cdt cdt(resolver, width, options);
      for (const int gap : {17, 24, 31, 38, 45, 52, 61, 62, 63, 64}) {
        SCOPED_TRACE(::testing::Message() << width.Describe() << ", gap " << gap);
        const Cases cases = Straddling(width, gap, 6);
        CheckSingly(cdt, cases);
        CheckInBatches(cdt, cases);
      }
    }
  }
}

// The two extreme p of a bucket, with centers that put the step of the cdf a hair to either side of them.
TEST(Quantile, IsRightAtTheEdgesOfBuckets) {
  const Width width = Width::Sigma(6);
  const Cdt reference = LazyCdt(width, {.centers = 16, .lookup_bytes = 0});
  for (const int bytes : {1, 2}) {
    const mpq_class length(1, 1 << (8 * bytes));
    Cases cases;
    for (int edge = 1; edge < 1 << (8 * bytes); edge += bytes == 1 ? 1 : 127) {
      for (const Probability& p : {Near(edge * length), Near(edge * length - (mpq_class(1) >> 80))}) {
        double low = 0;
        const Integer at_zero = reference.Quantile(0, p);
        for (int bit = 1; bit < 30; ++bit) {
          const double step = std::ldexp(1, -bit);
          if (reference.Quantile(low + step, p) == at_zero) low += step;
        }
        cases.Add(low, p, at_zero);
        cases.Add(low + 0x1p-29, p, at_zero + 1);
      }
    }
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const LazyCdt cdt(width, {.centers = 16, .lookup_bytes = bytes});
      CheckSingly(cdt, cases);
      CheckInBatches(cdt, cases);
    }
  }
}

TEST(Quantile, GoesBeyondTheTablesAndSettlesTheTie) {
  const Width width = Width::Sigma(2);
  Cases cases;
  for (const Rational& center : {Rational(0.5), Rational(-0x1p-1074), Rational(-7.5), Rational(1, 3)}) {
    for (const size_t length : {4, 15, 16, 17, 23, 24, 30, 200}) {
      for (const std::string& digits : {std::string(length, '0') + "1", std::string(length, 'f'),
                                        "7" + std::string(length, 'f'), std::string("8")}) {
        const Probability p = Probability::FromHex(digits);
        cases.Add(center, p, internal::ExactQuantile(width, center, p));
      }
    }
  }
  for (const Resolver resolver : kResolvers) {
    const Cdt cdt(resolver, width, {.centers = 16, .lookup_bytes = static_cast<int>(resolver)});
    CheckSingly(cdt, cases);
    CheckInBatches(cdt, cases);
    EXPECT_EQ(cdt.Quantile(0.5, Probability::FromHex("8")), 1);
  }
}

}  // namespace
}  // namespace offcenter
