// isochronous_table.h explains the method and names its quantities. Each phase below runs over a block of
// draws, so that the long chains of carries in different vectors overlap. Numbers have n limbs.
#include "offcenter/sampler/hardened/isochronous_kernel.h"

#include <algorithm>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/hardened/isochronous_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/hardened/narrow_horner-inl.h"
#include "offcenter/sampler/hardened/wide_horner-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

constexpr size_t kGroup = kWays * kLanes;

// The bits of doubles, or fractions of 2^64, or else one center for all.
struct Centers {
  const void* words;
  bool are_fractions;
  const FixedCenter* shared;
};

// Until Locate, k holds the scan's count, and f the fraction of the center.
struct Block : Tails {
  alignas(64) Column p[kMaxLimbs];  // min(p, 1 - p), least significant limb first
  Column mirrored;                  // all ones where p > 1/2
  Column result;                    // the center's bits, then m, then m - k, then the sample
  Column undecided;                 // all ones where the kernel cannot tell
};

// The byte at which limb i of p is read, as part of a word.
HWY_INLINE int FirstByte(const IsochronousTable& table, int i) {
  const int spare = table.precision - 8 * table.draw_bytes;
  return std::clamp((kLimbBits * i - spare) / 8, 0, table.draw_bytes - 8);
}

// Zeros fill the last group of vectors.
template <int n>
HWY_INLINE void ReadWords(const IsochronousTable& table, const uint8_t* bytes, size_t count, Block& block) {
  const uint8_t* from[n];
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) {
    from[i] = bytes + FirstByte(table, i);
    if (count < block.size) std::fill_n(block.p[i] + block.size - kGroup, kGroup, 0);
  }
  const size_t stride = table.draw_bytes;
#pragma GCC unroll 4
  for (size_t j = 0; j < count; ++j) {
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) std::memcpy(&block.p[i][j], from[i] + j * stride, sizeof(uint64_t));
  }
}

// Turns those words into limbs. The last byte says whether to mirror, and the bit that says so is then 0.
template <int n>
HWY_INLINE void FindProbabilities(const IsochronousTable& table, Block& block) {
  const int spare = table.precision - 8 * table.draw_bytes;
  Vector shifts[n] = {Splat(spare)};
#pragma GCC unroll 6
  for (int i = 1; i < n; ++i)
    shifts[i] = Splat(std::min(63, kLimbBits * i - spare - 8 * FirstByte(table, i)));
  const Vector last_digit = Splat(uint64_t{1} << (spare - 1));
  for (size_t j = 0, size = block.size; j < size; j += kLanes) {
    const Vector mirrored = IsNegative(Read(block.p[n - 1] + j));
    Write(mirrored, block.mirrored + j);
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) {
      const Vector word = Read(block.p[i] + j) ^ mirrored;
      Write(Limb(i == 0 ? hn::Shl(word, shifts[i]) | last_digit : hn::Shr(word, shifts[i])), block.p[i] + j);
    }
  }
}

// Integer operations only: arithmetic on subnormal doubles is slow on many processors. Here and in the
// next two, one's complement negates a center to within a unit of its last limb.
template <int n>
HWY_INLINE void ReadDoubles(const uint64_t* words, Block& block) {
  for (size_t j = 0, size = block.size; j < size; j += kLanes) {
    const Vector bits = hn::LoadU(Tag(), words + j);
    const Vector negate = IsNegative(bits) ^ Read(block.mirrored + j);
    // |center| = digits/2^shift. Zero and the subnormals get a wrong leading digit, far below the last limb.
    const Vector digits = hn::ShiftRight<2>(hn::ShiftLeft<12>(bits)) | Splat(uint64_t{1} << 62);
    Vector shift = Splat(1085) - (hn::ShiftRight<52>(bits) & Splat(0x7FF));
    Write(hn::Shr(digits, ShiftCount(shift)) ^ negate, block.result + j);
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) {
      shift = Opaque(shift - Splat(kLimbBits));
      const Vector part = hn::Shl(hn::Shr(digits, ShiftCount(shift)), ShiftCount(Splat(0) - shift));
      Write(Limb(part ^ negate), block.f[i] + j);
    }
  }
}

template <int n>
HWY_INLINE void ReadFractions(const uint64_t* words, Block& block) {
  for (size_t j = 0, size = block.size; j < size; j += kLanes) {
    const Vector bits = hn::LoadU(Tag(), words + j);
    const Vector negate = Read(block.mirrored + j);
    Write(negate, block.result + j);
    Write(Limb(hn::ShiftRight<64 - kLimbBits>(bits) ^ negate), block.f[0] + j);
    Write(Limb(hn::ShiftLeft<2 * kLimbBits - 64>(bits) ^ negate), block.f[1] + j);
    for (int i = 2; i < n; ++i) Write(Limb(negate), block.f[i] + j);
  }
}

