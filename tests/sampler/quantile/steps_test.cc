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
#include "offcenter/sampler/quantile/ladder.h"
#include "offcenter/sampler/quantile/wide_step.h"

namespace offcenter::internal::quantile {
namespace {

constexpr long kBits = 128;

double Fraction(Rng& rng) { return static_cast<double>(rng() >> 11) * 0x1p-53; }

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

// The proof of CoarseNormal::kError: both ends of each cell, against the enclosure in doubles. The cells are
// shuffled, so that a vector mixes octaves.
TEST(CoarseStep, EnclosesTheQuantileInEveryCell) {
  constexpr size_t kBatch = SeriesBatch::kMaxSize;
  constexpr size_t kCells = size_t{CoarseNormal::kOctaves} << CoarseNormal::kCellBits;
  uint32_t inside[kBatch], ends[kBatch];
  float at_width[kBatch];
  double coarse[kBatch], coarse_radii[kBatch], fine[kBatch], fine_radii[kBatch];
  // At a large power of two the offset is σ·w with no rounding, so that part of the radius must be to spare.
  for (const auto& [sigma, spare] :
       {std::pair(0x1p20, 0x1p20 * CoarseNormal::kOffsetRounding), std::pair(1.01, 0.0)}) {
    const std::vector<double> widths(kBatch, sigma);
    const std::vector<float> floats(kBatch, static_cast<float>(sigma));
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Kernels& kernels = Kernels::Active();
      for (size_t first = 0; first < 2 * kCells; first += kBatch) {
        for (size_t i = 0; i < kBatch; ++i) {
          const size_t cell = (first + i) / 2 * 324031 % kCells;
          const size_t octave = cell >> CoarseNormal::kCellBits;
          const uint32_t start = (0x8000 + cell % 0x8000) << octave;
          // Rounding to a float brings in words from just below the cell.
          const uint32_t end = i % 2 == 0 ? start - (start >> 23) : start + (1U << octave) - 1;
          inside[i] = cell % 2 == 0 ? start : ~start;
          ends[i] = cell % 2 == 0 ? end : ~end;
        }
        kernels.enclose_coarsely(kernels.coarse, floats.data(), inside, kBatch, coarse, coarse_radii);
        const float radius = kernels.enclose_at_width(kernels.coarse, floats[0], inside, kBatch, at_width);
        kernels.enclose(*kernels.table, {widths.data(), 1, nullptr, reinterpret_cast<uint8_t*>(ends), kBatch},
                        fine, fine_radii);
        for (size_t i = 0; i < kBatch; ++i) {
          if (!(std::fabs(coarse[i] - fine[i]) + fine_radii[i] + spare < coarse_radii[i] &&
                std::fabs(coarse[i]) + coarse_radii[i] < sigma * CoarseNormal::kReach &&
                at_width[i] == coarse[i] && radius >= coarse_radii[i]))
            FAIL() << SimdName(simd) << " sigma " << sigma << " word " << ends[i];
        }
      }
    }
  }
}

TEST(CoarseStep, LeavesTheFarTailsOpenAndTakesTheMedian) {
  std::vector<uint32_t> words(Kernels::kFloatGroup, 0x7fffffff);
  words[1] = 0x80000000;
  for (uint32_t n = 0; n < 0x8000; ++n) words.insert(words.end(), {n, ~n});
  const std::vector<float> widths(words.size(), 2);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const Kernels& kernels = Kernels::Active();
    std::vector<double> y(words.size());
    std::vector<double> radii(words.size());
    kernels.enclose_coarsely(kernels.coarse, widths.data(), words.data(), words.size(), y.data(),
                             radii.data());
    EXPECT_LT(std::max(std::fabs(y[0]), std::fabs(y[1])), 2 * CoarseNormal::kError);
    for (size_t i = Kernels::kFloatGroup; i < words.size(); ++i)
      ASSERT_TRUE(std::isnan(y[i]) && std::isnan(radii[i]));
  }
}

