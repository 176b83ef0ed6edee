// Threads share an object from its first use on, when its tables are still to be built. .ci/threads runs this
// under ThreadSanitizer.
#include <gtest/gtest.h>

#include <array>
#include <latch>
#include <numeric>
#include <thread>
#include <vector>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"

namespace offcenter {
namespace {

constexpr int kThreads = 3;
constexpr size_t kDegree = 16;
constexpr CdtOptions kSmallTables = {.centers = 2, .lookup_bytes = 1};

// draw(rng, out) must give each thread what it gives one alone, afterwards.
template <typename Draw>
void ExpectShared(const Draw& draw) {
  const auto run = [&](int seed) {
    Rng rng = Rng::FromSeed(seed);
    IntegerVector out;
    draw(rng, out);
    return out.ToIntegers();
  };
  std::array<std::vector<Integer>, kThreads> results;
  std::latch start(kThreads);
  std::vector<std::jthread> threads(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    threads[i] = std::jthread([&, i] {
      start.arrive_and_wait();
      results[i] = run(i);
    });
  }
  threads.clear();
  for (int i = 0; i < kThreads; ++i) {
    EXPECT_FALSE(results[i].empty());
    EXPECT_EQ(results[i], run(i));
  }
}

std::vector<int64_t> Targets(size_t size) {
  std::vector<int64_t> targets(size);
  std::iota(targets.begin(), targets.end(), 1000);
  return targets;
}

NtruKey SmallKey() {
  Rng rng = Rng::FromSeed(1);
  return GenerateNtruKey(kDegree, 12289, rng);
}

TEST(Threads, ShareEachSamplerOverTheIntegers) {
  for (const catalogue::Entry* entry : catalogue::Entries()) {
    if (entry->domain != catalogue::Domain::kIntegers) continue;
    SCOPED_TRACE(entry->name);
    const catalogue::IntegerSampler sampler(*entry, Width::Sigma(2));
    ExpectShared([&](Rng& rng, IntegerVector& out) { sampler.DrawAround(5, rng, 300, out); });
  }
}

TEST(Threads, ShareTheTablesOfWideWidths) {
  for (const char* name : {"dynamic", "ziggurat"}) {
    for (const char* sigma : {"1000", "2^50", "2^200"}) {
      const catalogue::IntegerSampler sampler(catalogue::EntryNamed(name, catalogue::Domain::kIntegers),
                                              Width::Sigma(Rational::Parse(sigma)));
      ExpectShared([&](Rng& rng, IntegerVector& out) { sampler.DrawAround(5, rng, 20, out); });
    }
  }
}

// A far center takes a transform that the constructor has not built, and the radius forces Arb.
TEST(Threads, ShareEachLatticeSamplerOnEachRoute) {
  using enum LatticeAlgorithm;
  const Center far = Center::Coset(std::vector<Integer>(2 * kDegree, Integer(1) << 200));
  for (const Basis& basis : {SmallKey().ToBasis(), Basis({{{9}, {4}}, {{-4}, {9}}})}) {
    for (const LatticeAlgorithm algorithm : {kPeikert, kHybrid, kKlein}) {
      for (const double radius : {0, 1}) {
        const LatticeSampler sampler(
            algorithm, basis, Width::Sigma(1e5),
            {.tables = HasRounding(algorithm) ? kSmallTables : CdtOptions(), .extra_radius = radius});
        ExpectShared([&](Rng& rng, IntegerVector& out) { sampler.Sample(Center(), rng, out); });
        if (basis.degree() == 1) continue;
        ExpectShared([&](Rng& rng, IntegerVector& out) { sampler.Sample(far, rng, out); });
      }
    }
  }
}

TEST(Threads, ShareAnNtruKeyAndItsBatches) {
  using enum LatticeAlgorithm;
  constexpr size_t kCount = 20;
  const std::vector<int64_t> targets = Targets(kCount * kDegree);
  for (const PreimageOptions& options :
       {PreimageOptions{kHybrid, {.tables = kSmallTables}}, {kHybrid, {.constant_time = true}}, {kKlein}}) {
    const PreimageSampler sampler(SmallKey(), Width::Sigma(1000), options);
    ExpectShared([&](Rng& rng, IntegerVector& out) {
      std::vector<IntegerVector> preimages(kCount);
      sampler.SampleEach(targets, rng, preimages, 2);
      out = preimages.back();
      std::vector<int64_t> words(out.size());
      out.CopyTo(words);
      EXPECT_TRUE(sampler.public_key().Verify(std::span(targets).last(kDegree), words, 10000));
    });
  }
}

TEST(Threads, ShareAGadgetKeyAndItsVariant) {
  Rng source = Rng::FromSeed(1);
  const GadgetKey made = GenerateGadgetKey({.degree = kDegree, .q = 12289, .base = 8}, source);
  const GadgetPublicKey& key = made.public_key();
  const GadgetKey secret(key, made.r());  // without what key generation has computed
  const GadgetVariant variant = {GadgetTag(key.ring(), Targets(kDegree)),
                                 GadgetExtension(key.ring(), key.a().Columns(1, 1))};
  ExpectShared([&](Rng&, IntegerVector& out) {
    out.Assign(std::vector{GadgetPreimageSampler::LeastSigma(secret).numerator()});
  });
  const std::vector<int64_t> targets = Targets(2 * kDegree);
  for (const bool slow : {false, true}) {
    const GadgetPreimageSampler sampler(secret, Width::Sigma(5000), {.slow_route = slow});
    ExpectShared([&](Rng& rng, IntegerVector& out) {
      std::array<IntegerVector, 2> preimages;
      sampler.SampleEach(targets, rng, preimages, {&variant, 1}, 2);
      out = preimages.back();
      EXPECT_TRUE(key.Verify(std::span(targets).last(kDegree), out, 1e6, variant));
    });
  }
}

}  // namespace
}  // namespace offcenter
