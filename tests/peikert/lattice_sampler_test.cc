#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/peikert/refusal.h"
#include "offcenter/tests/support/allocations.h"

namespace offcenter::testing {
namespace {

TEST(Basis, RefusesWhatSpansNoLattice) {
  ExpectRefusal<InvalidArgument>([] { Basis::Ideal({0, 0}); }, "g is zero");
  ExpectRefusal<InvalidArgument>([] { Basis::Ideal({1, 2, 3}); }, "power of two");
  ExpectRefusal<InvalidArgument>([] { Basis::Ideal({}); }, "power of two");
  ExpectRefusal<InvalidArgument>([] { IntegerBasis(2, 4, 3, 6); }, "singular");
  const Polynomial one = {1, 0};
  const Polynomial x = {0, 1};
  ExpectRefusal<InvalidArgument>([&] { Basis({{one, x}, {x, Polynomial{-1, 0}}}); }, "singular");
  ExpectRefusal<InvalidArgument>([&] { Basis({{one, x}, {x}}); }, "one length");
  ExpectRefusal<InvalidArgument>([&] { Basis({{one, x}, {x, Polynomial{1}}}); }, "same number");
  ExpectRefusal<OutOfRange>([] { Basis::Ideal({Integer(1) << 4096}); }, "4096 bits");
  ExpectRefusal<DependentRows>([&] { Basis({{one}, {x}}); }, "more rows than columns");
  ExpectRefusal<DependentRows>([&] { Basis({{one, x, x}, {one, x, x}}); }, "singular");
  ExpectRefusal<OutOfRange>([] { RequireDegree(2 * kMaxDegree); }, "at most");
}

TEST(LatticeSampler, KnowsItsLeastSigma) {
  // r = 139/64, the largest singular value is (5 + √29)/2, and both orthogonalised rows have norm 1.
  const Basis basis = IntegerBasis(1, 0, 5, 1);
  EXPECT_EQ(LatticeSampler::LeastSigma(LatticeAlgorithm::kHybrid, basis).ToDecimal(), "2.17188");
  EXPECT_EQ(LatticeSampler::LeastSigma(LatticeAlgorithm::kPeikert, basis).ToDecimal(), "11.2777");
  ExpectRefusal<OutOfRange>([&] { PeikertSampler(basis, Width::Sigma(11.2776)); }, "least sigma is 11.2777");
  EXPECT_EQ(PeikertSampler(basis, Width::Sigma(11.2777)).least_sigma(), Rational::Parse("11.2777"));
}

TEST(LatticeSampler, RefusesASigmaExactlyAtTheLimit) {
  LatticeOptions options;
  options.r = Width::Sigma(3);
  const Basis basis = Basis::Ideal({0, 1, 0, 0});
  ExpectRefusal<OutOfRange>([&] { PeikertSampler(basis, Width::Sigma(3), options); },
                            "least sigma is 3.00001");
  // Equal singular values are the slowest case for the eigenvalue search.
  EXPECT_EQ(
      LatticeSampler::LeastSigma(LatticeAlgorithm::kPeikert, IntegerBasis(3, 4, -4, 3), options).ToDecimal(),
      "15.0001");
}

TEST(LatticeSampler, RefusesParametersPastItsLimits) {
  const Basis basis = Basis::Ideal({1});
  ExpectRefusal<OutOfRange>([&] { PeikertSampler(basis, Width::Sigma(Integer(17) << 4092)); }, "2^4096");
  ExpectRefusal<OutOfRange>([&] { PeikertSampler(basis, Width::Sigma(9), {.security = 39}); }, "security");
  ExpectRefusal<OutOfRange>([&] { PeikertSampler(basis, Width::Sigma(9), {.r = Width::Sigma(2)}); },
                            "from 2.16");
  ExpectRefusal<OutOfRange>([&] { Draw(PeikertSampler(basis, Width::Sigma(9)), Center(), 1, 0); }, "threads");
}

TEST(LatticeSampler, HonoursTheSecurityLevel) {
  for (const int security : {40, 256}) {
    const HybridSampler sampler(RandomBasis(8, 3, 4), Width::Sigma(1e4), {.security = security});
    EXPECT_LE(sampler.distance_log2(), -security);
    EXPECT_GT(sampler.distance_log2(), -security - 1);
  }
}

TEST(LatticeSampler, TradesDistanceForWidthWithTheSmoothing) {
  const Basis basis = RandomBasis(8, 2, 4);
  for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
    const LatticeOptions options = {.smoothing = Rational(0x1p-35)};
    const Rational least = LatticeSampler::LeastSigma(algorithm, basis, options);
    EXPECT_LT(least.mpq(), 0.6 * LatticeSampler::LeastSigma(algorithm, basis).mpq());
    const LatticeSampler sampler(algorithm, basis, Width::Sigma(least), options);
    for (const double bound : {sampler.distance_log2(), sampler.ratio_log2()}) {
      EXPECT_GT(bound, -34);
      EXPECT_LT(bound, -32.99);
    }
    for (const double epsilon : {0.0, -1.0, 0.07, 0x1p-513}) {
      ExpectRefusal<OutOfRange>([&] { LatticeSampler::LeastSigma(algorithm, basis, {.smoothing = epsilon}); },
                                "smoothing");
    }
  }
  ExpectRefusal<InvalidArgument>([&] { NameOf(static_cast<LatticeAlgorithm>(99)); }, "no lattice algorithm");
}

TEST(LatticeSampler, GivesBatchesAndCoordinatesThatAgreeWithSingleCalls) {
  const Basis basis = RandomRows(4, 2, 3, 5);
  std::mt19937_64 random(1);
  std::vector<Center> cosets;
  cosets.reserve(37);
  for (int i = 0; i < 37; ++i) cosets.push_back(Center::Coset(RandomIntegers(12, i + 26, random)));
  for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
    const LatticeSampler sampler(algorithm, basis, Width::Sigma(5000));
    const Drawn drawn = DrawEach(sampler, cosets, 2);
    Rng rng = Rng::FromSeed(1);
    for (size_t i = 0; i < cosets.size(); ++i) {
      ASSERT_TRUE(sampler.Sample(cosets[i], rng) == drawn.vectors[i]);
      std::vector<Integer> vector = basis.Combine(drawn.coordinates[i].ToIntegers());
      for (size_t m = 0; m < vector.size(); ++m) vector[m] -= cosets[i][m].numerator();
      ASSERT_EQ(drawn.vectors[i].ToIntegers(), vector);
    }
    std::vector<IntegerVector> out(cosets.size());
    rng.SeekVector(0);
    sampler.SampleEach(cosets, rng, {.coordinates = out});
    EXPECT_TRUE(out == drawn.coordinates);
    ExpectRefusal<InvalidArgument>([&] { sampler.SampleEach(cosets, rng, {out, out}); }, "separate");
    ExpectRefusal<InvalidArgument>([&] { sampler.SampleEach(cosets, rng, {std::span(out).first(2)}); },
                                   "one for each");
    EXPECT_EQ(rng.vector_index(), cosets.size());
  }
}

