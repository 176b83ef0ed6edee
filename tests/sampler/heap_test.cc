// What the samplers over Z take from the heap, and what they leave in it.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/tables.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"
#include "offcenter/tests/support/allocations.h"

namespace offcenter {
namespace {

using testing::AllocationsOf;
using testing::HeapWatch;

constexpr uint64_t kSecret = 0x1badc0de5ec2e7a5;

template <typename Call>
size_t BlocksFreedWith(std::span<const std::byte> secret, Call call) {
  const HeapWatch watch(secret);
  call();
  return watch.freed_with_secret();
}

template <typename Call>
size_t BlocksFreedWithSecret(Call call) {
  return BlocksFreedWith(std::as_bytes(std::span(&kSecret, 1)), call);
}

TEST(Heap, TheWatchSeesWhatItIsFor) {
  EXPECT_EQ(AllocationsOf([] { EXPECT_EQ(std::vector<int>(9).size(), 9); }), 1);
  EXPECT_GT(AllocationsOf([] { EXPECT_GT(Integer(Integer(1) << 999), 0); }), 0);
  EXPECT_EQ(BlocksFreedWithSecret([] { EXPECT_EQ(std::vector(9, kSecret).size(), 9); }), 1);
}

// Arb allocates, so this holds for the draws that do not reach it: with this seed, all.
TEST(Heap, DrawsAllocateNothing) {
  const Width width = Width::Sigma(Rational(319, 100));
  const LazyCdt lazy(width);
  const TaylorCdt taylor(width);
  const Isochronous isochronous(width);
  const HardenedZiggurat hardened(width);
  const Ziggurat ziggurat(width);
  const Ziggurat wide(Width::Sigma(0x1p300));
  const Dynamic dynamic;
  std::vector<double> centers(2000);
  std::vector<double> sigmas(centers.size());
  for (size_t i = 0; i < centers.size(); ++i) {
    centers[i] = static_cast<double>(i) / 7;
    sigmas[i] = std::exp2(static_cast<double>(i % 58) - 2.5);
  }
  const Width huge = Width::Sigma(0x1p100);
  std::vector<int64_t> out(centers.size());
  IntegerVector words;
  std::vector<Integer> integers(out.size());
  Rng rng = Rng::FromSeed(1);
  const auto draw = [&] {
    lazy.Sample(centers, rng, out);
    taylor.Sample(centers, rng, out);
    isochronous.Sample(centers, rng, out);
    hardened.Sample(out, rng, out);
    ziggurat.Sample(out, rng, out);
    dynamic.SampleSigma(sigmas, centers, rng, out);
    dynamic.SampleEach(width, centers, rng, out);
    dynamic.SampleEach(huge, centers, rng, out.size(), words);
    out[0] = lazy.Sample(0.3, rng) + ziggurat.Sample(rng) + dynamic.SampleSigma(0x1p40, 0.3, rng);
    wide.SampleInteger(rng, integers);
    wide.Sample(rng, out.size(), words);
    words.Residues(12289, out);
    words.CopyToIntegers(integers);
    words.Reduce(huge.value().numerator());
  };
  EXPECT_GT(AllocationsOf(draw), 0);
  EXPECT_EQ(AllocationsOf(draw), 0);
}

TEST(Heap, AnIntegerVectorWipesWhatItGivesUp) {
  const auto secret = [] {
    IntegerVector vector;
    std::ranges::fill(vector.Reset(50, 2), kSecret);
    return vector;
  };
  EXPECT_EQ(BlocksFreedWithSecret([&] {
              secret();
              secret().Reset(1, 1);
              secret().Reset(500, 3);
              secret().Add(1);
              secret().Reduce(7);
              secret().Reduce(Integer(1) << 500);
              secret() = IntegerVector();
              const IntegerVector longer(std::vector<Integer>(500));
              secret() = longer;
            }),
            0);
}

TEST(Heap, NumbersOfGmpAndFlintCanBeWiped) {
  const Integer secret = (Integer(kSecret) << 640) + (Integer(1) << 767) + 1;
  // FLINT keeps what it frees in a cache.
  const auto count = [&](auto call) { return BlocksFreedWithSecret([&] { call(), flint_cleanup(); }); };
  EXPECT_EQ(count([&] { EXPECT_EQ(Integer(secret), secret); }), 1);
  EXPECT_EQ(count([&] {
              arb_t bare;
              arb_init(bare);
              arb_set(bare, internal::Ball(secret));
              arb_clear(bare);
            }),
            1);
  Rational fraction(secret, secret + 1);
  EXPECT_EQ(count([&] {
              Integer integer = secret;
              internal::Wipe(integer);
              Rational owned = std::move(fraction);
              internal::Wipe(owned);
              EXPECT_TRUE(integer == 0 && owned == Rational());
              const internal::Ball ball(secret);
              const internal::Fmpz flint_integer(secret);
            }),
            0);
}

TEST(Heap, TablesAndCopiesOfCentersAreWiped) {
  const Ziggurat ziggurat(Width::Sigma(3));
  Rng rng = Rng::FromSeed(1);
  std::vector<int64_t> centers(101, kSecret);
  EXPECT_EQ(BlocksFreedWithSecret([&] {
              internal::Tables().Add({"secret", 1, internal::NumberType::kInteger}, 1).AddInteger(kSecret);
              ziggurat.Sample(std::span(centers).first(100), rng, std::span(centers).last(100));
            }),
            0);
}

TEST(Heap, SourcesWipeTheirKeysAndKeystream) {
  const Key key = Key::FromHex(std::string(32, '7') + std::string(32, 'c'));
  EXPECT_EQ(BlocksFreedWith(std::as_bytes(std::span(key.bytes())),
                            [&] {
                              std::make_unique<Key>(key).reset();
                              std::make_unique<internal::Hasher>(key).reset();
                              std::make_unique<Rng>(key).reset();
                            }),
            0);
  Rng reference(key);
  const uint64_t first = reference();
  const uint64_t side = reference.Side(0).Word();
  for (const uint64_t word : {first, side}) {
    EXPECT_EQ(BlocksFreedWith(std::as_bytes(std::span(&word, 1)),
                              [&] {
                                EXPECT_EQ((*std::make_unique<Rng>(key))(), first);
                                EXPECT_EQ(std::make_unique<SideStream>(key, 0)->Word(), side);
                              }),
              0);
  }
  // One that was moved from keeps nothing either.
  Rng old(key);
  old();
  const Rng moved = std::move(old);
  const auto left = std::as_bytes(std::span(&old, 1));  // NOLINT(bugprone-use-after-move)
  EXPECT_TRUE(std::ranges::search(left.first(512), std::as_bytes(std::span(key.bytes()))).empty());
  EXPECT_TRUE(std::ranges::search(left.first(512), std::as_bytes(std::span(&first, 1))).empty());
}

}  // namespace
}  // namespace offcenter
