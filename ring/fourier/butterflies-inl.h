// The levels of the fast transform, for any type of number. Compiled once for each target.
#if defined(OFFCENTER_RING_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_BUTTERFLIES_INL_H
#undef OFFCENTER_RING_BUTTERFLIES_INL_H
#else
#define OFFCENTER_RING_BUTTERFLIES_INL_H
#endif

#include "offcenter/ring/fourier/fused-inl.h"
#include "offcenter/ring/fourier/layout.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// Each round rotates the bits of (row, lane) by one place.
template <size_t L, typename V>
HWY_INLINE void TransposeRows([[maybe_unused]] V (&rows)[L]) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (L > 1) {
    const hn::CappedTag<double, L> tag;
    HWY_UNROLL(3)
    for (size_t round = 1; round < L; round *= 2) {
      V next[L];
      HWY_UNROLL(4)
      for (size_t i = 0; i < L / 2; ++i) {
        next[i] = hn::ConcatEven(tag, rows[2 * i + 1], rows[2 * i]);
        next[i + L / 2] = hn::ConcatOdd(tag, rows[2 * i + 1], rows[2 * i]);
      }
      HWY_UNROLL(8)
      for (size_t i = 0; i < L; ++i) rows[i] = next[i];
    }
  }
#endif
}

// x^n - i splits as a tree: a node with twiddle w takes a + b·x^m to a + w·b and a - w·b. The last log₂ L
// levels would pair lanes of one block, so each L blocks are transposed first. The slots stay in that order.
//
// An Arithmetic is built from its Setting. It has parts(), the doubles in one number, and Pass<kInverse,
// kShared>, which does the butterflies of one node: with one twiddle for all lanes if kShared, or else with a
// block of them.
template <size_t L, typename Arithmetic>
struct Butterflies {
  using Tag = hn::CappedTag<double, L>;
  using V = hn::Vec<Tag>;
  using Setting = typename Arithmetic::Setting;
  // Doubles in a subtree that is done level by level: a quarter of a first-level cache.
  static constexpr size_t kCached = 1024;

  static HWY_INLINE void Transpose(double* group, size_t block) {
    for (double* part = group; L > 1 && part < group + block; part += L) {
      V rows[L];
      HWY_UNROLL(8)
      for (size_t i = 0; i < L; ++i) rows[i] = hn::LoadU(Tag(), part + i * block);
      TransposeRows<L>(rows);
      HWY_UNROLL(8)
      for (size_t i = 0; i < L; ++i) hn::StoreU(rows[i], Tag(), part + i * block);
    }
  }

  // One level of a subtree of `size` doubles, in which each node holds 2·half of them. The first is `node`.
  template <bool kInverse>
  static HWY_INLINE void Level(const Arithmetic& arithmetic, double* data, size_t size, size_t half,
                               const double* shared, size_t node) {
    for (double* at = data; at < data + size; at += 2 * half, ++node)
      arithmetic.template Pass<kInverse, true>(at, half, shared + arithmetic.parts() * node);
  }

  // The level with kNodes nodes in each transposed group, and those below it.
  template <bool kInverse, size_t kNodes>
  static HWY_INLINE void LaneLevels(const Arithmetic& arithmetic, double* data, size_t size,
                                    const double* twiddles) {
    if constexpr (kNodes < L) {
      if (kInverse) LaneLevels<kInverse, 2 * kNodes>(arithmetic, data, size, twiddles);
      const size_t block = arithmetic.parts() * L;
      const size_t half = L / (2 * kNodes) * block;
      const double* twiddle = twiddles + (kNodes - 1) * block;
      for (double* group = data; group < data + size; group += L * block, twiddle += (L - 1) * block) {
        for (size_t node = 0; node < kNodes; ++node)
          arithmetic.template Pass<kInverse, false>(group + 2 * node * half, half, twiddle + node * block);
      }
      if (!kInverse) LaneLevels<kInverse, 2 * kNodes>(arithmetic, data, size, twiddles);
    }
  }

  // Depth first, so that each subtree is finished while it is in a cache.
  template <bool kInverse>
  static void Subtree(double* data, size_t blocks, size_t node, Twiddles twiddles, Setting setting) {
    const Arithmetic arithmetic(setting);
    const size_t block = arithmetic.parts() * L;
    const size_t size = blocks * block;
    if (size > kCached && blocks > L) {
      const size_t half = size / 2;
      if (!kInverse) Level<false>(arithmetic, data, size, half, twiddles.shared, node);
      Subtree<kInverse>(data, blocks / 2, 2 * node, twiddles, setting);
      Subtree<kInverse>(data + half, blocks / 2, 2 * node + 1,
                        {twiddles.shared, twiddles.per_lane + half / L * (L - 1)}, setting);
      if (kInverse) Level<true>(arithmetic, data, size, half, twiddles.shared, node);
      return;
    }
    if (!kInverse) {
      for (size_t half = size / 2, first = node; half >= block; half /= 2, first *= 2)
        Level<false>(arithmetic, data, size, half, twiddles.shared, first);
    } else {
      LaneLevels<true, 1>(arithmetic, data, size, twiddles.per_lane);
    }
    for (double* group = data; group < data + size; group += L * block) Transpose(group, block);
    if (!kInverse) {
      LaneLevels<false, 1>(arithmetic, data, size, twiddles.per_lane);
    } else {
      for (size_t half = block, first = node * blocks / 2; half < size; half *= 2, first /= 2)
        Level<true>(arithmetic, data, size, half, twiddles.shared, first);
    }
  }

  // The inverse leaves out the factor 1/n.
  template <bool kInverse>
  static void Transform(double* data, size_t n, Twiddles twiddles, Setting setting) {
    Subtree<kInverse>(data, n / L, 1, twiddles, setting);
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
