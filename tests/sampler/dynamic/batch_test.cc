// SampleEach in each form of its arguments, against Arb alone.
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/tests/sampler/dynamic/reference.h"

namespace offcenter {
namespace {

using testing::DrawP;
using testing::IsQuantile;
using testing::Uniform;

Width Sigma(const char* text) { return Width::Sigma(Rational::Parse(text)); }

// Single draws, each of which Arb confirms.
std::vector<Integer> Confirmed(const std::vector<Width>& widths, const std::vector<Rational>& centers) {
  Rng rng = Rng::FromSeed(1);
  Rng model = Rng::FromSeed(1);
  std::vector<Integer> values;
  for (size_t i = 0; i < centers.size(); ++i) {
    const Width& width = widths[i % widths.size()];
    values.push_back(Dynamic().Sample(width, centers[i], rng));
    EXPECT_TRUE(IsQuantile(width, centers[i], DrawP(model, width), values[i]))
        << width.Describe() << ", draw " << i;
  }
  return values;
}

// Returns the last counters.
DynamicCounters ExpectDraws(const DynamicWidths& widths, const DynamicCenters& centers,
                            const std::vector<Integer>& expected, bool as_int64) {
  DynamicCounters counters;
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    Rng rng = Rng::FromSeed(1);
    IntegerVector out;
    counters = {};
    Dynamic().SampleEach(widths, centers, rng, expected.size(), out, &counters);
    EXPECT_EQ(out.ToIntegers(), expected) << SimdName(simd);
    EXPECT_EQ(out.words() == 1, out.FitsInt64());
    EXPECT_EQ(counters.draws(), expected.size());
    EXPECT_EQ(rng.position(), 4 * expected.size());
    if (!as_int64) continue;
    std::vector<int64_t> words(expected.size());
    rng.Seek(0);
    Dynamic().SampleEach(widths, centers, rng, words);
    EXPECT_EQ(std::vector<Integer>(words.begin(), words.end()), expected) << SimdName(simd);
  }
  return counters;
}

TEST(SampleEach, OneWidthServesEachFormOfCenters) {
  Rng rng = Rng::FromSeed(2);
  for (const char* text : {"1/10", "0.7", "1", "3.19", "1e8", "2^56.5", "2^61", "2^63.5", "2^84", "2^100",
                           "2^200", "2^512", "2^513", "2^1543"}) {
    SCOPED_TRACE(text);
    const Width width = Sigma(text);
    const bool as_int64 = width.CompareSigma(0x1p57) < 0;
    std::vector<Rational> thirds(width.CompareSigma(0x1p100) <= 0 ? 270 : 12);
    std::vector<double> near;
    for (size_t i = 0; i < thirds.size(); ++i) {
      thirds[i] = Rational(Integer(rng() >> 52) - 2000, 3);
      near.push_back(thirds[i].ToDouble() + (Uniform(rng) - 0.5) * 0x1p-5);
    }
    near[5] = NAN;
    thirds[5] = as_int64 ? Rational(Integer(1) << 62) : Rational(-(Integer(1) << 2000), 7);
    const std::vector<Integer> expected = Confirmed({width}, thirds);
    EXPECT_LE(ExpectDraws(width, thirds, expected, as_int64).exact, 1);
    // So large a radius leaves many draws open.
    ExpectDraws(width, DynamicCenters::Near(near, 0x1.01p-6, [&](size_t i) { return thirds[i]; }), expected,
                as_int64);
    near[5] = as_int64 ? -0x1.8p61 : 1e300;
    near[6] = 0x1p55 + 8;
    ExpectDraws(width, near, Confirmed({width}, {near.begin(), near.end()}), as_int64);
    ExpectDraws(width, thirds[5], Confirmed({width}, std::vector(9, thirds[5])), as_int64);
  }
}

TEST(SampleEach, EachDrawHasItsOwnWidth) {
  Rng rng = Rng::FromSeed(3);
  for (const double bits : {58, 130, 1024}) {
    std::vector<double> doubles(bits < 200 ? 300 : 30);
    for (double& width : doubles) width = 0.26 * std::exp2(bits * Uniform(rng));
    const Rational center(-7, 3);
    const std::vector<Rational> centers(doubles.size(), center);
    for (const bool is_s : {false, true}) {
      std::vector<Width> widths;
      widths.reserve(doubles.size());
      for (const double width : doubles) widths.push_back(is_s ? Width::S(width) : Width::Sigma(width));
      const std::vector<Integer> expected = Confirmed(widths, centers);
      ExpectDraws(is_s ? DynamicWidths::S(doubles) : DynamicWidths::Sigma(doubles), center, expected,
                  bits < 60);
      ExpectDraws(widths, centers, expected, bits < 60);
    }
  }
}

TEST(SampleEach, ReachesTheGreatestWidth) {
  const std::vector<Width> widths = {Sigma("2^4096"), Width::S(Rational(Integer(5) << 4095)),
                                     Sigma("2^3000.5")};
  const std::vector<Rational> centers = {0, Rational(1, 3), Integer(1) << 5000};
  EXPECT_EQ(ExpectDraws(widths, centers, Confirmed(widths, centers), false).fine, 3);
}

// The speed rests on this: few draws ask for an exact center, and none for Arb.
TEST(SampleEach, SeldomAsksForAnExactCenter) {
  for (const char* text : {"0.1", "3.19", "2^40", "2^100"}) {
    int asked = 0;
    const std::vector<double> near(5000, 1.0 / 3);
    const auto exact = [&](size_t /*i*/) { return ++asked, Rational(1, 3); };
    Rng rng = Rng::FromSeed(4);
    IntegerVector out;
    DynamicCounters counters;
    Dynamic().SampleEach(Sigma(text), DynamicCenters::Near(near, 0x1p-50, exact), rng, near.size(), out,
                         &counters);
    EXPECT_LE(asked, 2) << text;
    EXPECT_EQ(counters.exact, 0) << text;
  }
}

TEST(SampleEach, StopsAtItsFirstBadElement) {
  const Dynamic dynamic;
  std::vector<Width> widths(300, Sigma("0.5"));
  std::vector<Rational> centers(300, Rational(1, 3));
  const std::vector<Integer> expected = Confirmed(widths, centers);
  const auto expect_refusal = [&](const std::string& cause, auto call) {
    Rng rng = Rng::FromSeed(1);
    DynamicCounters counters;
    try {
      call(rng, &counters);
      ADD_FAILURE() << "no refusal for " << cause;
    } catch (const OutOfRange& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("element 260: " + cause)) << error.what();
    }
    EXPECT_EQ(rng.position(), 4 * 260);
    EXPECT_EQ(counters.draws(), 260);
  };
  centers[260] = INT64_MAX - 1;
  std::vector<int64_t> words(300);
  expect_refusal("draws at", [&](Rng& rng, DynamicCounters* counters) {
    dynamic.SampleEach(widths, centers, rng, words, counters);
  });
  EXPECT_TRUE(std::equal(words.begin(), words.begin() + 260, expected.begin()));
  for (const char* sigma : {"0.09999999999999999999999", "2^4096.001", "1e99999", "1e-99999"}) {
    widths[260] = Sigma(sigma);
    std::vector<Integer> integers(300);
    expect_refusal("sigma =", [&](Rng& rng, DynamicCounters* counters) {
      dynamic.Sample(widths, centers, rng, integers, counters);
    });
    EXPECT_TRUE(std::equal(integers.begin(), integers.begin() + 260, expected.begin()));
  }

