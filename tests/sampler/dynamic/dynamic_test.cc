#include "offcenter/sampler/dynamic/dynamic.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <thread>
#include <vector>

#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/quantile.h"
#include "offcenter/tests/sampler/dynamic/reference.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter {
namespace {

using testing::DrawP;
using testing::IsQuantile;
using testing::Uniform;

struct Rows {
  void Add(const Width& width, const Rational& center, const Probability& p, const Integer& value) {
    widths.push_back(width);
    centers.push_back(center);
    ps.push_back(p);
    values.push_back(value);
  }

  // Singly and through the batch kernel, under each instruction set. Returns the last batch's counters.
  DynamicCounters Check() const {
    DynamicCounters counters;
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Dynamic dynamic;
      counters = {};
      const std::vector<Integer> batch = dynamic.Quantile(widths, centers, ps, &counters);
      EXPECT_EQ(counters.draws(), ps.size());
      int wrong = 0;
      for (size_t i = 0; i < ps.size() && wrong < 5; ++i) {
        const Integer single = dynamic.Quantile(widths[i], centers[i], ps[i]);
        if (single == values[i] && batch[i] == values[i]) continue;
        ++wrong;
        ADD_FAILURE() << SimdName(simd) << " row " << i << ", " << widths[i].Describe() << ": " << single
                      << " singly, " << batch[i] << " in a batch, not " << values[i];
      }
    }
    return counters;
  }

  std::vector<Width> widths;
  std::vector<Rational> centers;
  std::vector<Probability> ps;
  std::vector<Integer> values;
};

TEST(Dynamic, PassesTheKnownAnswers) {
  Rows rows;
  for (const char* path : {"tests/vectors/quantile_narrow.tsv", "tests/vectors/quantile_wide.tsv"}) {
    std::ifstream file(path);
    for (std::string sigma, center, p, value; file >> sigma >> center >> p >> value;) {
      rows.Add(Width::Sigma(Rational::Parse(sigma)), Rational::Parse(center), Probability::FromHex(p),
               Integer(value));
    }
  }
  ASSERT_EQ(rows.ps.size(), 1538 + 592);
  const DynamicCounters counters = rows.Check();
  for (const uint64_t count : {counters.series, counters.sum, counters.fine, counters.exact})
    EXPECT_GT(count, 50);
}

// p lies 2^-gap to either side of a step of the cdf, at widths on both sides of each hand-over.
TEST(Dynamic, IsRightBesideTheStepsOfTheCdf) {
  Rng rng = Rng::FromSeed(1);
  Rows rows;
  for (const char* text :
       {"0.1", "0.5", "0.99999999999999999999", "1", "1.3", "3.2", "3.99999999999999999999", "4", "1e6",
        "2^31", "2^50", "2^57", "2^58", "2^62", "2^64", "2^84", "2^100", "2^148", "2^512"}) {
    const Rational sigma = Rational::Parse(text);
    const int bits = std::max(0, std::ilogb(sigma.ToDouble()));
    for (const int gap : {12, 18, 24, 27, 30, 33, 36, 40, 44, 52, 60, 64, 70, 200}) {
      const Width width = gap % 4 == 0 ? Width::Sigma(sigma) : Width::S(sigma.mpq() * (bits == 512 ? 2 : 3));
      const Rational center(Integer(rng()) - Integer(rng()), 1000003);
      const Integer v = Rational(center.mpq() + sigma.mpq() * (6 * Uniform(rng) - 3) - 0.5).Floor();
      const mpq_class cdf = internal::Cdf(width, v - center.mpq(), 900).Lower().mpq();
      for (const int side : {-1, 1}) {
        const mpq_class p = cdf + (mpq_class(side) >> (gap + (bits > 20 ? bits - 20 : 0)));
        if (sgn(p * (1 - p)) <= 0) continue;
        const Integer digits = Rational(p << 800).Floor() + (Integer(1) << 800);
        const Probability probability = Probability::FromHex(digits.get_str(16).substr(1));
        rows.Add(width, center, probability, internal::ExactQuantile(width, center, probability));
      }
    }
  }
  ASSERT_GT(rows.ps.size(), 300);
  rows.Check();
}