TEST(LatticeSampler, RefillsAVectorWithoutAllocating) {
  const Basis basis = RandomBasis(128, 2, 5);
  std::mt19937_64 random(1);
  for (const LatticeAlgorithm algorithm : kAlgorithms) {
    for (const int bits : {16, 45, 200}) {
      const LatticeSampler sampler(algorithm, basis, Width::Sigma(PowerOfTwo(bits)));
      for (const Center& center : {Center(), Center::Coset(RandomIntegers(256, 62, random))}) {
        Rng rng = Rng::FromSeed(1);
        IntegerVector out;
        const auto draw = [&] {
          for (int i = 0; i < 5; ++i) sampler.Sample(center, rng, out);
        };
        EXPECT_GT(AllocationsOf(draw), 0);
        EXPECT_EQ(AllocationsOf(draw), 0) << bits;
      }
    }
  }
}

TEST(LatticeSampler, WipesTheCoordinatesOfItsLastDraw) {
  for (const int bits : {30, 200}) {
    auto sampler = std::make_optional<PeikertSampler>(RandomBasis(64, 1, 5), Width::Sigma(PowerOfTwo(bits)));
    const Drawn drawn = DrawEach(*sampler, std::vector<Center>(1));
    const HeapWatch watch(std::as_bytes(drawn.coordinates[0].data().first(bits == 30 ? 2 : 1)));
    sampler.reset();
    EXPECT_EQ(watch.freed_with_secret(), 0);
  }
}

// Each child starts while the other thread is likely to hold a lock, on tables that it is still building.
TEST(LatticeSampler, DrawsInAChildForkedDuringAnotherThreadsFirstDraw) {
  const Center far = Center::Coset(std::vector<Integer>(512, PowerOfTwo(300) + 1));
  for (const double extra_radius : {0, 1}) {
    const PeikertSampler sampler(RandomBasis(512, 1, 5), Width::Sigma(1e6), {.extra_radius = extra_radius});
    std::atomic<bool> is_done = false;
    std::thread first([&] {
      Draw(sampler, far, 1);
      is_done = true;
    });
    std::vector<pid_t> children;
    while (!is_done && children.size() < 4) {
      usleep(500);
      if (children.emplace_back(fork()) != 0) continue;
      alarm(100);
      _exit(Draw(sampler, far, 1)[0].size() == 512 ? 0 : 1);
    }
    first.join();
    for (const pid_t child : children) {
      int status = -1;
      waitpid(child, &status, 0);
      EXPECT_EQ(status, 0);
    }
  }
}

