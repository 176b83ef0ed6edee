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
#include "offcenter/sampler/hardened/probabilities-inl.h"
#include "offcenter/sampler/hardened/slots-inl.h"
#include "offcenter/sampler/hardened/wide_horner-inl.h"
#include "offcenter/sampler/secret/runs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

// The bits of doubles, or fractions of 2^64, or else one center for all.
struct Centers {
  const void* words;
  bool are_fractions;
  const FixedCenter* shared;

  Centers From(size_t first) const {
    return {shared != nullptr ? nullptr : static_cast<const uint64_t*>(words) + first, are_fractions, shared};
  }
};

struct Block : Probabilities {
  alignas(64) Column steps;  // how many of the scan's thresholds are above p
  Column result;             // the center's bits, then m - k, then the sample
};

// A center, or its negative where p is mirrored. One's complement negates it to within a unit of its last
// limb.
template <int n>
struct LaneCenter {
  Vector whole;
  Vector fraction[n];  // most significant limb first
};

// Integer operations only: arithmetic on subnormal doubles is slow on many processors.
template <int n>
HWY_INLINE LaneCenter<n> FromDouble(Vector bits, Vector mirrored) {
  const Vector negate = IsNegative(bits) ^ mirrored;
  // |center| = digits/2^shift. Zero and the subnormals get a wrong leading digit, far below the last limb.
  const Vector digits = hn::ShiftRight<2>(hn::ShiftLeft<12>(bits)) | Splat(uint64_t{1} << 62);
  Vector shift = Splat(1085) - (hn::ShiftRight<52>(bits) & Splat(0x7FF));
  LaneCenter<n> center = {ShiftedDown(digits, shift) ^ negate, {}};
#pragma GCC unroll 6
  for (Vector& limb : center.fraction) {
    shift = Opaque(shift - Splat(kLimbBits));
    limb = Limb(ShiftedEitherWay(digits, shift) ^ negate);
  }
  return center;
}

template <int n>
HWY_INLINE LaneCenter<n> FromFraction(Vector bits, Vector mirrored) {
  LaneCenter<n> center = {mirrored, {hn::ShiftRight<64 - kLimbBits>(bits)}};
  if constexpr (n > 1) center.fraction[1] = hn::ShiftLeft<2 * kLimbBits - 64>(bits);
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) center.fraction[i] = Limb(i < 2 ? center.fraction[i] ^ mirrored : mirrored);
  return center;
}

template <int n>
HWY_INLINE LaneCenter<n> FromFixed(const FixedCenter& fixed, Vector mirrored) {
  LaneCenter<n> center = {Splat(fixed.whole) ^ mirrored, {}};
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) center.fraction[i] = Limb(Splat(fixed.fraction[i]) ^ mirrored);
  return center;
}

// Where the block's centers are, unless they are shared.
HWY_INLINE const uint64_t* CenterWords(const Centers& centers, size_t first, size_t count, Block& block) {
  if (centers.shared != nullptr) return nullptr;
  const uint64_t* words = static_cast<const uint64_t*>(centers.words) + first;
  // A single lane would read a double as a word.
  if (count == block.size && kLanes > 1) return words;
  std::fill_n(block.result + block.size - kGroup, kGroup, 0);
  std::memcpy(block.result, words, count * sizeof(uint64_t));
  return block.result;
}

// The windows of p read so far, or else a number above every threshold that remains.
HWY_INLINE Vector ExtendKey(Vector key, Vector window) {
  const Vector cap = Splat(uint64_t{1} << kKeyBits);
  const Vector capped = HWY_TARGET == HWY_AVX3 ? hn::Min(key, cap) : Select(Less(key, cap), key, cap);
  return hn::ShiftLeft<kWindowBits>(capped) | Limb<kWindowBits>(window);
}

