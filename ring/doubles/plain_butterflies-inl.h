// The levels of butterflies-inl.h for plain doubles, several at a time in registers. One level at a time
// would wait for its stores. Each number goes through the same operations. Compiled once for each target.
#if defined(OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H
#undef OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H
#else
#define OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H
#endif

#include <algorithm>
#include <bit>

#include "offcenter/ring/doubles/ends-inl.h"
#include "offcenter/ring/fourier/layout.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L>
struct PlainButterflies {
  using Number = DoubleNumber<L, 1>;
  using Tag = typename Number::Tag;
  using V = typename Number::V;
  using Stored = StoredBlocks<L, 1>;
  static constexpr size_t kBlock = Number::kBlock;
  // Blocks that fill half of the registers.
  static constexpr size_t kRadix = L == 8 ? 8 : 4;
  // Blocks in a subtree that is done pass by pass: 16 kB.
  static constexpr size_t kCached = 2048 / kBlock;

  // The level with kNodes nodes over kCount blocks, and those below it. twiddle(nodes, i) is that of a
  // level's node i.
  template <bool kInverse, size_t kCount, size_t kNodes = 1, typename Twiddle>
  static HWY_INLINE void Levels(Number (&x)[kCount], const Twiddle& twiddle) {
    if constexpr (kNodes < kCount) {
      if (kInverse) Levels<kInverse, kCount, 2 * kNodes>(x, twiddle);
      constexpr size_t kHalf = kCount / kNodes / 2;
      HWY_UNROLL(4)
      for (size_t pair = 0; pair < kCount / 2; ++pair) {
        const size_t i = pair / kHalf * 2 * kHalf + pair % kHalf;
        Number::template Butterfly<kInverse>(x[i], x[i + kHalf], twiddle(kNodes, pair / kHalf),
                                             hn::Zero(Tag()));
      }
      if (!kInverse) Levels<kInverse, kCount, 2 * kNodes>(x, twiddle);
    }
  }

  struct Shared {
    HWY_INLINE Number operator()(size_t nodes, size_t i) const {
      return Number::Broadcast(twiddles + 2 * (node * nodes + i));
    }
    const double* twiddles;
    size_t node;
  };

  struct PerLane {
    HWY_INLINE Number operator()(size_t nodes, size_t i) const {
      return Number::Load(twiddles + (nodes - 1 + i) * kBlock);
    }
    const double* twiddles;
  };

  template <size_t kLaneBit = 1>
  static HWY_INLINE void Transpose(Number (&x)[L]) {
    if constexpr (kLaneBit < L) {
      HWY_UNROLL(8)
      for (size_t i = 0; i < L; ++i) {
        if ((i & kLaneBit) != 0) continue;
        Number::template Exchange<kLaneBit>(x[i].re, x[i + kLaneBit].re);
        Number::template Exchange<kLaneBit>(x[i].im, x[i + kLaneBit].im);
      }
      Transpose<2 * kLaneBit>(x);
    }
  }

  // Splits the node of `size` places from `first` on into kCount subtrees.
  template <bool kInverse, size_t kCount, typename Source, typename Sink>
  static HWY_INLINE void NodeLevels(Source& source, Sink& sink, size_t first, size_t size, Shared twiddles) {
    const size_t stride = size / kCount;
    for (size_t place = first; place < first + stride; place += L) {
      Number x[kCount] = {};  // without the braces, NEON would need a constructor with its target attribute
      ReadEach(source, place, stride, x);
      Levels<kInverse>(x, twiddles);
      WriteEach(sink, place, stride, x);
    }
  }

  // The same for `count` nodes from `node` on.
  template <bool kInverse, size_t kCount>
  static HWY_NOINLINE void SharedLevels(double* data, size_t count, size_t size, size_t node,
                                        const double* shared) {
    const Stored stored = {data};
    for (size_t k = 0; k < count; ++k)
      NodeLevels<kInverse, kCount>(stored, stored, k * size, size, {shared, node + k});
  }

  // The last log₂ L levels, and the transposition before them.
  template <bool kInverse, typename End>
  static HWY_NOINLINE void LaneLevels(const End& given, double* data, size_t first, size_t size,
                                      const double* per_lane) {
    const End end = given;
    const Stored stored = {data};
    per_lane += first / (L * L) * (L - 1) * kBlock;
    for (size_t place = first; place < first + size; place += L * L, per_lane += (L - 1) * kBlock) {
      Number x[L] = {};
      if constexpr (kInverse) {
        ReadEach(end, place, L, x);
        Levels<true>(x, PerLane{per_lane});
        Transpose(x);
        WriteEach(stored, place, L, x);
      } else {
        ReadEach(stored, place, L, x);
        Transpose(x);
        Levels<false>(x, PerLane{per_lane});
        WriteEach(end, place, L, x);
      }
    }
  }

  // How many levels the top pass over a subtree of so many blocks takes.
  static HWY_INLINE int TopLevels(size_t blocks) {
    const int left = std::countr_zero(blocks);
    return kRadix == 8 && left % 3 == 0 ? 3 : std::min(left, 2);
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
      LaneLevels<kInverse>(end, piece.data, first, count * L, piece.per_lane);
    } else {
      const int levels = TopLevels(blocks);
      const auto pass = levels == 1   ? SharedLevels<kInverse, 2>
                        : levels == 2 ? SharedLevels<kInverse, 4>
                                      : SharedLevels<kInverse, kRadix>;
      if (!kInverse) pass(piece.data + 2 * first, count, blocks * L, node, piece.shared);
      Subtrees<kInverse>(end, piece, first, count << levels, blocks >> levels, node << levels);
      if (kInverse) pass(piece.data + 2 * first, count, blocks * L, node, piece.shared);
    }
  }

  static HWY_INLINE int RootLevels(size_t n) { return n / L < 4 ? 0 : TopLevels(n / L); }

  // The pass over the root. With no levels it only copies.
  template <bool kInverse, typename Source, typename Sink>
  static HWY_INLINE void Root(int levels, Source&& source, Sink&& sink, const Workpiece& piece) {
    const Shared twiddles = {piece.shared, 1};
    if (levels == 0) return NodeLevels<kInverse, 1>(source, sink, 0, piece.n, twiddles);
    if (kRadix == 4 || levels == 2) return NodeLevels<kInverse, 4>(source, sink, 0, piece.n, twiddles);
    if constexpr (kRadix == 8) NodeLevels<kInverse, 8>(source, sink, 0, piece.n, twiddles);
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
