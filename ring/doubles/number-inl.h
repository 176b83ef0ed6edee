// Vectors of complex numbers in one double or two. The high parts of pairs are multiples of a common quantum.
// Their sums are then exact, which halves the work of ordinary double-double arithmetic. Compiled once for
// each target.
#if defined(OFFCENTER_RING_DOUBLES_NUMBER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_DOUBLES_NUMBER_INL_H
#undef OFFCENTER_RING_DOUBLES_NUMBER_INL_H
#else
#define OFFCENTER_RING_DOUBLES_NUMBER_INL_H
#endif

#include "offcenter/ring/fourier/fused-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// With one limb the low parts count as zero and are never touched, and there is no quantum.
template <size_t L, size_t kLimbs>
struct DoubleNumber {
  static constexpr bool kIsPlain = kLimbs == 1;
  static constexpr size_t kLanes = L;
  static constexpr size_t kBlock = 2 * kLimbs * L;
  using Tag = hn::CappedTag<double, L>;
  using V = hn::Vec<Tag>;

  V re, im, re_low, im_low;

  static HWY_INLINE DoubleNumber Load(const double* block) {
    if (kIsPlain)
      return {hn::LoadU(Tag(), block), hn::LoadU(Tag(), block + L), hn::Zero(Tag()), hn::Zero(Tag())};
    return {hn::LoadU(Tag(), block), hn::LoadU(Tag(), block + L), hn::LoadU(Tag(), block + 2 * L),
            hn::LoadU(Tag(), block + 3 * L)};
  }

  static HWY_INLINE DoubleNumber Broadcast(const double* parts) {
    if (kIsPlain)
      return {hn::Set(Tag(), parts[0]), hn::Set(Tag(), parts[1]), hn::Zero(Tag()), hn::Zero(Tag())};
    return {hn::Set(Tag(), parts[0]), hn::Set(Tag(), parts[1]), hn::Set(Tag(), parts[2]),
            hn::Set(Tag(), parts[3])};
  }

  HWY_INLINE void Store(double* block) const {
    hn::StoreU(re, Tag(), block);
    hn::StoreU(im, Tag(), block + L);
    if (kIsPlain) return;
    hn::StoreU(re_low, Tag(), block + 2 * L);
    hn::StoreU(im_low, Tag(), block + 3 * L);
  }

  HWY_INLINE DoubleNumber Plus(const DoubleNumber& b) const {
    return {re + b.re, im + b.im, re_low + b.re_low, im_low + b.im_low};
  }

  HWY_INLINE DoubleNumber Minus(const DoubleNumber& b) const {
    return {re - b.re, im - b.im, re_low - b.re_low, im_low - b.im_low};
  }

  // The product with an ordinary double-double w. Each partial product of high parts is rounded to the
  // quantum by the running sum, and a second fused operation recovers what that rounding dropped.
  HWY_INLINE DoubleNumber Times(const DoubleNumber& w, V magic) const {
    if (kIsPlain) return {Fnma(im, w.im, re * w.re), Fma(im, w.re, re * w.im), re_low, im_low};
    const V re1 = Fma(re, w.re, magic);
    const V im1 = Fma(re, w.im, magic);
    const V re2 = Fnma(im, w.im, re1);
    const V im2 = Fma(im, w.re, im1);
    // The cross terms join the first remainder.
    const V re_cross = Fnma(im, w.im_low, Fma(re, w.re_low, Fma(re, w.re, magic - re1)));
    const V im_cross = Fma(im, w.re_low, Fma(re, w.im_low, Fma(re, w.im, magic - im1)));
    return {re2 - magic, im2 - magic,
            Fnma(im_low, w.im, Fma(re_low, w.re, re_cross)) + Fnma(im, w.im, re1 - re2),
            Fma(im_low, w.re, Fma(re_low, w.im, im_cross)) + Fma(im, w.re, im1 - im2)};
  }

