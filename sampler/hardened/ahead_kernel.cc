// AheadTable explains the method, and ahead_plan.cc bounds its errors. It takes the multiplier of 52 bits.
// Each phase runs over a group of vectors, so that their chains overlap.
#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/hardened/lone_words.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/hardened/ahead_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/hardened/probabilities-inl.h"
#include "offcenter/sampler/hardened/wide_horner-inl.h"

HWY_BEFORE_NAMESPACE();
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_SCALAR
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

using wide::AddHigh;
using wide::AddLow;
using wide::Long;
using wide::Pick;

constexpr size_t kMostDraws = AheadKernels::kMostDraws;
static_assert(kMostDraws % kGroup == 0 && kMostDraws <= kBlockDraws);

// The zeros that lead a limb, which is not 0 itself.
HWY_INLINE Vector LeadingZeros(Vector limb) {
#if HWY_TARGET == HWY_AVX3
  // Every processor with IFMA has this.
  __asm__("vplzcntq %1, %0" : "=v"(limb.raw) : "v"(limb.raw));
#else
  limb = Splat(__builtin_clzll(hn::GetLane(limb)));
#endif
  return limb - Splat(64 - kLimbBits);
}

// For signed numbers.
HWY_INLINE Vector Clamp(Vector value, Vector least, Vector most) {
#if HWY_TARGET == HWY_AVX3
  const hn::RebindToSigned<Tag> d;
  return hn::BitCast(Tag(), hn::Clamp(hn::BitCast(d, value), hn::BitCast(d, least), hn::BitCast(d, most)));
#else
  const Vector raised = Select(Less(value, least), least, value);
  return Select(Less(most, raised), most, raised);
#endif
}

HWY_INLINE Vector High(Vector a, Vector b) { return AddHigh(Splat(0), a, b); }

// As AheadTable::Float.
struct Float {
  Vector digits;
  Vector bits;
};

// The leading digits of a number whose last bit is taken to be 1.
template <int n>
HWY_INLINE Float Lead(const Long<n>& number) {
  Vector top = number.limbs[0] | Splat(1);
  Vector below = Splat(0);
  Vector bits = Splat(kLimbBits);
#pragma GCC unroll 3
  for (int i = 1; i < n; ++i) {
    const Vector is_used = IsNegative(Splat(0) - number.limbs[i]);
    top = Select(is_used, number.limbs[i], top);
    below = Select(is_used, number.limbs[i - 1], below);
    bits = Select(is_used, Splat(uint64_t{kLimbBits} * (i + 1)), bits);
  }
  const Vector zeros = LeadingZeros(top);
  return {hn::Shl(top, zeros) | hn::Shr(below, Splat(kLimbBits) - zeros), bits - zeros};
}

// A number with n limbs after the point, cut after the last.
template <int n>
HWY_INLINE Long<n + 1> Spread(const Float& number) {
  Long<n + 1> limbs = {};
#pragma GCC unroll 4
  for (int i = 0; i <= n; ++i)
    limbs.limbs[i] =
        Limb(ShiftedEitherWay(number.digits, Opaque(Splat(int64_t{kLimbBits} * (i + 1 - n)) - number.bits)));
  return limbs;
}

// a + b, or a - b less one last place where `negative` is set. The whole may turn negative.
template <int n>
HWY_INLINE Long<n + 1> AddSigned(Long<n + 1> a, const Long<n + 1>& b, Vector negative) {
#pragma GCC unroll 4
  for (int i = 0; i <= n; ++i) a.limbs[i] = a.limbs[i] + (b.limbs[i] ^ (i < n ? Limb(negative) : negative));
  a.PassCarries();
#pragma GCC unroll 3
  for (int i = 0; i < n; ++i) a.limbs[i] = Limb(a.limbs[i]);
  return a;
}