// Counts the scan's thresholds that are above p.
template <int n>
HWY_INLINE void Scan(const TailTable& table, Block& block) {
  for (size_t j = 0; j < block.size; j += kGroup) {
    const uint64_t* threshold = table.thresholds.data();
    // Empty braces would leave NEON's vectors unset.
    static_assert(kWays == 4);
    Vector keys[] = {Splat(0), Splat(0), Splat(0), Splat(0)};
    Vector above[] = {Splat(0), Splat(0), Splat(0), Splat(0)};
#pragma GCC unroll 7
    for (int i = n == 1 ? 0 : (kLimbBits * n - 3) / kWindowBits; i >= 0; --i) {
      if (i >= table.windows) continue;
      // A window lies within two limbs.
      const int limb = kWindowBits * i / kLimbBits;
      const int shift = kWindowBits * i % kLimbBits;
#pragma GCC unroll 4
      for (size_t h = 0; h < kWays; ++h) {
        Vector window = hn::ShiftRightSame(Read(block.p[limb] + j + h * kLanes), shift);
        if (limb + 1 < n && shift + kWindowBits > kLimbBits)
          window = window | hn::ShiftLeftSame(Read(block.p[limb + 1] + j + h * kLanes), kLimbBits - shift);
        keys[h] = n == 1 ? window : ExtendKey(keys[h], window);
      }
      const uint64_t* const end = threshold + table.thresholds_at[i];
      // Where a pick takes several steps, runs gain nothing.
      if (HWY_TARGET == HWY_AVX3 && table.thresholds_at[i] > TailTable::kMostScanned) {
        CountAbove(std::make_index_sequence<kWays>(), table.runs_at[i], keys, above);
        threshold = end;
      }
      for (; threshold != end; ++threshold) {
#pragma GCC unroll 4
        for (size_t h = 0; h < kWays; ++h) above[h] = Tally(above[h], keys[h], Splat(*threshold));
      }
    }
#pragma GCC unroll 4
    for (size_t h = 0; h < kWays; ++h) Write(above[h], block.steps + j + h * kLanes);
  }
}

// Finds the k in doubt, and f.
template <int n>
HWY_INLINE Argument<n> Locate(const LaneCenter<n>& center, size_t j, Block& block) {
  const Vector lifted = center.fraction[0] + Splat(kTopBit);
  // The s with H(s) = p is within 1/2 of the middle of the step. The f + k nearest to that middle is thus
  // less than 1 from it, which leaves no other k in doubt. Here numbers have kScaleBits after the point.
  const Vector past_middle = Product(Read(block.steps + j), Splat(kStepSixteenths << (kScaleBits - 4))) +
                             Splat((kStepSixteenths + 16) << (kScaleBits - 5));
  const Vector nearest = past_middle - Carry<kLimbBits - kScaleBits>(Limb(lifted));
  Argument<n> s = {Carry<kScaleBits>(hn::AndNot(IsNegative(nearest), nearest)), {Limb(lifted)}};
#pragma GCC unroll 6
  for (int i = 1; i < n; ++i) s.f[i] = center.fraction[i];
  Write(center.whole + Carry(lifted) - s.k, block.result + j);
  return s;
}

// Compares p with H through H - p + margin, which is negative, or below twice the margin, or else large.
// Returns all ones where the kernel cannot tell.
template <int n>
HWY_INLINE Vector Decide(const Vector (&tail)[n], uint64_t margin, uint64_t thresholds, size_t j,
                         const Block& block, uint64_t* out) {
  // Each limb borrows 1 from the next beforehand, so that no column is negative.
  Vector column = tail[0] - Read(block.p[0] + j) + Splat(margin + kLimbMask + 1);
  const Vector lowest = Limb(column);
  Vector higher = Splat(0);
#pragma GCC unroll 6
  for (int i = 1; i < n; ++i) {
    column = Carry(column) + tail[i] - Read(block.p[i] + j) + Splat(kLimbMask);
    higher = higher | column;
  }
  // Each is negative for one of the two causes.
  const Vector near = (lowest - Splat(2 * margin)) & (Limb(higher) - Splat(1));
  const Vector beyond = Splat(thresholds - 1) - Read(block.steps + j);
  const Vector undecided = IsNegative(near | beyond);
  const Vector mirrored = Read(block.mirrored + j);
  const Vector sample = Read(block.result + j) - hn::AndNot(Carry<kLimbBits - 1>(column), Splat(1));
  hn::StoreU(Select(undecided, Splat(static_cast<uint64_t>(kUndecided)), (sample ^ mirrored) - mirrored),
             Tag(), out + j);
  return undecided;
}

template <int n, typename ArgumentAt, typename Take>
HWY_INLINE void Evaluate(const TailTable& table, size_t size, const ArgumentAt& argument_at,
                         const Take& take) {
#if HWY_TARGET == HWY_SCALAR
  wide::Evaluate<n>(table, size, argument_at, take);
#else
#if HWY_TARGET == HWY_AVX3
  if (table.has_ifma) return wide::Evaluate<n>(table, size, argument_at, take);
#endif
  narrow::Evaluate<n>(table, size, argument_at, take);
#endif
}

