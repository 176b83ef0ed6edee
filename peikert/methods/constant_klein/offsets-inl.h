// The offsets of the leaves, which do not depend on the center. Compiled once for each target.
#if defined(OFFCENTER_CONSTANT_KLEIN_OFFSETS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_CONSTANT_KLEIN_OFFSETS_INL_H
#undef OFFCENTER_CONSTANT_KLEIN_OFFSETS_INL_H
#else
#define OFFCENTER_CONSTANT_KLEIN_OFFSETS_INL_H
#endif

#include <bit>
#include <utility>

#include "offcenter/peikert/methods/constant_klein/offset_table.h"

#include "offcenter/peikert/methods/constant_klein/grid-inl.h"
#include "offcenter/sampler/secret/word_picker-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::constant_klein::HWY_NAMESPACE {

namespace secret = internal::HWY_NAMESPACE::secret;

// For so many draws, or lanes of draws: their inputs, and then their offsets.
struct Window {
  static constexpr size_t kSize = 256;
  // So many vectors go through a polynomial side by side.
  static constexpr size_t kWays = kLanes == 1 ? 1 : 4;

  alignas(64) uint64_t words[kSize];     // 2^64·p
  alignas(64) uint64_t integers[kSize];  // x
  alignas(64) double high[kSize];
  alignas(64) double low[kSize];
  alignas(64) double margins[kSize];
};

using Doubles = hn::Vec<AllLanes>;

HWY_INLINE Doubles Number(double value) { return hn::Set(AllLanes(), value); }
HWY_INLINE Doubles OfBits(secret::Vector bits) { return hn::BitCast(AllLanes(), bits); }
HWY_INLINE secret::Vector BitsOf(Doubles value) { return hn::BitCast(secret::Tag(), value); }
HWY_INLINE secret::Vector BitsOf(double value) { return secret::Splat(std::bit_cast<uint64_t>(value)); }
// Of integers below 2^51 in size.
HWY_INLINE Doubles OfIntegers(secret::Vector integers) {
  return OfBits(integers + BitsOf(kUnitMagic)) - Number(kUnitMagic);
}
// 2^-e, for a positive number from 2^e up to 2^(e+1).
HWY_INLINE Doubles Descale(Doubles value) {
  return OfBits(BitsOf(0x1p1023) - (BitsOf(value) & secret::Splat(uint64_t{0x7FF} << 52)));
}

// From rows of doubles.
struct RowPicker {
  HWY_INLINE explicit RowPicker(secret::Vector indices) : words(indices) {}
  HWY_INLINE Doubles operator()(const WordRow& row) const { return OfBits(words(row)); }

  secret::WordPicker words;
};

// Leaves τ = -ln p in the two parts, and 2^(e-64) in the margin, where p = (word + 1/2)/2^64 ≥ 2^-e is the
// smaller of the draw's p and 1 - p, but for its unread digits.
//
// The mantissa times its inverse is 1 + z + rest, with |z| ≤ 1/17 and |rest| ≤ 2^-52. Taking rest·(1 - z) for
// its share costs 2^-60.1, ending the series 2^-65, and the 3.3 roundings of a number below z²/2 cost
// 2^-60.4. All else is exact, or below 2^-90. So τ is within 2^-59.
HWY_INLINE void TakeLogarithms(const OffsetTable& table, size_t count, Window& window) {
  for (size_t i = 0; i < count; i += kLanes) {
    const secret::Vector given = secret::Read(window.words + i);
    const secret::Vector word = given ^ secret::IsNegative(given);
    const Doubles upper = OfBits(hn::ShiftRight<32>(word) | BitsOf(0x1p84)) - Number(0x1p84);
    const Doubles lower = OfBits((word & secret::Splat(0xFFFFFFFF)) | BitsOf(0x1p52)) - Number(0x1p52 - 0.5);
    const Doubles sum = upper + lower;
    const Doubles scale = Descale(sum);
    const RowPicker pick(hn::ShiftRight<49>(BitsOf(sum)) & secret::Splat(7));
    const Doubles inverse = pick(table.inverses) * scale;
    const Doubles product = sum * inverse;
    const Doubles z = product - Number(1);
    const Doubles rest = Fma(lower - (sum - upper), inverse, Fms(sum, inverse, product));

    Doubles series = Number(1.0 / 14);
    constexpr double kTerms[] = {1.0 / 13, 1.0 / 12, 1.0 / 11, 1.0 / 10, 1.0 / 9, 1.0 / 8,
                                 1.0 / 7,  1.0 / 6,  1.0 / 5,  1.0 / 4,  1.0 / 3, 1.0 / 2};
    HWY_UNROLL(12)
    for (const double term : kTerms) series = Fnma(series, z, Number(term));

    const Doubles halvings = OfIntegers(secret::Splat(1023 + 64) - hn::ShiftRight<52>(BitsOf(sum)));
    const Doubles coarse = Fma(halvings, Number(table.log_of_2.high), pick(table.log_high));
    const Doubles high = coarse - z;
    const Doubles small =
        Fma(halvings, Number(table.log_of_2.low), pick(table.log_low)) - Fnma(rest, z, rest);
    const Doubles low = Fma(z * z, series, ((coarse - high) - z) + small);
    const Doubles tau = high + low;
    hn::Store(tau, AllLanes(), window.high + i);
    hn::Store(low - (tau - high), AllLanes(), window.low + i);
    hn::Store(scale, AllLanes(), window.margins + i);
  }
}