// The search for u in one limb, for a group of draws.
class Search {
 public:
  template <int n>
  HWY_INLINE void Start(const AheadTable& table, const Probabilities& block, size_t first) {
    terms_ = table.rows.size();
    Float p[kWays] = {};
    Vector keys[kWays] = {};
#pragma GCC unroll 4
    for (size_t h = 0; h < kWays; ++h) {
      p[h] = Lead(wide::ReadLong<n>(block.p, first + h * kLanes));
      keys[h] = hn::ShiftLeft<kLimbBits - 1>(p[h].bits) + p[h].digits;
      beyond[h] = IsNegative(keys[h] - Splat(table.least_p.key()));
      segment[h] = Splat(0);
    }
#pragma GCC unroll 4
    for (uint64_t bit = kSegments / 2; bit > 0; bit /= 2) {
#pragma GCC unroll 4
      for (size_t h = 0; h < kWays; ++h) {
        const Vector start = Pick(table.starts.segment.data(), segment[h] | Splat(bit));
        segment[h] = segment[h] | (IsNegative(keys[h] - start) & Splat(bit));
      }
    }
#pragma GCC unroll 4
    for (size_t h = 0; h < kWays; ++h) {
      shift[h] = Pick(table.shifts.segment.data(), segment[h]);
      const Vector cut = ShiftedDown(p[h].digits, shift[h] + Splat(kLimbBits) - p[h].bits);
      target_[h] = cut + Splat(kTopBit);
      least_slope_[h] = TimesRate(cut, Pick(table.least_rates.segment.data(), segment[h]));
      most_slope_[h] =
          TimesRate(cut + Splat(1), Pick(table.most_rates.segment.data(), segment[h])) + Splat(1);
      u[h] = Splat(kTopBit);
    }
    for (size_t k = 0; k < terms_; ++k) {
#pragma GCC unroll 4
      for (size_t h = 0; h < kWays; ++h) coefficients_[k][h] = Pick(table.rows[k].segment.data(), segment[h]);
    }
  }

  HWY_INLINE void Bisect(uint64_t step) {
    Vector values[kWays] = {};
    Evaluate<false>(values, nullptr);
#pragma GCC unroll 4
    for (size_t h = 0; h < kWays; ++h)
      u[h] = u[h] - Splat(step) + (IsNegative(values[h] - target_[h]) & Splat(2 * step));
  }

  // Finds the inverse slope at u, by so many iterations, and may then take a step of Newton's method.
  template <bool kMoves>
  HWY_INLINE void Linearize(int iterations) {
    Vector values[kWays] = {};
    Vector slopes[kWays] = {};
    Evaluate<true>(values, slopes);
#pragma GCC unroll 4
    for (size_t h = 0; h < kWays; ++h) {
      const Vector slope =
          Limb(Clamp(slopes[h] - Splat(kTopBit), least_slope_[h], most_slope_[h])) | Splat(1);
      zeros[h] = LeadingZeros(slope);
      slopes[h] = hn::Shl(slope, zeros[h]);
      inverse[h] = Splat(kLineAtZero) - hn::ShiftRight<1>(slopes[h]);
    }
    for (int i = 0; i < iterations; ++i) {
#pragma GCC unroll 4
      for (size_t h = 0; h < kWays; ++h) {
        const Vector factor = Splat(kTopBit) - High(slopes[h], inverse[h]);
        inverse[h] = hn::ShiftLeft<1>(High(inverse[h], factor + factor));
      }
    }
    if constexpr (kMoves) {
#pragma GCC unroll 4
      for (size_t h = 0; h < kWays; ++h) {
        const Vector gap = hn::Shl(target_[h] - values[h], zeros[h] + Splat(2)) + Splat(kTopBit);
        u[h] =
            Clamp(AddHigh(u[h] - hn::ShiftRight<1>(inverse[h]), gap, inverse[h]), Splat(0), Splat(kLimbMask));
      }
    }
  }

  Vector segment[kWays];
  Vector shift[kWays];
  Vector beyond[kWays];  // all ones where p is too small
  Vector u[kWays];
  // The slope is the fraction d after a shift by `zeros`, and `inverse` is the fraction 1/4d.
  Vector zeros[kWays];
  Vector inverse[kWays];

 private:
  // (√3 - 1 - d/2)·4d is within 0.072 of 1, for d from 1/2 to 1.
  static constexpr auto kLineAtZero = static_cast<uint64_t>(0.73205 * (kLimbMask + 1));

  static HWY_INLINE Vector TimesRate(Vector value, Vector rate) {
    return hn::ShiftRight<AheadTable::kRateBits>(AddLow(Splat(0), value, rate)) +
           hn::ShiftLeft<kLimbBits - AheadTable::kRateBits>(High(value, rate));
  }

