#include "offcenter/sampler/core/rng.h"

#include <gtest/gtest.h>
#include <sodium.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>
#include <vector>

#include "offcenter/sampler/core/batch_hasher.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter {
namespace {

static_assert(std::uniform_random_bit_generator<Rng> && !std::is_copy_constructible_v<Rng>);

std::vector<uint8_t> Keystream(const Key& key, uint64_t nonce, size_t size) {
  std::vector<uint8_t> bytes(size);
  crypto_stream_salsa20(bytes.data(), size, reinterpret_cast<const uint8_t*>(&nonce), key.bytes().data());
  return bytes;
}

TEST(Salsa20, EachKernelMatchesLibsodiumAcrossTheCountersCarry) {
  const Key key = Key::FromHex("0123456789abcdef00112233445566778899aabbccddeefffedcba9876543210");
  const uint64_t nonce = 0x8877665544332211;
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const uint64_t first : {0UL, (1UL << 32) - 32, (1UL << 32) - 19, (1UL << 32) - 1, (1UL << 56) + 5}) {
      for (size_t blocks = 1; blocks < 70; ++blocks) {
        std::vector<uint8_t> expected(64 * blocks);
        crypto_stream_salsa20_xor_ic(expected.data(), expected.data(), expected.size(),
                                     reinterpret_cast<const uint8_t*>(&nonce), first, key.bytes().data());
        std::vector<uint8_t> bytes(expected.size(), 0xff);
        internal::Salsa20(key, nonce, first, bytes);
        ASSERT_EQ(bytes, expected) << SimdName(simd) << " " << first << " " << blocks;
      }
    }
  }
}

TEST(Salsa20, FirstBlocksAreThoseOfEachNonce) {
  const Key key = Key::FromNumber(3);
  std::vector<uint64_t> nonces;
  std::vector<uint8_t> expected;
  for (std::mt19937_64 random(1); nonces.size() < 300;) {
    const std::vector<uint8_t> block = Keystream(key, nonces.emplace_back(random()), 64);
    expected.insert(expected.end(), block.begin(), block.end());
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      std::vector<uint8_t> bytes(expected.size());
      internal::Salsa20FirstBlocks(key, nonces, bytes.data());
      ASSERT_EQ(bytes, expected) << SimdName(simd) << " " << nonces.size();
    }
  }
}

TEST(Rng, MainStreamIsSalsa20HoweverItIsSplit) {
  const std::vector<uint8_t> expected = Keystream(Key::FromNumber(7), 0, 200000);
  Rng rng = Rng::FromSeed(7);
  std::mt19937 sizes(1);
  while (rng.position() < 150000) {
    const size_t width = 1 + sizes() % 512;
    const uint64_t position = rng.position();
    const Rng::Leading leading = rng.Take(width, 1 + sizes() % 9);
    ASSERT_EQ(leading.position, position);
    ASSERT_EQ(rng.position(), position + leading.draws * width);
    ASSERT_TRUE(std::equal(leading.bytes, leading.bytes + leading.draws * width, &expected[position]));
    if (sizes() % 16 == 0) rng.Seek(rng.position() + sizes() % 100);
    // What it expects need not come true.
    if (sizes() % 8 == 0) rng.Expect(sizes() % 2 == 0 ? sizes() % 600 : sizes() % 20000);
  }
}

TEST(BatchHasher, EachLaneMatchesLibsodiumAroundTheEndsOfBlocks) {
  const Key key = Key::FromHex("0123456789abcdef00112233445566778899aabbccddeefffedcba9876543210");
  const std::vector<uint8_t> bytes = Keystream(key, 1, 4000);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (size_t count = 1; count <= internal::BatchHasher::kMaxCount; ++count) {
      for (const size_t size : {0, 1, 127, 128, 129, 256, 400}) {
        for (const Key* given : {&key, static_cast<const Key*>(nullptr)}) {
          internal::BatchHasher hasher(count, given);
          hasher.Each(bytes.data(), 401, size / 3).Each(&bytes[size / 3], 401, size - size / 3).Finish();
          for (size_t i = 0; i < count; ++i) {
            Digest expected;
            crypto_generichash(expected.data(), expected.size(), &bytes[401 * i], size, key.bytes().data(),
                               given == nullptr ? 0 : key.bytes().size());
            ASSERT_TRUE(std::ranges::equal(hasher.digest(i), expected))
                << SimdName(simd) << " " << count << " " << size;
          }
        }
      }
    }
  }
}

