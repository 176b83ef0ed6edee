// The levels of butterflies-inl.h for plain doubles, several at a time in registers. One level at a time
// would wait for its stores. Each number goes through the same operations. Compiled once for each target.
#if defined(OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H
#undef OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H
#else
#define OFFCENTER_RING_DOUBLES_PLAIN_BUTTERFLIES_INL_H
#endif

#include <algorithm>

#include "offcenter/ring/doubles/number-inl.h"
#include "offcenter/ring/fourier/butterflies-inl.h"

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

  // The last 2·log₂ L levels, within L blocks.
  template <bool kInverse>
  struct Leaf {
    HWY_INLINE void operator()(V (&re)[L], V (&im)[L]) const {
      kInverse ? Levels<true>(re, im, per_lane) : Levels<false>(re, im, shared);
      TransposeRows<L>(re);
      TransposeRows<L>(im);
      kInverse ? Levels<true>(re, im, shared) : Levels<false>(re, im, per_lane);
    }
    Shared shared;
    PerLane per_lane;
  };

  template <bool kInverse, size_t kCount>
  struct Top {
    HWY_INLINE void operator()(V (&re)[kCount], V (&im)[kCount]) const { Levels<kInverse>(re, im, shared); }
    Shared shared;
  };

  // Splits a node into kCount subtrees, or fewer if those would not fill a leaf. Depth first. The twiddles
  // are two arguments, since a pair would go through memory and stall.
  template <bool kInverse, size_t kCount = kRadix>
  static HWY_NOINLINE void Subtree(double* data, size_t blocks, size_t node, const double* shared,
                                   const double* per_lane) {
    if constexpr (kCount > 2) {
      if (blocks < kCount * L) return Subtree<kInverse, kCount / 2>(data, blocks, node, shared, per_lane);
    }
    const size_t each = blocks / kCount;
    const Top<kInverse, kCount> top = {{shared, node}};
    for (size_t i = 0; !kInverse && i < each; ++i) InRegisters<kCount>(data + i * kBlock, each * kBlock, top);
    for (size_t i = 0; i < kCount; ++i) {
      Node<kInverse>(data + i * each * kBlock, each, node * kCount + i, shared,
                     per_lane + i * each / L * (L - 1) * kBlock);
    }
    for (size_t i = 0; kInverse && i < each; ++i) InRegisters<kCount>(data + i * kBlock, each * kBlock, top);
  }

  template <bool kInverse>
  static HWY_INLINE void Node(double* data, size_t blocks, size_t node, const double* shared,
                              const double* per_lane) {
    if (blocks > L) return Subtree<kInverse>(data, blocks, node, shared, per_lane);
    InRegisters<L>(data, kBlock, Leaf<kInverse>{{shared, node}, {per_lane}});
  }

  static void Forward(double* data, size_t n, Twiddles twiddles, double /*magic*/) {
    Node<false>(data, n / L, 1, twiddles.shared, twiddles.per_lane);
  }
  static void Inverse(const double* from, double* data, size_t n, Twiddles twiddles, double /*magic*/) {
    if (from != data) std::copy_n(from, 2 * n, data);
    Node<true>(data, n / L, 1, twiddles.shared, twiddles.per_lane);
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
