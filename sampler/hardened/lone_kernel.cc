// One draw of the isochronous sampler, by the method of isochronous_table.h. The batch kernel would fill its
// lanes with copies. Here the numbers are whole words in ordinary registers, and vectors read the tables.
// With IFMA the lanes also share out the terms of the polynomial.
#include <cstddef>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/hardened/lone_words.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/hardened/lone_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/hardened/wide_limbs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

using lone::LoadWord;
using lone::Number;
using secret_word::Add;
using secret_word::AddTo;
using secret_word::IsZero;
using secret_word::Multiply;
using secret_word::MultiplyAdd;
using secret_word::Sign;
using secret_word::Subtract;

constexpr uint64_t kBias = uint64_t{1} << 63;

// min(p, 1 - p), in units.
template <int n>
HWY_INLINE Number<n> ReadProbability(const IsochronousTable& table, const uint8_t* bytes, uint64_t mirrored) {
  const int spare = table.precision - 8 * table.draw_bytes;
  Number<n> p;
  uint64_t lower = uint64_t{1} << 63;
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) {
    const int first_byte = HWY_MIN(8 * i, table.draw_bytes - 8);
    const uint64_t word =
        8 * i < table.draw_bytes ? (LoadWord(bytes + first_byte) ^ mirrored) >> (64 * i - 8 * first_byte) : 0;
    p[i] = word << spare | lower >> (64 - spare);
    lower = word;
  }
  return p;
}

// LoneTable's key of min(p, 1 - p), from the highest word of its bytes that has enough digits.
HWY_INLINE uint64_t ReadKey(const IsochronousTable& table, const uint8_t* bytes, uint64_t mirrored) {
  constexpr int kDigits = LoneTable::kKeyDigits;
  const int last = table.draw_bytes - 8;
  uint64_t word = (LoadWord(bytes) ^ mirrored) << 1 | 1;
  uint64_t place = 0;
  for (int first = 0; first < last;) {
    first = HWY_MIN(first + (63 - kDigits) / 8, last);
    const uint64_t higher = LoadWord(bytes + first) ^ mirrored;
    const uint64_t is_enough = Sign(0 - (higher >> (kDigits - 1)));
    word ^= is_enough & (word ^ higher);
    place ^= is_enough & (place ^ (8 * first + 1));
  }
  const int zeros = __builtin_clzll(word);
  return ((place + (table.precision - 8 * table.draw_bytes + 62) - zeros) << (kDigits - 1)) +
         (word << zeros >> (64 - kDigits));
}

// Counts the scan's thresholds that are above p.
HWY_INLINE uint64_t Scan(const LoneTable& table, uint64_t key) {
  uint64_t above = 0;
  for (const LoneTable::Keys& line : table.thresholds) {
#if HWY_TARGET == HWY_SCALAR
    for (const int32_t threshold : line.keys) above -= Sign(key - threshold);
#else
    const hn::RebindToSigned<Halves> d;
    for (size_t j = 0; j < line.keys.size(); j += kHalves)
      above += hn::CountTrue(d, hn::Set(d, static_cast<int32_t>(key)) < hn::Load(d, &line.keys[j]));
#endif
  }
  return above;
}

// Undoes LoneTable's differences over 2^kBits lines.
template <int kBits>
HWY_INLINE Vector Among(const LoneTable::Line* lines, size_t j, const Vector* masks) {
  if constexpr (kBits == 0) {
    return Read(&lines->words[j]);
  } else {
    return Among<kBits - 1>(lines, j, masks) ^
           (masks[kBits - 1] & Among<kBits - 1>(lines + (1 << (kBits - 1)), j, masks));
  }
}

// All ones for each bit of the segment that is set.
struct SegmentMasks {
  HWY_INLINE explicit SegmentMasks(uint64_t segment) {
    for (int bit = 0; bit < kSegmentBits; ++bit)
      masks[bit] = IsNegative(hn::ShiftLeftSame(Splat(segment), 63 - bit));
  }
  Vector masks[kSegmentBits];
};