void ShareCenter(int limbs, const FixedCenter& center, Block& block) {
  for (size_t j = 0; j < block.size; j += kLanes) {
    const Vector negate = Read(block.mirrored + j);
    Write(Splat(center.whole) ^ negate, block.result + j);
    for (int i = 0; i < limbs; ++i) Write(Limb(Splat(center.fraction[i]) ^ negate), block.f[i] + j);
  }
}

template <int n>
HWY_INLINE void ReadCenters(const Centers& centers, size_t first, size_t count, Block& block) {
  if (centers.shared != nullptr) return ShareCenter(n, *centers.shared, block);
  const uint64_t* words = static_cast<const uint64_t*>(centers.words) + first;
  // A single lane would read a double as a word.
  if (count < block.size || kLanes == 1) {
    std::fill_n(block.result + block.size - kGroup, kGroup, 0);
    std::memcpy(block.result, words, count * sizeof(uint64_t));
    words = block.result;
  }
  centers.are_fractions ? ReadFractions<n>(words, block) : ReadDoubles<n>(words, block);
}

// The windows of p read so far, or else a number above every threshold that remains.
HWY_INLINE Vector ExtendKey(Vector key, Vector window) {
  const Vector cap = Splat(uint64_t{1} << kKeyBits);
  const Vector capped = HWY_TARGET == HWY_AVX3 ? hn::Min(key, cap) : Select(Less(key, cap), key, cap);
  return hn::ShiftLeft<kWindowBits>(capped) | Limb<kWindowBits>(window);
}

// Counts the scan's thresholds that are above p.
template <int n>
HWY_INLINE void Scan(const IsochronousTable& table, Block& block) {
  for (size_t j = 0; j < block.size; j += kGroup) {
    const uint64_t* threshold = table.thresholds.data();
    Vector keys[kWays] = {};
    Vector above[kWays] = {};
#pragma GCC unroll 7
    for (int i = (kLimbBits * n - 3) / kWindowBits; i >= 0; --i) {
      if (i >= table.windows) continue;
      // A window lies within two limbs.
      const int limb = kWindowBits * i / kLimbBits;
      const int shift = kWindowBits * i % kLimbBits;
#pragma GCC unroll 4
      for (size_t h = 0; h < kWays; ++h) {
        Vector window = hn::ShiftRightSame(Read(block.p[limb] + j + h * kLanes), shift);
        if (limb + 1 < n && shift + kWindowBits > kLimbBits)
          window = window | hn::ShiftLeftSame(Read(block.p[limb + 1] + j + h * kLanes), kLimbBits - shift);
        keys[h] = ExtendKey(keys[h], window);
      }
      for (const uint64_t* end = threshold + table.thresholds_at[i]; threshold != end; ++threshold) {
#pragma GCC unroll 4
        for (size_t h = 0; h < kWays; ++h) above[h] = Tally(above[h], keys[h], Splat(*threshold));
      }
    }
#pragma GCC unroll 4
    for (size_t h = 0; h < kWays; ++h) Write(above[h], block.k + j + h * kLanes);
  }
}

// Finds the k in doubt, and f.
void Locate(const IsochronousTable& table, Block& block) {
  const Vector last_step = Splat(table.thresholds.size() - 1);
  for (size_t j = 0, size = block.size; j < size; j += kLanes) {
    const Vector steps = Read(block.k + j);
    Write(Less(last_step, steps), block.undecided + j);
    const Vector lifted = Read(block.f[0] + j) + Splat(kTopBit);
    Write(Limb(lifted), block.f[0] + j);
    // The s with H(s) = p is within 1/2 of the middle of the step. The f + k nearest to that middle is thus
    // less than 1 from it, which leaves no other k in doubt. Here numbers have kScaleBits after the point.
    const Vector past_middle = Product(steps, Splat(kStepSixteenths << (kScaleBits - 4))) +
                               Splat((kStepSixteenths + 16) << (kScaleBits - 5));
    const Vector nearest = past_middle - Carry<kLimbBits - kScaleBits>(Limb(lifted));
    const Vector k = Carry<kScaleBits>(hn::AndNot(IsNegative(nearest), nearest));
    Write(k, block.k + j);
    Write(Read(block.result + j) + Carry(lifted) - k, block.result + j);
  }
}