TEST(Dynamic, SettlesTiesAndFarTails) {
  const Dynamic dynamic;
  for (const double sigma : {0.1, 1.3, 100.0, 1e12, 0x1p512}) {
    const Width width = Width::Sigma(sigma);
    EXPECT_EQ(dynamic.Quantile(width, 2.5, Probability::FromHex("8")), 3);
    for (const std::string& digits : {std::string(200, '0') + "8", std::string(200, 'f') + "8"}) {
      const Probability p = Probability::FromHex(digits);
      const Integer v = dynamic.Quantile(width, 0.3, p);
      EXPECT_TRUE(IsQuantile(width, 0.3, p, v)) << sigma;
      // These are the least and the greatest p that can be drawn.
      EXPECT_LT(abs(v - mpq_class(0.3)), 34 * mpq_class(sigma) + 1);
    }
  }
}

struct Arguments {
  // Widths from 0.26 to 2^54, half of them below 2^22, and centers up to 2^61.
  explicit Arguments(size_t count) {
    Rng rng = Rng::FromSeed(2);
    for (size_t i = 0; i < count; ++i) {
      widths.push_back(0.26 * std::exp2((i % 2 == 0 ? 24 : 56) * Uniform(rng)));
      centers.push_back((Uniform(rng) - 0.5) * std::exp2(i % 3 == 0 ? 62 * Uniform(rng) : 3));
    }
  }

  std::vector<double> widths;
  std::vector<double> centers;
};

TEST(Dynamic, DrawsInvertTheCdfHoweverTheyAreAskedFor) {
  constexpr size_t kCount = 3001;
  const Arguments in(kCount);
  for (const bool is_s : {false, true}) {
    std::vector<Width> widths;
    std::vector<int64_t> expected;
    Rng rng = Rng::FromSeed(3);
    Rng model = Rng::FromSeed(3);
    // The leading words are then unaligned, and straddle the source's buffers.
    rng.Seek(1);
    model.Seek(1);
    for (size_t i = 0; i < kCount; ++i) {
      widths.push_back(is_s ? Width::S(in.widths[i]) : Width::Sigma(in.widths[i]));
      const Integer v = Dynamic().Sample(widths[i], in.centers[i], rng);
      ASSERT_TRUE(IsQuantile(widths[i], in.centers[i], DrawP(model, widths[i]), v)) << i;
      expected.push_back(v.get_si());
    }
    std::vector<Integer> integers(kCount);
    rng.Seek(1);
    Dynamic().Sample(widths, std::vector<Rational>(in.centers.begin(), in.centers.end()), rng, integers);
    EXPECT_EQ(integers, std::vector<Integer>(expected.begin(), expected.end()));

    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Dynamic dynamic({.security = simd == Simd::kScalar ? kMinSecurity : kMaxSecurity});
      for (const size_t piece : {size_t{1}, size_t{7}, size_t{300}, kCount}) {
        std::vector<int64_t> out(kCount);
        DynamicCounters counters;
        rng.Seek(1);
        for (size_t i = 0; i < kCount; i += piece) {
          const size_t size = std::min(piece, kCount - i);
          const std::span<const double> w(&in.widths[i], size);
          const std::span<const double> c(&in.centers[i], size);
          if (size == 1) {
            out[i] = is_s ? dynamic.SampleS(w[0], c[0], rng, &counters)
                          : dynamic.SampleSigma(w[0], c[0], rng, &counters);
          } else if (is_s) {
            dynamic.SampleS(w, c, rng, {&out[i], size}, &counters);
          } else {
            dynamic.SampleSigma(w, c, rng, {&out[i], size}, &counters);
          }
        }
        EXPECT_EQ(out, expected) << SimdName(simd) << " in pieces of " << piece;
        EXPECT_EQ(counters.draws(), kCount);
        EXPECT_EQ(rng.position(), 1 + 4 * kCount);
      }
    }
  }
}

TEST(Dynamic, ManyDrawsAtOneWidthAreTheSingleDraws) {
  const Rational center = Rational::Parse("-300000000000000001/3");
  for (const char* s : {"0.3", "3.3", "1e8", "1e12", "2^58"}) {
    const Width width = Width::S(Rational::Parse(s));
    std::vector<Integer> expected(601);
    Rng rng = Rng::FromSeed(4);
    for (Integer& value : expected) value = Dynamic().Sample(width, center, rng);
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      std::vector<int64_t> words(expected.size());
      std::vector<Integer> integers(expected.size());
      DynamicCounters counters;
      rng.Seek(0);
      Dynamic().Sample(width, center, rng, words, &counters);
      rng.Seek(0);
      Dynamic().Sample(width, center, rng, integers, &counters);
      EXPECT_EQ(std::vector<Integer>(words.begin(), words.end()), expected) << s;
      EXPECT_EQ(integers, expected) << s;
      EXPECT_EQ(counters.draws(), 2 * expected.size());
    }
  }
}