// Shared randomness would put the two vectors exactly one row apart.
TEST(LatticeSampler, GivesUnrelatedVectorsToCentersOneRowApart) {
  const Basis basis = RandomBasis(16, 1, 4);
  const PeikertSampler sampler(basis, Width::Sigma(1000));
  const Polynomial& g = basis.at(0, 0);
  IntegerVector first;
  IntegerVector again;
  IntegerVector shifted;
  sampler.SampleDerandomized(Center(), Key::FromNumber(1), first);
  sampler.SampleDerandomized(Center(), Key::FromNumber(1), again);
  sampler.SampleDerandomized(Center::Around(std::vector<Rational>(g.begin(), g.end())), Key::FromNumber(1),
                             shifted);
  EXPECT_TRUE(first == again);
  int related = 0;
  for (size_t m = 0; m < 16; ++m) related += shifted[m] - first[m] == g[m] ? 1 : 0;
  EXPECT_LT(related, 4);
}

TEST(Perturbation, ServesOneDrawOfOneSamplerInOneProcess) {
  static_assert(!std::is_copy_constructible_v<Perturbation>);
  const PeikertSampler sampler(Basis::Ideal({1, 1}), Width::Sigma(9));
  Rng rng = Rng::FromSeed(1);
  IntegerVector out;
  Perturbation perturbation = sampler.Perturb(rng);
  const auto use = [&] { sampler.Sample(Center(), std::move(perturbation), out); };
  const pid_t child = fork();
  if (child == 0) {
    ExpectRefusal<InvalidArgument>(use, "fork");
    // The parent's next perturbation would be this one.
    ExpectRefusal<InvalidArgument>([&] { sampler.Perturb(rng); }, "fork");
    rng.SeekVector(1000);
    sampler.Perturb(rng);
    _exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  use();
  ExpectRefusal<InvalidArgument>(use, "already used");
  perturbation = PeikertSampler(Basis::Ideal({1, 1}), Width::Sigma(10)).Perturb(rng);
  ExpectRefusal<InvalidArgument>(use, "another sampler");
}

TEST(Perturbation, NoSeedReplaysIt) {
  for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
    const LatticeSampler sampler(algorithm, RandomBasis(8, 2, 3), Width::Sigma(5000));
    std::array<IntegerVector, 2> runs;
    for (IntegerVector& out : runs) {
      Rng rng = Rng::FromSeed(1);
      sampler.Sample(Center(), sampler.Perturb(rng), out);
      EXPECT_EQ(rng.vector_index(), 1);
    }
    EXPECT_FALSE(runs[0] == runs[1]) << NameOf(algorithm);
  }
}

void ExpectOneAnswerForEachCoset(const LatticeSampler& sampler, int shift_bits) {
  const Basis& basis = sampler.basis();
  std::mt19937_64 random(3);
  const std::vector<int64_t> given = RandomIntegers(basis.dimension(), 9, random);
  const Polynomial first(given.begin(), given.end());
  std::vector<Polynomial> points = {first, first, first, first};
  for (size_t i = 1; i < points.size(); ++i) {
    Polynomial z;
    for (const int64_t c : RandomIntegers(basis.coordinate_count(), 8, random))
      z.push_back(Integer(c) << (i == 3 ? shift_bits : 0));
    const std::vector<Integer> shift = basis.Combine(z);
    for (size_t m = 0; m < shift.size(); ++m) points[i][m] += shift[m];
  }
  std::vector<Center> cosets;
  cosets.reserve(points.size());
  for (const Polynomial& point : points) cosets.push_back(Center::Coset(point));
  std::vector<IntegerVector> vectors(points.size());
  std::vector<IntegerVector> z(points.size());
  sampler.SampleEachCosetDerandomized(cosets, Key::FromNumber(1), {vectors}, 2);
  sampler.SampleEachCosetDerandomized(cosets, Key::FromNumber(1), {.coordinates = z});
  for (size_t i = 0; i < points.size(); ++i) {
    EXPECT_TRUE(vectors[i] == vectors[0]) << i;
    std::vector<Integer> sum = basis.Combine(z[i].ToIntegers());
    for (size_t m = 0; m < sum.size(); ++m) sum[m] += points[i][m];
    EXPECT_EQ(sum, vectors[0].ToIntegers());
  }
  IntegerVector other;
  sampler.SampleCosetDerandomized(cosets[0], Key::FromNumber(2), other);
  EXPECT_FALSE(other == vectors[0]);
}