  // Both are held above β, as in wide_limbs-inl.h.
  template <bool kWithSlopes>
  HWY_INLINE void Evaluate(Vector* values, Vector* slopes) const {
    Vector at[kWays] = {};
    Vector offsets[kWays] = {};
    Vector slope_offsets[kWays] = {};
#pragma GCC unroll 4
    for (size_t h = 0; h < kWays; ++h) {
      at[h] = u[h];
      slope_offsets[h] = Splat(0) - hn::ShiftRight<1>(u[h]);
      offsets[h] = slope_offsets[h] + Splat(kTopBit);
      values[h] = coefficients_[0][h] + Splat(kTopBit);
      if constexpr (kWithSlopes) slopes[h] = Splat(kTopBit);
    }
    for (size_t k = 1; k < terms_; ++k) {
#pragma GCC unroll 4
      for (size_t h = 0; h < kWays; ++h) {
        if constexpr (kWithSlopes) slopes[h] = AddHigh(values[h] + slope_offsets[h], slopes[h], at[h]);
        values[h] = AddHigh(coefficients_[k][h] + offsets[h], values[h], at[h]);
      }
    }
  }

  Vector target_[kWays];  // p, on the scale of the values
  Vector least_slope_[kWays];
  Vector most_slope_[kWays];
  Vector coefficients_[AheadTable::kMostTerms][kWays];
  size_t terms_;
};

// For each vector of draws.
template <int n>
struct Root {
  Long<n + 1> s;
  Float per_unit;  // how far s moves for one unit of H; its digits need not fill the limb
  Vector beyond;

  HWY_INLINE Long<n + 1> Move(const Float& units) const {
    return Spread<n>({High(units.digits, per_unit.digits), units.bits + per_unit.bits});
  }
};

template <int n>
HWY_INLINE void FindRoots(const AheadTable& table, const Probabilities& block, size_t first, Root<n>* roots) {
  Search search;
  search.Start<n>(table, block, first);
  for (int i = 0; i < table.bisections; ++i) search.Bisect(kTopBit >> (i + 1));
  for (int i = 1; i <= AheadTable::kNewtonSteps; ++i) search.Linearize<true>(i);
  search.Linearize<false>(AheadTable::kNewtonSteps + 1);
  const Vector length = Splat(table.length.digits);
#pragma GCC unroll 4
  for (size_t h = 0; h < kWays; ++h) {
    const Vector lengths = hn::ShiftLeft<kLimbBits>(search.segment[h]) | (search.u[h] ^ Splat(kLimbMask));
    roots[h] = {Spread<n>({High(hn::ShiftRight<kSegmentBits>(lengths), length),
                           Splat(table.length.bits + kSegmentBits)}),
                {High(search.inverse[h], length),
                 search.zeros[h] - search.shift[h] + Splat(table.length.bits + 2 - kLimbBits)},
                search.beyond[h]};
  }
}

// Moves s by what H(s) - p asks for, but not below 0.
template <int n>
HWY_INLINE void Correct(const Vector (&tail)[n], const Long<n>& p, Root<n>& root) {
  Long<n> gap = {};
  // Each limb borrows 1 from the next beforehand, so that no column is negative.
#pragma GCC unroll 3
  for (int i = 0; i < n; ++i) gap.limbs[i] = tail[i] - p.limbs[i] + Splat(kLimbMask + (i == 0 ? 1 : 0));
  gap.PassCarries();
  const Vector negative = IsNegative(hn::ShiftLeft<64 - kLimbBits>(gap.limbs[n - 1]));
#pragma GCC unroll 3
  for (Vector& limb : gap.limbs) limb = Limb(limb ^ negative);
  root.s = AddSigned<n>(root.s, root.Move(Lead(gap)), negative);
  const Vector is_below = IsNegative(root.s.limbs[n]);
#pragma GCC unroll 4
  for (Vector& limb : root.s.limbs) limb = hn::AndNot(is_below, limb);
}

