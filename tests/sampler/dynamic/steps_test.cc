// Each fast step's interval against Arb's cdf, at the edges of the digits that the step has read.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/core/words.h"
#include "offcenter/sampler/quantile/cdf.h"
#include "offcenter/sampler/quantile/exact_step.h"
#include "offcenter/sampler/quantile/fine_step.h"
#include "offcenter/sampler/quantile/narrow_step.h"
#include "offcenter/sampler/quantile/query.h"
#include "offcenter/sampler/quantile/series_step.h"
#include "offcenter/sampler/quantile/sum_step.h"
#include "offcenter/sampler/quantile/wide_step.h"

namespace offcenter::internal::dynamic {
namespace {

constexpr long kBits = 128;

double Uniform(Rng& rng) { return static_cast<double>(rng() >> 11) * 0x1p-53; }

// Whether y = Q(p) + 1/2 is in middle ± radius for every p from digits/2^count to one unit above.
bool Encloses(const Width& width, const Integer& digits, int count, const mpq_class& middle, double radius) {
  const auto cdf = [&](double offset) { return Cdf(width, middle + offset - mpq_class(1, 2), kBits); };
  const Integer unit = Integer(1) << count;
  return arb_lt(cdf(-radius), Ball(Rational(digits, unit), kBits)) != 0 &&
         arb_gt(cdf(radius), Ball(Rational(digits + 1, unit), kBits)) != 0;
}

// The first and the last leading word of each segment in use, on either side of 1/2 by turns.
std::vector<uint32_t> SegmentEnds() {
  std::vector<uint32_t> words;
  for (size_t i = NormalTable::Index(NormalTable::kLeastN); i < NormalTable::kSize; ++i) {
    const double node = NormalTable::Node(i);
    const double half_width = std::ldexp(1, std::ilogb(node) - NormalTable::kSegmentBits - 1);
    const uint32_t flip = i % 2 == 0 ? 0 : UINT32_MAX;
    words.push_back(static_cast<uint32_t>(node - half_width) ^ flip);
    words.push_back(static_cast<uint32_t>(node + half_width - 1) ^ flip);
  }
  return words;
}

TEST(SeriesStep, EnclosesTheQuantile) {
  Rng rng = Rng::FromSeed(1);
  std::vector<uint32_t> words;
  std::vector<double> sigmas;
  for (const uint32_t word : SegmentEnds()) {
    words.insert(words.end(), 3, word);
    sigmas.insert(sigmas.end(), {words.size() % 4 == 0 ? 1 : std::exp2(4 * Uniform(rng)),
                                 std::exp2(31 * Uniform(rng)), 1e6});
  }
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const SeriesKernels& kernels = SeriesKernels::Active();
    // An odd size leaves a tail for the one-lane code.
    constexpr size_t kSize = 31;
    for (size_t start = 0; start < words.size(); start += kSize) {
      const size_t size = std::min(kSize, words.size() - start);
      double y[kSize];
      double radius[kSize];
      const auto* leading = reinterpret_cast<const uint8_t*>(&words[start]);
      kernels.enclose(*kernels.table, {&sigmas[start], 1, nullptr, leading, size}, y, radius);
      for (size_t i = 0; i < size; ++i) {
        ASSERT_TRUE(Encloses(Width::Sigma(sigmas[start + i]), words[start + i], 32, y[i], radius[i]))
            << SimdName(simd) << " sigma " << sigmas[start + i] << " word " << words[start + i];
      }
    }
  }
}

TEST(SeriesStep, DecidesExactlyWhenTheIntervalHoldsNoBoundary) {
  Rng rng = Rng::FromSeed(2);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const SeriesKernels& kernels = SeriesKernels::Active();
    for (int trial = 0; trial < 1000; ++trial) {
      const double sigma = std::exp2(16 * Uniform(rng));
      const auto word = static_cast<uint32_t>(rng());
      const auto* leading = reinterpret_cast<const uint8_t*>(&word);
      double y;
      double radius;
      kernels.enclose(*kernels.table, {&sigma, 1, nullptr, leading, 1}, &y, &radius);
      const auto decide = [&](double radii) {
        return kernels.decide_one(*kernels.table, sigma, 7.5 - y + radii * radius, leading);
      };
      ASSERT_EQ(decide(-1.01), 7);
      ASSERT_EQ(decide(-0.99), SeriesKernels::kOpen);
      ASSERT_EQ(decide(0.99), SeriesKernels::kOpen);
      ASSERT_EQ(decide(1.01), 8);
    }
  }
}