TEST(DerandomizedCoset, HasOneAnswerForAllRepresentatives) {
  for (const Basis& basis : {RandomRows(8, 2, 2, 4), RandomRows(1, 5, 5, 6), RandomRows(4, 2, 3, 4)}) {
    for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
      SCOPED_TRACE(NameOf(algorithm));
      for (const Rational& factor : {Rational(1), Rational(0x1p70)})
        ExpectOneAnswerForEachCoset({algorithm, basis, TimesLeast(algorithm, basis, factor)}, 100);
    }
  }
  const Basis basis = RandomRows(8, 2, 2, 4);
  ExpectOneAnswerForEachCoset(HybridSampler(basis, Width::Sigma(2000), {.constant_time = true}), 10);
}

// Under shared randomness, the answers of neighbouring cosets would lie close together.
TEST(DerandomizedCoset, GivesNeighboursUnrelatedAnswers) {
  const PeikertSampler sampler(Basis::Ideal({5, 1, 0, -1}), Width::Sigma(1e6));
  std::array<IntegerVector, 2> answers;
  for (int64_t i = 0; i < 2; ++i)
    sampler.SampleCosetDerandomized(Center::Coset(std::vector<int64_t>{i, 0, 0, 0}), Key::FromNumber(1),
                                    answers[i]);
  for (size_t m = 0; m < 4; ++m) EXPECT_GT(abs(answers[0][m] - answers[1][m]), 1000);
}

TEST(DerandomizedCoset, IsRefusedByTheCallForCenters) {
  const PeikertSampler sampler(Basis::Ideal({5, 1}), Width::Sigma(50));
  const Center coset = Center::Coset(std::vector<int64_t>{1, 0});
  IntegerVector out;
  for (const char* way : {"SampleCosetDerandomized", "around the center -c"})
    ExpectRefusal<InvalidArgument>([&] { sampler.SampleDerandomized(coset, Key::FromNumber(1), out); }, way);
  ExpectRefusal<InvalidArgument>([&] { sampler.SampleCosetDerandomized(Center(), Key::FromNumber(1), out); },
                                 "takes cosets");
}

// The answer is the model's, in tests/model/lattice_test.py.
TEST(Perturbation, FollowsTheStream) {
  const internal::ReplayedPerturbations replayed;
  const HybridSampler sampler(Basis({{{3, -1}, {0, 2}}, {{1, 1}, {-4, 5}}}), Width::Sigma(400));
  Rng rng = Rng::FromSeed(1);
  rng.SeekVector(5);
  IntegerVector out;
  sampler.Sample(Center::Around(std::vector<double>{0.5, -3, 100.25, 0}), sampler.Perturb(rng), out);
  EXPECT_EQ(out.ToIntegers(), (std::vector<Integer>{-445, -77, 74, -615}));
}

TEST(Table1, HasThePapersWidths) {
  const double printed[] = {38.2, 42.0, 45.8, 49.6, 53.3, 57.0, 60.7};
  Rng rng = Rng::FromSeed(1);
  for (int i = 0; i < 7; ++i) {
    const Table1Instance instance = MakeTable1Instance(size_t{256} << i, rng);
    EXPECT_NEAR(std::log2(instance.width.ApproximateSigma()), printed[i], 0.05);
    EXPECT_EQ(instance.paper_r, Width::Sigma(i < 5 ? 6 : 8));
  }
}

TEST(IntegerVector, HoldsAnySizeAndNeverWraps) {
  const Integer edge = Integer(1) << 63;
  const std::vector<Integer> wide = {0, -1, edge, -edge, -edge - 1, -(Integer(1) << 127)};
  const IntegerVector vector(wide);
  EXPECT_EQ(vector.ToIntegers(), wide);
  std::string text;
  vector.AppendDecimal(text);
  EXPECT_EQ(text,
            "0 -1 9223372036854775808 -9223372036854775808 -9223372036854775809 "
            "-170141183460469231731687303715884105728");
  int64_t out[6];
  EXPECT_THROW(vector.CopyTo(out), OutOfRange);
  EXPECT_TRUE(IntegerVector(std::vector<Integer>{-edge, edge - 1}).FitsInt64());
}

}  // namespace
}  // namespace offcenter::testing