// The same number in whole words, with `flip` on each.
template <int n>
HWY_INLINE void WriteWords(const Long<n + 1>& number, Vector flip, uint64_t* words) {
  constexpr int kSpare = 64 - kLimbBits;
  hn::StoreU(number.limbs[n] ^ flip, Tag(), words + n * kMostDraws);
#pragma GCC unroll 3
  for (int i = n - 1; i >= 0; --i) {
    const int shift = kSpare * (n - i);
    Vector word = hn::ShiftLeftSame(number.limbs[i], shift);
    if (i > 0) word = word | hn::ShiftRightSame(number.limbs[i - 1], kLimbBits - shift);
    hn::StoreU(word ^ flip, Tag(), words + i * kMostDraws);
  }
}

template <int n>
void Prepare(const IsochronousTable& table, const uint8_t* bytes, size_t stride, size_t count,
             uint64_t* words) {
  Probabilities block;
  ReadProbabilities<n>(table, bytes, stride, count, block);
  Root<n> roots[kMostDraws / kLanes];
  for (size_t j = 0; j < block.size; j += kGroup) FindRoots<n>(*table.ahead, block, j, roots + j / kLanes);
  const auto argument_at = [&](size_t j) HWY_ATTR __attribute__((always_inline)) {
    const Long<n + 1>& s = roots[j / kLanes].s;
    Argument<n> argument = {s.limbs[n], {}};
#pragma GCC unroll 3
    for (int i = 0; i < n; ++i) argument.f[i] = s.limbs[n - 1 - i];
    return argument;
  };
  const auto take = [&](size_t j, const Vector(&tail)[n]) HWY_ATTR __attribute__((always_inline)) {
    Correct<n>(tail, wide::ReadLong<n>(block.p, j), roots[j / kLanes]);
  };
  for (int step = 0; step < table.ahead->steps; ++step)
    wide::Evaluate<n>(table, block.size, argument_at, take);
  for (size_t j = 0; j < block.size; j += kLanes) {
    const Root<n>& root = roots[j / kLanes];
    const Long<n + 1> reach = root.Move({Splat(table.ahead->reach.digits), Splat(table.ahead->reach.bits)});
    Long<n + 1> width = AddSigned<n>(reach, reach, Splat(0));
    // A width of 1 or more leaves any draw undecided.
    width.limbs[n] = width.limbs[n] | (root.beyond & Splat(1));
    WriteWords<n>(AddSigned<n>(root.s, reach, Splat(0)), Splat(UINT64_MAX), words + j);
    WriteWords<n>(width, Splat(0), words + (n + 1) * kMostDraws + j);
  }
}

template <int n>
int64_t Finish(const IsochronousTable& table, const uint8_t* bytes, const uint64_t* words,
               uint64_t center_bits) {
  const uint64_t mirrored = lone::IsMirrored(table, bytes);
  lone::Number<n + 1> lower;
  lone::Number<n + 1> upper;
#pragma GCC unroll 4
  for (int i = 0; i <= n; ++i) {
    lower[i] = words[i * kMostDraws];
    upper[i] = words[(n + 1 + i) * kMostDraws];
  }
  secret_word::AddTo<n + 1>(lower, lone::ReadCenter<n>(center_bits, mirrored));
  secret_word::AddTo<n + 1>(upper, lower);
  return lone::Answer(lower[n], mirrored, secret_word::Sign(lower[n] - upper[n]));
}

}  // namespace
}  // namespace offcenter::internal::HWY_NAMESPACE::secret
#endif

namespace offcenter::internal::HWY_NAMESPACE {

AheadKernels AheadKernelsFor([[maybe_unused]] const IsochronousTable& table) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_SCALAR
  static_assert(AheadTable::kMostLimbs == 3);
  constexpr bool kPays = HWY_TARGET != HWY_SCALAR;
  if (table.ahead != nullptr && (!kPays || table.has_ifma)) {
    return table.limbs == 2 ? AheadKernels{secret::Prepare<2>, secret::Finish<2>, kPays}
                            : AheadKernels{secret::Prepare<3>, secret::Finish<3>, kPays};
  }
#endif
  return {};
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

AheadKernels ChooseAheadKernels(const IsochronousTable& table) {
  return OFFCENTER_CHOOSE_KERNEL(AheadKernelsFor)(table);
}

}  // namespace offcenter::internal
#endif