TEST(SeriesStep, LeavesOpenWhatItsBoundsDoNotCover) {
  struct Case {
    double sigma;
    double center;
    uint32_t word;
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr uint32_t kHalf = 1U << 31;
  const Case cases[] = {{0.9999, 0, kHalf},
                        {0, 0, kHalf},
                        {-2, 0, kHalf},
                        {NAN, 0, kHalf},
                        {kInfinity, 0, 1U << 30},
                        {0x1p31, 0, kHalf},
                        {1e300, 0, 1U << 30},
                        {2, NAN, kHalf},
                        {2, kInfinity, kHalf},
                        {2, -0x1.1p50, kHalf},
                        {2, 0, 0},
                        {2, 0, 2047},
                        {2, 0, ~2047U},
                        {2, 0, UINT32_MAX}};
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const SeriesKernels& kernels = SeriesKernels::Active();
    for (const Case& c : cases) {
      constexpr size_t kSize = 17;
      const std::vector<double> sigmas(kSize, c.sigma);
      const std::vector<double> centers(kSize, c.center);
      const std::vector<uint32_t> words(kSize, c.word);
      const auto* leading = reinterpret_cast<const uint8_t*>(words.data());
      int64_t out[kSize];
      uint32_t open[kSize];
      EXPECT_EQ(kernels.decide(*kernels.table, {sigmas.data(), 1, centers.data(), leading, kSize}, out, open),
                kSize)
          << c.sigma << " " << c.center << " " << c.word;
      EXPECT_EQ(kernels.decide_one(*kernels.table, c.sigma, c.center, leading), SeriesKernels::kOpen);
    }
  }
}

// The terms listed in fine_step.cc add up to less than half of the radius.
TEST(FineStep, EnclosesTheQuantile) {
  Rng rng = Rng::FromSeed(3);
  const NormalTable& table = NormalTable::Get();
  const std::vector<Simd> all = SupportedSimd();
  FineBatch batch{};
  // One vector and a lane of the tail.
  constexpr size_t kSize = 9;
  for (const uint32_t word : SegmentEnds()) {
    const ScopedSimd scope(all[rng() % all.size()]);
    const Width widths[] = {Width::S(std::exp2(3.33 + 20 * Uniform(rng))),
                            Width::S(std::exp2(20 + 39 * Uniform(rng))), Width::Sigma(0x1.fffffffffffffp63)};
    const uint64_t followings[] = {0, UINT64_MAX, rng()};
    for (const Width& width : widths) {
      // The radius is least near a node, which lies 1/65 or so from the ends.
      const uint32_t near = word < 1U << 31 ? word : ~word;
      const auto node = static_cast<uint32_t>(NormalTable::Node(NormalTable::Index(near)));
      const uint32_t leading =
          rng() % 2 == 0
              ? word
              : near + static_cast<uint32_t>((int64_t{node} - near) * static_cast<int64_t>(rng() % 9) / 8);
      const uint64_t following = followings[rng() % 3];
      const DoublePair sigma = SigmaOf(width);
      batch.sigma_high.fill(sigma.high);
      batch.sigma_low.fill(sigma.low);
      batch.leading.fill(leading);
      batch.following.fill(following);
      FineBatch::ActiveKernel()(table, kSize, batch);
      ASSERT_TRUE(Encloses(width, (Integer(leading) << 64) + following, 96,
                           mpq_class(batch.rest[0]) + batch.whole[0], batch.radius[0] / 2))
          << width.Describe() << " word " << leading << " then " << following;
      ASSERT_EQ(batch.rest[kSize - 1], batch.rest[0]);
      if (sigma.high >= FineInterval::kSigmaLimit) continue;
      const FineInterval y = FineInterval::Enclose(table, sigma, leading, following).value_or(FineInterval{});
      ASSERT_TRUE(y.whole == static_cast<int64_t>(batch.whole[0]) && y.rest == batch.rest[0] &&
                  y.radius == batch.radius[0]);
    }
  }
  EXPECT_FALSE(FineInterval::Enclose(table, {5, 0}, 2047, UINT64_MAX));
  EXPECT_FALSE(FineInterval::Enclose(table, {5, 0}, ~2047U, 0));
}

