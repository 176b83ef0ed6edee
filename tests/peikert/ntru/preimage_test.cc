#include "offcenter/peikert/ntru/preimage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/tower.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/ntru/slots.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter {
namespace {

using ::offcenter::testing::ChiSquareTail;
using ::offcenter::testing::kFalseAlarmRate;
using ::offcenter::testing::Slots;
using ::offcenter::testing::ToSlots;
using Complex = std::complex<double>;
using Pair = std::array<Complex, 2>;

NtruKey Generate(size_t degree, int64_t q) {
  Rng rng = Rng::FromSeed(1);
  return GenerateNtruKey(degree, q, rng);
}

const NtruKey& LargeKey() {
  static const NtruKey key = Generate(512, 12289);
  return key;
}

// Its slots differ widely in length, which a generated key's do not, so that a mix-up of slots shows.
NtruKey UnevenKey() {
  const Polynomial f = {40, 31, -12, 7, 25, -3, 18, 9};
  const Polynomial g = {35, 44, 6, -21, 2, 17, -8, 29};
  const auto solution = internal::SolveNtru(f, g, 12289);
  if (!solution) throw InvalidArgument("the test's f and g have no F and G");
  return {12289, f, g, solution->big_f, solution->big_g};
}

std::vector<int64_t> RandomTarget(const PreimageSampler& sampler, Rng& rng) {
  std::vector<int64_t> target(sampler.degree());
  for (int64_t& coefficient : target) coefficient = static_cast<int64_t>(rng() % sampler.public_key().q());
  return target;
}

template <typename Target>
Polynomial Derandomized(const PreimageSampler& sampler, const Target& target, uint64_t seed) {
  IntegerVector out;
  sampler.SampleDerandomized(target, Key::FromNumber(seed), out);
  return out.ToIntegers();
}

double TwoSidedPValue(double chi_square, double degrees_of_freedom) {
  const double tail = ChiSquareTail(chi_square, degrees_of_freedom);
  return 2 * std::min(tail, 1 - tail);
}

// In one slot: both rows, the orthogonalised second row, and the two diagonals between it and the first row.
std::array<Pair, 5> SecretDirections(Complex f, Complex g, Complex big_f, Complex big_g) {
  const Pair first = {g, -f};
  const Pair across = {conj(f), conj(g)};
  const Complex i(0, 1);
  std::array<Pair, 5> directions = {first, Pair{big_g, -big_f}, across,
                                    Pair{first[0] + across[0], first[1] + across[1]},
                                    Pair{first[0] + i * across[0], first[1] + i * across[1]}};
  for (Pair& direction : directions) {
    const double length = std::sqrt(norm(direction[0]) + norm(direction[1]));
    direction = {direction[0] / length, direction[1] / length};
  }
  return directions;
}

class PreimageTest : public ::testing::TestWithParam<LatticeAlgorithm> {
 protected:
  static PreimageOptions Options() { return {.algorithm = GetParam()}; }

  static PreimageSampler Narrowest(const NtruKey& key) {
    return {key, Width::Sigma(PreimageSampler::LeastSigma(key, Options())), Options()};
  }

