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

#include "offcenter/sampler/core/in_order-inl.h"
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
HWY_INLINE void Scale(uint64_t scale, const Argument<n>& argument, size_t j, Evaluation& state) {
  const Vector whole = Splat(scale >> kScaleBits);
  const Vector part = Splat(scale << (kLimbBits - kScaleBits));
  const auto s = [&](int i) HWY_ATTR { return i == n ? argument.k : argument.f[n - 1 - i]; };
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
  Write(hn::ShiftRight<1>(scaled.limbs[n]), state.segment + j);
  Write(negative, state.negative + j);
  WriteLong(x, state.x, j);
  WriteLong(Times<Aim::kThroughput>(x, x), state.y, j);
}

// Takes the coefficients that have m limbs or more, for kCount vectors from j on. The sums are those of the
// odd parts, and then of the even ones. Only the top m limbs of y are heavy enough to count.
template <int n, int m, size_t kCount, typename Take>
HWY_INLINE void Horner(const WidePolynomials& polynomials, const Row* rows, const Evaluation& state, size_t j,
                       Long<m> (&sums)[2 * kCount], const Take& take) {
  Long<m> y[kCount] = {};
  Long<m> offset[kCount] = {};
#pragma GCC unroll 4
  for (size_t i = 0; i < kCount; ++i) {
    y[i] = ReadLong<m>(state.y + n - m, j + i * kLanes);
    offset[i] = Offset(y[i]);
  }
  for (int pairs = polynomials.pairs_at[m]; pairs > 0; --pairs, rows += ptrdiff_t{2} * m) {
    // Step, for all sums abreast: a processor looks too few instructions ahead to overlap whole ones.
    Long<m> c[2 * kCount] = {};
#pragma GCC unroll 6
    for (int to = 0; to < m; ++to) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 2 * kCount; ++i) {
        const Vector segment = Read(state.segment + j + i % kCount * kLanes);
        c[i].limbs[to] =
            InOrder(Pick(rows[i / kCount * m + to].segment.data(), segment) + offset[i % kCount].limbs[to]);
      }
#pragma GCC unroll 6
      for (int from = to; from < m; ++from) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 2 * kCount; ++i)
          c[i].limbs[to] = InOrder(AddTerms(c[i].limbs[to], to, from, sums[i], y[i % kCount]));
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * kCount; ++i) {
      sums[i] = c[i];
      sums[i].PassCarries();
    }
  }
  if constexpr (m < n) {
    Long<m + 1> longer[2 * kCount] = {};
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * kCount; ++i) longer[i] = Lengthen(sums[i]);
    Horner<n, m + 1, kCount>(polynomials, rows, state, j, longer, take);
  } else {
    // The two β of the last step add up to 0. A complement negates the odd part to within 1.
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; ++i, j += kLanes) {
      const Long<n> x = ReadLong<n>(state.x, j);
      Long<n> even = sums[kCount + i];
#pragma GCC unroll 6
      for (Vector& limb : even.limbs) limb = Limb(limb);
      take(j, Step<Aim::kThroughput>(even, sums[i].Xor(Read(state.negative + j)), x, Offset(x)).limbs);
    }
  }
}

template <int n, typename ArgumentAt, typename Take>
HWY_INLINE void Evaluate(const TailTable& table, size_t size, const ArgumentAt& argument_at,
                         const Take& take) {
  constexpr size_t kCount = kLanes == 1 || n > 3 ? 1 : n > 1 ? 2 : kWays;
  Evaluation state;
  const uint64_t scale = table.scale;
  for (size_t j = 0; j < size; j += kLanes) Scale<n>(scale, argument_at(j), j, state);
  for (size_t j = 0; j < size; j += kCount * kLanes) {
    Long<1> sums[2 * kCount] = {};
#pragma GCC unroll 8
    for (Long<1>& sum : sums) sum.limbs[0] = Splat(kTopBit);
    Horner<n, 1, kCount>(table.wide, table.wide.rows.data(), state, j, sums, take);
  }
}

}  // namespace offcenter::internal::HWY_NAMESPACE::secret::wide
HWY_AFTER_NAMESPACE();
#endif

#endif