TEST(BatchHasher, DerivesEachKeyFromItsOwnContextAndIndex) {
  const Key key = Key::FromNumber(5);
  const std::vector<uint8_t> contexts = Keystream(key, 1, 2000);
  std::vector<std::optional<Key>> keys(19);
  internal::DeriveEach(key, "purpose", contexts.data(), 100, 7, 3, keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    internal::Hasher hasher(key);
    hasher.Word(kStreamVersion).Text("purpose").Bytes({&contexts[100 * i], 100}).Word(7 + 3 * i);
    EXPECT_EQ(keys[i].value_or(key).bytes(), hasher.Finish()) << i;
  }
}

TEST(Rng, SideStreamHasTheNonceAfterItsPosition) {
  const Rng rng = Rng::FromSeed(7);
  SideStream side = rng.Side(41);
  std::vector<uint8_t> bytes(200);
  side.Fill({bytes.data(), 3});
  side.Fill({bytes.data() + 3, 197});
  EXPECT_EQ(bytes, Keystream(Key::FromNumber(7), 42, 200));
}

TEST(Rng, SeedIsABigEndianNumber) {
  EXPECT_EQ(Key::FromHex("aBc").bytes(), Key::FromNumber(0xabc).bytes());
  EXPECT_EQ(Key::FromHex("0x1f").bytes(), Key::FromNumber(31).bytes());
  EXPECT_EQ(Key::FromHex("0X8" + std::string(63, '0')).bytes(), Digest{0x80});
  EXPECT_EQ(Key::FromHex("8" + std::string(63, '0')).bytes(), Digest{0x80});
  for (const std::string& seed :
       {std::string(), std::string("0x"), std::string("0x0x1"), std::string("-1"), std::string(65, '1')}) {
    EXPECT_THROW(Key::FromHex(seed), ParseError) << seed;
  }
}

TEST(Rng, MoveContinuesTheStreamAndDisablesTheOldSource) {
  Rng reference = Rng::FromSeed(1);
  Rng old = Rng::FromSeed(1);
  EXPECT_EQ(old(), reference());
  Rng moved = std::move(old);
  EXPECT_EQ(moved(), reference());
  EXPECT_THROW(old(), InvalidArgument);  // NOLINT(bugprone-use-after-move)
}

TEST(Rng, RefusesToWrap) {
  Rng rng = Rng::FromSeed(1);
  rng.Seek(uint64_t{1} << 63);
  EXPECT_THROW(rng(), OutOfRange);
  rng.SeekVector(UINT64_MAX);
  EXPECT_THROW(rng.TakeVectors(1), OutOfRange);
}

uint64_t DrawInChild(Rng& rng) {
  int ends[2];
  EXPECT_EQ(pipe(ends), 0);
  uint64_t word = 0;
  const pid_t child = fork();
  if (child == 0) {
    word = rng();
    _exit(write(ends[1], &word, sizeof word) == sizeof word ? 0 : 1);
  }
  EXPECT_EQ(read(ends[0], &word, sizeof word), 8);
  waitpid(child, nullptr, 0);
  close(ends[0]);
  close(ends[1]);
  return word;
}

TEST(Rng, AnUnseededSourceChangesItsKeyAfterFork) {
  for (const bool from_system : {false, true}) {
    Rng rng = from_system ? Rng::FromSystem() : Rng::FromGenerator(Key::FromNumber(1));
    rng();  // leaves bytes in the buffer, which the child must not use
    const uint64_t from_child = DrawInChild(rng);
    EXPECT_NE(from_child, DrawInChild(rng));
    EXPECT_NE(from_child, rng());
  }
}

}  // namespace
}  // namespace offcenter
