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
using AllLanes = hn::ScalableTag<uint32_t>;
constexpr size_t kAllLanes = HWY_LANES(uint32_t);

// The places of the words of each quarter-round: the four columns, then the four rows.
constexpr int kQuarters[8][4] = {{0, 4, 8, 12}, {5, 9, 13, 1}, {10, 14, 2, 6}, {15, 3, 7, 11},
                                 {0, 1, 2, 3},  {5, 6, 7, 4},  {10, 11, 8, 9}, {15, 12, 13, 14}};

template <int kBits, bool kInOrder, typename Vector>
HWY_INLINE void Mix(Vector& target, Vector sum) {
  target = target ^ hn::RotateRight<32 - kBits>(sum);
  if (kInOrder) target = InOrder(target);
}

// Two quarter-rounds abreast need few registers, and the processor overlaps the rest.
template <bool kInOrder, size_t kGroups, typename Vector>
HWY_INLINE void DoubleRound(Vector (&x)[kGroups][16]) {
#pragma GCC unroll 8
  for (size_t i = 0; i < 8 * kGroups; i += 2) {
    Vector* words = x[i / 4 % kGroups];
    const size_t quarter = i / (4 * kGroups) * 4 + i % 4;
    const auto [a, b, c, d] = kQuarters[quarter];
    const auto [e, f, g, h] = kQuarters[quarter + 1];
    Mix<7, kInOrder>(words[b], words[a] + words[d]);
    Mix<7, kInOrder>(words[f], words[e] + words[h]);
    Mix<9, kInOrder>(words[c], words[b] + words[a]);
    Mix<9, kInOrder>(words[g], words[f] + words[e]);
    Mix<13, kInOrder>(words[d], words[c] + words[b]);
    Mix<13, kInOrder>(words[h], words[g] + words[f]);
    Mix<18, kInOrder>(words[a], words[d] + words[c]);
    Mix<18, kInOrder>(words[e], words[h] + words[g]);
  }
}

// Makes each lane's four words adjacent. Transposing within 128 bits is the same at every vector width.
template <typename Tag>
HWY_INLINE void TransposeWords(Tag d, hn::Vec<Tag>* words) {
  const hn::Repartition<uint64_t, Tag> pairs;
  const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(d, words[0], words[1]));
  const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(d, words[2], words[3]));
  const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(d, words[0], words[1]));
  const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(d, words[2], words[3]));
  words[0] = hn::BitCast(d, hn::InterleaveLower(pairs, low01, low23));
  words[1] = hn::BitCast(d, hn::InterleaveUpper(pairs, low01, low23));
  words[2] = hn::BitCast(d, hn::InterleaveLower(pairs, high01, high23));
  words[3] = hn::BitCast(d, hn::InterleaveUpper(pairs, high01, high23));
}

// a gets the even pieces of 128 bits of a and then of b, and b the odd ones.
template <typename Tag>
HWY_INLINE void Unzip([[maybe_unused]] Tag d, hn::Vec<Tag>& a, [[maybe_unused]] hn::Vec<Tag>& b) {
  [[maybe_unused]] const auto first = a;
  if constexpr (hn::MaxLanes(Tag()) == 8) {
    a = hn::ConcatLowerLower(d, b, first);
    b = hn::ConcatUpperUpper(d, b, first);
  }
#if HWY_TARGET == HWY_AVX3
  if constexpr (hn::MaxLanes(Tag()) == 16) {
    // Highway 1.0 has no shuffle of two vectors.
    a.raw = _mm512_maskz_shuffle_i32x4(UINT16_MAX, first.raw, b.raw, 0x88);
    b.raw = _mm512_maskz_shuffle_i32x4(UINT16_MAX, first.raw, b.raw, 0xdd);
  }
#endif
}