// Hands out one segment's words in turn, at most two lines at a time. It reads those of all segments, a
// little before they are due, so that the vector units work beside the multiplier.
class Coefficients {
 public:
  HWY_INLINE Coefficients(const LoneTable& table, const Vector* masks, uint64_t* room)
      : masks_(masks),
        lines_(table.coefficients.data()),
        end_(lines_ + table.coefficients.size()),
        picked_(room),
        next_(room) {
    PickLine();
  }

  template <int kWords>
  HWY_INLINE const uint64_t* Take() {
    for (int i = 0; i < kWords; i += LoneTable::kLineWords) {
      if (lines_ != end_) PickLine();
    }
    next_ += kWords;
    return next_ - kWords;
  }

 private:
  HWY_INLINE void PickLine() {
    for (size_t j = 0; j < LoneTable::kLineWords; j += kLanes, picked_ += kLanes)
      Write(Among<kSegmentBits>(lines_, j, masks_), picked_);
    lines_ += kSegments;
  }

  const Vector* masks_;
  const LoneTable::Line* lines_;
  const LoneTable::Line* end_;
  uint64_t* picked_;
  const uint64_t* next_;
};

// sum + a·(the top m words of a fraction). It leaves out what lies below the last word, and so is less than
// 2m - 1 too small.
template <int m, int n>
HWY_INLINE Number<m> AddProduct(Number<m> sum, const Number<m>& a, const Number<n>& fraction) {
#pragma GCC unroll 5
  for (int i = 0; i < m; ++i) {
    Number<m> high = {};
    Number<m> low = {};
    Multiply(a[i], fraction[n - 1 - i], high[0]);
#pragma GCC unroll 5
    for (int k = 0; k < i; ++k) low[k] = Multiply(a[i], fraction[n - i + k], high[k + 1]);
    if (i > 0) AddTo<m>(sum, low);
    AddTo<m>(sum, high);
  }
  return sum;
}

// A signed sum S of m words is held as S + β, with β = 2^(64m-1), as in wide_limbs-inl.h. This is β·(1 - y),
// too small by at most 1. Its top words are that of the top words of y.
template <int n>
HWY_INLINE Number<n> Offset(const Number<n>& y) {
  Number<n> offset;
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) offset[i] = ~y[i] >> 1 | (i + 1 < n ? ~y[i + 1] << 63 : 0);
  return offset;
}

// Horner's step S ← c + S·y. It errs by less than 2m.
template <int m, int n>
HWY_INLINE Number<m> Step(const uint64_t* c, const Number<m>& sum, const Number<n>& y,
                          const Number<n>& offset) {
  Number<m> start;
  Number<m> addend;
#pragma GCC unroll 5
  for (int i = 0; i < m; ++i) {
    start[i] = c[i];
    addend[i] = offset[n - m + i];
  }
  AddTo<m>(start, addend);
  return AddProduct<m, n>(start, sum, y);
}

// The same S under the β of one more word.
template <int m>
HWY_INLINE Number<m + 1> Lengthen(const Number<m>& sum) {
  Number<m + 1> longer;
#pragma GCC unroll 5
  for (int i = 0; i < m; ++i) longer[i] = sum[i];
  longer[m - 1] ^= kBias;
  longer[m] = kBias - 1 + (sum[m - 1] >> 63);
  return longer;
}

// The polynomial is even + x·odd, where both are polynomials in y = x², so that two chains of products
// overlap.
template <int m>
struct Parts {
  Number<m> odd;
  Number<m> even;
};

// Takes the coefficients that have m words or more.
template <int m, int n>
HWY_INLINE Parts<n> Horner(const LoneTable& table, Coefficients& coefficients, const Number<n>& y,
                           const Number<n>& offset, Parts<m> sums) {
  for (int left = table.pairs_at[m]; left > 0; --left) {
    const uint64_t* pair = coefficients.Take<2 * m>();
    sums = {Step<m, n>(pair, sums.odd, y, offset), Step<m, n>(pair + m, sums.even, y, offset)};
  }
  if constexpr (m == n) {
    return sums;
  } else {
    return Horner<m + 1, n>(table, coefficients, y, offset, {Lengthen<m>(sums.odd), Lengthen<m>(sums.even)});
  }
}

