// One draw of the isochronous sampler, by the method of isochronous_table.h. The batch kernel would fill its
// lanes with copies. Here the numbers are whole words in ordinary registers, and vectors read the tables.
// With IFMA the lanes also share out the terms of the polynomial.
#include <array>
#include <cstddef>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/hardened/lone_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/hardened/wide_limbs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

using secret_word::Add;
using secret_word::IsZero;
using secret_word::MultiplyAdd;
using secret_word::Sign;
using secret_word::Subtract;

// Least significant word first.
template <int n>
using Number = std::array<uint64_t, n>;

HWY_INLINE uint64_t LoadWord(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The 64 bits from bit `first` on, which may be negative. The number has zeros on both sides.
template <int n>
HWY_INLINE uint64_t BitsFrom(const Number<n>& number, int first) {
  const auto word = [&](int i) { return i >= 0 && i < n ? number[i] : 0; };
  return word(first >> 6) >> (first & 63) | word((first >> 6) + 1) << 1 << (~first & 63);
}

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

// The center, or its negative to within the last bit, plus 1/2. The last word is the whole.
template <int n>
HWY_INLINE Number<n + 1> ReadCenter(uint64_t bits, uint64_t mirrored) {
  // |center| = digits/2^shift. Zero and the subnormals get a wrong leading digit, far below the last word.
  const uint64_t digits = bits << 12 >> 2 | uint64_t{1} << 62;
  const uint64_t shift = 1085 - (bits >> 52 & 0x7FF);
  const uint64_t high = digits >> (shift & 63);
  const uint64_t low = digits << 1 << (~shift & 63);
  const uint64_t negate = Sign(bits) ^ mirrored;
  Number<n + 1> center;
  uint64_t above = 0;
#pragma GCC unroll 6
  for (int i = n; i >= 0; --i) {
    const uint64_t here = IsZero((shift >> 6) ^ (n - i));
    center[i] = ((high & here) | (low & above)) ^ negate;
    above = here;
  }
  center[n] += center[n - 1] >> 63;
  center[n - 1] ^= uint64_t{1} << 63;
  return center;
}

// How many of a vector of thresholds the key is below.
HWY_INLINE uint64_t CountLess(uint64_t key, const uint64_t* thresholds) {
#if HWY_TARGET == HWY_SCALAR
  return 0 - Sign(key - *thresholds);
#else
  const hn::RebindToSigned<Tag> d;
  return hn::CountTrue(d, hn::BitCast(d, Splat(key)) < hn::BitCast(d, Read(thresholds)));
#endif
}

// Counts the scan's thresholds that are above p, with the keys of the batch kernel.
template <int n>
HWY_INLINE uint64_t Scan(const IsochronousTable& table, const Number<n>& p) {
  constexpr uint64_t kCap = uint64_t{1} << kKeyBits;
  const LoneTable::Line* line = table.lone.thresholds.data();
  uint64_t above = 0;
  uint64_t key = 0;
#pragma GCC unroll 7
  for (int i = (64 * n - 3) / kWindowBits; i >= 0; --i) {
    if (i >= table.windows) continue;
    const uint64_t window = BitsFrom<n>(p, kWindowBits * i) & ((uint64_t{1} << kWindowBits) - 1);
    key = (kCap + ((key - kCap) & Sign(key - kCap))) << kWindowBits | window;
    for (int left = table.thresholds_at[i]; left > 0; left -= LoneTable::kLineWords, ++line) {
      for (size_t j = 0; j < LoneTable::kLineWords; j += kLanes) above += CountLess(key, &line->words[j]);
    }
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
    for (int bit = 0; bit < kSegmentBits; ++bit) masks[bit] = Splat(Sign(segment << (63 - bit)));
  }
  Vector masks[kSegmentBits];
};

// Reads all segments, and keeps one.
HWY_INLINE void Pick(const LoneTable& table, const Vector* masks, uint64_t* coefficients) {
  const LoneTable::Line* const end = table.coefficients.data() + table.coefficients.size();
  for (const LoneTable::Line* lines = table.coefficients.data(); lines != end; lines += kSegments) {
    for (size_t j = 0; j < LoneTable::kLineWords; j += kLanes, coefficients += kLanes) {
      Write(Among<kSegmentBits>(lines, j, masks), coefficients);
    }
  }
}

// a times the top m words of a fraction. It leaves out what lies below the result's last word, and so is less
// than 2m - 1 units too small.
template <int m, int n>
HWY_INLINE Number<m> Scale(const Number<m>& a, const Number<n>& fraction) {
  Number<m> product;
#pragma GCC unroll 5
  for (int i = 0; i < m; ++i) {
    uint64_t high = 0;
    MultiplyAdd(a[i], fraction[n - 1 - i], 0, high);
#pragma GCC unroll 5
    for (int k = 0; k < i; ++k) product[k] = MultiplyAdd(a[i], fraction[n - i + k], product[k], high);
    product[i] = high;
  }
  return product;
}

// addend + sum·fraction, for signed numbers.
template <int m, int n>
HWY_INLINE Number<m> Step(const Number<m>& sum, const Number<n>& fraction, const uint64_t* addend) {
  // As an unsigned number, a negative sum is 2^(64m) too large.
  const uint64_t negative = Sign(sum[m - 1]);
  Number<m> result = Scale<m, n>(sum, fraction);
  uint64_t borrow = 0;
  uint64_t carry = 0;
#pragma GCC unroll 5
  for (int i = 0; i < m; ++i)
    result[i] = Add(result[i], Subtract(addend[i], fraction[n - m + i] & negative, borrow), carry);
  return result;
}

// The polynomial is even + x·odd, where both are polynomials in x², so that two chains of products overlap.
template <int m>
struct Parts {
  Number<m> odd;
  Number<m> even;
};

// Takes the coefficients that have m words or more. Each costs less than 2m - 1 units in a product, and less
// than 4 for the error of x². The table's margin allows at least m + 9 for each, and the rest pays for the
// last product.
template <int m, int n>
HWY_INLINE Parts<n> Horner(const LoneTable& table, const uint64_t* coefficients, const Number<n>& square,
                           Parts<m> sums) {
  for (int left = table.pairs_at[m]; left > 0; --left, coefficients += ptrdiff_t{2} * m) {
    sums = {Step<m, n>(sums.odd, square, coefficients), Step<m, n>(sums.even, square, coefficients + m)};
  }
  if constexpr (m == n) {
    return sums;
  } else {
    Parts<m + 1> longer;
#pragma GCC unroll 5
    for (int i = 0; i <= m; ++i) {
      longer.odd[i] = i < m ? sums.odd[i] : Sign(sums.odd[m - 1]);
      longer.even[i] = i < m ? sums.even[i] : Sign(sums.even[m - 1]);
    }
    return Horner<m + 1, n>(table, coefficients, square, longer);
  }
}

// H at the x of this magnitude and sign.
template <int n>
HWY_INLINE Number<n> EvaluateInWords(const LoneTable& table, const Vector* masks, const Number<n>& x,
                                     uint64_t negative) {
  HWY_ALIGN uint64_t coefficients[LoneTable::kMaxCoefficientWords];
  Pick(table, masks, coefficients);
  Parts<n> parts = Horner<1, n>(table, coefficients, Scale<n, n>(x, x), {});
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) parts.odd[i] ^= negative;
  return Step<n, n>(parts.odd, x, parts.even.data());
}

#if HWY_TARGET == HWY_AVX3
using wide::Long;
constexpr wide::Aim kAim = wide::Aim::kLatency;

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
  const uint64_t mirrored = Sign(LoadWord(bytes + table.draw_bytes - 8));
  const Number<n> p = ReadProbability<n>(table, bytes, mirrored);
  Number<n + 1> s = ReadCenter<n>(center_bits, mirrored);
  const uint64_t steps = Scan<n>(table, p);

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
  const uint64_t sample = ((start + ~Sign(word)) ^ mirrored) - mirrored;
  return static_cast<int64_t>(sample ^ (undecided & (sample ^ static_cast<uint64_t>(kUndecided))));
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