// Writes the first `count` of the blocks in a group's lanes.
template <typename Tag>
HWY_INLINE void StoreBlocks(Tag d, hn::Vec<Tag> (&words)[16], size_t count, uint8_t* out) {
  using Vector = hn::Vec<Tag>;
  constexpr size_t kLanes = hn::MaxLanes(Tag());
#pragma GCC unroll 4
  for (size_t i = 0; i < 16; i += 4) TransposeWords(d, words + i);
#pragma GCC unroll 4
  for (size_t j = 0; j < 4; ++j) {
    // These hold the blocks j, j + 4 and so on, and each round of unzipping brings their quarters closer.
    Vector parts[4] = {words[j], words[4 + j], words[8 + j], words[12 + j]};
#pragma GCC unroll 2
    for (size_t lanes = 4; lanes < kLanes; lanes *= 2) {
      Unzip(d, parts[0], parts[1]);
      Unzip(d, parts[2], parts[3]);
      const Vector second = parts[1];
      parts[1] = parts[2];
      parts[2] = second;
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; ++k) {
      const size_t block = k * kLanes / 16 * 4 + j;
      if (block >= count) continue;
      hn::StoreU(parts[k], d, reinterpret_cast<uint32_t*>(out + block * kSalsa20Block) + k * kLanes % 16);
    }
  }
}

// Computes kGroups vectors of blocks from block `first` on, and writes `count` of them, which reach into the
// last vector. word(d, block, i) is word i of the input of the blocks from that one on.
template <size_t kGroups, typename Tag, typename Word>
HWY_INLINE void Groups(Tag d, const Word& word, size_t first, size_t count, uint8_t* out) {
  constexpr size_t kLanes = hn::MaxLanes(Tag());
  const auto input = [&](size_t group, size_t i) HWY_ATTR { return word(d, first + group * kLanes, i); };
  hn::Vec<Tag> x[kGroups][16];
#pragma GCC unroll 32
  for (size_t i = 0; i < 16 * kGroups; ++i) x[i / 16][i % 16] = input(i / 16, i % 16);
  // Half of the first double round is the same for all blocks. Left free, the compiler does that once.
  DoubleRound<false>(x);
#pragma GCC unroll 1
  for (int round = 2; round < 20; round += 2) DoubleRound<true>(x);
#pragma GCC unroll 2
  for (size_t group = 0; group < kGroups; ++group) {
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; ++i) x[group][i] = x[group][i] + input(group, i);
    StoreBlocks(d, x[group], group + 1 < kGroups ? kLanes : count - group * kLanes,
                out + (first + group * kLanes) * kSalsa20Block);
  }
}

template <typename Word>
HWY_INLINE void AllGroups(const Word& word, size_t count, uint8_t* out) {
  size_t done = 0;
  // One group waits on its own chain of dependent steps, so a second fills the gaps although it spills.
  for (; done + kAllLanes < count; done += 2 * kAllLanes)
    Groups<2>(AllLanes(), word, done, count - done, out);
  if (done >= count) return;
#if HWY_TARGET == HWY_AVX3
  // Many processors take half a vector in half the time.
  if (2 * (count - done) <= kAllLanes) return Groups<1>(hn::Half<AllLanes>(), word, done, count - done, out);
#endif
  Groups<1>(AllLanes(), word, done, count - done, out);
}

// Returns how many of the blocks it wrote. It stops short of a carry into the counter's upper word.
size_t Blocks(const uint32_t* HWY_RESTRICT state, size_t count, uint8_t* HWY_RESTRICT out) {
  count = HWY_MIN(count, size_t{UINT32_MAX - state[8]});
  const auto word = [&](auto d, size_t block, size_t i) HWY_ATTR {
    if (i != 8) return hn::Set(d, state[i]);
    return hn::Iota(d, 0) + hn::Set(d, state[i] + static_cast<uint32_t>(block));
  };
  AllGroups(word, count, out);
  return count;
}

// Returns how many of the blocks it wrote.
size_t FirstBlocks(const uint32_t* state, const uint64_t* nonces, size_t count, uint8_t* out) {
  constexpr size_t kMost = 256;
  count = HWY_MIN(count, kMost);
  HWY_ALIGN uint32_t halves[2][kMost];
  for (size_t k = 0; k < count; ++k) {
    halves[0][k] = static_cast<uint32_t>(nonces[k]);
    halves[1][k] = static_cast<uint32_t>(nonces[k] >> 32);
  }
  for (size_t k = count; k % kAllLanes != 0; ++k) halves[0][k] = halves[1][k] = 0;
  const auto word = [&](auto d, size_t block, size_t i) HWY_ATTR {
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
