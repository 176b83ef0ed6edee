// Up to three levels of butterflies at once, in registers. Compiled once for each target.
//
// Let v be the twiddle of the first node on the last of these levels. The others are powers of v times eighth
// roots of unity. So the levels multiply the node's part k by v^k, and then take a transform of 2, 4 or 8
// numbers that needs next to no products. SlotLayout::Arrange puts the powers in the twiddles' places.
#if defined(OFFCENTER_RING_DOUBLES_NODE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_NODE_INL_H
#undef OFFCENTER_RING_DOUBLES_NODE_INL_H
#else
#define OFFCENTER_RING_DOUBLES_NODE_INL_H
#endif

#include <numbers>

#include "offcenter/ring/doubles/number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

inline constexpr double kDiagonal = std::numbers::sqrt2 / 2;

// Of kCount parts.
template <typename Number, size_t kCount>
struct Node {
  using V = typename Number::V;
  static_assert(kCount <= (Number::kIsPlain ? 8 : 4));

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

  // a and b become a ± ω·b, for ω = (1 + i)/√2 or for i times that.
  template <bool kRotated>
  static HWY_INLINE void AddAndSubtractDiagonal(Number& a, Number& b) {
    const V scale = hn::Set(typename Number::Tag(), kDiagonal);
    const V re = kRotated ? b.re + b.im : b.re - b.im;
    const V im = kRotated ? b.re - b.im : b.re + b.im;
    const V plus = Fma(re, scale, a.re);
    const V minus = Fnma(re, scale, a.re);
    b = {kRotated ? plus : minus, Fnma(im, scale, a.im), a.re_low, a.im_low};
    a = {kRotated ? minus : plus, Fma(im, scale, a.im), a.re_low, a.im_low};
  }

  static constexpr size_t Reversed(size_t k) { return (k % 2 * 4 + (k & 2) + k / 4) * kCount / 8; }

  // Part Reversed(j) becomes Σ x[k]·exp(2πi·jk/kCount).
  static HWY_INLINE void Mix(Number (&x)[kCount]) {
    HWY_UNROLL(4)
    for (size_t k = 0; k < kCount / 2; ++k) AddAndSubtract(x[k], x[k + kCount / 2]);
    HWY_UNROLL(2)
    for (size_t k = 0; k < kCount / 4; ++k) {
      AddAndSubtract(x[k], x[k + kCount / 4]);
      AddAndSubtractRotated(x[k + kCount / 2], x[k + kCount * 3 / 4]);
    }
    if constexpr (kCount == 8) {
      AddAndSubtract(x[0], x[1]);
      AddAndSubtractRotated(x[2], x[3]);
      AddAndSubtractDiagonal<false>(x[4], x[5]);
      AddAndSubtractDiagonal<true>(x[6], x[7]);
    }
  }

  // power(k) is v^k. The inverse is the adjoint, and swapping the parts of all numbers conjugates a map.
  template <bool kInverse, typename Power>
  static HWY_INLINE void Levels(Number (&x)[kCount], const Power& power, V magic) {
    if constexpr (kInverse) {
      Number y[kCount] = {};  // without the braces, NEON would need a constructor with its target attribute
      HWY_UNROLL(8)
      for (size_t k = 0; k < kCount; ++k) y[k] = x[Reversed(k)].Swapped();
      Mix(y);
      x[0] = y[0].Swapped();
      HWY_UNROLL(7)
      for (size_t k = 1; k < kCount; ++k) x[k] = y[Reversed(k)].Times(power(k), magic).Swapped();
    } else {
      HWY_UNROLL(7)
      for (size_t k = 1; k < kCount; ++k) x[k] = x[k].Times(power(k), magic);
      Mix(x);
    }
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