TEST(Dynamic, IgnoresTheRoundingMode) {
  const Arguments in(3000);
  const auto draw = [&](int mode) {
    std::vector<int64_t> out(in.widths.size());
    Rng rng = Rng::FromSeed(11);
    std::fesetround(mode);
    Dynamic().SampleS(in.widths, in.centers, rng, out);
    DynamicCounters counters;
    Dynamic().Sample(Width::S(0x1p40), 0.25, rng, std::span(out).first(100), &counters);
    const int left = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(left, mode);
    EXPECT_EQ(counters.fine, 100);
    return out;
  };
  const std::vector<int64_t> expected = draw(FE_TONEAREST);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) EXPECT_EQ(draw(mode), expected) << mode;
}

// The center is moved so that a drawn p lies just beside a step, where only its last digits can tell.
TEST(Dynamic, ReadsTheLastDigitsOfADrawnP) {
  const Width width = Width::Sigma(0x1p500);
  Rng rng = Rng::FromSeed(5);
  const Probability p = DrawP(rng, width);
  const Integer v = Dynamic().Quantile(width, 0, p);
  mpq_class below = 0;
  mpq_class above = 1;
  for (int i = 0; i < 310; ++i) {
    const mpq_class middle = (below + above) / 2;
    (internal::IsBelowCdf(width, p, v - middle) ? below : above) = middle;
  }
  rng.Seek(0);
  EXPECT_EQ(Dynamic().Sample(width, below, rng), v);
  rng.Seek(0);
  EXPECT_EQ(Dynamic().Sample(width, above, rng), v + 1);
}

// Eight tests, each with the false-alarm rate kFalseAlarmRate. The widths are interleaved in one span.
TEST(Dynamic, FollowsTheExactLaw) {
  const double sigmas[] = {1.3, 3.2, 1.3, 0.1, 0.6, 1, 215, 1e6};
  const double centers[] = {0.3, 0.2, 1e17, 0.49, -0x1p-60, 0.999, -7.5, 0.25};
  constexpr size_t kEach = 100000;
  std::vector<double> all_sigmas;
  std::vector<double> all_centers;
  for (size_t i = 0; i < kEach; ++i) {
    all_sigmas.insert(all_sigmas.end(), std::begin(sigmas), std::end(sigmas));
    all_centers.insert(all_centers.end(), std::begin(centers), std::end(centers));
  }
  std::vector<int64_t> out(all_sigmas.size());
  Rng rng = Rng::FromSeed(6);
  Dynamic().SampleSigma(all_sigmas, all_centers, rng, out);
  for (size_t k = 0; k < std::size(sigmas); ++k) {
    const double whole = std::trunc(centers[k]);
    std::vector<int64_t> samples;
    for (size_t i = k; i < out.size(); i += std::size(sigmas))
      samples.push_back(out[i] - static_cast<int64_t>(whole));
    EXPECT_GT(testing::GaussianPValue(samples, sigmas[k], centers[k] - whole), testing::kFalseAlarmRate) << k;
  }
}

// The speed rests on these shares.
TEST(Dynamic, SeldomNeedsTheSlowSteps) {
  const auto count = [](double sigma) {
    std::vector<int64_t> out(20000);
    Rng rng = Rng::FromSeed(7);
    DynamicCounters counters;
    Dynamic().Sample(Width::Sigma(sigma), 0.3, rng, out, &counters);
    return counters;
  };
  EXPECT_GT(count(1.2).series, 19950);
  EXPECT_GT(count(1e6).series, 19880);
  EXPECT_EQ(count(0.5).sum, 20000);
  EXPECT_GT(count(0x1p50).fine, 19900);
}

