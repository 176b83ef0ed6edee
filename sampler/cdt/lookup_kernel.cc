// Lookup::Decide for a batch, once for each instruction set.
#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "offcenter/sampler/cdt/lookup.h"
#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/cdt/lookup_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/cdt/sketch-inl.h"
#include "offcenter/sampler/core/open_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::cdt::HWY_NAMESPACE {

// Adding kSplit to a center leaves the nearest integer in the low bits of the sum, provided that the sum
// keeps kSplit's sign and exponent, as it does for |c| < 2^51 - 1. Adding kScale to the rest leaves that in
// units.
constexpr double kSplit = 0x1.8p52;
constexpr double kScale = kSplit / Buckets::kOne;
constexpr int kMantissaBits = 52;
constexpr uint64_t kSplitExponent = std::bit_cast<uint64_t>(kSplit) >> kMantissaBits;
// Takes both constants and the bias out of a result again, and adds the 1.
constexpr uint64_t kResultOffset = 1 - std::bit_cast<uint64_t>(kSplit) -
                                   ((std::bit_cast<uint64_t>(kScale) + Buckets::kBias) >> Buckets::kBits);

// Each of these two decides the first `whole` draws, a multiple of its lanes, or lists them.

size_t DecideByTable(const Buckets buckets, const Lookup::Batch& batch, size_t whole, uint16_t* undecided) {
  // Copies, which no store of a result can change.
  const uint8_t* leading = batch.leading;
  const double* centers = batch.centers;
  const int64_t margin = batch.margin;
  const hn::ScalableTag<double> reals;
  const hn::RebindToUnsigned<decltype(reals)> words;
  const size_t lanes = hn::Lanes(reals);
  auto* results = reinterpret_cast<uint64_t*>(batch.out);

  // One load reads both edges of a bucket, and they wait in the place of the result. Plain loads that run
  // this far ahead of the arithmetic are faster than a gather instruction.
  constexpr size_t kAhead = 64;
  const auto fetch = [&](size_t i) {
    const size_t bucket = size_t{ReadLeading(leading + kLeadingBytes * i)} >> buckets.shift;
    std::memcpy(&results[i], &buckets.edges[bucket], sizeof(uint64_t));
  };
  for (size_t i = 0; i < std::min(kAhead, whole); ++i) fetch(i);

  const auto split_constant = hn::Set(reals, kSplit);
  // Subtracts the margin as well. The constant is exact.
  const auto scale_constant = hn::Set(reals, kScale - static_cast<double>(margin) / Buckets::kOne);
  const auto span = hn::Set(words, 2 * margin + buckets.slack);
  size_t count = 0;
  for (size_t i = 0; i < whole; i += lanes) {
    if (i + kAhead < whole) {
      for (size_t lane = 0; lane < lanes; ++lane) fetch(i + kAhead + lane);
    }
    const auto pair = hn::LoadU(words, results + i);
    const auto center = hn::LoadU(reals, centers + i);
    const auto split = hn::Add(center, split_constant);
    const auto rest =
        hn::BitCast(words, hn::Add(hn::Sub(center, hn::Sub(split, split_constant)), scale_constant));
    const auto low = hn::ShiftRight<Buckets::kBits>(hn::Add(rest, hn::And(pair, hn::Set(words, UINT32_MAX))));
    const auto high = hn::ShiftRight<Buckets::kBits>(hn::Add(hn::Add(rest, span), hn::ShiftRight<32>(pair)));
    const auto result = hn::Add(hn::Add(hn::BitCast(words, split), hn::Set(words, kResultOffset)), low);
    hn::StoreU(result, words, results + i);
    const auto exponent = hn::ShiftRight<kMantissaBits>(hn::BitCast(words, split));
    const auto decided = hn::And(hn::Eq(low, high), hn::Eq(exponent, hn::Set(words, kSplitExponent)));
    if (HWY_UNLIKELY(!hn::AllTrue(words, decided))) {
      uint8_t bits[8];
      hn::StoreMaskBits(words, decided, bits);
      for (size_t lane = 0; lane < lanes; ++lane) {
        undecided[count] = static_cast<uint16_t>(i + lane);
        count += ~bits[lane / 8] >> (lane % 8) & 1;
      }
    }
  }
  return count;
}

// A segment's numbers are picked from a register, so fewer than eight lanes would reach too few segments.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
#define OFFCENTER_HAS_SKETCH 1

// Toward zero, and arbitrary out of range. Highway's conversion takes four more steps to saturate.
HWY_INLINE hn::Vec<hn::ScalableTag<int32_t>> Truncate(hn::Vec<hn::ScalableTag<float>> values) {
#if HWY_TARGET == HWY_AVX3
  return {_mm512_maskz_cvttps_epi32(UINT16_MAX, values.raw)};
#else
  return {_mm256_cvttps_epi32(values.raw)};
#endif
}

