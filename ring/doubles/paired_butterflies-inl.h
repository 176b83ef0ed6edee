// The levels of butterflies-inl.h for paired doubles, two at a time: three products in place of four.
// Compiled once for each target.
//
// Let v be the twiddle of a node's first child. The node has v² and its second child i·v, so the two levels
// multiply the quarters by 1, v, v² and v³, and then only add them, with factors of ±1 and ±i.
// SlotLayout::Arrange puts v³ in the second child's place.
//
// That stays within the model of two levels in paired_bounds.cc. With R = q·√n, the model gives
// low ← 2·low + 4.8R, error ← 2·error + 44u·low + 84uR and high ← 2·high + 3.4R. Here 3n/4 products bring
// ℓ = low + √3·R, and a product and two sums cost 12uℓ. Forward, where the sums then double everything, that
// is low ← 2·low + 3.5R, error ← 2·error + 24u·low + 42uR and high ← 2·high + 2.5R. The inverse multiplies
// last, and so does not double R.
#if defined(OFFCENTER_RING_DOUBLES_PAIRED_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_PAIRED_BUTTERFLIES_INL_H
#undef OFFCENTER_RING_DOUBLES_PAIRED_BUTTERFLIES_INL_H
#else
#define OFFCENTER_RING_DOUBLES_PAIRED_BUTTERFLIES_INL_H
#endif

#include <algorithm>
#include <bit>
#include <utility>

#include "offcenter/ring/doubles/number-inl.h"
#include "offcenter/ring/fourier/layout.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L>
struct PairedButterflies {
  using Number = DoubleNumber<L, 2>;
  using Tag = typename Number::Tag;
  using V = typename Number::V;
  static constexpr size_t kBlock = Number::kBlock;
  // Blocks in a subtree that is done level by level: 8 kB, and as much of twiddles.
  static constexpr size_t kCached = 1024 / kBlock;

  // a and b become a + b and a - b.
  static HWY_INLINE void AddAndSubtract(Number& a, Number& b) {
    const Number difference = a.Minus(b);
    a = a.Plus(b);
    b = difference;
  }

  // a and b become a + i·b and a - i·b.
  static HWY_INLINE void AddAndSubtractRotated(Number& a, Number& b) {
    const Number sum = a.Plus(b.Swapped());
    const Number difference = a.Minus(b.Swapped());
    a = {difference.re, sum.im, difference.re_low, sum.im_low};
    b = {sum.re, difference.im, sum.re_low, difference.im_low};
  }

  // twiddle(k) is v^k.
  template <bool kInverse, typename Twiddle>
  static HWY_INLINE void TwoLevels(Number (&x)[4], const Twiddle& twiddle, V magic) {
    if constexpr (kInverse) {
      AddAndSubtract(x[0], x[1]);
      AddAndSubtract(x[2], x[3]);
      AddAndSubtract(x[0], x[2]);
      AddAndSubtractRotated(x[1], x[3]);
      std::swap(x[1], x[3]);
    }
    HWY_UNROLL(3)
    for (size_t k = 1; k < 4; ++k) x[k] = x[k].template Turn<kInverse>(twiddle(k), magic);
    if constexpr (!kInverse) {
      AddAndSubtract(x[0], x[2]);
      AddAndSubtract(x[1], x[3]);
      AddAndSubtract(x[0], x[1]);
      AddAndSubtractRotated(x[2], x[3]);
    }
  }

  // The transposition of L blocks is shared out between the steps on either side of it, whose arithmetic
  // hides it.
  template <size_t kLaneBit>
  static HWY_INLINE void Exchange(Number& a, Number& b) {
    Number::template Exchange<kLaneBit>(a.re, b.re);
    Number::template Exchange<kLaneBit>(a.im, b.im);
    Number::template Exchange<kLaneBit>(a.re_low, b.re_low);
    Number::template Exchange<kLaneBit>(a.im_low, b.im_low);
  }

  static HWY_INLINE void ExchangeLowBits(Number (&x)[4]) {
    Exchange<1>(x[0], x[1]);
    Exchange<1>(x[2], x[3]);
    Exchange<2>(x[0], x[2]);
    Exchange<2>(x[1], x[3]);
  }

