// isochronous_table.h explains the method and names its quantities. Each phase below runs over a block of
// draws, so that the long chains of carries in different vectors overlap.
#include "offcenter/sampler/hardened/isochronous_kernel.h"

#include <algorithm>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/hardened/isochronous_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/hardened/horner-inl.h"
#include "offcenter/sampler/secret/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

// Until Locate, power[0] holds f.
struct Block : Evaluation {
  Column p[kMaxLimbs + 1];  // min(p, 1 - p), least significant limb first, and room for an odd limb's partner
  Column mirrored;          // all ones where p > 1/2
  Column result;            // the center's bits, then m, then m - k, then the sample
  Column undecided;         // the scan's count, then all ones where the kernel cannot tell
  size_t size;              // in draws, a multiple of kPair
};

// Zeros fill the last pair of vectors.
HWY_INLINE void ReadWords(const uint8_t* from, size_t stride, size_t count, Column& to) {
  std::fill_n(to + (count - 1) / kPair * kPair, kPair, 0);
#pragma GCC unroll 4
  for (size_t j = 0; j < count; ++j) std::memcpy(&to[j], from + j * stride, sizeof(uint64_t));
}

void ReadProbabilities(const IsochronousTable& table, const uint8_t* bytes, size_t count, Block& block) {
  const int spare = table.precision - 8 * table.draw_bytes;
  const size_t size = block.size;
  // A word holds two limbs. From the top, since the last byte says whether to mirror.
  const int top = (table.limbs - 1) / 2 * 2;
  for (int i = top; i >= 0; i -= 2) {
    const int first_bit = kLimbBits * i - spare;
    const int first_byte = std::clamp(first_bit / 8, 0, table.draw_bytes - 8);
    ReadWords(bytes + first_byte, table.draw_bytes, count, block.p[i]);
    for (size_t j = 0; j < size; j += kLanes) {
      Vector word = Read(block.p[i] + j);
      if (i == top) Write(IsNegative(word), block.mirrored + j);
      word = word ^ Read(block.mirrored + j);
      word = i == 0 ? hn::ShiftLeftSame(word, spare) | Splat(uint64_t{1} << (spare - 1))
                    : hn::ShiftRightSame(word, first_bit - 8 * first_byte);
      Write(Limb(word), block.p[i] + j);
      Write(Limb(Carry(word)), block.p[i + 1] + j);
    }
  }
}

// Integer operations only: arithmetic on subnormal doubles is slow on many processors. Here and in the
// next two, one's complement negates a center to within a unit of its last limb.
void ReadCenters(int limbs, const double* centers, size_t count, Block& block) {
  ReadWords(reinterpret_cast<const uint8_t*>(centers), sizeof(double), count, block.result);
  for (size_t j = 0; j < block.size; j += kLanes) {
    const Vector bits = Read(block.result + j);
    const Vector negate = IsNegative(bits) ^ Read(block.mirrored + j);
    // |center| = digits/2^shift. Zero and the subnormals get a wrong leading digit, far below the last limb.
    const Vector digits = hn::ShiftRight<2>(hn::ShiftLeft<12>(bits)) | Splat(uint64_t{1} << 62);
    Vector shift = Splat(1085) - (hn::ShiftRight<52>(bits) & Splat(0x7FF));
    Write(hn::Shr(digits, ShiftCount(shift)) ^ negate, block.result + j);
    for (int i = 0; i < limbs; ++i) {
      shift = Opaque(shift - Splat(kLimbBits));
      const Vector part = hn::Shl(hn::Shr(digits, ShiftCount(shift)), ShiftCount(Splat(0) - shift));
      Write(Limb(part ^ negate), block.power[0][i] + j);
    }
  }
}

