// One draw of the isochronous sampler, by the method of isochronous_table.h. The batch kernel would fill its
// lanes with copies. Here the numbers are whole words in ordinary registers, and vectors only read the
// tables.
#include <array>
#include <cstddef>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/hardened/lone_kernel.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "offcenter/sampler/secret/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::HWY_NAMESPACE::secret {
namespace {

using secret_word::Add;
using secret_word::IsZero;
using secret_word::MultiplyAdd;
using secret_word::Sign;
using secret_word::Subtract;

constexpr size_t kLanes = hn::MaxLanes(Tag());

// Least significant word first.
template <int n>
using Number = std::array<uint64_t, n>;

HWY_INLINE uint64_t LoadWord(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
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

// Counts the scan's thresholds that are above p, with the keys of the batch kernel.
template <int n>
HWY_INLINE uint64_t Scan(const IsochronousTable& table, const Number<n>& p) {
  constexpr uint64_t kCap = uint64_t{1} << kKeyBits;
  const LoneTable::Line* line = table.lone.thresholds.data();
  Vector above = Splat(0);
  uint64_t key = 0;
#pragma GCC unroll 11
  for (int i = HWY_MIN((64 * n - 1) / kLimbBits, kMaxLimbs - 1); i >= 0; --i) {
    if (i >= table.limbs) continue;
    const int word = kLimbBits * i / 64;
    const int bit = kLimbBits * i % 64;
    const uint64_t limb =
        p[word] >> bit | (word + 1 < n ? p[HWY_MIN(word + 1, n - 1)] << 1 << (63 - bit) : 0);
    key = (kCap + ((key - kCap) & Sign(key - kCap))) << kLimbBits | (limb & kLimbMask);
    for (int left = table.thresholds_at[i]; left > 0; left -= LoneTable::kLineWords, ++line) {
      for (size_t j = 0; j < LoneTable::kLineWords; j += kLanes)
        above = Tally(above, Splat(key), Read(&line->words[j]));
    }
  }
  return hn::GetLane(hn::SumOfLanes(Tag(), above));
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

// Reads all segments, and keeps the one in the low bits of `segment`.
HWY_INLINE void Pick(const LoneTable& table, uint64_t segment, uint64_t* coefficients) {
  Vector masks[kSegmentBits];
  for (int bit = 0; bit < kSegmentBits; ++bit) masks[bit] = Splat(Sign(segment << (63 - bit)));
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

template <int n>
int64_t InvertOne(const IsochronousTable& table, const uint8_t* bytes, uint64_t center_bits) {
  const uint64_t mirrored = Sign(LoadWord(bytes + table.draw_bytes - 8));
  const Number<n> p = ReadProbability<n>(table, bytes, mirrored);
  Number<n + 1> s = ReadCenter<n>(center_bits, mirrored);
  const uint64_t steps = Scan<n>(table, p);

  // As Locate in isochronous_kernel.cc.
  const uint64_t nearest = (2 * steps + 1) * (kStepSixteenths << (kLimbBits - 5)) + (1 << (kLimbBits - 1)) -
                           (s[n - 1] >> (64 - kLimbBits));
  const uint64_t k = (nearest & ~Sign(nearest)) >> kLimbBits;
  const uint64_t start = s[n] - k;
  uint64_t carry = 0;
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) s[i] = MultiplyAdd(s[i], table.scale, 0, carry);
  s[n] = carry + k * table.scale;
  const uint64_t negative = ~Sign(s[n] << (63 - kLimbBits));
  Number<n> x;  // its magnitude
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) x[i] = (s[i] >> kLimbBits | s[i + 1] << (64 - kLimbBits)) ^ negative;

  HWY_ALIGN uint64_t coefficients[LoneTable::kMaxCoefficientWords];
  Pick(table.lone, s[n] >> (kLimbBits + 1), coefficients);
  Parts<n> parts = Horner<1, n>(table.lone, coefficients, Scale<n, n>(x, x), {});
#pragma GCC unroll 5
  for (int i = 0; i < n; ++i) parts.odd[i] ^= negative;
  const Number<n> tail = Step<n, n>(parts.odd, x, parts.even.data());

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

}  // namespace
}  // namespace offcenter::internal::HWY_NAMESPACE::secret

namespace offcenter::internal::HWY_NAMESPACE {

LoneKernel LoneKernelFor(int words) {
  constexpr LoneKernel kKernels[] = {secret::InvertOne<2>, secret::InvertOne<3>, secret::InvertOne<4>,
                                     secret::InvertOne<LoneTable::kMaxWords>};
  return kKernels[words - 2];
}

}  // namespace offcenter::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {

LoneKernel ChooseLoneKernel(const IsochronousTable& table) {
  return OFFCENTER_CHOOSE_KERNEL(LoneKernelFor)(table.lone.words);
}

}  // namespace offcenter::internal
#endif