template <int n>
HWY_INLINE void Evaluate(const IsochronousTable& table, Block& block) {
#if HWY_TARGET == HWY_SCALAR
  wide::Evaluate<n>(table, block);
#else
#if HWY_TARGET == HWY_AVX3
  if (table.has_ifma) return wide::Evaluate<n>(table, block);
#endif
  narrow::Evaluate(table, block);
#endif
}

// Compares p with H through H - p + margin, which is negative, or below twice the margin, or else large.
// Writes block.size results.
template <int n>
HWY_INLINE void Decide(const IsochronousTable& table, const Block& block, uint64_t* out) {
  const uint64_t margin = table.margin;
  for (size_t j = 0, size = block.size; j < size; j += kLanes) {
    // Each limb borrows 1 from the next beforehand, so that no column is negative.
    Vector column = Read(block.tail[0] + j) - Read(block.p[0] + j) + Splat(margin + kLimbMask + 1);
    Vector far = Less(Splat(2 * margin - 1), Limb(column));
#pragma GCC unroll 6
    for (int i = 1; i < n; ++i) {
      column = Carry(column) + Read(block.tail[i] + j) - Read(block.p[i] + j) + Splat(kLimbMask);
      far = far | column;
    }
    const Vector undecided = Read(block.undecided + j) | Less(Limb(far), Splat(1));
    const Vector mirrored = Read(block.mirrored + j);
    const Vector sample = Read(block.result + j) + hn::Not(IsNegative(hn::ShiftLeft<64 - kLimbBits>(column)));
    hn::StoreU(Select(undecided, Splat(static_cast<uint64_t>(kUndecided)), (sample ^ mirrored) - mirrored),
               Tag(), out + j);
  }
}

template <int n = 2>
uint64_t Invert(const IsochronousTable& table, const uint8_t* bytes, const Centers& centers, size_t count,
                uint64_t* out) {
  if constexpr (n < kMaxLimbs) {
    if (n < table.limbs) return Invert<n + 1>(table, bytes, centers, count, out);
  }
  Block block;
  for (size_t done = 0; done < count; done += kBlockDraws) {
    const size_t draws = std::min(kBlockDraws, count - done);
    block.size = (draws + kGroup - 1) / kGroup * kGroup;
    ReadWords<n>(table, bytes + done * table.draw_bytes, draws, block);
    FindProbabilities<n>(table, block);
    ReadCenters<n>(centers, done, draws, block);
    Scan<n>(table, block);
    Locate(table, block);
    Evaluate<n>(table, block);
    Decide<n>(table, block, draws < block.size ? block.result : out + done);
    if (draws < block.size) std::copy_n(block.result, draws, out + done);
  }
  // Of all words, only kUndecided is negative both as it is and when negated.
  uint64_t undecided = 0;
  for (size_t i = 0; i < count; ++i) undecided |= out[i] & (0 - out[i]);
  return undecided >> 63;
}

}  // namespace
}  // namespace offcenter::internal::HWY_NAMESPACE::secret

namespace offcenter::internal::HWY_NAMESPACE {

uint64_t InvertInConstantTime(const IsochronousTable& table, const uint8_t* bytes, const double* centers,
                              const FixedCenter& shared, size_t count, int64_t* out) {
  return secret::Invert(table, bytes, {centers, false, centers == nullptr ? &shared : nullptr}, count,
                        reinterpret_cast<uint64_t*>(out));
}

uint64_t InvertAroundFractions(const IsochronousTable& table, const uint8_t* bytes, const uint64_t* fractions,
                               size_t count, int64_t* out) {
  return secret::Invert(table, bytes, {fractions, true, nullptr}, count, reinterpret_cast<uint64_t*>(out));
}

// A plain loop, which the compiler vectorises for each target.
uint64_t AnyOutOfRange(const double* centers, size_t count) {
  uint64_t room = 0;
  for (size_t i = 0; i < count; ++i) room |= RoomOf(centers[i]);
  return room >> 63;
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

IsochronousKernel ChooseIsochronousKernel() { return OFFCENTER_CHOOSE_KERNEL(InvertInConstantTime); }

IsochronousFractionKernel ChooseIsochronousFractionKernel() {
  return OFFCENTER_CHOOSE_KERNEL(InvertAroundFractions);
}

RangeKernel ChooseRangeKernel() { return OFFCENTER_CHOOSE_KERNEL(AnyOutOfRange); }

}  // namespace offcenter::internal
#endif