// H at the x of this magnitude and sign.
template <int n>
HWY_INLINE Number<n> EvaluateInWords(const LoneTable& table, const Vector* masks, const Number<n>& x,
                                     uint64_t negative) {
  HWY_ALIGN uint64_t room[LoneTable::kMaxCoefficientWords];
  Coefficients coefficients(table, masks, room);
  const Number<n> y = AddProduct<n, n>({}, x, x);
  Parts<n> parts = Horner<1, n>(table, coefficients, y, Offset<n>(y), {{kBias}, {kBias}});
  // The two β of the last step add up to 0. A complement negates the odd part to within 1.
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) parts.odd[i] ^= negative;
  return Step<n, n>(parts.even.data(), parts.odd, x, Offset<n>(x));
}

#if HWY_TARGET == HWY_AVX3
using wide::Long;
constexpr wide::Aim kAim = wide::Aim::kLatency;

// The 64 bits from bit `first` on, which may be negative. The number has zeros on both sides.
template <int n>
HWY_INLINE uint64_t BitsFrom(const Number<n>& number, int first) {
  const auto word = [&](int i) { return i >= 0 && i < n ? number[i] : 0; };
  return word(first >> 6) >> (first & 63) | word((first >> 6) + 1) << 1 << (~first & 63);
}

// Through memory, which is sooner done than three shuffles.
HWY_INLINE uint64_t SumOfLanes(Vector vector) {
  HWY_ALIGN uint64_t lanes[kLanes];
  Write(vector, lanes);
  __asm__("" : "+m"(lanes));
  const auto pair = [&](size_t i) { return secret_word::Opaque(lanes[i] + lanes[i + 1]); };
  return (pair(0) + pair(2)) + (pair(4) + pair(6));
}

// Takes the groups that have m limbs or more, by Horner's rule in y = x^8.
template <int m, int kLimbs>
HWY_INLINE Long<kLimbs> HornerInLanes(const LoneTable& table, const LoneTable::Line* lines,
                                      const Vector* masks, const Long<kLimbs>& y, const Long<kLimbs>& offset,
                                      Long<m> sum) {
  for (int left = table.groups_at[m]; left > 0; --left) {
    Long<m> c = {};
#pragma GCC unroll 6
    for (int i = 0; i < m; ++i, lines += kSegments) c.limbs[i] = Among<kSegmentBits>(lines, 0, masks);
    // The first group need not wait for y.
    if (m == 1 && left == table.groups_at[m]) {
      sum.limbs[0] = sum.limbs[0] + c.limbs[0];
      continue;
    }
    sum = wide::Step<kAim>(c, sum, y.template Top<m>(), offset.template Top<m>());
    sum.PassCarries();
  }
  if constexpr (m == kLimbs) {
    return sum;
  } else {
    return HornerInLanes<m + 1>(table, lines, masks, y, offset, wide::Lengthen(sum));
  }
}

// The same as a sum over the lanes j, of x^j times a polynomial in x^8. Their eight β add up to 0.
template <int n, int kLimbs>
HWY_INLINE Number<n> EvaluateInLanes(const LoneTable& table, const Vector* masks, const Number<n>& x,
                                     uint64_t negative) {
  static_assert(kLanes == LoneTable::kLineWords);
  const auto has_bit = [](uint64_t bit) HWY_ATTR { return hn::TestBit(hn::Iota(Tag(), 0), Splat(bit)); };
  Long<kLimbs> y = {};
#pragma GCC unroll 6
  for (int i = 0; i < kLimbs; ++i) y.limbs[i] = Splat(BitsFrom<n>(x, 64 * n - kLimbBits * (kLimbs - i)));
  Long<kLimbs> power = {};
#pragma GCC unroll 3
  for (uint64_t bit = 1; bit < kLanes; bit *= 2) {
    // All ones stand for 1.
    Long<kLimbs> factor = {};
#pragma GCC unroll 6
    for (int i = 0; i < kLimbs; ++i)
      factor.limbs[i] = hn::IfThenElse(has_bit(bit), y.limbs[i], Splat(kLimbMask));
    y = wide::Times<kAim>(y, y);
    power = bit == 1 ? factor : wide::Times<kAim>(power, factor);
  }
  const Long<kLimbs> sum =
      HornerInLanes<1>(table, table.groups.data(), masks, y, wide::Offset(y), Long<1>{{Splat(kTopBit)}});
  const Long<kLimbs> terms = wide::AddProduct<kAim>(
      wide::Offset(power), sum.Xor(hn::IfThenElseZero(has_bit(1), Splat(negative))), power);

  Number<n> tail = {};
  uint64_t column = 0;
#pragma GCC unroll 6
  for (int i = 0; i < kLimbs; ++i) {
    column = (column >> kLimbBits) + SumOfLanes(terms.limbs[i]);
    // The top limb has the sign.
    const uint64_t sign = i == kLimbs - 1 ? Sign(column << (64 - kLimbBits)) : 0;
    const Number<2> limb = {(column & kLimbMask) | sign << kLimbBits, sign};
#pragma GCC unroll 5
    for (int word = 0; word < n; ++word) tail[word] |= BitsFrom<2>(limb, 64 * word - kLimbBits * i);
  }
  return tail;
}
#endif