TEST(FineStep, DecidesExactlyWhenTheIntervalHoldsNoBoundary) {
  const FineInterval y{-10, 1.25, 0.125};
  EXPECT_EQ(y.Decide(0.124), -9);
  EXPECT_EQ(y.Decide(0.126), std::nullopt);
  EXPECT_EQ(y.Decide(0.374), std::nullopt);
  EXPECT_EQ(y.Decide(0.376), -8);
}

TEST(SumStep, EnclosesTheCdfAndDecidesOnlyClearOfIt) {
  Rng rng = Rng::FromSeed(4);
  std::vector<double> sigmas = {0.0999, 0.1, 1, std::nextafter(SummedCdf::kSigmaLimit, 0)};
  // The truncation is worst just before the reach grows.
  for (int reach = 3; reach <= 31; reach += 4) sigmas.push_back((reach - 1.5001) / 7.5);
  for (int i = 0; i < 20; ++i) sigmas.push_back(0.1 * std::pow(40, Uniform(rng)));
  for (const double sigma : sigmas) {
    for (const double center : {-0.5, 0.0, 0.5, Uniform(rng) - 0.5}) {
      const SummedCdf sum(sigma, center);
      for (int v = -sum.reach() - 1; v <= sum.reach(); ++v) {
        const double cdf = Cdf(Width::Sigma(sigma), v - mpq_class(center), 64).Nearest();
        ASSERT_NEAR(sum.At(v), cdf, SummedCdf::kError / 2) << sigma << " " << center << " " << v;
        const auto word = static_cast<uint32_t>(std::min(cdf * 0x1p32, 0x1p32 - 1));
        ASSERT_EQ(sum.Decide(word), std::nullopt) << sigma << " " << center << " " << v;
        if (cdf < 1e-6 || cdf > 1 - 1e-6) continue;
        ASSERT_EQ(sum.Decide(word - 2), v);
        ASSERT_EQ(sum.Decide(word + 2), v + 1);
      }
    }
  }
}

// At each step of the cdf the draw is open, and two words to either side it is decided.
TEST(NarrowStep, DecidesOnlyClearOfTheCdf) {
  Rng rng = Rng::FromSeed(5);
  std::vector<double> sigmas = {0.0999, 0.1, std::nextafter(1.0, 0)};
  for (int i = 0; i < 20; ++i) sigmas.push_back(0.1 * std::pow(10, Uniform(rng)));
  for (const double sigma : sigmas) {
    for (const double center : {-0.5, 0.0, 0.5, Uniform(rng) - 0.5, 0x1p50 - 0.25}) {
      std::vector<uint32_t> words;
      std::vector<int64_t> expected;
      const auto add = [&](double place, int64_t draw) {
        words.push_back(static_cast<uint32_t>(std::clamp(place, 0.0, 0x1p32 - 1)));
        expected.push_back(draw);
      };
      for (int64_t v = std::llround(center) - 9; v <= std::llround(center) + 9; ++v) {
        const double place = 0x1p32 * Cdf(Width::Sigma(sigma), v - mpq_class(center), 64).Nearest();
        // Half of the margin is to spare.
        for (const double shift : {-0.06, 0.0, 0.06}) add(place + shift, SeriesKernels::kOpen);
        if (place < 100 || place > 0x1p32 - 100) continue;
        add(place - 2, v);
        add(place + 2, v + 1);
      }
      const auto* leading = reinterpret_cast<const uint8_t*>(words.data());
      const std::vector<double> widths(words.size(), sigma);
      const std::vector<double> centers(words.size(), center);
      for (const Simd simd : SupportedSimd()) {
        const ScopedSimd scope(simd);
        std::vector<int64_t> out(words.size(), SeriesKernels::kOpen);
        DecideNarrow(0.0999, {widths.data(), 1, centers.data(), leading, out.size()}, out.data());
        ASSERT_EQ(out, expected) << SimdName(simd) << " " << sigma << " " << center;
      }
    }
  }
}

