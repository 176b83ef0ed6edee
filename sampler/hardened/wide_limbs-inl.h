// Long numbers for a multiplier of 52 bits: AVX-512's IFMA, or the ordinary one for a single lane. Internal;
// compiled once for each Highway target, and empty for the others.
//
// That multiplier is unsigned. So a signed sum S of n limbs, below 2^(52n-2) in size, is held as S + β with
// β = 2^(52n-1). Horner's step S ← c + S·y is then c + β·(1 - y) + (S + β)·y, whose middle term is the same
// in every step.
#if defined(OFFCENTER_WIDE_LIMBS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_WIDE_LIMBS_INL_H_
#undef OFFCENTER_WIDE_LIMBS_INL_H_
#else
#define OFFCENTER_WIDE_LIMBS_INL_H_
#endif

#include <cstdint>

#include "offcenter/sampler/hardened/tails-inl.h"

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret::wide {

// `sum` plus the low or the high 52 bits of the product of the low 52 bits of a and of b.
#if HWY_TARGET == HWY_AVX3
// Highway has no target with these instructions. IsochronousTable::has_ifma says whether they may run.
HWY_INLINE Vector AddLow(Vector sum, Vector a, Vector b) {
  __asm__("vpmadd52luq %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
  return sum;
}
HWY_INLINE Vector AddHigh(Vector sum, Vector a, Vector b) {
  __asm__("vpmadd52huq %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
  return sum;
}
#else
HWY_INLINE Vector AddLow(Vector sum, Vector a, Vector b) {
  return sum + Limb(Splat(hn::GetLane(a) * hn::GetLane(b)));
}
HWY_INLINE Vector AddHigh(Vector sum, Vector a, Vector b) {
  const __uint128_t product = __uint128_t{hn::GetLane(a) << (64 - kLimbBits)} * hn::GetLane(Limb(b));
  return sum + Splat(static_cast<uint64_t>(product >> 64));
}
#endif

// Least significant limb first. Only the low 52 bits of each count, once the carries are passed on.
template <int n>
struct Long {
  HWY_INLINE void PassCarries() {
#pragma GCC unroll 6
    for (int i = 1; i < n; ++i) limbs[i] = limbs[i] + Carry(limbs[i - 1]);
  }

  HWY_INLINE Long Xor(Vector mask) const {
    Long result = *this;
#pragma GCC unroll 6
    for (Vector& limb : result.limbs) limb = limb ^ mask;
    return result;
  }

  // Of a fraction.
  template <int m>
  HWY_INLINE Long<m> Top() const {
    Long<m> top = {};
#pragma GCC unroll 6
    for (int i = 0; i < m; ++i) top.limbs[i] = limbs[n - m + i];
    return top;
  }

  Vector limbs[n];
};

// A lone draw waits for each result, so it takes a few more additions to have its products at once.
enum class Aim { kThroughput, kLatency };

// `sum` plus what limb i ≥ to of a brings to limb `to` of a·fraction.
template <int n>
HWY_INLINE Vector AddTerms(Vector sum, int to, int i, const Long<n>& a, const Long<n>& fraction) {
  sum = AddHigh(sum, a.limbs[i], fraction.limbs[n - 1 - i + to]);
  return i > to ? AddLow(sum, a.limbs[i], fraction.limbs[n - i + to]) : sum;
}

// sum + a·fraction, before its carries. It leaves out the low halves of n products and n - 1 whole ones, and
// so is less than 2n too small.
template <Aim kAim, int n>
HWY_INLINE Long<n> AddProduct(Long<n> sum, const Long<n>& a, const Long<n>& fraction) {
#pragma GCC unroll 6
  for (int to = 0; to < n; ++to) {
#pragma GCC unroll 6
    for (int i = to; i < n; ++i) {
      const bool is_apart = kAim == Aim::kLatency && i > to;
      const Vector part = AddTerms(is_apart ? Splat(0) : sum.limbs[to], to, i, a, fraction);
      sum.limbs[to] = is_apart ? sum.limbs[to] + part : part;
    }
  }
  return sum;
}

template <Aim kAim, int n>
HWY_INLINE Long<n> Times(const Long<n>& a, const Long<n>& fraction) {
  Long<n> product = AddProduct<kAim, n>({}, a, fraction);
  product.PassCarries();
  return product;
}

// β·(1 - y), too small by at most 1. Its top limbs are that of the top limbs of y.
template <int n>
HWY_INLINE Long<n> Offset(const Long<n>& y) {
  Long<n> offset = {};
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) {
    offset.limbs[i] = hn::ShiftRight<1>(hn::AndNot(y.limbs[i], Splat(kLimbMask)));
    if (i + 1 < n)
      offset.limbs[i] =
          offset.limbs[i] | hn::AndNot(hn::ShiftLeft<kLimbBits - 1>(y.limbs[i + 1]), Splat(kTopBit));
  }
  return offset;
}

// Horner's step before its carries, for a c whose limbs hold their 52 bits alone. It errs by less than 2n
// + 1.
template <Aim kAim, int n>
HWY_INLINE Long<n> Step(Long<n> c, const Long<n>& sum, const Long<n>& y, const Long<n>& offset) {
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) c.limbs[i] = c.limbs[i] + offset.limbs[i];
  return AddProduct<kAim>(c, sum, y);
}

// The same S under the β of one more limb.
template <int n>
HWY_INLINE Long<n + 1> Lengthen(const Long<n>& sum) {
  Long<n + 1> longer = {};
#pragma GCC unroll 6
  for (int i = 0; i < n - 1; ++i) longer.limbs[i] = sum.limbs[i];
  longer.limbs[n - 1] = Limb(sum.limbs[n - 1]) + Splat(kTopBit);
  longer.limbs[n] = Carry(longer.limbs[n - 1]) + Splat(kTopBit - 1);
  return longer;
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret::wide
HWY_AFTER_NAMESPACE();
#endif

#endif
