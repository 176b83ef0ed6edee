#include "offcenter/sampler/quantile/law.h"

#include <gtest/gtest.h>
#include <mpfr.h>

#include <cmath>
#include <limits>

#include "offcenter/sampler/core/error.h"

namespace offcenter {
namespace {

// The oracle is MPFR at 1200 bits, which shares nothing with the series and sums under test.
using Function = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

mpq_class Apply(Function function, const mpq_class& x) {
  MPFR_DECL_INIT(value, 1200);
  mpfr_set_q(value, x.get_mpq_t(), MPFR_RNDN);
  function(value, value, MPFR_RNDN);
  mpq_class result;
  mpfr_get_q(result.get_mpq_t(), value);
  return result;
}

void ExpectClose(const Rational& got, const mpq_class& want, int bits) {
  EXPECT_LT(abs(got.mpq() - want), want >> bits)
      << got.ToDecimal(20) << " for " << Rational(want).ToDecimal(20);
}

TEST(Law, MatchesPlainSumsFarIntoBothTails) {
  for (const char* text : {"0.1", "0.5", "3.19", "9"}) {
    const mpq_class sigma = Rational::Parse(text).mpq();
    for (const mpq_class& center : {mpq_class(0), mpq_class(1, 2), mpq_class(-7, 3)}) {
      SCOPED_TRACE(std::string(text) + " around " + center.get_str());
      const GaussianLaw law(Width::Sigma(sigma), center);
      const int reach = static_cast<int>(52 * sigma.get_d()) + 5;
      std::vector<mpq_class> below = {0};  // below[i] weighs the values under i - reach
      for (int v = -reach; v <= reach; ++v) {
        below.emplace_back(below.back() +
                           Apply(mpfr_exp, -(v - center) * (v - center) / (2 * sigma * sigma)));
      }
      for (const double deviations : {-36.0, -9.0, -1.0, 0.0, 2.0, 11.0, 36.0}) {
        const int v = static_cast<int>(std::floor(center.get_d() + deviations * sigma.get_d()));
        const mpq_class cdf = below[v + reach + 1] / below.back();
        const mpq_class pmf = cdf - below[v + reach] / below.back();
        for (const int bits : {1, 400}) {
          ExpectClose(law.Pmf(v, bits), pmf, bits);
          ExpectClose(law.Cdf(v, bits), cdf, bits);
          ExpectClose(law.Tail(v, bits), 1 - cdf, bits);
        }
        EXPECT_EQ(law.Pmf(v), Rational(pmf).ToDouble());
        EXPECT_EQ(law.Cdf(v), Rational(cdf).ToDouble());
        EXPECT_EQ(law.Tail(v), Rational(1 - cdf).ToDouble());
      }
    }
  }
}

// From σ = 2^512 on, the law is the normal one to 1000 bits or more.
TEST(Law, MatchesTheNormalLawAtTheWidestSigma) {
  for (const int bits : {512, 4096}) {
    const Integer sigma = Integer(1) << bits;
    const Integer base = Integer(3) << 5000;
    const GaussianLaw law(Width::Sigma(sigma), Rational(base + mpq_class(1, 2)));
    const mpq_class root_two = Apply(mpfr_sqrt, 2);
    const mpq_class root_pi = Apply(mpfr_gamma, mpq_class(1, 2));
    for (const int k : {0, 1, 20, 100}) {
      const mpq_class tail = Apply(mpfr_erfc, k / root_two) / 2;
      ExpectClose(law.Tail(base + k * sigma, 300), tail, 300);
      ExpectClose(law.Cdf(base - k * sigma, 300), tail, 300);
      const mpq_class pmf = Apply(mpfr_exp, mpq_class(-k * k) / 2) / (sigma * root_two * root_pi);
      ExpectClose(law.Pmf(base + k * sigma, 300), pmf, 300);
      EXPECT_EQ(law.Pmf(base + k * sigma), Rational(pmf).ToDouble());
      EXPECT_EQ(law.Tail(base + k * sigma), Rational(tail).ToDouble());
    }
  }
}

// docs/internals/error-budget.md bounds a tail from t on by ρ(⌊t⌋). That ρ(t) would not do shows at σ = 0.1
// and c = 1/2.
TEST(Law, ATailIsBoundedAtTheIntegerBelowItsStart) {
  for (const double sigma : {0.1, 0.5, 3.0}) {
    for (const double center : {0.0, 0.001, 0.5, 0.999}) {
      const GaussianLaw law(Width::Sigma(sigma), center);
      for (int v = 1; v < 4; ++v) {
        const double k = std::floor(v - center);
        EXPECT_LE(law.Tail(v - 1), std::exp(-k * k / (2 * sigma * sigma)) * (1 + 1e-12));
      }
    }
  }
  EXPECT_EQ(GaussianLaw(Width::Sigma(0.1), 0.5).Tail(0), 0.5);
}

TEST(Law, TakesAWidthAsS) { ExpectClose(GaussianLaw(Width::S(100)).Pmf(0, 1000), mpq_class(1, 100), 1000); }

TEST(Law, DoublesUnderflowOnlyWhenTheyMust) {
  const GaussianLaw law(Width::Sigma(100));
  EXPECT_GT(law.Tail(3840), 0);
  EXPECT_LT(law.Tail(3840), std::numeric_limits<double>::min());
  const Integer far = Integer(1) << 5000;
  EXPECT_EQ(law.Pmf(far), 0);
  EXPECT_EQ(law.Cdf(-far), 0);
  EXPECT_EQ(law.Cdf(far), 1);
  EXPECT_EQ(law.Cdf(far, 64), Rational(1));
}

TEST(Law, RefusesPastItsLimits) {
  EXPECT_THROW(GaussianLaw(Width::Sigma(0.09)), OutOfRange);
  EXPECT_THROW(GaussianLaw(Width::Sigma(Integer(Integer(1) << 4097))), OutOfRange);
  const GaussianLaw law(Width::Sigma(1));
  EXPECT_THROW(law.Pmf(0, 0), OutOfRange);
  EXPECT_THROW(law.Cdf(0, GaussianLaw::kMaxBits + 1), OutOfRange);
  EXPECT_THROW(law.Pmf(151, 64), OutOfRange);
  EXPECT_THROW(law.Tail(150, 64), OutOfRange);
  EXPECT_GT(law.Cdf(-150, 64).mpq(), 0);
}

}  // namespace
}  // namespace offcenter