  // Along a unit direction, a slot of a spherical preimage is a complex normal with mean 0 and variance Nσ².
  // The false-alarm rate is shared out over all slots and directions.
  static void ExpectSpherical(const NtruKey& key, int draws) {
    const PreimageSampler sampler = Narrowest(key);
    const auto n = static_cast<ptrdiff_t>(key.degree());
    const Slots f = ToSlots(key.f());
    const Slots g = ToSlots(key.g());
    const Slots big_f = ToSlots(key.big_f());
    const Slots big_g = ToSlots(key.big_g());

    struct Moments {
      Pair sum;
      double first = 0, second = 0;
      Complex cross;
    };
    std::vector<Moments> moments(n / 2);
    Rng rng = Rng::FromSeed(2);
    const std::vector<int64_t> target = RandomTarget(sampler, rng);
    IntegerVector out;
    for (int draw = 0; draw < draws; ++draw) {
      sampler.Sample(target, rng, out);
      const Polynomial s = out.ToIntegers();
      const Slots s1 = ToSlots({s.begin(), s.begin() + n});
      const Slots s2 = ToSlots({s.begin() + n, s.end()});
      for (int j = 0; j < n / 2; ++j) {
        moments[j].sum[0] += s1[j];
        moments[j].sum[1] += s2[j];
        moments[j].first += norm(s1[j]);
        moments[j].second += norm(s2[j]);
        moments[j].cross += s1[j] * conj(s2[j]);
      }
    }

    const double real_variance = std::pow(sampler.width().ApproximateSigma(), 2) * static_cast<double>(n) / 2;
    const double rate = kFalseAlarmRate / static_cast<double>(3 * n + 1);
    double total = 0;
    for (int j = 0; j < n / 2; ++j) {
      const Moments& m = moments[j];
      for (const auto& [a, b] : SecretDirections(f[j], g[j], big_f[j], big_g[j])) {
        const double squares = m.first * norm(a) + m.second * norm(b) + 2 * real(m.cross * conj(a) * b);
        ASSERT_GT(TwoSidedPValue(squares / real_variance, 2 * draws), rate)
            << "slot " << j << " has " << squares / real_variance / (2 * draws) << " times the variance";
      }
      ASSERT_GT(ChiSquareTail((norm(m.sum[0]) + norm(m.sum[1])) / (real_variance * draws), 4), rate)
          << "slot " << j << " is off center";
      total += m.first + m.second;
    }
    EXPECT_GT(TwoSidedPValue(total / real_variance, 2.0 * static_cast<double>(n) * draws), rate);
  }
};

TEST_P(PreimageTest, IsSphericalAlongAnUnevenKeysDirections) { ExpectSpherical(UnevenKey(), 20000); }

TEST_P(PreimageTest, IsSphericalAlongALargeKeysDirections) { ExpectSpherical(LargeKey(), 400); }

// If s and t are independent, ‖s - t‖²/2σ² is χ² with 2N degrees of freedom. Were the randomness shared, they
// would be equal or a few basis rows apart.
TEST_P(PreimageTest, OneSeedGivesUnrelatedAnswersToNeighbouringTargets) {
  constexpr int kTrials = 24;
  const PreimageSampler sampler = Narrowest(LargeKey());
  const auto randomized = [&](const std::vector<int64_t>& target) {
    Rng rng = Rng::FromSeed(3);
    IntegerVector out;
    sampler.Sample(target, rng, out);
    return out.ToIntegers();
  };
  const auto expect_unrelated = [&](const Polynomial& s, const Polynomial& t) {
    double squares = 0;
    for (size_t i = 0; i < s.size(); ++i) squares += std::pow(s[i].get_d() - t[i].get_d(), 2);
    EXPECT_GT(TwoSidedPValue(squares / (2 * std::pow(sampler.width().ApproximateSigma(), 2)), 1024),
              kFalseAlarmRate / (3 * kTrials));
  };
  Rng rng = Rng::FromSeed(4);
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::vector<int64_t> u = RandomTarget(sampler, rng);
    std::vector<int64_t> next = u;
    ++next[trial % 2 == 0 ? 0 : u.size() - trial];
    expect_unrelated(Derandomized(sampler, u, 3), Derandomized(sampler, next, 3));
    expect_unrelated(randomized(u), randomized(next));
    expect_unrelated(Derandomized(sampler, u, 3), Derandomized(sampler, u, 5));
  }
}

TEST_P(PreimageTest, OneTargetModQHasOneAnswer) {
  for (const int64_t q : {12289L, 1L << 40}) {
    const NtruKey key = Generate(64, q);
    const PreimageSampler sampler = Narrowest(key);
    Rng rng = Rng::FromSeed(6);
    std::vector<int64_t> u = RandomTarget(sampler, rng);
    u[0] = 0;
    const Polynomial answer = Derandomized(sampler, u, 7);

    for (const int64_t multiple : {1L, -1L, INT64_MIN / q}) {
      std::vector<int64_t> shifted = u;
      shifted[0] += multiple * q;
      EXPECT_EQ(Derandomized(sampler, shifted, 7), answer);
      Polynomial big(u.begin(), u.end());
      big.back() += Integer(multiple) * q << 70;
      EXPECT_EQ(Derandomized(sampler, big, 7), answer);
    }
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      EXPECT_EQ(Derandomized(Narrowest(key), u, 7), answer) << SimdName(simd);
    }
  }
}