// Has the signature of those two.
template <int n>
using Evaluator = Number<n> (*)(const LoneTable&, const Vector*, const Number<n>&, uint64_t);

template <int n, Evaluator<n> kEvaluate = EvaluateInWords<n>>
int64_t InvertOne(const IsochronousTable& table, const uint8_t* bytes, uint64_t center_bits) {
  const uint64_t mirrored = lone::IsMirrored(table, bytes);
  const uint64_t steps = Scan(table.lone, ReadKey(table, bytes, mirrored));
  Number<n + 1> s = lone::ReadCenter<n>(center_bits, mirrored);

  // As Locate in isochronous_kernel.cc.
  const uint64_t nearest = (2 * steps + 1) * (kStepSixteenths << (kScaleBits - 5)) + (1 << (kScaleBits - 1)) -
                           (s[n - 1] >> (64 - kScaleBits));
  const uint64_t k = (nearest & ~Sign(nearest)) >> kScaleBits;
  const uint64_t start = s[n] - k;
  uint64_t carry = 0;
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) s[i] = MultiplyAdd(s[i], table.scale, 0, carry);
  s[n] = carry + k * table.scale;
  const uint64_t negative = ~Sign(s[n] << (63 - kScaleBits));
  Number<n> x;  // its magnitude
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) x[i] = (s[i] >> kScaleBits | s[i + 1] << (64 - kScaleBits)) ^ negative;

  const SegmentMasks segment(s[n] >> (kScaleBits + 1));
  const Number<n> tail = kEvaluate(table.lone, segment.masks, x, negative);
  const Number<n> p = ReadProbability<n>(table, bytes, mirrored);

  // H - p + margin is negative, or below twice the margin, or else large.
  uint64_t borrow = 0;
  carry = 0;
  uint64_t far = 0;
  uint64_t word = 0;
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) {
    word = Add(Subtract(tail[i], p[i], borrow), i == 0 ? table.margin : 0, carry);
    far |= i > 0 ? word : word >> 32 | Sign(2 * table.margin - 1 - (word & UINT32_MAX));
  }
  const uint64_t undecided = IsZero(far) | IsZero(steps ^ table.thresholds.size());
  return lone::Answer(start + ~Sign(word), mirrored, undecided);
}

template <int n>
LoneKernel WithWords(const IsochronousTable& table) {
  if constexpr (n < LoneTable::kMaxWords) {
    if (n < table.lone.words) return WithWords<n + 1>(table);
  }
#if HWY_TARGET == HWY_AVX3
  if (table.has_ifma)
    return table.limbs == n ? InvertOne<n, EvaluateInLanes<n, n>> : InvertOne<n, EvaluateInLanes<n, n + 1>>;
#endif
  return InvertOne<n>;
}

}  // namespace
}  // namespace offcenter::internal::HWY_NAMESPACE::secret

namespace offcenter::internal::HWY_NAMESPACE {

LoneKernel LoneKernelFor(const IsochronousTable& table) { return secret::WithWords<2>(table); }

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

LoneKernel ChooseLoneKernel(const IsochronousTable& table) {
  return OFFCENTER_CHOOSE_KERNEL(LoneKernelFor)(table);
}

}  // namespace offcenter::internal
#endif
