// The levels of ring/fourier/butterflies-inl.h for plain and paired doubles, in passes of several at a time.
// One level at a time would wait for its stores. Compiled once for each target.
#if defined(OFFCENTER_RING_DOUBLES_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_BUTTERFLIES_INL_H
#undef OFFCENTER_RING_DOUBLES_BUTTERFLIES_INL_H
#else
#define OFFCENTER_RING_DOUBLES_BUTTERFLIES_INL_H
#endif

#include <bit>

#include "offcenter/ring/doubles/ends-inl.h"
#include "offcenter/ring/doubles/node-inl.h"
#include "offcenter/ring/fourier/layout.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L, size_t kLimbs>
struct DoubleButterflies {
  using Number = DoubleNumber<L, kLimbs>;
  using Tag = typename Number::Tag;
  using V = typename Number::V;
  using Stored = StoredBlocks<L, kLimbs>;
  static constexpr size_t kBlock = Number::kBlock;
  static constexpr int kMostLevels = MostLevels(kLimbs, L);
  static constexpr size_t kRadix = size_t{1} << kMostLevels;
  // Blocks in a subtree that is done pass by pass: 16 kB of plain numbers, or 8 kB of pairs.
  static constexpr size_t kCached = 2048 / kLimbs / kBlock;
  // L blocks of pairs overflow the registers, so the passes on either side share their transposition.
  static constexpr bool kSharesTransposition = kLimbs == 2 && L >= 4;

  // Where the power k of a node of kCount parts is, in a table whose root is node 1.
  template <size_t kCount>
  static constexpr size_t PlaceOfPower(size_t node, size_t k) {
    const int shift = std::countr_zero(k) + 1;
    return node * (kCount >> shift) + (k >> shift);
  }

  template <size_t kCount>
  struct Shared {
    HWY_INLINE Number operator()(size_t k) const {
      return Number::Broadcast(twiddles + 2 * kLimbs * PlaceOfPower<kCount>(node, k));
    }
    const double* twiddles;
    size_t node;
  };

  template <size_t kCount>
  struct PerLane {
    HWY_INLINE Number operator()(size_t k) const {
      return Number::Load(twiddles + (PlaceOfPower<kCount>(node, k) - 1) * kBlock);
    }
    const double* twiddles;
    size_t node;
  };

  // Exchanges each of these bits of a lane's number with the next bit of the choice among x.
  template <size_t kLaneBits, size_t kApart = 1, size_t kCount>
  static HWY_INLINE void Exchange(Number (&x)[kCount]) {
    if constexpr (kLaneBits != 0) {
      constexpr size_t kBit = kLaneBits & -kLaneBits;
      HWY_UNROLL(8)
      for (size_t i = 0; i < kCount; ++i) {
        if ((i & kApart) == 0) Number::template Exchange<kBit>(x[i], x[i + kApart]);
      }
      Exchange<kLaneBits - kBit, 2 * kApart>(x);
    }
  }

  // One node, on kCount blocks that lie `stride` places apart. Forward, lane bits are exchanged before and
  // after it, and the inverse undoes that.
  template <bool kInverse, size_t kCount, size_t kBefore, size_t kAfter, typename Source, typename Sink,
            typename Power>
  static HWY_INLINE void Step(Source& source, Sink& sink, size_t place, size_t stride, const Power& power,
                              V magic) {
    Number x[kCount] = {};
    ReadEach(source, place, stride, x);
    Exchange<kInverse ? kAfter : kBefore>(x);
    Node<Number, kCount>::template Levels<kInverse>(x, power, magic);
    Exchange<kInverse ? kBefore : kAfter>(x);
    WriteEach(sink, place, stride, x);
  }

  // A node of kCount parts with `stride` places each. A broadcast to eight lanes takes a vector unit's turn,
  // so the powers wait in registers.
  template <bool kInverse, size_t kCount, typename Source, typename Sink>
  static HWY_INLINE void WideNode(Source& source, Sink& sink, size_t first, size_t stride,
                                  Shared<kCount> powers, V magic) {
    Number held[kCount] = {};
    HWY_UNROLL(7)
    for (size_t k = 1; k < kCount; ++k) held[k] = powers(k);
    const auto power = [&](size_t k) HWY_ATTR { return L == 8 ? held[k] : powers(k); };
    for (size_t place = first; place < first + stride; place += L)
      Step<kInverse, kCount, 0, 0>(source, sink, place, stride, power, magic);
  }

  // `count` neighbouring nodes from `node` on.
  template <bool kInverse, size_t kCount>
  static HWY_NOINLINE void SharedLevels(const Workpiece& piece, size_t first, size_t count, size_t stride,
                                        size_t node) {
    const V magic = hn::Set(Tag(), piece.magic);
    const double* twiddles = piece.shared;
    Stored stored = {piece.data + 2 * kLimbs * first};
    if (stride > L) {
      for (const size_t end = node + count; node < end; ++node, stored.blocks += 2 * kLimbs * kCount * stride)
        WideNode<kInverse, kCount>(stored, stored, 0, stride, {twiddles, node}, magic);
      return;
    }
    for (const size_t end = node + count; node < end; ++node, stored.blocks += kCount * kBlock)
      Step<kInverse, kCount, 0, kSharesTransposition ? 3 : 0>(stored, stored, 0, L,
                                                              Shared<kCount>{twiddles, node}, magic);
  }