TEST(SeriesStep, EnclosesTheQuantile) {
  Rng rng = Rng::FromSeed(1);
  std::vector<uint32_t> words;
  std::vector<double> sigmas;
  for (const uint32_t word : SegmentEnds()) {
    words.insert(words.end(), 3, word);
    sigmas.insert(sigmas.end(), {words.size() % 4 == 0 ? 1 : std::exp2(4 * Fraction(rng)),
                                 std::exp2(31 * Fraction(rng)), 1e6});
  }
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const Kernels& kernels = Kernels::Active();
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
    const Kernels& kernels = Kernels::Active();
    for (int trial = 0; trial < 1000; ++trial) {
      const double sigma = std::exp2(16 * Fraction(rng));
      const auto word = static_cast<uint32_t>(rng());
      const auto* leading = reinterpret_cast<const uint8_t*>(&word);
      double y;
      double radius;
      kernels.enclose(*kernels.table, {&sigma, 1, nullptr, leading, 1}, &y, &radius);
      const auto decide = [&](double radii) {
        return kernels.decide_one(*kernels.table, sigma, 7.5 - y + radii * radius, leading);
      };
      ASSERT_EQ(decide(-1.01), 7);
      ASSERT_EQ(decide(-0.99), Kernels::kOpen);
      ASSERT_EQ(decide(0.99), Kernels::kOpen);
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
    const Kernels& kernels = Kernels::Active();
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
      EXPECT_EQ(kernels.decide_one(*kernels.table, c.sigma, c.center, leading), Kernels::kOpen);
    }
  }
}

// The terms listed in fine_arithmetic-inl.h add up to less than half of the radius.
TEST(FineStep, EnclosesTheQuantile) {
  Rng rng = Rng::FromSeed(3);
  const NormalTable& table = NormalTable::Get();
  const std::vector<Simd> all = SupportedSimd();
  FineBatch batch{};
  // One vector and a lane of the tail.
  constexpr size_t kSize = 9;
  for (const uint32_t word : SegmentEnds()) {
    const ScopedSimd scope(all[rng() % all.size()]);
    const Width widths[] = {Width::S(std::exp2(3.33 + 20 * Fraction(rng))),
                            Width::S(std::exp2(20 + 39 * Fraction(rng))), Width::Sigma(0x1.fffffffffffffp63)};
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
      Kernels::Active().decide_fine(table, kSize, batch);
      ASSERT_TRUE(Encloses(width, (Integer(leading) << 64) + following, 96,
                           mpq_class(batch.rest[0]) + batch.whole[0], batch.radius[0] / 2))
          << width.Describe() << " word " << leading << " then " << following;
      ASSERT_EQ(batch.rest[kSize - 1], batch.rest[0]);
      if (sigma.high >= Kernels::kSettleLimit) continue;
      const Settled one = Kernels::Active().settle_fine(table, sigma, 0, leading, following);
      ASSERT_EQ(one.margin > 0, !std::isnan(batch.nearest[0]));
      if (one.margin <= 0) continue;
      ASSERT_EQ(one.value, static_cast<int64_t>(batch.whole[0]) + static_cast<int64_t>(batch.nearest[0]));
      ASSERT_EQ(one.margin, 0.5 - std::fabs(batch.rest[0] - batch.nearest[0]) - batch.radius[0]);
    }
  }
  EXPECT_EQ(Kernels::Active().settle_fine(table, {5, 0}, 0, 2047, UINT64_MAX).margin, 0);
  EXPECT_EQ(Kernels::Active().settle_fine(table, {5, 0}, 0, ~2047U, 0).margin, 0);
}

TEST(FineStep, DecidesExactlyWhenTheIntervalHoldsNoBoundary) {
  const Kernels& kernels = Kernels::Active();
  FineBatch batch{};
  batch.sigma_high[0] = 5;
  batch.leading[0] = 0x12345678;
  kernels.decide_fine(*kernels.table, 1, batch);
  const double below = std::floor(batch.rest[0]);
  const auto decide = [&](double radii) {
    const double center = below + 0.5 - batch.rest[0] + radii * batch.radius[0];
    const Settled settled = kernels.settle_fine(*kernels.table, {5, 0}, center, batch.leading[0], 0);
    return settled.margin > 0 ? std::optional<double>(settled.value) : std::nullopt;
  };
  EXPECT_EQ(decide(-1.01), batch.whole[0] + below);
  EXPECT_EQ(decide(-0.99), std::nullopt);
  EXPECT_EQ(decide(0.99), std::nullopt);
  EXPECT_EQ(decide(1.01), batch.whole[0] + below + 1);
}