// Makes each offset H(p) - 1/2 + x·a/W, on the grid of `magic`, and its margin. spread_at(i) gives the a/W of
// the vector at i.
template <size_t... kWay, typename SpreadAt>
HWY_INLINE void MakeOffsets(std::index_sequence<kWay...> /*ways*/, const OffsetTable& table, double margin,
                            Doubles magic, const SpreadAt& spread_at, size_t first, Window& window) {
  const Doubles tau[] = {hn::Load(AllLanes(), window.high + first + kWay * kLanes)...};
  const RowPicker pick[] = {RowPicker(hn::ShiftRight<52>(BitsOf(tau[kWay])) - secret::Splat(1022))...};
  const Doubles x[] = {Fms(tau[kWay], Descale(tau[kWay]) * Number(2), Number(3))...};
  Doubles sum[] = {pick[kWay](table.high.back())...};
  for (size_t k = OffsetTable::kTerms - 1; k-- > OffsetTable::kPairedTerms;)
    ((sum[kWay] = Fma(sum[kWay], x[kWay], pick[kWay](table.high[k]))), ...);

  const Doubles x_low[] = {hn::Load(AllLanes(), window.low + first + kWay * kLanes) * Descale(tau[kWay]) *
                           Number(2)...};
  Doubles low[] = {(static_cast<void>(kWay), Number(0))...};
  const Doubles fine = Number(OffsetTable::kMagic);
  for (size_t k = OffsetTable::kPairedTerms; k-- > 0;) {
    HWY_UNROLL(4)
    for (size_t way = 0; way < sizeof...(kWay); ++way) {
      const Doubles product = Fma(sum[way], x[way], fine) - fine;
      const Doubles rest = Fms(sum[way], x[way], product) + pick[way](table.low[k]);
      low[way] = Fma(low[way], x[way], Fma(sum[way], x_low[way], rest));
      sum[way] = product + pick[way](table.high[k]);
    }
  }

  HWY_UNROLL(4)
  for (size_t way = 0; way < sizeof...(kWay); ++way) {
    const size_t i = first + way * kLanes;
    const secret::Vector given = secret::Read(window.words + i);
    const Doubles sign = OfBits(given & BitsOf(-0.0));
    const Doubles quantile = hn::Xor(sum[way], sign);
    const Doubles integer = OfIntegers(secret::Read(window.integers + i));
    const Parts<AllLanes> spread = spread_at(i);
    const Doubles moved = Fma(integer, spread.high, magic);
    const Doubles both = moved + quantile;
    const Doubles rests = Fms(integer, spread.high, moved - magic) + (quantile - (both - moved));
    hn::Store((both - magic) - Number(0.5), AllLanes(), window.high + i);
    hn::Store(Fma(integer, spread.low, rests) + hn::Xor(low[way], sign), AllLanes(), window.low + i);

    // No draw keeps a margin of 2.
    const secret::Vector is_far =
        secret::Less(given ^ secret::IsNegative(given), secret::Splat(OffsetTable::kLeastWord));
    const Doubles own = Fma(pick[way](table.slack), hn::Load(AllLanes(), window.margins + i), Number(margin));
    hn::Store(OfBits(secret::Select(is_far, BitsOf(2.0), BitsOf(own))), AllLanes(), window.margins + i);
  }
}

}  // namespace offcenter::internal::constant_klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
