#include "offcenter/sampler/ziggurat/ziggurat.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/ziggurat/height_check.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter {
namespace {

using internal::ziggurat::HeightCheck;
using internal::ziggurat::Partition;
using testing::GaussianPValue;
using testing::kFalseAlarmRate;

Width Sigma(const char* text) { return Width::Sigma(Rational::Parse(text)); }

std::vector<int64_t> Draws(const Ziggurat& ziggurat, size_t count) {
  Rng rng = Rng::FromSeed(1);
  std::vector<int64_t> draws(count);
  ziggurat.Sample(rng, draws);
  return draws;
}

// The digests come from tests/model/ziggurat.py.
TEST(Ziggurat, KeepsStreamVersion1) {
  struct Answer {
    const char* sigma;
    int rectangles;
    uint64_t digest;
  };
  const Answer answers[] = {
      {"0.3", 2, 662861865463148341},      {"0.7", 4096, 706265854964240013},
      {"3.33", 4096, 2131448378758046681}, {"10", 63, 995806642057840932},
      {"512", 4096, 1053364456975149742},  {"160000", 4096, 1296227538301500073},
      {"2^43", 4096, 554429398611966070},  {"2^49", 100, 893999377845139485},
      {"2^512", 16, 193476199032458996},
  };
  const Integer modulus = (Integer(1) << 61) - 1;
  for (const Answer& answer : answers) {
    Rng rng = Rng::FromSeed(1);
    std::vector<Integer> draws(3000);
    Ziggurat(Sigma(answer.sigma), {.rectangles = answer.rectangles}).SampleInteger(rng, draws);
    Integer digest = 0;
    for (const Integer& x : draws) digest = ((digest * 1000003 + x) % modulus + modulus) % modulus;
    EXPECT_EQ(digest, answer.digest) << answer.sigma;
  }
  EXPECT_EQ(Ziggurat(Sigma("3.33")).rectangles(), 4096);
}

TEST(Ziggurat, OutputIsTheSameForEachInstructionSetOptionAndSplit) {
  for (const char* sigma : {"0.3", "3.33", "1000", "5000", "2^30", "2^49"}) {
    for (const int rectangles : {2, 63, 4096}) {
      const Ziggurat plain(Sigma(sigma), {.rectangles = rectangles});
      Rng one_by_one = Rng::FromSeed(1);
      std::vector<int64_t> expected(5000);
      for (int64_t& x : expected) x = plain.SampleInteger(one_by_one).get_si();
      ASSERT_EQ(one_by_one.position(), expected.size() * plain.leading_bytes());
      for (const Simd simd : SupportedSimd()) {
        const ScopedSimd scope(simd);
        const Ziggurat ziggurat(Sigma(sigma), {.rectangles = rectangles,
                                               .straight_line = true,
                                               .precompute_rho = plain.width().CompareSigma(5000) <= 0});
        EXPECT_EQ(Draws(ziggurat, expected.size()), expected) << sigma << ", " << rectangles;
        Rng rng = Rng::FromSeed(1);
        std::vector<int64_t> draws;
        for (size_t size = 0; size < 90; ++size) {
          draws.push_back(ziggurat.Sample(rng));
          draws.resize(draws.size() + size);
          ziggurat.Sample(rng, std::span(draws).last(size));
        }
        EXPECT_TRUE(std::equal(draws.begin(), draws.end(), expected.begin())) << sigma << ", " << rectangles;
      }
    }
  }
}

// SampleInteger shares the kernels, so the reference is the definition: whole Integers, one trial at a time.
Integer ReferenceDraw(const Partition& partition, const HeightCheck& check, Rng& rng) {
  std::vector<uint8_t> trial(partition.layout().bytes);
  SideStream side = rng.Side(rng.position());
  for (rng.Fill(trial);; side.Fill(trial)) {
    const auto cell = partition.Locate(trial.data());
    if (!cell || !(partition.InCore(*cell) || check.Passes(trial.data(), *cell, side))) continue;
    Integer x;
    partition.layout().Value(trial.data(), cell->column, x);
    return x;
  }
}

// The widths put the column on each side of a word's edge, and the rectangles shift the offset by each bit.
TEST(Ziggurat, WideDrawsMatchTheDefinitionWordForWord) {
  std::vector<int> exponents = {200, 270, 330, 400, 1543, 4096, 8192};
  for (int exponent = 50; exponent < 160; exponent += 3) exponents.push_back(exponent);
  const int counts[] = {2, 4, 8, 16, 32, 64, 128, 256, 100, 3, 1000};
  IntegerVector draws;
  for (size_t i = 0; i < exponents.size(); ++i) {
    const Width width = Width::Sigma(Integer(Integer(1) << exponents[i]));
    const ZigguratOptions options = {.security = i % 2 == 0 ? 128 : 40,
                                     .rectangles = counts[i % std::size(counts)]};
    const Partition partition(width, options.security, *options.rectangles);
    const HeightCheck check(partition, false, false);
    Rng reference = Rng::FromSeed(i);
    std::vector<Integer> expected(600);
    for (Integer& x : expected) x = ReferenceDraw(partition, check, reference);
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Ziggurat ziggurat(internal::AsComponent{}, width, options);
      Rng rng = Rng::FromSeed(i);
      ziggurat.Sample(rng, expected.size(), draws);
      EXPECT_EQ(draws.words(), mpz_sizeinbase(ziggurat.max_magnitude().get_mpz_t(), 2) / 64 + 1);
      ASSERT_EQ(draws.ToIntegers(), expected) << exponents[i] << " " << SimdName(simd);
      EXPECT_EQ(rng.position(), reference.position());
      rng.Seek(0);
      const Integer center = -(Integer(1) << 127);
      ziggurat.Sample(center, rng, 20, draws);
      for (size_t j = 0; j < 20; ++j) ASSERT_EQ(draws[j], center + expected[j]);
      if (ziggurat.words() == 1) {
        EXPECT_EQ(ziggurat.Sample(rng), expected[20]);
      }
    }
  }
}

