// The constant-time samplers' results and refusals. tests/constant_time/lattices checks their timing.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/peikert/methods/constant_time/constant_time.h"
#include "offcenter/peikert/methods/rounding/perturb_and_round.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/peikert/refusal.h"
#include "offcenter/tests/support/allocations.h"

namespace offcenter::testing {
namespace {

using enum LatticeAlgorithm;

const LatticeOptions kConstantTime = {.constant_time = true};

NtruKey KeyOf(size_t degree, int64_t q, uint64_t seed = 1) {
  Rng rng = Rng::FromSeed(seed);
  return GenerateNtruKey(degree, q, rng);
}

// Each kind of center, and the largest that the limit allows.
std::vector<Center> CentersOf(size_t dimension, int bits) {
  std::mt19937_64 random(bits);
  const std::vector<int64_t> integers = RandomIntegers(dimension, bits, random);
  std::vector<Rational> thirds;
  std::vector<double> doubles;
  for (const int64_t value : integers) {
    thirds.emplace_back(value, 3);
    doubles.push_back(doubles.empty() ? 5e-324 : static_cast<double>(value) / 7);
  }
  return {Center(),
          Center::SecretAround(integers),
          Center::SecretCoset(std::vector<int64_t>(dimension, int64_t{1} << bits)),
          Center::SecretCoset(std::span(integers).first(dimension / 2), dimension),
          Center::Around(thirds),
          Center::Around(doubles)};
}

// Arb draws the first `count` centers, counted from the second.
void ExpectAsInArb(LatticeAlgorithm algorithm, const Basis& basis, const Rational& times_least,
                   LatticeOptions options, size_t count = 6) {
  SCOPED_TRACE(::testing::Message() << NameOf(algorithm) << " N=" << basis.degree() << " k=" << basis.rank()
                                    << " bits=" << options.center_bits);
  options.constant_time = true;
  const Width width =
      Width::Sigma(LatticeSampler::LeastSigma(algorithm, basis, options).mpq() * times_least.mpq());
  std::vector<Center> centers = CentersOf(basis.dimension(), options.center_bits);
  std::rotate(centers.begin(), centers.begin() + 1, centers.end());
  centers.resize(count);
  LatticeOptions in_arb = options;
  in_arb.extra_radius = 1;
  const LatticeSampler slow(algorithm, basis, width, in_arb);
  const Drawn expected = DrawEach(slow, centers);
  EXPECT_EQ(slow.slow_steps().ball_roundings, count);
  EXPECT_EQ(slow.fallback_log2(), 0);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    const LatticeSampler fast(algorithm, basis, width, options);
    const Drawn drawn = DrawEach(fast, centers);
    EXPECT_TRUE(drawn == expected) << SimdName(simd);
    EXPECT_EQ(drawn.vectors[0].words(), 1);
    EXPECT_EQ(fast.slow_steps().ball_roundings, 0);
    EXPECT_LE(fast.fallback_log2(), -40);
    if (!options.smoothing) {
      EXPECT_LE(fast.distance_log2(), -options.security);
    }
  }
}

TEST(ConstantTime, GivesWhatArbGives) {
  for (const LatticeAlgorithm algorithm : kAlgorithms) {
    ExpectAsInArb(algorithm, IntegerBasis(7, 2, -3, 5), 1, {.security = 40, .center_bits = 1});
    ExpectAsInArb(algorithm, IntegerBasis(7, 2, -3, 5), 2, {.security = 256, .center_bits = 60});
    ExpectAsInArb(algorithm, IntegerBasis(3, 0, 0, 4), 1, {.r = Width::S(100)});
    ExpectAsInArb(algorithm, RandomBasis(2, 3, 4), 1, {.center_bits = 15});
    ExpectAsInArb(algorithm, RandomRows(4, 2, 3, 40), 1, {.center_bits = 50});
    ExpectAsInArb(algorithm, RandomBasis(16, 1, 50), 1, {.center_bits = 62});
    ExpectAsInArb(algorithm, RandomBasis(4, 2, 4), 100, {.security = 256, .center_bits = 0});
    ExpectAsInArb(algorithm, RandomBasis(8, 1, 4), PowerOfTwo(44), {.security = 40});
  }
  ExpectAsInArb(kHybrid, RandomBasis(1, 12, 6), 1, {});
}

// Six centers fill a batch of Klein's sampler, and two are drawn one by one.
TEST(ConstantTime, KleinGivesWhatArbGives) {
  const Rational loose = 0x1p-30;
  ExpectAsInArb(kKlein, RandomBasis(2, 1, 3), 1, {.security = 40, .smoothing = loose, .center_bits = 0});
  ExpectAsInArb(kKlein, RandomBasis(2, 1, 3), PowerOfTwo(20), {.smoothing = loose, .center_bits = 36});
  ExpectAsInArb(kKlein, RandomRows(4, 2, 3, 8), 1, {.security = 256});
  ExpectAsInArb(kKlein, RandomBasis(4, 2, 4), 3, {.security = 256, .center_bits = 15}, 2);
  ExpectAsInArb(kKlein, RandomBasis(8, 4, 4), 1, {.security = 40, .center_bits = 20});
  ExpectAsInArb(kKlein, KeyOf(16, int64_t{1} << 30).ToBasis(), 1, {.security = 40, .center_bits = 30}, 5);
}

TEST(ConstantTime, GivesWhatArbGivesForNtruKeys) {
  const Rational falcon = Rational::Parse("2^-35.5");
  ExpectAsInArb(kHybrid, KeyOf(512, 12289).ToBasis(), 1, {.smoothing = falcon, .center_bits = 14}, 2);
  ExpectAsInArb(kKlein, KeyOf(512, 12289).ToBasis(), 1, {.smoothing = falcon, .center_bits = 14}, 1);
  ExpectAsInArb(kHybrid, KeyOf(128, int64_t{1} << 40).ToBasis(), 1, {.center_bits = 40}, 4);
}

// The sizes at which the chance of a fallback is greatest, for each of its terms.
TEST(ConstantTime, ItsStepsKeepTheFallbackRareAtTheGreatestSizes) {
  constexpr size_t kCount = size_t{1} << 17;
  for (const int log_w : {0, 1, 2, 3, 4, 6, 7, 12, 49}) {
    for (const int security : {40, 256}) {
      const internal::PerturbationIntegers integers(kCount >> std::clamp(log_w - 1, 0, 2), log_w, security);
      EXPECT_LT(integers.undecided() + integers.distance(), 0.4 * 0x1p-40) << log_w;
    }
  }
  for (const double r : {1.2, 1.3, 1.45, 2.25, 64.0}) {
    EXPECT_LT(kCount * internal::UncertainRounding(Width::Sigma(r), 64).undecided(), 0.59 * 0x1p-40) << r;
  }
}

TEST(ConstantTime, EqualCentersGiveEqualVectorsUnderEveryLimit) {
  const Basis basis = RandomBasis(4, 2, 5);
  const Width width = TimesLeast(kHybrid, basis, 1);
  for (const int64_t last : {0, -16384, -32768, 32767, 32768, -32769, 1 << 30}) {
    const std::vector<int64_t> point = {3, -1, 0, last, 0, 0, 0, 0};
    const std::vector<double> doubles(point.begin(), point.end());
    const LatticeSampler widest(kHybrid, basis, width, {.constant_time = true, .center_bits = 50});
    const auto around = Draw(widest, Center::Around(doubles), 1);
    const auto coset = Draw(widest, Center::Coset(point), 1);
    EXPECT_EQ(Draw(widest, Center::Coset(std::span(point).first(4), 8), 1), coset);
    for (const int bits : {14, 15, 30}) {
      if (std::abs(last) > int64_t{1} << bits) continue;
      const LatticeSampler sampler(kHybrid, basis, width, {.constant_time = true, .center_bits = bits});
      EXPECT_EQ(Draw(sampler, Center::SecretAround(point), 1), around) << last;
      EXPECT_EQ(Draw(sampler, Center::SecretCoset(std::span(point).first(4), 8), 1), coset) << last;
    }
  }
}

// Centers of one length are hashed in lanes, each in the form that its own values ask for.
TEST(ConstantTime, ABatchOfCentersGivesTheVectorsOfSingleOnes) {
  const Basis basis = RandomBasis(4, 2, 5);
  const LatticeSampler sampler(kHybrid, basis, TimesLeast(kHybrid, basis, 1),
                               {.constant_time = true, .center_bits = 30});
  std::vector<Center> centers;
  for (int64_t i = 0; i < 16; ++i) {
    const std::vector<int64_t> head = {i, 0, i % 3 * 40000, 0, 0, i % 2};
    centers.push_back(Center::SecretCoset(std::span(head).first(i == 11 ? 3 : 6), 8));
  }
  std::vector<IntegerVector> batch(centers.size());
  Rng rng = Rng::FromSeed(1);
  sampler.SampleEach(centers, rng, {batch});
  rng = Rng::FromSeed(1);
  for (size_t i = 0; i < centers.size(); ++i) EXPECT_EQ(sampler.Sample(centers[i], rng), batch[i]) << i;
}

// If the digest missed a bit, two centers of one coset would share their randomness, and so their vector.
TEST(ConstantTime, EachBitOfTheCenterEntersTheKey) {
  const Basis basis = Basis::Ideal({1, 0, 0, 0});
  const LatticeSampler sampler(kPeikert, basis, Width::Sigma(40), {.constant_time = true, .center_bits = 56});
  std::vector<IntegerVector> seen = Draw(sampler, Center(), 1);
  for (int bit = 0; bit < 4 * 57; ++bit) {
    std::vector<int64_t> point(4);
    point[1 + bit % 2] = (bit % 4 < 2 ? 1 : -1) * (int64_t{1} << (bit / 4));
    const auto drawn = Draw(sampler, Center::SecretCoset(point), 1);
    EXPECT_EQ(std::ranges::count(seen, drawn[0]), 0) << bit;
    seen.push_back(drawn[0]);
  }
}

TEST(Center, AHeadWithZerosIsTheWholeCenter) {
  for (const int64_t value : {int64_t{0}, int64_t{-7}, int64_t{1} << 40, INT64_MAX}) {
    const std::vector<int64_t> point = {value, 0, 0};
    const Center center = Center::Coset(std::span(point).first(1), 3);
    EXPECT_EQ(center.digest(), Center::Coset(point).digest());
    EXPECT_EQ(center[0], Rational(-value));
    EXPECT_NO_THROW(center.RequireDimension(3));
  }
}

TEST(ConstantTime, ThreadsAndHalvesAgreeWithArb) {
  const internal::ReplayedPerturbations replayed;
  const Basis basis = RandomBasis(4, 2, 5);
  const Width width = TimesLeast(kHybrid, basis, 1);
  const LatticeSampler fast(kHybrid, basis, width, kConstantTime);
  const LatticeSampler slow(kHybrid, basis, width, {.extra_radius = 1, .constant_time = true});
  const Center center = CentersOf(8, 20)[1];
  EXPECT_EQ(Draw(fast, center, 9, 3), Draw(slow, center, 9));
  EXPECT_NE(Draw(fast, Center(), 1), Draw(LatticeSampler(kHybrid, basis, width), Center(), 1));
  const auto in_halves = [&](const LatticeSampler& sampler) {
    Rng rng = Rng::FromSeed(1);
    IntegerVector out;
    sampler.Sample(center, sampler.Perturb(rng), out);
    return out;
  };
  EXPECT_EQ(in_halves(fast), in_halves(slow));

  Rng rng = Rng::FromSeed(1);
  IntegerVector out = fast.Sample(center, rng);
  EXPECT_EQ(AllocationsOf([&] { fast.Sample(center, rng, out); }), 0);
}

TEST(ConstantTime, PreimagesAreValidAndTargetsAreTakenModQ) {
  const auto constant = [](int64_t value) { return Polynomial{value, 0, 0, 0, 0, 0, 0, 0}; };
  const NtruKey widest(int64_t{1} << 62, constant(INT32_MAX), constant(-1), constant(1),
                       constant(-int64_t{INT32_MIN} + 1));
  for (const NtruKey& key : {KeyOf(8, 12289), KeyOf(8, (int64_t{1} << 40) - 87), widest}) {
    const int64_t q = key.q();
    const PreimageOptions options = {.lattice = kConstantTime};
    const PreimageSampler sampler(key, Width::Sigma(PreimageSampler::LeastSigma(key, options)), options);
    const std::vector<int64_t> target = {INT64_MIN, INT64_MAX, -1, 0, q - 1, q, -q, INT64_MAX / q * q};
    const std::vector<Integer> integers(target.begin(), target.end());
    IntegerVector from_words;
    IntegerVector from_integers;
    sampler.SampleDerandomized(target, Key::FromNumber(1), from_words);
    sampler.SampleDerandomized(integers, Key::FromNumber(1), from_integers);
    EXPECT_EQ(from_words, from_integers) << q;
    EXPECT_TRUE(key.PublicKey().Verify(integers, from_words.ToIntegers(), 3 * sampler.expected_norm())) << q;
  }
}

// The limits fix every count, shift and address of a draw.
TEST(ConstantTime, AllKeysOfOneSizeHaveOneSetOfLimits) {
  for (const auto& [is_hybrid, sigma] : {std::pair(true, 330), std::pair(false, 6000)}) {
    std::vector<internal::PublicLimits> limits;
    for (uint64_t seed = 0; seed < 8; ++seed) {
      const internal::LatticeParameters parameters = {KeyOf(32, 12289, seed).ToBasis(),
                                                      Width::Sigma(sigma),
                                                      {.r = Width::Sigma(2.25), .center_bits = 14}};
      const auto problem =
          is_hybrid ? internal::HybridProblem(parameters) : internal::PeikertProblem(parameters);
      limits.push_back(internal::LimitsOf(parameters, internal::CheckedFactors(problem), is_hybrid));
      EXPECT_TRUE(limits.back() == limits.front()) << seed;
    }
  }
}

TEST(ConstantTime, RefusesWhatDoesNotFit) {
  const Basis basis = IntegerBasis(7, 2, -3, 5);
  const Width width = Width::Sigma(30);
  const auto refuses = [&](const std::string& text, const Basis& rows, const Rational& sigma,
                           LatticeOptions options) {
    options.constant_time = true;
    ExpectRefusal<OutOfRange>([&] { LatticeSampler(kHybrid, rows, Width::Sigma(sigma), options); }, text);
  };
  refuses("the least sigma is", basis, 3, {});
  refuses("sigma up to 2^58", basis, PowerOfTwo(59), {});
  refuses("the perturbation's width would be 2^5", basis, PowerOfTwo(55), {});
  refuses("r from 1.2 to 64", basis, 30, {.smoothing = Rational(1, 1024)});
  refuses("r from 1.2 to 64", basis, 3000, {.r = Width::Sigma(65)});
  refuses("center_bits must be from 0 to 62, got 63", basis, 30, {.center_bits = 63});
  refuses("center_bits must be from 0 to 62, got -1", basis, 30, {.center_bits = -1});
  refuses("center_bits must be from 0 to 60", RandomRows(4, 1, 3, 4), 3000, {.center_bits = 61});
  refuses("must be below 2^63", IntegerBasis(1, 0, 1L << 40, 1), 3, {});

  const LatticeSampler sampler(kPeikert, basis, width, {.constant_time = true, .center_bits = 10});
  ExpectRefusal<InvalidArgument>([&] { sampler.rounding(); }, "no rounding CDT");
  EXPECT_EQ(sampler.r(), LatticeSampler(kPeikert, basis, width).r());
  Rng rng = Rng::FromSeed(1);
  std::vector<Center> centers = {Center::Around(std::vector{0.5, -1024.5}),
                                 Center::Around(std::vector{0.0, 1e300})};
  for (const int64_t value : {int64_t{1025}, int64_t{-1025}, INT64_MIN, INT64_MAX}) {
    centers.push_back(Center::SecretCoset(std::vector<int64_t>{0, value}));
    centers.push_back(Center::Around(std::vector<int64_t>{value, 0}));
  }
  for (const Center& center : centers)
    ExpectRefusal<OutOfRange>([&] { sampler.Sample(center, rng); }, "above 2^10");
  EXPECT_EQ(rng.vector_index(), 0);

  const std::vector<int64_t> point = {1, 2};
  ExpectRefusal<InvalidArgument>([&] { sampler.Sample(Center::SecretCoset(point, 3), rng); },
                                 "has 3 coordinates");
  ExpectRefusal<InvalidArgument>([&] { Center::SecretCoset(point, 1); }, "cannot start with 2");
  ExpectRefusal<InvalidArgument>(
      [&] { LatticeSampler(kPeikert, basis, width).Sample(Center::SecretAround(point), rng); },
      "needs a constant-time sampler");
}

}  // namespace
}  // namespace offcenter::testing
