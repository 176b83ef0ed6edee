// Reads the p of a block of the isochronous sampler's draws into limbs. Internal; compiled once for each
// Highway target.
#if defined(OFFCENTER_PROBABILITIES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_PROBABILITIES_INL_H_
#undef OFFCENTER_PROBABILITIES_INL_H_
#else
#define OFFCENTER_PROBABILITIES_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "offcenter/sampler/hardened/tails-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {

struct alignas(64) Probabilities {
  Column p[kMaxLimbs];  // min(p, 1 - p), least significant limb first
  Column mirrored;      // all ones where p > 1/2
  size_t size;          // in draws, a multiple of kGroup
};

// The byte at which limb i of p is read, as part of a word.
HWY_INLINE int FirstByte(const TailTable& table, int i) {
  const int spare = table.precision - 8 * table.draw_bytes;
  return std::clamp((kLimbBits * i - spare) / 8, 0, table.draw_bytes - 8);
}

// Draws of p near 1/4 fill the last group of vectors.
template <int n>
HWY_INLINE void ReadWords(const TailTable& table, const uint8_t* bytes, size_t stride, size_t count,
                          Probabilities& block) {
  const uint8_t* from[n];
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) {
    from[i] = bytes + FirstByte(table, i);
    if (count < block.size) std::fill_n(block.p[i] + block.size - kGroup, kGroup, 0x4040404040404040);
  }
#pragma GCC unroll 4
  for (size_t j = 0; j < count; ++j) {
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) std::memcpy(&block.p[i][j], from[i] + j * stride, sizeof(uint64_t));
  }
}

// Turns ReadWords' words into limbs. The last byte says whether to mirror, and the bit that says so is then
// 0.
template <int n>
HWY_INLINE void FindProbabilities(const TailTable& table, Probabilities& block) {
  const int spare = table.precision - 8 * table.draw_bytes;
  // A single limb takes only the leading digits.
  Vector shifts[n] = {Splat(n == 1 ? 64 - table.precision : spare)};
#pragma GCC unroll 6
  for (int i = 1; i < n; ++i)
    shifts[i] = Splat(std::min(63, kLimbBits * i - spare - 8 * FirstByte(table, i)));
  const Vector last_digit = Splat(n == 1 ? 0 : uint64_t{1} << (spare - 1));
  for (size_t j = 0, size = block.size; j < size; j += kLanes) {
    const Vector mirrored = IsNegative(Read(block.p[n - 1] + j));
    Write(mirrored, block.mirrored + j);
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) {
      const Vector word = Read(block.p[i] + j) ^ mirrored;
      Write(Limb(i == 0 && n > 1 ? hn::Shl(word, shifts[i]) | last_digit : hn::Shr(word, shifts[i])),
            block.p[i] + j);
    }
  }
}

// The draws lie `stride` bytes apart.
template <int n>
HWY_INLINE void ReadProbabilities(const TailTable& table, const uint8_t* bytes, size_t stride, size_t count,
                                  Probabilities& block) {
  block.size = (count + kGroup - 1) / kGroup * kGroup;
  ReadWords<n>(table, bytes, stride, count, block);
  FindProbabilities<n>(table, block);
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret
HWY_AFTER_NAMESPACE();

#endif