// With four rectangles most draws take the height test.
TEST(Ziggurat, PassesChiSquare) {
  for (const char* sigma : {"0.3", "1.3", "3.33", "215", "160000", "2^49"}) {
    for (const int rectangles : {4, 63, 4096}) {
      const Ziggurat ziggurat(Sigma(sigma), {.rectangles = rectangles});
      EXPECT_GT(GaussianPValue(Draws(ziggurat, 100000), ziggurat.width().ApproximateSigma(), 0),
                kFalseAlarmRate)
          << sigma << ", " << rectangles;
    }
  }
  const Width s = Width::S(8);
  EXPECT_GT(GaussianPValue(Draws(Ziggurat(s), 100000), s.ApproximateSigma(), 0), kFalseAlarmRate);
}

TEST(Ziggurat, HugeDrawsAreGaussianAtTheTopAndUniformBelow) {
  for (const int exponent : {50, 512, 8192}) {
    const Ziggurat ziggurat(internal::AsComponent{}, Width::Sigma(Integer(Integer(1) << exponent)),
                            {.security = 320, .rectangles = 16});
    Rng rng = Rng::FromSeed(2);
    std::vector<int64_t> tops(20000);
    std::vector<uint64_t> low_bytes(256);
    for (int64_t& top : tops) {
      const Integer x = ziggurat.SampleInteger(rng);
      top = Integer(x >> (exponent - 40)).get_si();
      ++low_bytes[mpz_fdiv_ui(x.get_mpz_t(), 256)];
    }
    EXPECT_GT(GaussianPValue(tops, 0x1p40, 0), kFalseAlarmRate) << exponent;
    EXPECT_GT(testing::ChiSquarePValue(low_bytes, std::vector<double>(256, 1)), kFalseAlarmRate) << exponent;
  }
}

TEST(Ziggurat, AddsCentersOfAnySize) {
  const Ziggurat ziggurat(Sigma("10"));
  const std::vector<int64_t> draws = Draws(ziggurat, 1202);
  Rng rng = Rng::FromSeed(1);
  const Integer huge = -(Integer(1) << 300);
  EXPECT_EQ(ziggurat.Sample(huge, rng), huge + draws[0]);
  EXPECT_EQ(ziggurat.Sample(7, rng), 7 + draws[1]);
  std::vector<int64_t> values(600);
  ziggurat.Sample(-5, rng, values);
  ziggurat.Sample(values, rng, values);
  for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], -5 + draws[2 + i] + draws[602 + i]);
}

