// Vectors of complex numbers in K limbs, each an integer held in a double. bounds.h has the format, and
// bounds.cc the errors. Compiled once for each target.
#if defined(OFFCENTER_RING_LIMBS_NUMBER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_RING_LIMBS_NUMBER_INL_H
#undef OFFCENTER_RING_LIMBS_NUMBER_INL_H
#else
#define OFFCENTER_RING_LIMBS_NUMBER_INL_H
#endif

#include <bit>
#include <cstdint>

#include "offcenter/ring/fourier/fused-inl.h"
#include "offcenter/ring/fourier/precision.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE {

// These kernels serve the constant-time samplers too, whose object code is checked to hold no division.
HWY_INLINE double HalfToThe(long bits) { return std::bit_cast<double>((1023 - bits) << 52); }

// kLimbs is K, or 0 where K is known only at run time. Every operation is exact but for the last column of a
// product, since K·R ≤ 2^51:
// - In memory each limb is at most R/2 in size. That of a constant's first limb, as a complex number, is R.
// - A difference has limbs up to R. Its first is still at most R/2 in modulus, like that of any number.
// - So column s of a product is at most (s + 0.8)·R² in each part, and below 2^51·R all through its sum.
// - A limb of a product is then at most 2K·R, and with one more limb added to it, below 2^53.
template <size_t L, size_t kLimbs>
class LimbArithmetic {
 public:
  using Tag = hn::CappedTag<double, L>;
  using V = hn::Vec<Tag>;
  using Setting = Precision;
  struct Limb {
    // An implicit constructor would lack NEON's target attribute.
    HWY_INLINE Limb() = default;
    HWY_INLINE Limb(V real, V imaginary) : re(real), im(imaginary) {}

    V re, im;
  };
  static constexpr size_t kRoom = kLimbs == 0 ? Precision::kMaxLimbs : kLimbs;
  using Number = Limb[kRoom];

  HWY_INLINE explicit LimbArithmetic(Setting precision)
      : limbs_(precision.limbs),
        radix_(hn::Set(Tag(), static_cast<double>(uint64_t{1} << precision.digit_bits()))),
        inverse_radix_(hn::Set(Tag(), HalfToThe(precision.digit_bits()))) {}

  HWY_INLINE size_t limbs() const { return kLimbs == 0 ? limbs_ : kLimbs; }
  HWY_INLINE size_t parts() const { return 2 * limbs(); }

  template <bool kShared = false>
  static HWY_INLINE Limb LimbAt(const double* number, size_t i) {
    if (kShared) return {hn::Set(Tag(), number[2 * i]), hn::Set(Tag(), number[2 * i + 1])};
    return {hn::LoadU(Tag(), number + 2 * i * L), hn::LoadU(Tag(), number + (2 * i + 1) * L)};
  }

  HWY_INLINE void Load(const double* block, Number& x) const {
    for (size_t i = 0; i < limbs(); ++i) x[i] = LimbAt(block, i);
  }

  // Carries from the last limb to the first.
  HWY_INLINE void Store(const Number& x, double* block) const {
    Limb sum = x[limbs() - 1];
    for (size_t i = limbs() - 1; i > 0; --i) {
      const Limb carry = {Nearest(sum.re, inverse_radix_), Nearest(sum.im, inverse_radix_)};
      StoreLimb({Fnma(carry.re, radix_, sum.re), Fnma(carry.im, radix_, sum.im)}, block, i);
      sum = {x[i - 1].re + carry.re, x[i - 1].im + carry.im};
    }
    StoreLimb(sum, block, 0);
  }

  // x·w, or x times the conjugate of w. A running sum rounds each product of limbs to a multiple of R, and a
  // second fused operation recovers what that dropped, which belongs to the next limb.
  template <bool kConjugate, bool kShared>
  HWY_INLINE void Times(const Number& x, const double* w, Number& out) const {
    // The magic number leaves the dropped parts already, so that one operation joins them to the next sum.
    const V minus_magic = hn::Set(Tag(), -kUnitMagic);
    Limb carried = {minus_magic, minus_magic};
    const size_t last = limbs() - 1;
    HWY_UNROLL(4)
    for (size_t s = 0; s < last; ++s) {
      Limb dropped = {minus_magic, minus_magic};
      out[s] = Column<kConjugate, kShared, true>(x, w, s, carried, dropped);
      carried = dropped;
    }
    Limb unused = carried;
    out[last] = Column<kConjugate, kShared, false>(x, w, last, carried, unused);
  }

