// The gadget's coset sampler. Each of the 4 p-values is held to kFalseAlarmRate.
#include <cfenv>
#include <cmath>

#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/gadget/coset/fast_digits.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/gadget/fixtures.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter::testing {
namespace {

using internal::FastDigits;

struct Shape {
  int64_t q;
  int64_t base;
};

// Powers of the base and their neighbours, one group of digits or several, and bases past each fast step.
constexpr Shape kShapes[] = {{3, 2},
                             {TwoTo(30), 2},
                             {TwoTo(30) + 1, 2},
                             {TwoTo(30) - 1, 2},
                             {TwoTo(62), 2},
                             {TwoTo(62) - 57, 3},
                             {537824, 14},
                             {537825, 14},
                             {537823, 14},
                             {12289, 12288},
                             {TwoTo(60) + 1, TwoTo(20)},
                             {TwoTo(62), TwoTo(21) + 1},
                             {TwoTo(61) + 5, TwoTo(31)},
                             {TwoTo(62), TwoTo(62) - 1}};

GadgetCosetSampler AtLeast(Shape shape, const GadgetOptions& options = {}, int times = 1) {
  const Rational least = GadgetCosetSampler::LeastSigma(shape.q, shape.base, options);
  return {shape.q, shape.base, Width::Sigma(least.mpq() * times), options};
}

Numbers Values(int64_t q, size_t count) {
  Rng rng = Rng::FromSeed(q);
  Numbers values = ModularRing(1, q).Uniform(rng, count);
  std::ranges::copy(Numbers{0, q - 1, -1, INT64_MIN, INT64_MAX}, values.begin());
  return values;
}

IntegerVector Digits(const GadgetCosetSampler& sampler, const Numbers& values) {
  Rng rng = Rng::FromSeed(1);
  IntegerVector digits;
  sampler.Sample(values, rng, digits);
  return digits;
}

TEST(GadgetCoset, GivesDigitsOfEachValueAsArbDoes) {
  for (const Shape shape : kShapes) {
    const Numbers values = Values(shape.q, 6);
    const GadgetCosetSampler slow = AtLeast(shape, {.slow_route = true});
    const IntegerVector digits = Digits(slow, values);
    const size_t k = slow.digits();
    for (size_t c = 0; c < values.size(); ++c) {
      Integer sum;
      for (size_t i = k; i-- > 0;) sum = sum * shape.base + digits[c * k + i];
      EXPECT_EQ((sum - values[c]) % shape.q, 0);
    }
    EXPECT_EQ(Digits(AtLeast(shape), values), digits) << shape.q << " " << shape.base;
  }
}

// Enough draws that each kernel leaves some open, against the dynamic sampler on exact centers.
TEST(GadgetCoset, IsTheSameInEveryKernel) {
  const auto expect_same = [](Shape shape, const GadgetOptions& options, int times) {
    const GadgetCosetSampler sampler = AtLeast(shape, options, times);
    const Numbers values = Values(shape.q, 300 + 3000 / sampler.digits());
    const auto steps = internal::DigitSteps(Gadget(shape.q, shape.base).blocks()[0],
                                            internal::RationalVariance(sampler.width()));
    Rng rng = Rng::FromSeed(1);
    std::vector<Integer> digits;
    for (const int64_t value : values) {
      const int64_t residue = internal::Modulus(shape.q).Reduce(value);
      std::ranges::move(ExactDigits(steps, {&residue, 1}, rng, false), std::back_inserter(digits));
    }
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      EXPECT_TRUE(Digits(AtLeast(shape, options, times), values) == IntegerVector(digits))
          << shape.q << " " << shape.base << " " << times << " " << SimdName(simd);
    }
  };
  for (const Shape shape : kShapes) expect_same(shape, {}, 1);
  for (const int times : {50, 1000, 1 << 30}) expect_same({TwoTo(50) - 3, 5}, {}, times);
  for (const int exponent : {4, 28}) expect_same({12289, 2}, {.smoothing = Rational(1, TwoTo(exponent))}, 1);
}