TEST(Dynamic, ServesSeveralThreads) {
  const Arguments in(500);
  const Dynamic dynamic;
  std::vector<std::vector<int64_t>> outs(3, std::vector<int64_t>(in.widths.size()));
  const auto draw = [&](size_t i) {
    Rng rng = Rng::FromSeed(8);
    dynamic.SampleSigma(in.widths, in.centers, rng, outs[i]);
  };
  draw(0);
  std::thread other(draw, 1);
  draw(2);
  other.join();
  EXPECT_EQ(outs[1], outs[0]);
  EXPECT_EQ(outs[2], outs[0]);
}

template <typename Expected, typename Call>
void ExpectRefusal(const std::string& cause, Call call) {
  try {
    call();
    ADD_FAILURE() << "no refusal for " << cause;
  } catch (const Expected& error) {
    EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
  }
}

TEST(Dynamic, RefusesBadArgumentsAndTakesNothing) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Dynamic dynamic;
  Rng rng = Rng::FromSeed(9);
  std::vector<int64_t> out(2);
  ExpectRefusal<InvalidArgument>("sigma must be finite", [&] { dynamic.SampleSigma(NAN, 0, rng); });
  ExpectRefusal<InvalidArgument>("s must be finite", [&] { dynamic.SampleS(kInfinity, 0, rng); });
  ExpectRefusal<InvalidArgument>("center must be finite", [&] { dynamic.SampleSigma(2, NAN, rng); });
  ExpectRefusal<InvalidArgument>("center must be finite", [&] { dynamic.SampleSigma(2, -kInfinity, rng); });
  ExpectRefusal<InvalidArgument>("must be positive", [&] { dynamic.SampleSigma(0, 0, rng); });
  ExpectRefusal<InvalidArgument>("must be positive", [&] { dynamic.SampleS(-8, 0, rng); });
  ExpectRefusal<OutOfRange>("from 0.1 to 2^4096",
                            [&] { dynamic.SampleSigma(std::nextafter(0.1, 0), 0, rng); });
  ExpectRefusal<OutOfRange>("from 0.1 to 2^4096", [&] { dynamic.SampleS(0.25, 0, rng); });
  ExpectRefusal<OutOfRange>("int64", [&] { dynamic.SampleSigma(1e308, 0, rng); });
  ExpectRefusal<OutOfRange>("from 0.1 to 2^4096",
                            [&] { dynamic.Sample(Width::Sigma((Integer(1) << 4096) + 1), 0, rng); });
  ExpectRefusal<OutOfRange>("from 0.1 to 2^4096",
                            [&] { dynamic.Sample(Width::S(Rational::Parse("1e9999")), 0, rng); });
  ExpectRefusal<OutOfRange>("int64", [&] { dynamic.SampleSigma(0x1p58, 0, rng); });
  ExpectRefusal<OutOfRange>("int64", [&] { dynamic.SampleSigma(2, -0x1p63, rng); });
  ExpectRefusal<OutOfRange>("int64", [&] { dynamic.Sample(Width::Sigma(1), INT64_MAX - 34, rng, out); });
  ExpectRefusal<InvalidArgument>("one length", [&] { dynamic.SampleSigma({}, {}, rng, out); });
  ExpectRefusal<OutOfRange>("security", [] { Dynamic({.security = kMaxSecurity + 1}); });
  EXPECT_EQ(rng.position(), 0);

  EXPECT_EQ(dynamic.SampleSigma(0.1, 0x1p63 - 1024, rng), INT64_MAX - 1023);
  EXPECT_TRUE(Dynamic::FitsInt64(Width::Sigma(1), INT64_MAX - 35));
  EXPECT_LE(dynamic.distance_log2(), -kMaxSecurity);
}

TEST(Dynamic, StopsASpanAtItsFirstBadElement) {
  Arguments in(700);
  std::vector<int64_t> expected(700);
  std::vector<int64_t> out(700);
  Rng rng = Rng::FromSeed(10);
  Dynamic().SampleSigma(in.widths, in.centers, rng, expected);
  in.widths[301] = 0.01;
  in.centers[303] = NAN;
  rng.Seek(0);
  DynamicCounters counters;
  ExpectRefusal<OutOfRange>("element 301: sigma = 0.01",
                            [&] { Dynamic().SampleSigma(in.widths, in.centers, rng, out, &counters); });
  EXPECT_EQ(rng.position(), 4 * 301);
  EXPECT_EQ(counters.draws(), 301);
  EXPECT_TRUE(std::equal(out.begin(), out.begin() + 301, expected.begin()));
}

}  // namespace
}  // namespace offcenter