// A table has at least three limbs, which hold all 64 bits.
void ReadFractions(int limbs, const uint64_t* fractions, size_t count, Block& block) {
  ReadWords(reinterpret_cast<const uint8_t*>(fractions), sizeof(uint64_t), count, block.result);
  Column* x = block.power[0];
  for (size_t j = 0; j < block.size; j += kLanes) {
    const Vector bits = Read(block.result + j);
    const Vector negate = Read(block.mirrored + j);
    Write(negate, block.result + j);
    Write(Limb(hn::ShiftRight<64 - kLimbBits>(bits) ^ negate), x[0] + j);
    Write(Limb(hn::ShiftRight<64 - 2 * kLimbBits>(bits) ^ negate), x[1] + j);
    Write(Limb(hn::ShiftLeft<3 * kLimbBits - 64>(bits) ^ negate), x[2] + j);
    for (int i = 3; i < limbs; ++i) Write(Limb(negate), x[i] + j);
  }
}

void ShareCenter(int limbs, const FixedCenter& center, Block& block) {
  for (size_t j = 0; j < block.size; j += kLanes) {
    const Vector negate = Read(block.mirrored + j);
    Write(Splat(center.whole) ^ negate, block.result + j);
    for (int i = 0; i < limbs; ++i) Write(Limb(Splat(center.fraction[i]) ^ negate), block.power[0][i] + j);
  }
}

// The limbs of p read so far, or else a number above every threshold that remains.
HWY_INLINE Vector ExtendKey(Vector key, Vector limb) {
  const Vector cap = Splat(uint64_t{1} << kKeyBits);
  return hn::ShiftLeft<kLimbBits>(Select(Less(key, cap), key, cap)) | limb;
}

// Counts the scan's thresholds that are above p.
void Scan(const IsochronousTable& table, Block& block) {
  const int top = table.limbs - 1;
  for (size_t j = 0; j < block.size; j += kPair) {
    const uint64_t* threshold = table.thresholds.data();
    Vector keys[2] = {Read(block.p[top] + j), Read(block.p[top] + j + kLanes)};
    Vector above[2] = {Splat(0), Splat(0)};
    for (int i = top;; --i) {
      for (const uint64_t* end = threshold + table.thresholds_at[i]; threshold != end; ++threshold) {
        for (size_t h = 0; h < 2; ++h) above[h] = Tally(above[h], keys[h], Splat(*threshold));
      }
      if (i == 0) break;
      for (size_t h = 0; h < 2; ++h) keys[h] = ExtendKey(keys[h], Read(block.p[i - 1] + j + h * kLanes));
    }
    for (size_t h = 0; h < 2; ++h) Write(above[h], block.undecided + j + h * kLanes);
  }
}

// Finds the k in doubt, and the segment and x of s = f + k.
void Locate(const IsochronousTable& table, Block& block) {
  const Vector half = Splat(uint64_t{1} << (kLimbBits - 1));
  const Vector scale = Splat(table.scale);
  const Vector last_step = Splat(table.thresholds.size() - 1);
  const int limbs = table.limbs;
  const size_t size = block.size;
  Column* x = block.power[0];
  for (size_t j = 0; j < size; j += kLanes) {
    const Vector steps = Read(block.undecided + j);
    Write(Less(last_step, steps), block.undecided + j);
    const Vector lifted = Read(x[0] + j) + half;
    Write(Limb(lifted), x[0] + j);
    // The s with H(s) = p is within 1/2 of the middle of the step. The f + k nearest to that middle is thus
    // less than 1 from it, which leaves no other k in doubt.
    const Vector middle = Product(steps + steps + Splat(1), Splat(kStepSixteenths << (kLimbBits - 5)));
    const Vector nearest = middle + half - Limb(lifted);
    const Vector k = Carry(hn::AndNot(IsNegative(nearest), nearest));
    Write(Read(block.result + j) + Carry(lifted) - k, block.result + j);

    Vector column = Product(Read(x[limbs - 1] + j), scale);
    for (int i = limbs - 1; i > 0; --i) {
      column = Carry(column) + Product(Read(x[i - 1] + j), scale);
      Write(Limb(column), x[i] + j);
    }
    column = Carry(column) + Product(k, scale);
    Write((column & Splat(2 * kLimbMask + 1)) - Splat(kLimbMask + 1), x[0] + j);
    Write(hn::ShiftRight<kLimbBits + 1>(column) & Splat(kSegments - 1), block.segment + j);
  }
}

