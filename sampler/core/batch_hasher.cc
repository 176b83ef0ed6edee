// BLAKE2b, as RFC 7693 defines it.
#include "offcenter/sampler/core/batch_hasher.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/core/batch_hasher.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/core/plain_loads-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::blake2b::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using internal::HWY_NAMESPACE::AssemblePairs;
using Tag = hn::ScalableTag<uint64_t>;
using Vector = hn::Vec<Tag>;
constexpr size_t kLanes = HWY_LANES(uint64_t);

// The fractions of the square roots of the first eight primes.
constexpr std::array<uint64_t, 8> kInitial = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                              0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                              0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
// The order in which each round takes the words of the block, a hex digit for each.
constexpr uint64_t kOrders[12] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194,
                                  0x7931dcbe265a40f8, 0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                                  0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5,
                                  0xa2847615fb9e3cd0, 0x0123456789abcdef, 0xea489fd61c02b753};

// Half of the mixing of each of the four columns, or of the four diagonals.
template <bool kDiagonal, bool kSecondHalf>
HWY_INLINE void Mix(Vector (&v)[16], const Vector (&block)[16], uint64_t order) {
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; ++i) {
    const auto in_row = [&](size_t row) -> Vector& { return v[4 * row + (kDiagonal ? i + row : i) % 4]; };
    Vector& a = in_row(0);
    Vector& b = in_row(1);
    Vector& c = in_row(2);
    Vector& d = in_row(3);
    const size_t turn = 2 * i + (kDiagonal ? 8 : 0) + (kSecondHalf ? 1 : 0);
    a = a + block[order >> (60 - 4 * turn) & 15] + b;
    d = hn::RotateRight < kSecondHalf ? 16 : 32 > (d ^ a);
    c = c + d;
    b = hn::RotateRight < kSecondHalf ? 63 : 24 > (b ^ c);
  }
}

// The lanes from `first` on. Those from `count` on repeat the last block.
HWY_NOINLINE void CompressSome(BatchHasher::Lanes& lanes, size_t first, size_t count, uint64_t length,
                               bool is_last) {
  const Tag d;
  Vector block[16];
  Vector v[16];
#pragma GCC unroll 8
  for (size_t i = 0; i < 16; i += 2) {
    const auto pair = [&](size_t lane)
                          HWY_ATTR { return &lanes.blocks[std::min(first + lane, count - 1)][i]; };
    AssemblePairs(d, pair, block[i], block[i + 1]);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) {
    v[i] = hn::Load(d, &lanes.state[i][first]);
    v[8 + i] = hn::Set(d, kInitial[i] ^ (i == 4 ? length : 0) ^ (i == 6 && is_last ? UINT64_MAX : 0));
  }
#pragma GCC unroll 12
  for (const uint64_t order : kOrders) {
    Mix<false, false>(v, block, order);
    Mix<false, true>(v, block, order);
    Mix<true, false>(v, block, order);
    Mix<true, true>(v, block, order);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i)
    hn::Store(hn::Load(d, &lanes.state[i][first]) ^ v[i] ^ v[8 + i], d, &lanes.state[i][first]);
}

void Compress(BatchHasher::Lanes& lanes, size_t count, uint64_t length, bool is_last) {
  for (size_t first = 0; first < count; first += kLanes) CompressSome(lanes, first, count, length, is_last);
}

}  // namespace offcenter::internal::blake2b::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {
namespace blake2b {

// The rounds are one long chain, which is shortest in ordinary registers.
auto ChooseKernel(size_t count) {
  return count <= 2 ? HWY_CHOOSE_FALLBACK(Compress) : OFFCENTER_CHOOSE_KERNEL(Compress);
}

}  // namespace blake2b

BatchHasher::BatchHasher(size_t count, const Key* key) : count_(count) {
  const size_t key_bytes = key == nullptr ? 0 : key->bytes().size();
  // The fanout and the depth are 1.
  const uint64_t parameters = 0x01010000 | key_bytes << 8 | sizeof(Digest);
  for (size_t i = 0; i < 8; ++i)
    std::ranges::fill(lanes_.state[i], blake2b::HWY_NAMESPACE::kInitial[i] ^ (i == 0 ? parameters : 0));
  if (key == nullptr) return;
  Bytes(key->bytes());
  Pad();
  filled_ = kBlockBytes;
}

BatchHasher& BatchHasher::Each(const void* first, size_t stride, size_t size) {
  for (size_t done = 0; done < size;) {
    // A full block waits, since it may be the last.
    if (filled_ == kBlockBytes) Compress(false);
    const size_t piece = std::min(size - done, kBlockBytes - filled_);
    for (size_t i = 0; i < count_; ++i)
      std::memmove(Block(i) + filled_, static_cast<const uint8_t*>(first) + i * stride + done, piece);
    filled_ += piece;
    done += piece;
  }
  return *this;
}

void BatchHasher::Pad() {
  for (size_t i = 0; i < count_; ++i) std::fill(Block(i) + filled_, Block(i) + kBlockBytes, 0);
}

// Each digest takes the place of its block.
void BatchHasher::Finish() {
  Pad();
  Compress(true);
  for (size_t i = 0; i < count_; ++i) {
    for (size_t word = 0; word < sizeof(Digest) / 8; ++word) lanes_.blocks[i][word] = lanes_.state[word][i];
  }
}

void BatchHasher::Compress(bool is_last) {
  length_ += filled_;
  filled_ = 0;
  blake2b::ChooseKernel(count_)(lanes_, count_, length_, is_last);
}

}  // namespace offcenter::internal
#endif