size_t DecideBySketch(const Sketch& sketch, const Lookup::Batch& batch, size_t whole, uint16_t* undecided) {
  const hn::ScalableTag<float> floats;
  const hn::ScalableTag<int32_t> ints;
  const hn::Half<decltype(ints)> half_ints;
  const hn::Rebind<int16_t, decltype(floats)> shorts;
  const hn::ScalableTag<uint16_t> all_shorts;
  const hn::ScalableTag<double> reals;
  const hn::ScalableTag<int64_t> words;
  using Ints = hn::Vec<decltype(ints)>;
  constexpr size_t kLanes = HWY_LANES(float);
  // The first lane stands for all segments up to this one, and decides nothing.
  constexpr size_t kFirst = Sketch::kSegments - kLanes;
  constexpr int32_t kFirstExponent = (std::bit_cast<int32_t>(0.5F) >> 23) + kFirst;
  constexpr int32_t kHalf = Buckets::kOne / 2;

  // In units, which scales each rounding exactly. Truncating the radius and y costs one unit each.
  const auto one = hn::Set(floats, Buckets::kOne);
  hn::Vec<decltype(floats)> coefficients[Sketch::kDegree + 1];
  for (size_t k = 0; k <= Sketch::kDegree; ++k)
    coefficients[k] = hn::LoadU(floats, &sketch.coefficients[k][kFirst]) * one;
  const Ints rooms =
      hn::IfThenZeroElse(hn::FirstN(ints, 1), hn::Set(ints, kHalf - 2 - static_cast<int32_t>(batch.margin)) -
                                                  Truncate(hn::LoadU(floats, &sketch.radius[kFirst]) * one));

  const auto* leading = reinterpret_cast<const int16_t*>(batch.leading);
  // y = Q + 1/2, and how far from a half c + y + 1/2 may then be.
  const auto evaluate = [&](size_t i, Ints& y, Ints& room) HWY_ATTR {
    // Read with a sign, the buckets of the upper half count down from -1.
    const auto signed_x =
        hn::ConvertTo(floats, hn::PromoteTo(ints, hn::LoadU(shorts, leading + i))) + hn::Set(floats, 0.5F);
    const auto x = hn::Abs(signed_x);
    const auto exponent = hn::BitCast(all_shorts, hn::ShiftRight<23>(hn::BitCast(ints, x)));
    const Ints segment =
        hn::BitCast(ints, hn::SaturatedSub(exponent, hn::BitCast(all_shorts, hn::Set(ints, kFirstExponent))));
    const auto sum = EvaluateSketch(x, [&](size_t k) HWY_ATTR {
      return hn::TableLookupLanes(coefficients[k], hn::IndicesFromVec(floats, segment));
    });
    y = Truncate(hn::Xor(sum, hn::And(signed_x, hn::SignBit(floats))));
    room = hn::TableLookupLanes(rooms, hn::IndicesFromVec(ints, segment));
  };

  const double* centers = batch.centers;
  int64_t* out = batch.out;
  const auto split_constant = hn::Set(reals, kSplit);
  internal::HWY_NAMESPACE::OpenLanes<Lookup::kMaxBatch, kLanes> open;
  auto strays = hn::Zero(words);
  // A round ahead, so that the two halves of a long chain of steps overlap.
  Ints next_y;
  Ints next_room;
  evaluate(0, next_y, next_room);
  for (size_t i = 0; i < whole; i += kLanes) {
    const Ints y = next_y;
    const Ints room = next_room;
    evaluate(std::min(i + kLanes, whole - kLanes), next_y, next_room);

    hn::Vec<decltype(words)> split[2];
    Ints rest[2];
    for (size_t half = 0; half < 2; ++half) {
      const auto center = hn::LoadU(reals, centers + i + half * kLanes / 2);
      const auto sum = center + split_constant;
      split[half] = hn::BitCast(words, sum);
      strays = strays | (split[half] ^ hn::BitCast(words, split_constant));
      rest[half] = hn::BitCast(ints, (center - (sum - split_constant)) + hn::Set(reals, kScale + 0.5));
    }
    const Ints sum = hn::ConcatEven(ints, rest[1], rest[0]) + y;
    open.Note(ints, i, hn::Abs((sum & hn::Set(ints, Buckets::kOne - 1)) - hn::Set(ints, kHalf)) < room);

    const Ints floor = hn::ShiftRight<Buckets::kBits>(sum);
    const hn::Vec<decltype(half_ints)> steps[] = {hn::LowerHalf(half_ints, floor),
                                                  hn::UpperHalf(half_ints, floor)};
    for (size_t half = 0; half < 2; ++half) {
      const auto integer = split[half] - hn::BitCast(words, split_constant);
      hn::StoreU(integer + hn::PromoteTo(words, steps[half]), words, out + i + half * kLanes / 2);
    }
  }
  if (hn::AllTrue(words, hn::ShiftRight<kMantissaBits>(strays) == hn::Zero(words)))
    return open.List(whole, undecided);
  // Some center is too large to be split.
  std::iota(undecided, undecided + whole, 0);
  return whole;
}

#else
#define OFFCENTER_HAS_SKETCH 0
#endif

size_t DecideBatch(const Lookup& lookup, const Lookup::Batch& batch, uint16_t* undecided) {
  const Buckets buckets = lookup.buckets();
  size_t count = 0;
  const auto decide_alone = [&](size_t i) {
    const uint16_t leading = ReadLeading(batch.leading + kLeadingBytes * i);
    undecided[count] = static_cast<uint16_t>(i);
    count += buckets.Decide(leading, batch.centers[i], batch.margin, batch.out[i]) ? 0 : 1;
  };
  size_t whole = 0;
#if OFFCENTER_HAS_SKETCH
  if (lookup.sketch() && batch.size >= HWY_LANES(float)) {
    whole = batch.size - batch.size % HWY_LANES(float);
    std::for_each_n(undecided, DecideBySketch(*lookup.sketch(), batch, whole, undecided), decide_alone);
  }
#endif
#undef OFFCENTER_HAS_SKETCH
  if (whole == 0) {
    whole = batch.size - batch.size % HWY_LANES(double);
    count = DecideByTable(buckets, batch, whole, undecided);
  }
  for (size_t i = whole; i < batch.size; ++i) decide_alone(i);
  return count;
}

}  // namespace offcenter::internal::cdt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::cdt {

static_assert(std::endian::native == std::endian::little, "the kernel reads two edges as one word");

Lookup::Kernel Lookup::ChooseKernel() { return OFFCENTER_CHOOSE_KERNEL(DecideBatch); }

}  // namespace offcenter::internal::cdt
#endif
