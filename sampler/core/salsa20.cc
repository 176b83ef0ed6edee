#include "offcenter/sampler/core/salsa20.h"

#include <sodium.h>

#include <array>
#include <bit>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/core/salsa20.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/core/in_order-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::salsa20::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

size_t Blocks(const uint32_t* /*state*/, size_t /*count*/, uint8_t* /*out*/) { return 0; }
size_t FirstBlocks(const uint32_t* /*state*/, const uint64_t* /*nonces*/, size_t /*count*/,
                   uint8_t* /*out*/) {
  return 0;
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using internal::HWY_NAMESPACE::InOrder;
using Tag = hn::ScalableTag<uint32_t>;
using Vector = hn::Vec<Tag>;
constexpr size_t kLanes = HWY_LANES(uint32_t);

// The places of the words of each quarter-round: the four columns, then the four rows.
constexpr int kQuarters[8][4] = {{0, 4, 8, 12}, {5, 9, 13, 1}, {10, 14, 2, 6}, {15, 3, 7, 11},
                                 {0, 1, 2, 3},  {5, 6, 7, 4},  {10, 11, 8, 9}, {15, 12, 13, 14}};

template <int kBits, bool kInOrder>
HWY_INLINE void Mix(Vector& target, Vector sum) {
  target = target ^ hn::RotateRight<32 - kBits>(sum);
  if (kInOrder) target = InOrder(target);
}

// One quarter-round after the other needs the fewest registers, and the processor overlaps them.
template <bool kInOrder, size_t kGroups>
HWY_INLINE void DoubleRound(Vector (&x)[kGroups][16]) {
#pragma GCC unroll 16
  for (size_t i = 0; i < 8 * kGroups; ++i) {
    Vector* words = x[i / 4 % kGroups];
    const auto [a, b, c, d] = kQuarters[i / (4 * kGroups) * 4 + i % 4];
    Mix<7, kInOrder>(words[b], words[a] + words[d]);
    Mix<9, kInOrder>(words[c], words[b] + words[a]);
    Mix<13, kInOrder>(words[d], words[c] + words[b]);
    Mix<18, kInOrder>(words[a], words[d] + words[c]);
  }
}

// Stores four vectors so that each lane's four words are adjacent. Transposing within 128 bits is the same at
// every vector width.
HWY_INLINE void StoreTransposed(const Vector* words, uint32_t* to) {
  const Tag d;
  const hn::Repartition<uint64_t, Tag> pairs;
  const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(d, words[0], words[1]));
  const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(d, words[2], words[3]));
  const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(d, words[0], words[1]));
  const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(d, words[2], words[3]));
  hn::Store(hn::BitCast(d, hn::InterleaveLower(pairs, low01, low23)), d, to);
  hn::Store(hn::BitCast(d, hn::InterleaveUpper(pairs, low01, low23)), d, to + kLanes);
  hn::Store(hn::BitCast(d, hn::InterleaveLower(pairs, high01, high23)), d, to + 2 * kLanes);
  hn::Store(hn::BitCast(d, hn::InterleaveUpper(pairs, high01, high23)), d, to + 3 * kLanes);
}

// Computes kGroups vectors of blocks from block `first` on, and writes `count` of them. word(block, i) is
// word i of the input of the blocks from that one on.
template <size_t kGroups, typename Word>
HWY_INLINE void Groups(const Word& word, size_t first, size_t count, uint32_t* scratch, uint8_t* out) {
  const auto input = [&](size_t group, size_t i) HWY_ATTR { return word(first + group * kLanes, i); };
  Vector x[kGroups][16];
#pragma GCC unroll 32
  for (size_t i = 0; i < 16 * kGroups; ++i) x[i / 16][i % 16] = input(i / 16, i % 16);
  // Half of the first double round is the same for all blocks. Left free, the compiler does that once.
  DoubleRound<false>(x);
#pragma GCC unroll 1
  for (int round = 2; round < 20; round += 2) DoubleRound<true>(x);
#pragma GCC unroll 8
  for (size_t i = 0; i < 16 * kGroups; i += 4) {
    Vector words[4];
#pragma GCC unroll 4
    for (size_t j = 0; j < 4; ++j) words[j] = x[i / 16][i % 16 + j] + input(i / 16, i % 16 + j);
    StoreTransposed(words, scratch + i * kLanes);
  }
#pragma GCC unroll 32
  for (size_t block = 0; block < kGroups * kLanes; ++block) {
    if (block == count) break;
    const size_t lane = block % kLanes;
    const uint32_t* from = scratch + (block / kLanes * 16 + lane % 4) * kLanes + lane / 4 * 4;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      std::memcpy(out + (first + block) * kSalsa20Block + 16 * i, from + 4 * i * kLanes, 16);
    }
  }
}