TEST(Ziggurat, ReportsItsBounds) {
  const Ziggurat ziggurat(Sigma("10"), {.security = 64});
  EXPECT_EQ(ziggurat.distance_log2(), -64);
  EXPECT_EQ(ziggurat.max_magnitude(), 94);  // σ·√(2·65·ln 2) = 94.9
  EXPECT_LT(Ziggurat(internal::AsComponent{}, Sigma("2^49"), {.security = 320}).max_magnitude(), 0x1p54);
  EXPECT_LE(Ziggurat(Sigma("160000")).table_bytes(), 64000);
}

TEST(Ziggurat, FillsAMemoryBudget) {
  for (const bool precompute_rho : {false, true}) {
    for (const size_t budget : {1100, 2080, 10000}) {
      ZigguratOptions options = {.precompute_rho = precompute_rho};
      const Ziggurat ziggurat = Ziggurat::WithMemoryBudget(Sigma("10"), budget, options);
      EXPECT_LE(ziggurat.table_bytes(), budget);
      EXPECT_EQ(Ziggurat::WithMemoryBudget(Sigma("10"), ziggurat.table_bytes(), options).rectangles(),
                ziggurat.rectangles());
      options.rectangles = 2 * ziggurat.rectangles();
      EXPECT_GT(Ziggurat(Sigma("10"), options).table_bytes(), budget);
    }
  }
  EXPECT_EQ(Ziggurat::WithMemoryBudget(Sigma("10"), SIZE_MAX).rectangles(), Ziggurat::kDefaultRectangles);
  EXPECT_THROW(Ziggurat::WithMemoryBudget(Sigma("10"), 19), OutOfRange);
  EXPECT_THROW(Ziggurat::WithMemoryBudget(Sigma("1000"), 64000, {.precompute_rho = true}), OutOfRange);
}

TEST(Ziggurat, RefusesParametersPastItsLimits) {
  for (const char* sigma : {"0.29", "1e-99999", "2^4096.001", "1e99999"}) {
    EXPECT_THROW(Ziggurat{Sigma(sigma)}, OutOfRange) << sigma;
  }
  EXPECT_THROW(Ziggurat(internal::AsComponent{}, Sigma("2^8193"), {}), OutOfRange);
  for (const int rectangles : {-1, 0, 1, 65537}) {
    EXPECT_THROW(Ziggurat(Sigma("3"), {.rectangles = rectangles}), OutOfRange);
  }
  for (const int security : {39, 257}) EXPECT_THROW(Ziggurat(Sigma("3"), {.security = security}), OutOfRange);
  EXPECT_THROW(Ziggurat(Sigma("262145"), {.precompute_rho = true}), OutOfRange);
}

TEST(Ziggurat, RefusesFractionalCentersAndResultsThatWouldWrap) {
  Rng rng = Rng::FromSeed(1);
  std::vector<int64_t> out(100);
  const Ziggurat ziggurat(Sigma("10"));
  EXPECT_THROW(ziggurat.Sample(0.5, rng), InvalidArgument);
  EXPECT_THROW(ziggurat.Sample(0.5, rng, out), InvalidArgument);
  EXPECT_THROW(ziggurat.Sample(std::vector<int64_t>(99), rng, out), InvalidArgument);
  EXPECT_THROW(ziggurat.Sample(0x1p63, rng, out), OutOfRange);
  EXPECT_EQ(rng.position(), 0);
  EXPECT_THROW(ziggurat.Sample(INT64_MAX, rng, out), OutOfRange);
  EXPECT_THROW(ziggurat.Sample(std::vector<int64_t>(100, INT64_MIN), rng, out), OutOfRange);
  EXPECT_FALSE(Ziggurat(Width::Sigma(0x1p49 + 1)).fits_int64());
  EXPECT_EQ(Ziggurat(Sigma("2^59.2")).words(), 1);
  const Ziggurat wide(Sigma("2^59.3"));
  EXPECT_THROW(wide.Sample(rng), OutOfRange);
  EXPECT_THROW(wide.Sample(rng, out), OutOfRange);
}

}  // namespace
}  // namespace offcenter