  // The same without the operations on zeros, where this has no low parts and w no imaginary ones.
  HWY_INLINE DoubleNumber PlainTimesReal(const DoubleNumber& w, V magic) const {
    if (kIsPlain) return {re * w.re, im * w.re, re_low, im_low};
    const V re1 = Fma(re, w.re, magic);
    const V im1 = Fma(im, w.re, magic);
    return {re1 - magic, im1 - magic, Fma(re, w.re_low, Fma(re, w.re, magic - re1)),
            Fma(im, w.re_low, Fma(im, w.re, magic - im1))};
  }

  // This plus a·w.
  HWY_INLINE DoubleNumber PlusProduct(const DoubleNumber& a, const DoubleNumber& w, V magic) const {
    if (!kIsPlain) return a.Times(w, magic).Plus(*this);
    return {Fnma(a.im, w.im, Fma(a.re, w.re, re)), Fma(a.im, w.re, Fma(a.re, w.im, im)), re_low, im_low};
  }

  // i times the conjugate.
  HWY_INLINE DoubleNumber Swapped() const { return {im, re, im_low, re_low}; }

  // Exchanges one bit of a lane's number with the choice between a and b. All bits in turn transpose L
  // blocks.
  template <size_t kLaneBit>
  static HWY_INLINE void Exchange([[maybe_unused]] V& a, [[maybe_unused]] V& b) {
#if HWY_TARGET != HWY_SCALAR
    const V first = a;
    if constexpr (kLaneBit == 1) {
      a = hn::InterleaveLower(Tag(), first, b);
      b = hn::InterleaveUpper(Tag(), first, b);
    } else if constexpr (2 * kLaneBit == L) {
      a = hn::ConcatLowerLower(Tag(), b, first);
      b = hn::ConcatUpperUpper(Tag(), b, first);
    } else {
#if HWY_TARGET == HWY_AVX3
      // Highway 1.0 has no shuffle of two vectors.
      a.raw = _mm512_permutex2var_pd(first.raw, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), b.raw);
      b.raw = _mm512_permutex2var_pd(first.raw, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), b.raw);
#endif
    }
#endif
  }

  template <size_t kLaneBit>
  static HWY_INLINE void Exchange(DoubleNumber& a, DoubleNumber& b) {
    Exchange<kLaneBit>(a.re, b.re);
    Exchange<kLaneBit>(a.im, b.im);
    if (kIsPlain) return;
    Exchange<kLaneBit>(a.re_low, b.re_low);
    Exchange<kLaneBit>(a.im_low, b.im_low);
  }

  // Exactly real + i·imaginary, with the high parts on the quantum.
  static HWY_INLINE DoubleNumber Of(V real, V imaginary, V magic) {
    const V real_high = kIsPlain ? real : (real + magic) - magic;
    const V imaginary_high = kIsPlain ? imaginary : (imaginary + magic) - magic;
    return {real_high, imaginary_high, real - real_high, imaginary - imaginary_high};
  }

  HWY_INLINE DoubleNumber PlusLow(V real, V imaginary) const {
    return {re, im, re_low + real, im_low + imaginary};
  }

  // The same number, with each low part at most q/2. They must be below 2^49·q.
  HWY_INLINE DoubleNumber Carried(V magic) const {
    const DoubleNumber lows = Of(re_low, im_low, magic);
    return {lows.re + re, lows.im + im, lows.re_low, lows.im_low};
  }

  // A real number is (coarse - magic) + (fine - kUnitMagic) + rest, for a quantum of at least 1.
  struct Pieces {
    V coarse, fine, rest;
  };
  template <bool kIsOnQuantum = false>
  static HWY_INLINE Pieces Split(V high, V low, V magic) {
    const V unit_magic = hn::Set(Tag(), kUnitMagic);
    const V coarse = high + magic;
    const V remainder = kIsOnQuantum ? low
                        : kIsPlain   ? high - (coarse - magic)
                                     : (high - (coarse - magic)) + low;
    const V fine = remainder + unit_magic;
    return {coarse, fine, remainder - (fine - unit_magic)};
  }
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
