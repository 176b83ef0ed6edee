// What the isochronous sampler works out ahead of single draws, and keeps with the source.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/hardened/tail_polynomial.h"

namespace offcenter {
namespace {

using internal::AheadKernels;
using internal::AheadTable;
using internal::IsochronousTable;

constexpr size_t kDraws = AheadKernels::kMostDraws;

// Draws below 1/2: of every magnitude, next to 1/2, around the least p, and ever nearer to each segment's
// ends.
std::vector<Integer> HardDraws(const Width& width, const IsochronousTable& table, Rng& rng) {
  const long bits = 8L * table.draw_bytes;
  const Integer half = Integer(1) << (bits - 1);
  const AheadTable::Float& least_p = table.ahead->least_p;
  const Integer least =
      Integer(least_p.digits) << (least_p.bits + bits) >> (internal::kLimbBits + table.precision);
  std::vector<Integer> draws = {least + 1, least + 2};
  for (long shift = 0; shift < bits; ++shift) {
    draws.emplace_back((half * rng()) >> (64 + shift));
    draws.emplace_back((half >> shift) - 1);
    if (shift % 4 == 1) draws.emplace_back(half - (half >> shift));
  }
  for (int segment = 1; segment < internal::kSegments; ++segment) {
    const Rational s(Integer(2 * segment) << internal::kScaleBits, table.scale);
    const Integer start = Rational(internal::Tail(width, s, bits + 32).Lower().mpq() << bits).Floor();
    for (const long shift : {4, 12, 30, 42, 50, 300})
      draws.insert(draws.end(), {start + (start >> shift) + 1, start - (start >> shift)});
  }
  std::erase_if(draws, [&](const Integer& draw) { return draw <= least; });
  return draws;
}

Rational ReadNumber(const uint64_t* words, int limbs) {
  Integer number = static_cast<long>(words[limbs * kDraws]);
  for (int i = limbs - 1; i >= 0; --i) number = (number << 64) + words[i * kDraws];
  return {number, Integer(1) << (64L * limbs)};
}

TEST(Ahead, EnclosesEachRootWithinTheDoubt) {
  Rng rng = Rng::FromSeed(1);
  for (const auto& [sigma, security] : {std::pair(1.2, 40),
                                        {1.2, 64},
                                        {1.5, 64},
                                        {3.0, 80},
                                        {1.5, 96},
                                        {1.5, 128},
                                        {1.2, 136},
                                        {8.0, 128},
                                        {64.0, 64}}) {
    const Width width = Width::Sigma(sigma);
    const IsochronousTable table = IsochronousTable::Build(width, security);
    ASSERT_NE(table.ahead, nullptr) << sigma << " " << security;
    const std::vector<Integer> draws = HardDraws(width, table, rng);
    const size_t stride = table.draw_bytes + 3;
    const mpq_class doubt = mpq_class(table.ahead->doubt) >> table.precision;
    for (size_t first = 0; first < draws.size(); first += kDraws) {
      const size_t count = std::min(kDraws, draws.size() - first);
      std::vector<uint8_t> bytes(count * stride);
      for (size_t i = 0; i < count; ++i)
        mpz_export(&bytes[i * stride], nullptr, -1, 1, 0, 0, draws[first + i].get_mpz_t());
      const auto prepare = [&](Simd simd) {
        const ScopedSimd scope(simd);
        std::optional<std::array<uint64_t, AheadKernels::kMostWords>> words;
        if (const AheadKernels kernels = internal::ChooseAheadKernels(table); kernels.prepare != nullptr)
          kernels.prepare(table, bytes.data(), stride, count, words.emplace().data());
        return words;
      };
      const auto words = prepare(Simd::kScalar);
      ASSERT_TRUE(words.has_value());
      const auto widest = prepare(SupportedSimd().back()).value_or(*words);
      for (size_t i = 0; i < count; ++i) {
        SCOPED_TRACE(testing::Message() << sigma << " " << security << ", draw " << draws[first + i]);
        for (size_t j = i; j < widest.size(); j += kDraws) ASSERT_EQ(widest[j], (*words)[j]);
        const mpq_class p = mpq_class(2 * draws[first + i] + 1) >> (8L * table.draw_bytes + 1);
        const mpq_class upper = -ReadNumber(&widest[i], table.limbs).mpq();
        const mpq_class lower =
            upper - ReadNumber(&widest[(table.limbs + 1) * kDraws + i], table.limbs).mpq();
        const internal::Ball above = internal::Tail(width, lower, table.precision + 16);
        const internal::Ball below = internal::Tail(width, upper, table.precision + 16);
        ASSERT_TRUE(below.Upper().mpq() < p && p < above.Lower().mpq());
        ASSERT_TRUE(p - doubt < below.Lower().mpq() && above.Upper().mpq() < p + doubt);
      }
    }
  }
}

// Compares a run of single draws with a batch from the same bytes.
bool RunMatches(const Isochronous& sampler, size_t count, Rng& rng) {
  Rng same(rng.key());
  same.Seek(rng.position());
  std::vector<double> centers(count);
  std::vector<int64_t> singles(count);
  for (size_t i = 0; i < count; ++i) {
    centers[i] = 0.377 * static_cast<double>(i) - 20;
    singles[i] = sampler.Sample(centers[i], rng);
  }
  std::vector<int64_t> batch(count);
  sampler.Sample(centers, same, batch);
  return singles == batch && rng.position() == same.position();
}

// Stops a run with much still ahead of it, if this machine works ahead at all.
void StopMidway(const Isochronous& sampler, Rng& rng) {
  ASSERT_TRUE(RunMatches(sampler, 700, rng));
  if (rng.ahead().owner == 0) return;
  ASSERT_TRUE(rng.ahead().is_written);
  while (rng.ahead().next + 20 > rng.ahead().end) ASSERT_TRUE(RunMatches(sampler, 1, rng));
}

TEST(Ahead, NothingCarriesOverToOtherBytesOrAnotherSampler) {
  const Isochronous other(Width::Sigma(2.5), {.security = 64});
  for (const double sigma : {1.5, 1000.0}) {
    std::optional<Isochronous> sampler(std::in_place, Width::Sigma(sigma), IsochronousOptions{64});
    Rng rng = Rng::FromSeed(2);
    const std::vector<std::function<void()>> breaks = {
        [] {},
        [&] { rng(); },
        [&] { rng.Take(sampler->leading_bytes(), 1); },
        [&] { EXPECT_TRUE(RunMatches(other, 3, rng)); },
        [&] { EXPECT_THROW(sampler->Sample(0x1p62, rng), OutOfRange); },
        [&] { rng.Seek(rng.position() - 2 * sampler->leading_bytes()); },
        [&] {
          Rng elsewhere = Rng::FromSeed(3);
          elsewhere.Seek(rng.position());
          rng = std::move(elsewhere);
        },
        // The new one may well get the same address.
        [&] { sampler.emplace(Width::Sigma(sigma * 1.25), IsochronousOptions{64}); },
    };
    for (size_t i = 0; i < breaks.size(); ++i) {
      StopMidway(*sampler, rng);
      breaks[i]();
      EXPECT_TRUE(RunMatches(*sampler, 100, rng)) << sigma << ", break " << i;
    }
  }
}

TEST(Ahead, AForkedChildDrawsFromItsOwnKey) {
  const Isochronous sampler(Width::Sigma(1.5), {.security = 64});
  Rng rng = Rng::FromSystem();
  StopMidway(sampler, rng);
  const pid_t child = fork();
  if (child == 0) {
    // The first draw is what notices the fork.
    std::vector<int64_t> singles(20);
    for (int64_t& value : singles) value = sampler.Sample(0.25, rng);
    rng.Seek(rng.position() - singles.size() * sampler.leading_bytes());
    std::vector<int64_t> batch(singles.size());
    sampler.Sample(Rational(1, 4), rng, batch);
    _exit(singles == batch ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Ahead, IsWipedWithTheKeystream) {
  for (const bool moves : {false, true}) {
    Rng rng = Rng::FromSeed(4);
    Rng::Ahead& ahead = rng.ahead();
    ahead.words.fill(1);
    ahead.is_written = true;
    if (moves) {
      const Rng moved = std::move(rng);
    } else {
      rng.Seek(0);
    }
    EXPECT_EQ(std::ranges::count(ahead.words, 0), ahead.words.size());
  }
}

}  // namespace
}  // namespace offcenter
