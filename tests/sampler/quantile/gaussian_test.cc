#include <gtest/gtest.h>

#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/probability.h"
#include "offcenter/sampler/quantile/quantile.h"
#include "offcenter/tests/sampler/quantile/known_quantiles.h"

namespace offcenter::internal {
namespace {

Width Sigma(const char* text) { return Width::Sigma(Rational::Parse(text)); }

TEST(Cdf, IsTightAndSymmetric) {
  for (const char* sigma : {"0.1", "0.5", "1.3", "3", "8", "1000", "2^70", "2^512", "2^2000"}) {
    for (const long precision : {64, 400}) {
      for (const double deviations : {0.0, 0.3, 2.7, 9.1, 21.0, 1e30}) {
        const Rational t = Sigma(sigma).value().mpq() * Rational(deviations).mpq() - mpq_class(1, 3);
        Ball sum = Cdf(Sigma(sigma), t, precision);
        arb_add(sum, sum, Cdf(Sigma(sigma), -1 - t.mpq(), precision), 2 * precision);
        EXPECT_TRUE(arb_contains_si(sum, 1)) << sigma << " " << deviations;
        EXPECT_LT(mag_cmp_2exp_si(arb_radref(sum), 4 - precision), 0) << sigma << " " << deviations;
      }
    }
  }
}

// With few terms the remainder bound is all that keeps the series honest.
TEST(Cdf, SeriesHoldsTheSumAtEveryLength) {
  for (const Width& width : {Sigma("0.4"), Sigma("1"), Sigma("5.5"), Width::S(100)}) {
    for (const double deviations : {-6.0, -1.1, 0.0, 0.7, 2.3}) {
      const Rational t = deviations * width.ApproximateSigma();
      const Ball sum = CdfBySum(width, t, 400);
      EXPECT_TRUE(arb_contains(CdfBySum(width, t, 10), sum));
      for (const long terms : {1, 2, 3, 8, 20}) {
        EXPECT_TRUE(arb_contains(CdfBySeries(width, t, terms, 300), sum)) << width.Describe() << " " << terms;
      }
    }
  }
}

TEST(ExactQuantile, GivesTheKnownAnswers) {
  for (const char* name : {"narrow", "wide"}) {
    const auto rows = testing::ReadKnownQuantiles(name);
    ASSERT_GT(rows.size(), 500);
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto& [sigma, center, p, value] = rows[i];
      const Width width = Width::Sigma(sigma);
      ASSERT_EQ(i % 16 == 0 ? ExactQuantile(width, center, p)
                            : ExactQuantile(width, center, p, value - 1, value + 1),
                value)
          << name << " row " << i + 1;
    }
  }
}

TEST(ExactQuantile, SettlesTheTieBySymmetry) {
  const Probability half = Probability::FromHex("8000");
  const mpq_class tiny = mpq_class(1) >> 50000;
  EXPECT_EQ(ExactQuantile(Sigma("2"), 0.5, half), 1);
  EXPECT_EQ(ExactQuantile(Sigma("2"), mpq_class(1, 2) - tiny, half), 0);
  EXPECT_EQ(ExactQuantile(Sigma("2"), 0.5, Probability::FromHex("7" + std::string(200, 'f'))), 0);
}

TEST(ExactQuantile, ReachesTheFarthestTails) {
  // At σ = 1, F(-106) = 2^-8106.4 and F(-107) = 2^-8260.1 lie around 2^-8192.
  EXPECT_EQ(ExactQuantile(Sigma("1"), 0, Probability::FromHex(std::string(2047, '0') + "1")), -106);
  EXPECT_EQ(ExactQuantile(Sigma("1"), 0, Probability::FromHex(std::string(2048, 'f'))), 106);
}

TEST(ExactQuantile, StopsAtThePrecisionCap) {
  // The secant method finds a t with F(t) within 2^-16800 of p.
  const Width width = Sigma("0.2");
  const Probability p = Probability::FromHex("9");
  mpq_class previous(-1, 2);
  mpq_class t(-49, 100);
  const auto error = [&](const mpq_class& at) -> mpq_class {
    return Cdf(width, at, 17000).Lower().mpq() - p.ToRational().mpq();
  };
  mpq_class previous_error = error(previous);
  for (mpq_class now = error(t); abs(now) > mpq_class(1) >> 16800; now = error(t)) {
    const Rational next = t - now * (t - previous) / (now - previous_error);
    previous = t;
    previous_error = now;
    t = Ball(next, 17000).Lower().mpq();
  }
  EXPECT_THROW(IsBelowCdf(width, p, t), PrecisionExhausted);
}

TEST(Probability, ReadsHexDigits) {
  EXPECT_EQ(Probability::FromHex("C").ToRational(), Rational(0.75));
  EXPECT_EQ(Probability::FromHex("001000").ToRational(), Rational(0x1p-12));
  EXPECT_EQ(Probability::FromHex("abc").LeadingWord(), 0xabc0000000000000);
  EXPECT_EQ(Probability::FromHex("0123456789abcdefff").LeadingWord(), 0x0123456789abcdef);
}

TEST(Probability, RefusesZeroMalformedAndOverlongText) {
  for (const char* text : {"", "0x8", "0.5", "-8", "8 ", "g"}) {
    EXPECT_THROW(Probability::FromHex(text), ParseError) << text;
  }
  EXPECT_THROW(Probability::FromHex("000"), InvalidArgument);
  EXPECT_THROW(Probability::FromHex(std::string(2049, '1')), OutOfRange);
}

}  // namespace
}  // namespace offcenter::internal
