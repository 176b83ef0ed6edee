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

#include "offcenter/ring/doubles/number-inl.h"
#include "offcenter/ring/fourier/layout.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L>
struct PlainButterflies {
  using Number = DoubleNumber<L, 1>;
  using Tag = typename Number::Tag;
  using V = typename Number::V;
  static constexpr size_t kBlock = Number::kBlock;
  // Blocks that fill half of the registers.
  static constexpr size_t kRadix = L == 8 ? 8 : 4;
  // Blocks in a subtree that is done pass by pass: 16 kB.
  static constexpr size_t kCached = 2048 / kBlock;

  // The level with kNodes nodes over kCount blocks, and those below it. twiddle(nodes, i) is that of a
  // level's node i.
  template <bool kInverse, size_t kCount, size_t kNodes = 1, typename Twiddle>
  static HWY_INLINE void Levels(V (&re)[kCount], V (&im)[kCount], const Twiddle& twiddle) {
    if constexpr (kNodes < kCount) {
      if (kInverse) Levels<kInverse, kCount, 2 * kNodes>(re, im, twiddle);
      constexpr size_t kHalf = kCount / kNodes / 2;
      const V zero = hn::Zero(Tag());
      HWY_UNROLL(4)
      for (size_t pair = 0; pair < kCount / 2; ++pair) {
        const size_t i = pair / kHalf * 2 * kHalf + pair % kHalf;
        Number a = {re[i], im[i], zero, zero};
        Number b = {re[i + kHalf], im[i + kHalf], zero, zero};
        Number::template Butterfly<kInverse>(a, b, twiddle(kNodes, pair / kHalf), zero);
        re[i] = a.re;
        im[i] = a.im;
        re[i + kHalf] = b.re;
        im[i + kHalf] = b.im;
      }
      if (!kInverse) Levels<kInverse, kCount, 2 * kNodes>(re, im, twiddle);
    }
  }

  // Loads kCount blocks that lie `stride` doubles apart, calls work(re, im), and stores them again.
  template <size_t kCount, typename Work>
  static HWY_INLINE void InRegisters(double* first, size_t stride, const Work& work) {
    V re[kCount];
    V im[kCount];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kCount; ++i) {
      re[i] = hn::LoadU(Tag(), first + i * stride);
      im[i] = hn::LoadU(Tag(), first + i * stride + L);
    }
    work(re, im);
    HWY_UNROLL(8)
    for (size_t i = 0; i < kCount; ++i) {
      hn::StoreU(re[i], Tag(), first + i * stride);
      hn::StoreU(im[i], Tag(), first + i * stride + L);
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

  template <size_t kLaneBit, size_t kCount>
  static HWY_INLINE void Exchange(V (&re)[kCount], V (&im)[kCount]) {
    if constexpr (kLaneBit < L) {
      HWY_UNROLL(8)
      for (size_t i = 0; i < L; ++i) {
        if ((i & kLaneBit) != 0) continue;
        Number::template Exchange<kLaneBit>(re[i], re[i + kLaneBit]);
        Number::template Exchange<kLaneBit>(im[i], im[i + kLaneBit]);
      }
    }
  }

  // The last log₂ L levels, and the transposition before them.
  template <bool kInverse>
  struct InLanes {
    HWY_INLINE void operator()(V (&re)[L], V (&im)[L]) const {
      if (kInverse) Levels<true>(re, im, twiddles);
      Exchange<1>(re, im);
      Exchange<2>(re, im);
      Exchange<4>(re, im);
      if (!kInverse) Levels<false>(re, im, twiddles);
    }
    PerLane twiddles;
  };

  template <bool kInverse, size_t kCount>
  struct AcrossBlocks {
    HWY_INLINE void operator()(V (&re)[kCount], V (&im)[kCount]) const { Levels<kInverse>(re, im, twiddles); }
    Shared twiddles;
  };

  // Splits each of `count` nodes, from `node` on, into kCount subtrees of `each` blocks.
  template <bool kInverse, size_t kCount>
  static HWY_NOINLINE void SharedLevels(double* data, size_t count, size_t each, size_t node,
                                        const double* shared) {
    for (size_t k = 0; k < count; ++k, data += kCount * each * kBlock) {
      const AcrossBlocks<kInverse, kCount> levels = {{shared, node + k}};
      for (size_t i = 0; i < each; ++i) InRegisters<kCount>(data + i * kBlock, each * kBlock, levels);
    }
  }

  template <bool kInverse>
  static HWY_NOINLINE void LaneLevels(double* data, size_t blocks, const double* per_lane) {
    for (size_t first = 0; first < blocks; first += L, per_lane += (L - 1) * kBlock)
      InRegisters<L>(data + first * kBlock, kBlock, InLanes<kInverse>{{per_lane}});
  }

  // `count` neighbouring subtrees from `node` on. Depth first, down to what a cache holds, and then pass by
  // pass: the steps of a pass overlap, where those on one group of blocks would wait for each other. The
  // twiddles are two arguments, since a pair would go through memory and stall.
  template <bool kInverse>
  static void Subtrees(double* data, size_t count, size_t blocks, size_t node, const double* shared,
                       const double* per_lane) {
    if (count > 1 && count * blocks > kCached) {
      const size_t half = count / 2 * blocks * kBlock;
      Subtrees<kInverse>(data, count / 2, blocks, node, shared, per_lane);
      Subtrees<kInverse>(data + half, count / 2, blocks, node + count / 2, shared,
                         per_lane + half / L * (L - 1));
    } else if (blocks == 1) {
      LaneLevels<kInverse>(data, count, per_lane);
    } else {
      const int left = std::countr_zero(blocks);
      const int levels = kRadix == 8 && left % 3 == 0 ? 3 : std::min(left, 2);
      const auto pass = levels == 1   ? SharedLevels<kInverse, 2>
                        : levels == 2 ? SharedLevels<kInverse, 4>
                                      : SharedLevels<kInverse, kRadix>;
      if (!kInverse) pass(data, count, blocks >> levels, node, shared);
      Subtrees<kInverse>(data, count << levels, blocks >> levels, node << levels, shared, per_lane);
      if (kInverse) pass(data, count, blocks >> levels, node, shared);
    }
  }

  static void Forward(double* data, size_t n, Twiddles twiddles, double /*magic*/) {
    Subtrees<false>(data, 1, n / L, 1, twiddles.shared, twiddles.per_lane);
  }
  static void Inverse(const double* from, double* data, size_t n, Twiddles twiddles, double /*magic*/) {
    if (from != data) std::copy_n(from, 2 * n, data);
    Subtrees<true>(data, 1, n / L, 1, twiddles.shared, twiddles.per_lane);
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