// The words next to a step of the cdf, which seeded draws would hardly ever meet.
TEST(GadgetCoset, DecidesWordsAtABoundary) {
  const Gadget::Block gadget = Gadget(12289, 2).blocks()[0];
  const auto steps = internal::DigitSteps(gadget, 26);
  const Rng rng = Rng::FromSeed(1);
  const auto last_digit = [&](Simd simd, const std::vector<uint32_t>& words) {
    const ScopedSimd scope(simd);
    const FastDigits digits(gadget, steps, std::sqrt(26));
    FastDigits::State state(words.size());
    digits.Start(Numbers(words.size(), 5000), state);
    const double* z = nullptr;
    for (size_t step = 0; step < 3; ++step) {
      for (size_t c = 0; c < words.size(); ++c) state.leading[c] = step == 2 ? words[c] : 0x12345678;
      z = digits.Step(step, {rng, 0, 0}, state);
    }
    return std::vector(z, z + words.size());
  };
  for (uint32_t low = 20000; low < 0x80000000; low *= 3) {
    uint32_t below = low;
    uint32_t above = UINT32_MAX;
    const std::vector<double> draw = last_digit(Simd::kScalar, {low});
    while (above - below > 1) {
      const uint32_t middle = below + (above - below) / 2;
      (last_digit(Simd::kScalar, {middle}) == draw ? below : above) = middle;
    }
    std::vector<uint32_t> words;
    for (uint32_t gap = 1; gap < below / 4 && gap < 1U << 24; gap *= 2)
      words.insert(words.end(), {above - gap, below + gap});
    for (const Simd simd : SupportedSimd()) {
      const std::vector<double> draws = last_digit(simd, words);
      for (size_t i = 0; i < words.size(); ++i)
        EXPECT_EQ(draws[i], draw[0] + static_cast<double>(i % 2)) << words[i];
    }
  }
}

TEST(GadgetCoset, HasTheExactLaw) {
  constexpr int64_t kReach = 36;
  constexpr int64_t kSide = 2 * kReach + 1;
  for (const Shape shape : {Shape{8, 2}, Shape{7, 2}, Shape{5, 2}, Shape{10, 3}}) {
    const GadgetCosetSampler sampler = AtLeast(shape, {.smoothing = 0x1p-30});
    const double sigma = sampler.width().ApproximateSigma();
    std::vector<double> weights(kSide * kSide * kSide);
    for (int64_t cell = 0; cell < std::ssize(weights); ++cell) {
      const int64_t z[] = {cell % kSide - kReach, cell / kSide % kSide - kReach,
                           cell / kSide / kSide - kReach};
      if ((z[0] + shape.base * (z[1] + shape.base * z[2]) - 4) % shape.q != 0) continue;
      weights[cell] =
          std::exp(-static_cast<double>(z[0] * z[0] + z[1] * z[1] + z[2] * z[2]) / (2 * sigma * sigma));
    }
    const Numbers z = NumbersOf(Digits(sampler, Numbers(200000, 4)));
    std::vector<uint64_t> counts(weights.size());
    for (size_t i = 0; i < z.size(); i += 3)
      ++counts.at(z[i] + kReach + kSide * (z[i + 1] + kReach + kSide * (z[i + 2] + kReach)));
    EXPECT_GT(ChiSquarePValue(counts, weights), kFalseAlarmRate) << shape.q;
  }
}

TEST(GadgetCoset, DoesNotDependOnCallsOrTheRoundingMode) {
  const GadgetCosetSampler sampler = AtLeast({12289, 2});
  const Numbers values = Values(12289, 300);
  Rng rng = Rng::FromSeed(1);
  Numbers singly;
  std::fesetround(FE_UPWARD);
  for (const int64_t value : values)
    std::ranges::copy(NumbersOf(sampler.Sample(value, rng)), std::back_inserter(singly));
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(singly, NumbersOf(Digits(sampler, values)));
  EXPECT_LE(sampler.distance_log2(), -128);
}

TEST(GadgetCoset, RefusesWhatItCannotServe) {
  const Rational least = GadgetCosetSampler::LeastSigma(12289, 2);
  EXPECT_NEAR(least.ToDouble(), std::sqrt(5 * std::log(28 * 0x1p132) / 2) / M_PI, 5e-5);
  ExpectRefusal<InvalidArgument>(
      [&] { return GadgetCosetSampler(12289, 2, Width::Sigma(least.mpq() - mpq_class(1, 100000))); },
      "the least sigma is " + least.ToDecimal());
  ExpectRefusal<InvalidArgument>([] { return GadgetCosetSampler(12289, 12289, Width::Sigma(1e6)); },
                                 "base must be from 2");
  ExpectRefusal<InvalidArgument>([] { return GadgetCosetSampler(12289, 1, Width::Sigma(1e6)); },
                                 "base must be from 2");
  ExpectRefusal<InvalidArgument>([] { return GadgetCosetSampler(TwoTo(62) + 1, 2, Width::Sigma(9)); },
                                 "q must be");
  ExpectRefusal<InvalidArgument>([] { return GadgetCosetSampler(12289, 2, Width::Sigma(0x1p129)); }, "2^128");
}

}  // namespace
}  // namespace offcenter::testing