// The terms listed in wide_step.cc add up to 33. The words are aimed at the ends of the table's segments,
// where the guess is worst, and at the ends of each number of terms.
TEST(WideStep, EnclosesTheDeviation) {
  Rng rng = Rng::FromSeed(6);
  std::vector<uint32_t> words = SegmentEnds();
  for (int eighths = 1; eighths < 40; ++eighths) {
    words.push_back(static_cast<uint32_t>(0x1p31 * std::erfc(eighths / 8.0 / std::numbers::sqrt2)) + 2);
  }
  for (const size_t size : {2, 3, 4, 5, 8, 17, 65}) {
    const WideTable& table = WideTable::Get(size);
    ASSERT_EQ(table.words, size);
    const auto bits = static_cast<long>(64 * size);
    for (size_t i = words.size(); i > 0; i -= std::min(i, size < 5 ? 1 : size * size / 12)) {
      std::vector<uint64_t> digits(size + 1);
      const uint64_t fills[] = {0, UINT64_MAX, rng()};
      std::fill_n(digits.begin(), size, fills[rng() % 3]);
      digits[size - 1] = uint64_t{words[i - 1]} << 32 | digits[0] >> 32;
      std::vector<uint64_t> deviation(size);
      ASSERT_TRUE(WideDeviation(NormalTable::Get(), table, digits.data(), deviation.data())) << words[i - 1];
      Integer p;
      LoadWords(digits, p);
      const Integer unit = Integer(1) << bits;
      Ball error =
          NormalDeviation(Ball(Rational(std::min<Integer>(p, unit - p), unit), bits + 64), bits + 64);
      arb_mul_2exp_si(error, error, bits - WideTable::kIntegerBits);
      Integer found;
      LoadWords(deviation, found);
      arb_sub(error, error, Ball(found), 64);
      ASSERT_LT(std::max(error.UpperDouble(), -error.LowerDouble()), 33)
          << size << " words, from " << words[i - 1];
    }
  }
  std::vector<uint64_t> deviation(2);
  for (const uint64_t top : {uint64_t{0}, (uint64_t{2048} << 32) - 1, ~(uint64_t{2047} << 32), UINT64_MAX}) {
    const uint64_t digits[] = {0, top};
    EXPECT_FALSE(WideDeviation(NormalTable::Get(), WideTable::Get(2), digits, deviation.data()));
  }
}

TEST(Query, MantissaSigmaAndCenterAreAsAccurateAsTheySay) {
  gmp_randclass random(gmp_randinit_mt);
  const auto number = [&](int trial) {
    const Integer edge = Integer(1) << (64L * (trial % 11));
    return trial % 3 == 0   ? edge
           : trial % 3 == 1 ? Integer(2 * edge - 1)
                            : Integer(random.get_z_range(edge) + 1);
  };
  for (int trial = 0; trial < 33 * 33; ++trial) {
    const Rational value(number(trial / 33), number(trial % 33));
    std::vector<uint64_t> words(3 + trial % 4);
    const long bits = 64 * static_cast<long>(words.size() - 1);
    const long shift = bits - Mantissa(value, std::span(words).first(words.size() - 1));
    Integer mantissa;
    LoadWords(words, mantissa);
    ASSERT_EQ(mpz_sizeinbase(mantissa.get_mpz_t(), 2), bits);
    const mpq_class scaled = shift < 0 ? mpq_class(value.mpq() >> -shift) : mpq_class(value.mpq() << shift);
    ASSERT_LE(abs(scaled - mantissa), 2);

    const Width width = trial % 2 == 0 ? Width::Sigma(value) : Width::S(value);
    const DoublePair sigma = SigmaOf(width);
    ASSERT_LT(abs((mpq_class(sigma.high) + sigma.low) / SigmaBall(width, 200).Lower().mpq() - 1), 0x1p-100);

    const Rational center(value.mpq() * (trial % 2 == 0 ? 1 : -1));
    Integer whole;
    const double fraction = SplitCenter(center, whole);
    ASSERT_LE(std::fabs(fraction), 0.5);
    ASSERT_LE(abs(center.mpq() - whole - fraction), 0x1p-54);
  }
}

TEST(Query, ScaleOfSIsRight) {
  const DoublePair expected = NearestPair(SigmaBall(Width::S(1), 200));
  EXPECT_EQ(SigmaScale(Convention::kS).high, expected.high);
  EXPECT_EQ(SigmaScale(Convention::kS).low, expected.low);
}

}  // namespace
}  // namespace offcenter::internal::dynamic