// Compares p with H through H - p + margin, which is negative, or below twice the margin, or else large.
void Decide(const IsochronousTable& table, Block& block) {
  const int top = table.limbs - 1;
  for (size_t j = 0; j < block.size; j += kLanes) {
    // Each limb borrows 1 from the next beforehand, so that no column is negative.
    Vector column = Read(block.sum[0] + j) - Read(block.p[0] + j) + Splat(table.margin + kLimbMask + 1);
    Vector far = Less(Splat(2 * table.margin - 1), Limb(column)) & Splat(1);
    for (int i = 1; i <= top; ++i) {
      column = Carry(column) + Read(block.sum[i] + j) - Read(block.p[i] + j) +
               Splat(i < top ? kLimbMask : ~uint64_t{0});
      far = far | (column & Splat(i < top ? kLimbMask : 0xFFFFFFFF));
    }
    const Vector undecided = Read(block.undecided + j) | Less(far, Splat(1));
    const Vector mirrored = Read(block.mirrored + j);
    const Vector sample = Read(block.result + j) + hn::Not(IsNegative(hn::ShiftLeft<32>(column)));
    Write(Select(undecided, Splat(static_cast<uint64_t>(kUndecided)), (sample ^ mirrored) - mirrored),
          block.result + j);
    Write(undecided, block.undecided + j);
  }
}

// read_centers(first, count, block) gives a block its centers.
template <typename Centers>
HWY_INLINE uint64_t InvertBlocks(const IsochronousTable& table, const uint8_t* bytes, size_t count,
                                 int64_t* out, const Centers& read_centers) {
  Block block;
  uint64_t undecided = 0;
  for (size_t done = 0; done < count; done += kBlockDraws) {
    const size_t draws = std::min(kBlockDraws, count - done);
    block.size = (draws + kPair - 1) / kPair * kPair;
    ReadProbabilities(table, bytes + done * table.draw_bytes, draws, block);
    read_centers(done, draws, block);
    Scan(table, block);
    Locate(table, block);
    Evaluate(table, block.size, block);
    Decide(table, block);
    for (size_t j = 0; j < draws; ++j) {
      out[done + j] = static_cast<int64_t>(block.result[j]);
      undecided |= block.undecided[j];
    }
  }
  return undecided;
}

}  // namespace
}  // namespace offcenter::internal::HWY_NAMESPACE::secret

namespace offcenter::internal::HWY_NAMESPACE {

uint64_t InvertInConstantTime(const IsochronousTable& table, const uint8_t* bytes, const double* centers,
                              const FixedCenter& shared, size_t count, int64_t* out) {
  return secret::InvertBlocks(table, bytes, count, out,
                              [&](size_t first, size_t draws, secret::Block& block) HWY_ATTR {
                                if (centers != nullptr) {
                                  ReadCenters(table.limbs, centers + first, draws, block);
                                } else {
                                  ShareCenter(table.limbs, shared, block);
                                }
                              });
}

uint64_t InvertAroundFractions(const IsochronousTable& table, const uint8_t* bytes, const uint64_t* fractions,
                               size_t count, int64_t* out) {
  return secret::InvertBlocks(table, bytes, count, out,
                              [&](size_t first, size_t draws, secret::Block& block)
                                  HWY_ATTR { ReadFractions(table.limbs, fractions + first, draws, block); });
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

IsochronousKernel ChooseIsochronousKernel() { return OFFCENTER_CHOOSE_KERNEL(InvertInConstantTime); }

IsochronousFractionKernel ChooseIsochronousFractionKernel() {
  return OFFCENTER_CHOOSE_KERNEL(InvertAroundFractions);
}

}  // namespace offcenter::internal
#endif