  // The nodes of kCount parts from `node` on, in each group of L blocks.
  template <bool kInverse, size_t kCount, size_t kBefore, typename Source, typename Sink>
  static HWY_INLINE void LaneNodes(const Source& source, const Sink& sink, size_t first, size_t size,
                                   const double* twiddles, size_t node, V magic) {
    const size_t stride = L * L / node / kCount;
    for (size_t group = first; group < first + size; group += L * L, twiddles += (L - 1) * kBlock) {
      HWY_UNROLL(1)
      for (size_t step = 0; step < L / kCount; ++step) {
        const PerLane<kCount> powers = {twiddles, node == 1 ? 1 : node + step};
        const size_t place = group + step * (node == 1 ? L : kCount * L);
        Step<kInverse, kCount, kBefore, 0>(source, sink, place, stride, powers, magic);
      }
    }
  }

  // The last log₂ L levels, and the transposition before them.
  template <bool kInverse, typename End>
  static HWY_NOINLINE void LaneLevels(const End& given, const Workpiece& piece, size_t first, size_t size) {
    const End end = given;
    const Stored stored = {piece.data};
    const V magic = hn::Set(Tag(), piece.magic);
    const double* twiddles = piece.per_lane + first / (L * L) * (L - 1) * kBlock;
    constexpr size_t kCount = L < kRadix ? L : kRadix;
    const auto last = [&](const auto& source, const auto& sink) HWY_ATTR {
      LaneNodes<kInverse, kCount, kSharesTransposition ? 0 : L - 1>(source, sink, first, size, twiddles,
                                                                    L / kCount, magic);
    };
    if constexpr (kInverse) last(end, stored);
    if constexpr (kCount < L) LaneNodes<kInverse, 2, L / 2>(stored, stored, first, size, twiddles, 1, magic);
    if constexpr (!kInverse) last(stored, end);
  }

  static HWY_INLINE int TopLevels(size_t blocks) {
    return FirstLevels(std::countr_zero(blocks), kMostLevels);
  }

  // `count` neighbouring subtrees from `node` on. Depth first, down to what a cache holds, and then pass by
  // pass: the steps of a pass overlap, where those on one group of blocks would wait for each other.
  template <bool kInverse, typename End>
  static void Subtrees(const End& end, const Workpiece& piece, size_t first, size_t count, size_t blocks,
                       size_t node) {
    if (count > 1 && count * blocks > kCached) {
      Subtrees<kInverse>(end, piece, first, count / 2, blocks, node);
      Subtrees<kInverse>(end, piece, first + count / 2 * blocks * L, count / 2, blocks, node + count / 2);
    } else if (blocks == 1) {
      LaneLevels<kInverse>(end, piece, first, count * L);
    } else {
      // Only a root has a pass of one level.
      const int levels = TopLevels(blocks);
      const auto pass = levels > 2 ? SharedLevels<kInverse, kRadix> : SharedLevels<kInverse, 4>;
      if (!kInverse) pass(piece, first, count, blocks * L >> levels, node);
      Subtrees<kInverse>(end, piece, first, count << levels, blocks >> levels, node << levels);
      if (kInverse) pass(piece, first, count, blocks * L >> levels, node);
    }
  }

  static HWY_INLINE int RootLevels(size_t n) {
    return kSharesTransposition && n == 4 * L ? 0 : TopLevels(n / L);
  }

  // The pass over the root. With no levels it only copies.
  template <bool kInverse, size_t kCount = 1, typename Source, typename Sink>
  static HWY_INLINE void Root(int levels, Source&& source, Sink&& sink, const Workpiece& piece) {
    if constexpr (kCount < kRadix) {
      // With three levels at once, no root has just one.
      constexpr size_t kNext = kCount == 1 && kRadix == 8 ? 4 : 2 * kCount;
      if (size_t{1} << levels > kCount) return Root<kInverse, kNext>(levels, source, sink, piece);
    }
    WideNode<kInverse, kCount>(source, sink, 0, piece.n / kCount, {piece.shared, 1},
                               hn::Set(Tag(), piece.magic));
  }

  // All other passes. `end` takes the slots, or gives them to the inverse.
  template <bool kInverse, typename End>
  static HWY_INLINE void BelowRoot(const End& end, const Workpiece& piece) {
    const int levels = RootLevels(piece.n);
    Subtrees<kInverse>(end, piece, 0, size_t{1} << levels, piece.n / L >> levels, size_t{1} << levels);
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