// Not inlined, as it has several callers.
template <int n>
HWY_NOINLINE uint64_t InvertInLimbs(const TailTable& table, const uint8_t* bytes, Centers centers,
                                    size_t count, uint64_t* out) {
  const uint64_t margin = table.margin;
  const uint64_t thresholds = table.thresholds.size();
  Vector undecided = Splat(0);
  const Vector lanes = hn::Iota(Tag(), 0);
  Block block;
  for (size_t done = 0; done < count; done += kBlockDraws) {
    const size_t draws = std::min(kBlockDraws, count - done);
    ReadProbabilities<n>(table, bytes + done * table.draw_bytes, table.draw_bytes, draws, block);
    Scan<n>(table, block);
    const uint64_t* words = CenterWords(centers, done, draws, block);
    const auto argument_at = [&](size_t j) HWY_ATTR __attribute__((always_inline)) {
      const Vector mirrored = Read(block.mirrored + j);
      return Locate<n>(centers.shared != nullptr ? FromFixed<n>(*centers.shared, mirrored)
                       : centers.are_fractions   ? FromFraction<n>(hn::LoadU(Tag(), words + j), mirrored)
                                                 : FromDouble<n>(hn::LoadU(Tag(), words + j), mirrored),
                       j, block);
    };
    uint64_t* results = draws < block.size ? block.result : out + done;
    const auto take = [&](size_t j, const Vector(&tail)[n]) HWY_ATTR __attribute__((always_inline)) {
      const Vector doubts = Decide<n>(tail, margin, thresholds, j, block, results);
      // Spare lanes do not count, and the sieve looks at the draws themselves.
      if (n > 1) undecided = undecided | (doubts & (lanes + Splat(j - draws)));
    };
    Evaluate<n>(table, block.size, argument_at, take);
    if (draws < block.size) std::copy_n(block.result, draws, out + done);
  }
  return AnyLane(undecided);
}

template <int n = 2>
uint64_t InvertPrecisely(const TailTable& table, const uint8_t* bytes, Centers centers, size_t count,
                         uint64_t* out) {
  if constexpr (n < kMaxLimbs) {
    if (n < table.limbs) return InvertPrecisely<n + 1>(table, bytes, centers, count, out);
  }
  return InvertInLimbs<n>(table, bytes, centers, count, out);
}

// For one stretch of rows.
uint64_t InvertThroughSieve(const IsochronousTable& table, const uint8_t* bytes, Centers centers,
                            size_t count, uint64_t* out) {
  constexpr size_t kMostDraws = Sieve::kMostSlots * Sieve::kRowDraws;
  InvertInLimbs<1>(table.sieve.coarse, bytes, centers, count, out);
  const Slots slots(table.sieve.slots, out, count);
  HWY_ALIGN uint8_t slot_bytes[kMostDraws * kMaxDrawBytes];
  slot_bytes[0] = 0;  // GCC cannot see that Fill writes it
  HWY_ALIGN uint64_t slot_centers[kMostDraws];
  HWY_ALIGN uint64_t slot_draws[kMostDraws];
  slots.Fill(bytes, table.draw_bytes, slot_bytes);
  if (centers.shared == nullptr) {
    slots.Fill(centers.words, sizeof(uint64_t), slot_centers);
    centers.words = slot_centers;
  }
  InvertPrecisely(table, slot_bytes, centers, table.sieve.slots * Sieve::kRowDraws, slot_draws);
  return slots.Return(slot_draws, out);
}

uint64_t Invert(const IsochronousTable& table, const uint8_t* bytes, Centers centers, size_t count,
                uint64_t* out) {
  constexpr size_t kStretch = Sieve::kMostRows * Sieve::kRowDraws;
  // Fewer draws do not pay for the slots.
  const size_t least = 2 * std::max(kGroup, table.sieve.slots * Sieve::kRowDraws) + 1;
  uint64_t undecided = 0;
  while (table.sieve.slots > 0 && count >= least) {
    const size_t draws = std::min(count, kStretch);
    undecided |= InvertThroughSieve(table, bytes, centers, draws, out);
    bytes += draws * table.draw_bytes;
    centers = centers.From(draws);
    count -= draws;
    out += draws;
  }
  return undecided | InvertPrecisely(table, bytes, centers, count, out);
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