  // Limb s of that product, with what the column before has dropped.
  template <bool kConjugate, bool kShared, bool kKeepsRest>
  HWY_INLINE Limb Column(const Number& x, const double* w, size_t s, Limb carried, Limb& dropped) const {
    const V magic = hn::Set(Tag(), kUnitMagic) * radix_;
    Limb sum = {magic, magic};
    for (size_t i = 0; i <= s; ++i) {
      const Limb factor = LimbAt<kShared>(w, s - i);
      Accumulate<false, kKeepsRest>(x[i].re, factor.re, sum.re, dropped.re);
      Accumulate<false, kKeepsRest>(x[i].im, factor.re, sum.im, dropped.im);
      Accumulate<!kConjugate, kKeepsRest>(x[i].im, factor.im, sum.re, dropped.re);
      Accumulate<kConjugate, kKeepsRest>(x[i].re, factor.im, sum.im, dropped.im);
    }
    return {Fma(sum.re, inverse_radix_, carried.re), Fma(sum.im, inverse_radix_, carried.im)};
  }

  // sum += x/2^(b·whole_limbs)·scale, for a power of two `scale` above 1/R and at most 1, and x as in memory.
  HWY_INLINE void AddShifted(const double* x, size_t whole_limbs, V scale, Number& sum) const {
    Limb moved = {hn::Zero(Tag()), hn::Zero(Tag())};
    for (size_t i = 0; i < limbs(); ++i) {
      if (i < whole_limbs) continue;
      const Limb limb = LimbAt(x, i - whole_limbs);
      const Limb kept = {Nearest(limb.re, scale), Nearest(limb.im, scale)};
      sum[i] = {Fma(moved.re, radix_, sum[i].re + kept.re), Fma(moved.im, radix_, sum[i].im + kept.im)};
      moved = {limb.re * scale - kept.re, limb.im * scale - kept.im};
    }
  }

  template <bool kInverse, bool kShared>
  HWY_NOINLINE void Pass(double* HWY_RESTRICT first, size_t half, const double* HWY_RESTRICT twiddle) const {
    const LimbArithmetic self = *this;  // in registers
    Number x;
    Number y;
    for (double* at = first; at < first + half; at += parts() * L) {
      if constexpr (kInverse) {
        self.Load(at + half, x);
        self.AddAndSubtract(at, x, y);
        self.Store(y, at);
        self.template Times<true, kShared>(x, twiddle, y);
        self.Store(y, at + half);
      } else {
        self.Load(at + half, y);
        self.template Times<false, kShared>(y, twiddle, x);
        self.AddAndSubtract(at, x, y);
        self.Store(y, at);
        self.Store(x, at + half);
      }
    }
  }

 private:
  static HWY_INLINE void StoreLimb(Limb limb, double* block, size_t i) {
    hn::StoreU(limb.re, Tag(), block + 2 * i * L);
    hn::StoreU(limb.im, Tag(), block + (2 * i + 1) * L);
  }

  // The integer nearest to x·scale.
  static HWY_INLINE V Nearest(V x, V scale) {
    const V magic = hn::Set(Tag(), kUnitMagic);
    return Fma(x, scale, magic) - magic;
  }

  // sum = a + b, and b becomes a - b.
  HWY_INLINE void AddAndSubtract(const double* a, Number& b, Number& sum) const {
    for (size_t i = 0; i < limbs(); ++i) {
      const Limb limb = LimbAt(a, i);
      sum[i] = {limb.re + b[i].re, limb.im + b[i].im};
      b[i] = {limb.re - b[i].re, limb.im - b[i].im};
    }
  }

  template <bool kSubtract, bool kKeepsRest>
  static HWY_INLINE void Accumulate(V x, V w, V& sum, V& dropped) {
    const V next = kSubtract ? Fnma(x, w, sum) : Fma(x, w, sum);
    if (kKeepsRest) dropped = dropped + (kSubtract ? Fnma(x, w, sum - next) : Fma(x, w, sum - next));
    sum = next;
  }

  size_t limbs_;
  V radix_;
  V inverse_radix_;
};

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