TEST(SumStep, EnclosesTheCdfAndDecidesOnlyClearOfIt) {
  Rng rng = Rng::FromSeed(4);
  std::vector<double> sigmas = {0.0999, 0.1, 1, std::nextafter(SummedCdf::kSigmaLimit, 0)};
  // The truncation is worst just before the reach grows.
  for (int reach = 3; reach <= 31; reach += 4) sigmas.push_back((reach - 1.5001) / 7.5);
  for (int i = 0; i < 20; ++i) sigmas.push_back(0.1 * std::pow(40, Fraction(rng)));
  for (const double sigma : sigmas) {
    for (const double center : {-0.5, 0.0, 0.5, Fraction(rng) - 0.5}) {
      const SummedCdf sum(sigma, center);
      const auto decide = [&](uint32_t word) {
        const Settled settled = sum.Settle(word);
        return settled.margin > 0 ? std::optional(settled.value) : std::nullopt;
      };
      for (int v = -sum.reach() - 1; v <= sum.reach(); ++v) {
        const double cdf = Cdf(Width::Sigma(sigma), v - mpq_class(center), 64).Nearest();
        ASSERT_NEAR(sum.At(v), cdf, SummedCdf::kError / 2) << sigma << " " << center << " " << v;
        const auto word = static_cast<uint32_t>(std::min(cdf * 0x1p32, 0x1p32 - 1));
        ASSERT_EQ(decide(word), std::nullopt) << sigma << " " << center << " " << v;
        if (cdf < 1e-6 || cdf > 1 - 1e-6) continue;
        ASSERT_EQ(decide(word - 2), v);
        ASSERT_EQ(decide(word + 2), v + 1);
      }
    }
  }
}

// At each step of the cdf the draw is open, and two words to either side it is decided.
TEST(NarrowStep, DecidesOnlyClearOfTheCdf) {
  Rng rng = Rng::FromSeed(5);
  std::vector<double> sigmas = {0.0999, 0.1, std::nextafter(1.0, 0)};
  for (int i = 0; i < 20; ++i) sigmas.push_back(0.1 * std::pow(10, Fraction(rng)));
  for (const double sigma : sigmas) {
    for (const double center : {-0.5, 0.0, 0.5, Fraction(rng) - 0.5, 0x1p50 - 0.25}) {
      std::vector<uint32_t> words;
      std::vector<int64_t> expected;
      const auto add = [&](double place, int64_t draw) {
        words.push_back(static_cast<uint32_t>(std::clamp(place, 0.0, 0x1p32 - 1)));
        expected.push_back(draw);
      };
      for (int64_t v = std::llround(center) - 9; v <= std::llround(center) + 9; ++v) {
        const double place = 0x1p32 * Cdf(Width::Sigma(sigma), v - mpq_class(center), 64).Nearest();
        // Half of the margin is to spare.
        for (const double shift : {-0.06, 0.0, 0.06}) add(place + shift, Kernels::kOpen);
        if (place < 100 || place > 0x1p32 - 100) continue;
        add(place - 2, v);
        add(place + 2, v + 1);
      }
      const auto* leading = reinterpret_cast<const uint8_t*>(words.data());
      const std::vector<double> widths(words.size(), sigma);
      const std::vector<double> centers(words.size(), center);
      for (const Simd simd : SupportedSimd()) {
        const ScopedSimd scope(simd);
        std::vector<int64_t> out(words.size(), Kernels::kOpen);
        Kernels::Active().decide_narrow(0.0999, {widths.data(), 1, centers.data(), leading, out.size()},
                                        out.data());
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

TEST(Operands, MantissaSigmaAndCenterAreAsAccurateAsTheySay) {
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

TEST(Operands, ScaleOfSIsRight) {
  const DoublePair expected = NearestPair(SigmaBall(Width::S(1), 200));
  EXPECT_EQ(SigmaScale(Convention::kS).high, expected.high);
  EXPECT_EQ(SigmaScale(Convention::kS).low, expected.low);
}

}  // namespace
}  // namespace offcenter::internal::quantile