  Rng rng = Rng::FromSeed(1);
  const std::vector<double> near(300);
  const auto exact = [](size_t /*i*/) { return Rational(0); };
  for (const double radius : {-1.0, double{NAN}, double{INFINITY}}) {
    EXPECT_THROW(dynamic.SampleEach(widths[0], DynamicCenters::Near(near, radius, exact), rng, words),
                 InvalidArgument);
  }
  EXPECT_THROW(dynamic.SampleEach(widths[0], near, rng, std::span(words).first(7)), InvalidArgument);
  EXPECT_EQ(rng.position(), 0);
}

// Only the last of a drawn p's digits, and the 1 after them, tell these two centers apart.
TEST(SampleEach, ReadsMoreDigitsAboveTwoToThe512) {
  for (const auto& [sigma, digits] :
       {std::pair("2^512", 800), {"2^512.001", 808}, {"2^520", 808}, {"2^520.5", 816}}) {
    const Width width = Sigma(sigma);
    Rng rng = Rng::FromSeed(5);
    const Probability p = DrawP(rng, width);
    ASSERT_EQ(p.bytes().size(), digits / 8 + 1);
    const Integer v = Dynamic().Quantile(width, 0, p);
    const auto cdf = [&](int t) { return internal::Cdf(width, v + t, 1200).Lower().mpq(); };
    // F is linear here, to far more digits than these.
    const mpq_class tie = (cdf(0) - p.ToRational().mpq()) / (cdf(0) - cdf(-1));
    const mpq_class gap = mpq_class(1) >> 330;
    for (const int side : {0, 1}) {
      rng.Seek(0);
      IntegerVector out;
      Dynamic().SampleEach(width, Rational(tie + (2 * side - 1) * gap), rng, 1, out);
      EXPECT_EQ(out[0], v + side) << sigma;
    }
  }
}

}  // namespace
}  // namespace offcenter
