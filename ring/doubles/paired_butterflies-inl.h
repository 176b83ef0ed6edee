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

#include <bit>
#include <utility>

#include "offcenter/ring/doubles/ends-inl.h"
#include "offcenter/ring/fourier/layout.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

template <size_t L>
struct PairedButterflies {
  using Number = DoubleNumber<L, 2>;
  using Tag = typename Number::Tag;
  using V = typename Number::V;
  using Stored = StoredBlocks<L, 2>;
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

  // Two levels on four blocks that lie `stride` places apart.
  template <bool kInverse, bool kTransposes, typename Source, typename Sink, typename Twiddle>
  static HWY_INLINE void Step(Source& source, Sink& sink, size_t place, size_t stride, const Twiddle& twiddle,
                              V magic) {
    Number x[4] = {};  // without the braces, NEON would need a constructor with its target attribute
    ReadEach(source, place, stride, x);
    if constexpr (kTransposes && kInverse) ExchangeLowBits(x);
    TwoLevels<kInverse>(x, twiddle, magic);
    if constexpr (kTransposes && !kInverse) ExchangeLowBits(x);
    WriteEach(sink, place, stride, x);
  }

  // One level on two such blocks. With kTransposes it is the first within lanes.
  template <bool kInverse, bool kTransposes, typename Source, typename Sink>
  static HWY_INLINE void HalfStep(Source& source, Sink& sink, size_t place, size_t stride, const Number& w,
                                  V magic) {
    Number x[2] = {};
    ReadEach(source, place, stride, x);
    if constexpr (kTransposes && !kInverse) Exchange<L / 2>(x[0], x[1]);
    Number::template Butterfly<kInverse>(x[0], x[1], w, magic);
    if constexpr (kTransposes && kInverse) Exchange<L / 2>(x[0], x[1]);
    WriteEach(sink, place, stride, x);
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

  // `size` places, in nodes of four times `quarter`. The first is `node`.
  template <bool kInverse, bool kTransposes = false>
  static HWY_NOINLINE void SharedLevels(double* data, size_t size, size_t quarter, const double* twiddles,
                                        size_t node, double magic_value) {
    const V magic = hn::Set(Tag(), magic_value);
    const Stored stored = {data};
    if (kTransposes) quarter = L;
    for (size_t first = 0; first < size; first += 4 * quarter, ++node) {
      for (size_t place = first; place < first + quarter; place += L)
        Step<kInverse, kTransposes>(stored, stored, place, quarter, Shared{twiddles, node}, magic);
    }
  }

  // The first level within lanes, where their number is odd.
  template <bool kInverse, typename Source, typename Sink>
  static HWY_INLINE void OddLaneLevel(const Source& source, const Sink& sink, size_t first, size_t size,
                                      const double* twiddles, V magic) {
    for (size_t group = first; group < first + size; group += L * L, twiddles += (L - 1) * kBlock) {
      const Number w = Number::Load(twiddles);
      for (size_t place = group; place < group + L * L / 2; place += L)
        HalfStep<kInverse, true>(source, sink, place, L * L / 2, w, magic);
    }
  }

  template <bool kInverse, typename Source, typename Sink>
  static HWY_INLINE void LastLaneLevels(const Source& source, const Sink& sink, size_t first, size_t size,
                                        const double* twiddles, V magic) {
    for (size_t four = 0; four < size / (4 * L); ++four) {
      const PerLane twiddle = {twiddles + four / (L / 4) * (L - 1) * kBlock, L / 4 + four % (L / 4)};
      Step<kInverse, false>(source, sink, first + four * 4 * L, L, twiddle, magic);
    }
  }

  // All levels within lanes.
  template <bool kInverse, typename End>
  static HWY_NOINLINE void LaneLevels(const End& given, const Workpiece& piece, size_t first, size_t size) {
    const End end = given;
    const Stored stored = {piece.data};
    const V magic = hn::Set(Tag(), piece.magic);
    const double* twiddles = piece.per_lane + first / (L * L) * (L - 1) * kBlock;
    const auto with_end = [&](const auto& source, const auto& sink) HWY_ATTR {
      if constexpr (L >= 4) LastLaneLevels<kInverse>(source, sink, first, size, twiddles, magic);
      if constexpr (L == 2) OddLaneLevel<kInverse>(source, sink, first, size, twiddles, magic);
      if constexpr (L == 1) Copy<Number>(source, sink, first, size);
    };
    if constexpr (kInverse) with_end(end, stored);
    if constexpr (L == 8) OddLaneLevel<kInverse>(stored, stored, first, size, twiddles, magic);
    if constexpr (!kInverse) with_end(stored, end);
  }

  // `count` neighbouring subtrees from `node` on, each of 4^k blocks. Depth first, so that each is finished
  // while it is in a cache.
  template <bool kInverse, typename End>
  static void Subtrees(const End& end, const Workpiece& piece, size_t first, size_t count, size_t blocks,
                       size_t node) {
    const size_t size = count * blocks * L;
    if (count * blocks > kCached && count > 1) {
      Subtrees<kInverse>(end, piece, first, count / 2, blocks, node);
      Subtrees<kInverse>(end, piece, first + size / 2, count / 2, blocks, node + count / 2);
    } else if (blocks == 1) {
      LaneLevels<kInverse>(end, piece, first, size);
    } else {
      const auto levels = blocks == 4 ? SharedLevels<kInverse, L >= 4> : SharedLevels<kInverse, false>;
      if (!kInverse) levels(piece.data + 4 * first, size, blocks / 4 * L, piece.shared, node, piece.magic);
      Subtrees<kInverse>(end, piece, first, 4 * count, blocks / 4, 4 * node);
      if (kInverse) levels(piece.data + 4 * first, size, blocks / 4 * L, piece.shared, node, piece.magic);
    }
  }

  // The pass over four blocks belongs to the transposition.
  static HWY_INLINE int RootLevels(size_t n) {
    return std::countr_zero(n / L) % 2 == 1 ? 1 : n / L > 4 ? 2 : 0;
  }

  // The pass over the root. With no levels it only copies.
  template <bool kInverse, typename Source, typename Sink>
  static HWY_INLINE void Root(int levels, Source&& source, Sink&& sink, const Workpiece& piece) {
    const V magic = hn::Set(Tag(), piece.magic);
    const size_t stride = piece.n >> levels;
    if (levels == 0) return Copy<Number>(source, sink, 0, stride);
    if (levels == 1) {
      const Number w = Number::Broadcast(piece.shared + 4);
      for (size_t place = 0; place < stride; place += L)
        HalfStep<kInverse, false>(source, sink, place, stride, w, magic);
      return;
    }
    const Shared twiddles = {piece.shared, 1};
    for (size_t place = 0; place < stride; place += L)
      Step<kInverse, false>(source, sink, place, stride, twiddles, magic);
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