  // Two levels on four blocks that lie `stride` doubles apart.
  template <bool kInverse, bool kTransposes, typename Twiddle>
  static HWY_INLINE void Step(const double* from, double* to, size_t stride, const Twiddle& twiddle,
                              V magic) {
    Number x[4] = {};  // without the braces, NEON would need a constructor with its target attribute
    HWY_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) x[k] = Number::Load(from + k * stride);
    if constexpr (kTransposes && kInverse) ExchangeLowBits(x);
    TwoLevels<kInverse>(x, twiddle, magic);
    if constexpr (kTransposes && !kInverse) ExchangeLowBits(x);
    HWY_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) x[k].Store(to + k * stride);
  }

  // Where a node's v^k is, in a table whose root is node 1.
  static constexpr size_t PlaceOfPower(size_t node, size_t k) { return k == 2 ? node : 2 * node + k / 2; }

  struct Shared {
    HWY_INLINE Number operator()(size_t k) const {
      return Number::Broadcast(twiddles + 4 * PlaceOfPower(node, k));
    }
    const double* twiddles;
    size_t node;
  };

  struct PerLane {
    HWY_INLINE Number operator()(size_t k) const {
      return Number::Load(twiddles + (PlaceOfPower(node, k) - 1) * kBlock);
    }
    const double* twiddles;
    size_t node;
  };

  // `size` doubles, in nodes of four times `quarter`. The first is `node`.
  template <bool kInverse, bool kTransposes = false>
  static HWY_NOINLINE void SharedLevels(double* data, size_t size, size_t quarter, const double* twiddles,
                                        size_t node, double magic_value) {
    const V magic = hn::Set(Tag(), magic_value);
    if (kTransposes) quarter = kBlock;
    for (double* first = data; first < data + size; first += 4 * quarter, ++node) {
      for (double* at = first; at < first + quarter; at += kBlock)
        Step<kInverse, kTransposes>(at, at, quarter, Shared{twiddles, node}, magic);
    }
  }

  template <bool kInverse>
  static HWY_INLINE void RootLevel(double* data, size_t half, const double* twiddles, V magic) {
    const Number w = Number::Broadcast(twiddles + 4);
    for (double* at = data; at < data + half; at += kBlock) {
      Number a = Number::Load(at);
      Number b = Number::Load(at + half);
      Number::template Butterfly<kInverse>(a, b, w, magic);
      a.Store(at);
      b.Store(at + half);
    }
  }

  // The first level within lanes, where their number is odd.
  template <bool kInverse>
  static HWY_INLINE void OddLaneLevel(double* data, size_t size, const double* twiddles, V magic) {
    constexpr size_t kHalf = L / 2 * kBlock;
    for (double* group = data; group < data + size; group += L * kBlock, twiddles += (L - 1) * kBlock) {
      const Number w = Number::Load(twiddles);
      for (double* at = group; at < group + kHalf; at += kBlock) {
        Number a = Number::Load(at);
        Number b = Number::Load(at + kHalf);
        if (!kInverse) Exchange<L / 2>(a, b);
        Number::template Butterfly<kInverse>(a, b, w, magic);
        if (kInverse) Exchange<L / 2>(a, b);
        a.Store(at);
        b.Store(at + kHalf);
      }
    }
  }

  template <bool kInverse>
  static HWY_INLINE void LastLaneLevels(const double* from, double* to, size_t size, const double* twiddles,
                                        V magic) {
    for (size_t i = 0; i < size; i += 4 * kBlock) {
      const size_t four = i / (4 * kBlock);
      const PerLane twiddle = {twiddles + four / (L / 4) * (L - 1) * kBlock, L / 4 + four % (L / 4)};
      Step<kInverse, false>(from + i, to + i, kBlock, twiddle, magic);
    }
  }

  // All levels within lanes.
  template <bool kInverse>
  static HWY_NOINLINE void LaneLevels(const double* from, double* data, size_t size, const double* twiddles,
                                      double magic_value) {
    const V magic = hn::Set(Tag(), magic_value);
    if constexpr (kInverse && L >= 4) LastLaneLevels<true>(from, data, size, twiddles, magic);
    if (kInverse && L < 4 && from != data) std::copy_n(from, size, data);
    if constexpr (L == 2 || L == 8) OddLaneLevel<kInverse>(data, size, twiddles, magic);
    if constexpr (!kInverse && L >= 4) LastLaneLevels<false>(data, data, size, twiddles, magic);
  }

  // `count` neighbouring subtrees from `node` on, each of 4^k blocks. Depth first, so that each is finished
  // while it is in a cache.
  template <bool kInverse>
  static void Subtrees(const double* from, double* data, size_t count, size_t blocks, size_t node,
                       Twiddles twiddles, double magic) {
    const size_t size = count * blocks * kBlock;
    if (count * blocks > kCached && count > 1) {
      const size_t half = size / 2;
      Subtrees<kInverse>(from, data, count / 2, blocks, node, twiddles, magic);
      Subtrees<kInverse>(from + half, data + half, count / 2, blocks, node + count / 2,
                         {twiddles.shared, twiddles.per_lane + half / L * (L - 1)}, magic);
    } else if (blocks == 1) {
      LaneLevels<kInverse>(from, data, size, twiddles.per_lane, magic);
    } else {
      const auto levels = blocks == 4 ? SharedLevels<kInverse, L >= 4> : SharedLevels<kInverse, false>;
      if (!kInverse) levels(data, size, blocks / 4 * kBlock, twiddles.shared, node, magic);
      Subtrees<kInverse>(from, data, 4 * count, blocks / 4, 4 * node, twiddles, magic);
      if (kInverse) levels(data, size, blocks / 4 * kBlock, twiddles.shared, node, magic);
    }
  }

  // The inverse leaves out the factor 1/n. It reads `from`, which may be `data`.
  template <bool kInverse>
  static void Transform(const double* from, double* data, size_t n, Twiddles twiddles, double magic) {
    const size_t blocks = n / L;
    const size_t roots = std::countr_zero(blocks) % 2 == 0 ? 1 : 2;
    const size_t half = blocks / 2 * kBlock;
    if (roots == 2 && !kInverse) RootLevel<false>(data, half, twiddles.shared, hn::Set(Tag(), magic));
    Subtrees<kInverse>(from, data, roots, roots == 2 ? blocks / 2 : blocks, roots, twiddles, magic);
    if (roots == 2 && kInverse) RootLevel<true>(data, half, twiddles.shared, hn::Set(Tag(), magic));
  }

  static void Forward(double* data, size_t n, Twiddles twiddles, double magic) {
    Transform<false>(data, data, n, twiddles, magic);
  }
  static void Inverse(const double* from, double* data, size_t n, Twiddles twiddles, double magic) {
    Transform<true>(from, data, n, twiddles, magic);
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