TEST_P(PreimageTest, HitsItsTargetWithTheExpectedNorm) {
  const std::pair<size_t, int64_t> rings[] = {{1, 2}, {2, 15}, {128, 2}, {128, 3329}, {128, 1L << 40}};
  for (const auto& [degree, q] : rings) {
    const PreimageSampler sampler = Narrowest(Generate(degree, q));
    Rng rng = Rng::FromSeed(8);
    const std::vector<int64_t> drawn = RandomTarget(sampler, rng);
    const Polynomial target(drawn.begin(), drawn.end());
    IntegerVector out;
    sampler.Sample(target, rng, out);
    EXPECT_TRUE(sampler.FitsInt64());
    // A norm is further than 6σ from σ·√(2N) with probability below 1e-7.
    const double margin = 6 * sampler.width().ApproximateSigma();
    EXPECT_TRUE(sampler.public_key().Verify(target, out.ToIntegers(), sampler.expected_norm() + margin));
    if (sampler.expected_norm() > margin) {
      EXPECT_FALSE(sampler.public_key().Verify(target, out.ToIntegers(), sampler.expected_norm() - margin));
    }
  }
}

TEST_P(PreimageTest, ABatchIsOneCallEach) {
  constexpr size_t kCount = 21;
  const PreimageSampler sampler = Narrowest(UnevenKey());
  Rng rng = Rng::FromSeed(10);
  std::vector<int64_t> targets(8 * kCount);
  for (int64_t& coefficient : targets) coefficient = static_cast<int64_t>(rng());
  const Polynomial long_targets(targets.begin(), targets.end());
  std::vector<IntegerVector> fresh(kCount), fixed(kCount), out(kCount);
  rng.SeekVector(5);
  for (size_t i = 0; i < kCount; ++i) {
    const auto target = std::span<const int64_t>(targets).subspan(8 * i, 8);
    sampler.Sample(target, rng, fresh[i]);
    sampler.SampleDerandomized(target, Key::FromNumber(1), fixed[i]);
  }
  const auto expect_same = [&](const auto& all, int threads) {
    rng.SeekVector(5);
    sampler.SampleEach(all, rng, out, threads);
    EXPECT_EQ(out, fresh);
    EXPECT_EQ(rng.vector_index(), 5 + kCount);
    sampler.SampleEachDerandomized(all, Key::FromNumber(1), out, threads);
    EXPECT_EQ(out, fixed);
  };
  expect_same(targets, 1);
  expect_same(long_targets, 3);
  targets.pop_back();
  EXPECT_THROW(sampler.SampleEach(targets, rng, out), InvalidArgument);
  EXPECT_EQ(rng.vector_index(), 5 + kCount);
}

TEST_P(PreimageTest, ServesWidthsPast64Bits) {
  const PreimageSampler sampler(UnevenKey(), Width::Sigma(0x1p80), Options());
  const Polynomial target = {1, 2, 3, 4, 5, 6, 7, 8};
  EXPECT_FALSE(sampler.FitsInt64());
  EXPECT_TRUE(sampler.public_key().Verify(target, Derandomized(sampler, target, 9), 0x1p84));
}

TEST_P(PreimageTest, RefusesBadInput) {
  const NtruKey key = UnevenKey();
  const Rational below = PreimageSampler::LeastSigma(key, Options()).mpq() * mpq_class(99, 100);
  EXPECT_THROW(PreimageSampler(key, Width::Sigma(below), Options()), OutOfRange);
  EXPECT_THROW(PreimageSampler(NtruKey(15, {2, 1}, {1, 0}, {-15, 0}, {0, 0}), Width::Sigma(1000), Options()),
               InvalidArgument);
  const PreimageSampler sampler = Narrowest(key);
  for (const size_t length : {0, 7, 16}) {
    EXPECT_THROW(Derandomized(sampler, Polynomial(length), 1), InvalidArgument);
    EXPECT_THROW(Derandomized(sampler, std::vector<int64_t>(length), 1), InvalidArgument);
  }
}

INSTANTIATE_TEST_SUITE_P(, PreimageTest,
                         ::testing::ValuesIn(LatticeAlgorithms().begin(), LatticeAlgorithms().end()),
                         [](const auto& test) { return std::string(NameOf(test.param)); });

TEST(Preimage, DefaultsToTheHybridSampler) {
  // r is below 2.25 here.
  EXPECT_LT(PreimageSampler::LeastSigma(LargeKey()).ToDouble(), 2.25 * 1.18 * std::sqrt(12289));
}

}  // namespace
}  // namespace offcenter