template <typename Word>
HWY_INLINE void AllGroups(const Word& word, size_t count, uint8_t* out) {
  HWY_ALIGN uint32_t scratch[2 * 16 * kLanes];
  size_t done = 0;
  // One group waits on its own chain of dependent steps, so a second fills the gaps although it spills.
  for (; done + kLanes < count; done += 2 * kLanes) Groups<2>(word, done, count - done, scratch, out);
  if (done < count) Groups<1>(word, done, count - done, scratch, out);
}

// Returns how many of the blocks it wrote. It stops short of a carry into the counter's upper word.
size_t Blocks(const uint32_t* HWY_RESTRICT state, size_t count, uint8_t* HWY_RESTRICT out) {
  const Tag d;
  count = HWY_MIN(count, size_t{UINT32_MAX - state[8]});
  const auto word = [&](size_t block, size_t i) HWY_ATTR {
    if (i != 8) return hn::Set(d, state[i]);
    return hn::Iota(d, 0) + hn::Set(d, state[i] + static_cast<uint32_t>(block));
  };
  AllGroups(word, count, out);
  return count;
}

// Returns how many of the blocks it wrote.
size_t FirstBlocks(const uint32_t* state, const uint64_t* nonces, size_t count, uint8_t* out) {
  constexpr size_t kMost = 256;
  const Tag d;
  count = HWY_MIN(count, kMost);
  HWY_ALIGN uint32_t halves[2][kMost];
  for (size_t k = 0; k < count; ++k) {
    halves[0][k] = static_cast<uint32_t>(nonces[k]);
    halves[1][k] = static_cast<uint32_t>(nonces[k] >> 32);
  }
  for (size_t k = count; k % kLanes != 0; ++k) halves[0][k] = halves[1][k] = 0;
  const auto word = [&](size_t block, size_t i) HWY_ATTR {
    return i == 6 || i == 7 ? hn::Load(d, &halves[i - 6][block]) : hn::Set(d, state[i]);
  };
  AllGroups(word, count, out);
  return count;
}

#endif

}  // namespace offcenter::internal::salsa20::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {
namespace salsa20 {

auto ChooseKernel() { return OFFCENTER_CHOOSE_KERNEL(Blocks); }
auto ChooseFirstBlocksKernel() { return OFFCENTER_CHOOSE_KERNEL(FirstBlocks); }

}  // namespace salsa20

namespace {

// Returns run(the input words of the first block).
template <typename Run>
size_t WithState(const Key& key, uint64_t nonce, uint64_t first_block, Run run) {
  // The constants spell "expand 32-byte k".
  std::array<uint32_t, 16> state = {0x61707865};
  state[5] = 0x3320646e;
  state[10] = 0x79622d32;
  state[15] = 0x6b206574;
  std::memcpy(&state[1], key.bytes().data(), 16);
  std::memcpy(&state[6], &nonce, 8);
  std::memcpy(&state[8], &first_block, 8);
  std::memcpy(&state[11], key.bytes().data() + 16, 16);
  const size_t done = run(state.data());
  Wipe(state.data(), sizeof state);
  return done;
}

}  // namespace

void Salsa20(const Key& key, uint64_t nonce, uint64_t first_block, std::span<uint8_t> out) {
  if (out.size() == kSalsa20Block) {
    // Less than half the time of the stream function, which sets up its vector code first.
    const auto input = std::bit_cast<std::array<uint8_t, 16>>(std::array{nonce, first_block});
    crypto_core_salsa20(out.data(), input.data(), key.bytes().data(), nullptr);
    return;
  }
  const size_t done = WithState(key, nonce, first_block, [&](const uint32_t* state) {
    return salsa20::ChooseKernel()(state, out.size() / kSalsa20Block, out.data());
  });
  out = out.subspan(done * kSalsa20Block);
  if (out.empty()) return;
  std::memset(out.data(), 0, out.size());
  const auto nonce_bytes = std::bit_cast<std::array<uint8_t, 8>>(nonce);
  crypto_stream_salsa20_xor_ic(out.data(), out.data(), out.size(), nonce_bytes.data(), first_block + done,
                               key.bytes().data());
}

void Salsa20FirstBlocks(const Key& key, std::span<const uint64_t> nonces, uint8_t* out) {
  while (!nonces.empty()) {
    const auto in_lanes = [&](const uint32_t* state) {
      return salsa20::ChooseFirstBlocksKernel()(state, nonces.data(), nonces.size(), out);
    };
    size_t done = nonces.size() > 1 ? WithState(key, 0, 0, in_lanes) : 0;
    if (done == 0) {
      for (const uint64_t nonce : nonces)
        Salsa20(key, nonce, 0, {out + kSalsa20Block * done++, kSalsa20Block});
    }
    nonces = nonces.subspan(done);
    out += kSalsa20Block * done;
  }
}

}  // namespace offcenter::internal
#endif
