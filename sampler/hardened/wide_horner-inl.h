// Evaluates the isochronous sampler's polynomials over a block of draws, in the numbers of wide_limbs-inl.h.
// Internal; compiled once for each Highway target that has those.
//
// A polynomial is even + x·odd, where both are polynomials in y = x², which has no sign.
#if defined(OFFCENTER_WIDE_HORNER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_WIDE_HORNER_INL_H_
#undef OFFCENTER_WIDE_HORNER_INL_H_
#else
#define OFFCENTER_WIDE_HORNER_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/hardened/wide_limbs-inl.h"

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret::wide {

using Row = WidePolynomials::Row;

// Long numbers have their least significant limb first.
struct alignas(64) Evaluation {
  Column segment;       // in its low bits
  Column negative;      // all ones where x is
  Column x[kMaxLimbs];  // its magnitude
  Column y[kMaxLimbs];
  Column offset[kMaxLimbs];
  Column sums[2][kMaxLimbs];  // odd, and then even
};

template <int n>
HWY_INLINE Long<n> ReadLong(const Column* from, size_t j) {
  Long<n> number = {};
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) number.limbs[i] = Read(from[i] + j);
  return number;
}

template <int n>
HWY_INLINE void WriteLong(const Long<n>& number, Column* to, size_t j) {
#pragma GCC unroll 6
  for (int i = 0; i < n; ++i) Write(number.limbs[i], to[i] + j);
}

// entries[segment mod 2^kBits], without an address that depends on it.
template <int kBits = kSegmentBits>
HWY_INLINE Vector Pick(const uint64_t* entries, Vector segment) {
#if HWY_TARGET == HWY_AVX3
  static_assert(size_t{1} << kBits == 2 * kLanes);
  return {_mm512_permutex2var_epi64(Read(entries).raw, segment.raw, Read(entries + kLanes).raw)};
#else
  if constexpr (kBits == 0) {
    return Read(entries);
  } else {
    return Select(IsNegative(hn::ShiftLeft<64 - kBits>(segment)),
                  Pick<kBits - 1>(entries + (1 << (kBits - 1)), segment), Pick<kBits - 1>(entries, segment));
  }
#endif
}

// Finds the segment, x and y. Only the last limb of x is cut.
template <int n>
HWY_INLINE void Scale(uint64_t scale, const Tails& tails, Evaluation& state) {
  const Vector whole = Splat(scale >> kScaleBits);
  const Vector part = Splat(scale << (kLimbBits - kScaleBits));
  for (size_t j = 0, size = tails.size; j < size; j += kLanes) {
    const auto s = [&](int i) HWY_ATTR { return Read(i == n ? tails.k + j : tails.f[n - 1 - i] + j); };
    Long<n + 1> scaled = {};
#pragma GCC unroll 7
    for (int i = 0; i <= n; ++i) {
      Vector column = AddLow(AddHigh(Splat(0), s(i), part), s(i), whole);
      if (i < n) column = AddLow(column, s(i + 1), part);
      scaled.limbs[i] = i > 0 ? AddHigh(column, s(i - 1), whole) : column;
    }
    scaled.PassCarries();
    const Vector negative = Opaque((scaled.limbs[n] & Splat(1)) - Splat(1));
    Long<n> x = {};
#pragma GCC unroll 6
    for (int i = 0; i < n; ++i) x.limbs[i] = scaled.limbs[i] ^ negative;
    const Long<n> y = Times<Aim::kThroughput>(x, x);
    Write(hn::ShiftRight<1>(scaled.limbs[n]), state.segment + j);
    Write(negative, state.negative + j);
    WriteLong(x, state.x, j);
    WriteLong(y, state.y, j);
    WriteLong(Offset(y), state.offset, j);
  }
}

// Takes the coefficients that have n limbs, for kCount vectors from j on. `dropped` limbs of y are too light
// to count.
template <int n, size_t kCount>
HWY_INLINE void Horner(const Row* rows, int pairs, int dropped, size_t j, Evaluation& state) {
  Long<n> sums[2 * kCount] = {};
#pragma GCC unroll 8
  for (size_t i = 0; i < 2 * kCount; ++i) {
    if constexpr (n == 1) {
      sums[i] = {{Splat(kTopBit)}};
    } else {
      sums[i] = Lengthen(ReadLong<n - 1>(state.sums[i / kCount], j + i % kCount * kLanes));
    }
  }
  for (; pairs > 0; --pairs, rows += ptrdiff_t{2} * n) {
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * kCount; ++i) {
      const size_t at = j + i % kCount * kLanes;
      Long<n> c = {};
#pragma GCC unroll 6
      for (int limb = 0; limb < n; ++limb)
        c.limbs[limb] = Pick(rows[i / kCount * n + limb].segment.data(), Read(state.segment + at));
      sums[i] = Step<Aim::kThroughput>(c, sums[i], ReadLong<n>(state.y + dropped, at),
                                       ReadLong<n>(state.offset + dropped, at));
      sums[i].PassCarries();
    }
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 2 * kCount; ++i) WriteLong(sums[i], state.sums[i / kCount], j + i % kCount * kLanes);
}

// The two β of the last step add up to 0. A complement negates the odd part to within 1.
template <int n>
HWY_INLINE void Join(const Evaluation& state, Tails& tails) {
  for (size_t j = 0, size = tails.size; j < size; j += kLanes) {
    const Long<n> x = ReadLong<n>(state.x, j);
    const Long<n> odd = ReadLong<n>(state.sums[0], j).Xor(Read(state.negative + j));
    Long<n> even = ReadLong<n>(state.sums[1], j);
#pragma GCC unroll 6
    for (Vector& limb : even.limbs) limb = Limb(limb);
    WriteLong(Step<Aim::kThroughput>(even, odd, x, Offset(x)), tails.tail, j);
  }
}

// Takes the coefficients that have n limbs or more.
template <int n>
void HornerFrom(const IsochronousTable& table, const Row* rows, Evaluation& state, Tails& tails) {
  constexpr size_t kCount = kLanes == 1 || n > 3 ? 1 : n == 1 ? kWays : 2;
  const int pairs = table.wide.pairs_at[n];
  for (size_t j = 0; j < tails.size; j += kCount * kLanes)
    Horner<n, kCount>(rows, pairs, table.limbs - n, j, state);
  if constexpr (n < kMaxLimbs) {
    if (n < table.limbs) return HornerFrom<n + 1>(table, rows + ptrdiff_t{2} * n * pairs, state, tails);
  }
  Join<n>(state, tails);
}

template <int n>
void Evaluate(const IsochronousTable& table, Tails& tails) {
  Evaluation state;
  Scale<n>(table.scale, tails, state);
  HornerFrom<1>(table, table.wide.rows.data(), state, tails);
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret::wide
HWY_AFTER_NAMESPACE();
#endif

#endif
