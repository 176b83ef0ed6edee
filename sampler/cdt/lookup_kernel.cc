// Lookup::Decide for a batch, once for each instruction set.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "offcenter/sampler/cdt/lookup.h"
#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/cdt/lookup_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::cdt::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

size_t DecideBySketch(const Sketch& sketch, const Lookup::Batch& batch, size_t whole, uint16_t* undecided) {
  const hn::ScalableTag<float> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const hn::Half<decltype(ints)> half_ints;
  const hn::Rebind<int16_t, decltype(floats)> shorts;
  const hn::Repartition<uint16_t, decltype(floats)> all_shorts;
  const hn::ScalableTag<double> reals;
  const hn::RebindToSigned<decltype(reals)> words;
  constexpr size_t kLanes = HWY_LANES(float);
  // The first lane stands for all segments up to this one, and decides nothing.
  constexpr size_t kFirst = Sketch::kSegments - kLanes;
  constexpr uint32_t kFirstExponent = (std::bit_cast<uint32_t>(0.5F) >> 23) + kFirst;
  // Adding it to an integer below 2^22 leaves that in the low bits.
  constexpr float kToBits = 0x1.8p23F;

  hn::Vec<decltype(floats)> coefficients[Sketch::kDegree + 1];
  for (size_t k = 0; k <= Sketch::kDegree; ++k)
    coefficients[k] = hn::LoadU(floats, &sketch.coefficients[k][kFirst]);
  // The one unit more covers the rounding of this difference.
  const auto room = hn::IfThenZeroElse(
      hn::FirstN(floats, 1), hn::Set(floats, 0.5F - static_cast<float>(batch.margin + 1) / Buckets::kOne) -
                                 hn::LoadU(floats, &sketch.radius[kFirst]));
  const auto split_constant = hn::Set(reals, kSplit);
  const auto offset = hn::Set(words, -std::bit_cast<int64_t>(kSplit) - std::bit_cast<int32_t>(kToBits));

  const auto* leading = reinterpret_cast<const int16_t*>(batch.leading);
  const double* centers = batch.centers;
  int64_t* out = batch.out;
  // One bit for each draw, so that the loop has no branch to mispredict.
  std::array<uint64_t, Lookup::kMaxBatch / 64> decided;
  decided.fill(UINT64_MAX);
  using Floats = hn::Vec<decltype(floats)>;
  const auto evaluate = [&](size_t i, Floats& y, Floats& room_of_y) HWY_ATTR {
    // Read with a sign, the buckets of the upper half count down from -1.
    const auto signed_x =
        hn::ConvertTo(floats, hn::PromoteTo(ints, hn::LoadU(shorts, leading + i))) + hn::Set(floats, 0.5F);
    const auto x = hn::Abs(signed_x);
    const auto segment = hn::IndicesFromVec(
        floats,
        hn::BitCast(ints, hn::SaturatedSub(hn::BitCast(all_shorts, hn::ShiftRight<23>(hn::BitCast(ints, x))),
                                           hn::BitCast(all_shorts, hn::Set(ints, kFirstExponent)))));
    y = hn::TableLookupLanes(coefficients[Sketch::kDegree], segment);
    HWY_UNROLL(4)
    for (size_t k = Sketch::kDegree; k > 0; --k)
      y = hn::MulAdd(y, x, hn::TableLookupLanes(coefficients[k - 1], segment));
    y = hn::Xor(y, hn::And(signed_x, hn::SignBit(floats)));
    room_of_y = hn::TableLookupLanes(room, segment);
  };
  // A round ahead, so that the two halves of a long chain of steps overlap.
  Floats next_y;
  Floats next_room;
  evaluate(0, next_y, next_room);
  for (size_t i = 0; i < whole; i += kLanes) {
    const Floats y = next_y;
    const Floats room_of_y = next_room;
    evaluate(std::min(i + kLanes, whole - kLanes), next_y, next_room);

    hn::Vec<decltype(ints)> split[2];
    hn::Vec<decltype(ints)> rest[2];
    for (size_t half = 0; half < 2; ++half) {
      const auto center = hn::LoadU(reals, centers + i + half * kLanes / 2);
      const auto sum = center + split_constant;
      split[half] = hn::BitCast(ints, sum);
      rest[half] = hn::BitCast(ints, (center - (sum - split_constant)) + hn::Set(reals, kScale));
    }
    const auto exponent = hn::ShiftRight<kMantissaBits - 32>(hn::ConcatOdd(ints, split[1], split[0]));
    const auto units = hn::ConvertTo(floats, hn::ConcatEven(ints, rest[1], rest[0]));
    const auto sum = hn::MulAdd(units, hn::Set(floats, 1.0F / Buckets::kOne), y);
    const auto nearest = hn::Round(sum);
    const auto inside = hn::Abs(sum - nearest) < room_of_y;
    hn::StoreMaskBits(ints, hn::And(hn::RebindMask(ints, inside), exponent == hn::Set(ints, kSplitExponent)),
                      reinterpret_cast<uint8_t*>(decided.data()) + i / 8);

    const auto bits = hn::BitCast(ints, nearest + hn::Set(floats, kToBits));
    const hn::Vec<decltype(half_ints)> steps[] = {hn::LowerHalf(half_ints, bits),
                                                  hn::UpperHalf(half_ints, bits)};
    for (size_t half = 0; half < 2; ++half) {
      hn::StoreU(hn::BitCast(words, split[half]) + offset + hn::PromoteTo(words, steps[half]), words,
                 out + i + half * kLanes / 2);
    }
  }
  size_t count = 0;
  for (size_t word = 0; 64 * word < whole; ++word) {
    for (uint64_t open = ~decided[word]; open != 0; open &= open - 1)
      undecided[count++] = static_cast<uint16_t>(64 * word + std::countr_zero(open));
  }
  return count;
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
