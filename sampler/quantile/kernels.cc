// Each kernel is a few short loops, which overlap their iterations better than one long one would.
#include "offcenter/sampler/quantile/kernels.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/core/fork.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/quantile/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/core/plain_loads-inl.h"
#include "offcenter/sampler/quantile/fine_arithmetic-inl.h"
#include "offcenter/sampler/quantile/narrow_arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::quantile::HWY_NAMESPACE {
namespace {

using internal::HWY_NAMESPACE::AllLanes;
using internal::HWY_NAMESPACE::AssemblePairs;
using internal::HWY_NAMESPACE::Gather;
using internal::HWY_NAMESPACE::OneLane;

// In floats.

using Floats = hn::ScalableTag<float>;

// Φ⁻¹(p), as coarse_normal.h says, or NaN beyond its octaves. The vectors go in step, since one alone would
// leave the processor waiting on its long chain.
template <size_t kCount>
HWY_INLINE void CoarseQuantiles(const CoarseNormal& table, const uint32_t* leading, hn::Vec<Floats>* out) {
  constexpr int kLanes = HWY_LANES(float);
  constexpr int kFractionBits = 23;
  constexpr int kUnit = 1 << (kFractionBits - CoarseNormal::kCellBits);
  constexpr int kTopExponent = 127 + 30;
  const Floats d;
  const hn::RebindToSigned<Floats> di;
  const auto cell_mask = hn::Set(di, (1 << kFractionBits) - kUnit);
  const auto cell_middle = hn::Set(di, std::bit_cast<int32_t>(1.0F) + kUnit / 2);
  const auto word = [&](size_t i) HWY_ATTR {
    return hn::LoadU(di, reinterpret_cast<const int32_t*>(leading + i * kLanes));
  };
  hn::Vec<decltype(di)> octave[kCount];
  hn::Vec<Floats> x[kCount];
  auto farthest = hn::Zero(di);
#pragma GCC unroll 4
  for (size_t i = 0; i < kCount; ++i) {
    // The greatest float below 2^31 keeps n from rounding up out of its octave.
    const auto n = hn::Min(hn::Xor(word(i), hn::BroadcastSignBit(word(i))), hn::Set(di, INT32_MAX - 127));
    const auto bits = hn::BitCast(di, hn::ConvertTo(d, n));
    octave[i] = hn::Set(di, kTopExponent) - hn::ShiftRight<kFractionBits>(bits);
    x[i] = hn::BitCast(d, hn::OrAnd(cell_middle, bits, cell_mask)) - hn::Set(d, 1.5F);
    farthest = hn::Or(farthest, octave[i]);
  }
  // For the octaves from `first` on that one register holds.
  const auto term = [&](int t, int first, size_t i) HWY_ATTR {
    if (kLanes == 1) first = hn::GetLane(octave[i]) % CoarseNormal::kOctaves;
    return hn::TableLookupLanes(hn::Load(d, &table.terms[t][first]),
                                hn::IndicesFromVec(d, hn::And(octave[i], hn::Set(di, kLanes - 1))));
  };
#pragma GCC unroll 8
  for (int t = CoarseNormal::kTerms - 1; t >= 0; --t) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; ++i)
      out[i] = t == CoarseNormal::kTerms - 1 ? term(t, 0, i) : hn::MulAdd(out[i], x[i], term(t, 0, i));
  }
  if (HWY_UNLIKELY(!hn::AllTrue(di, farthest < hn::Set(di, kLanes == 1 ? CoarseNormal::kOctaves : kLanes)))) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; ++i) {
      for (int first = kLanes; kLanes > 1 && first < CoarseNormal::kOctaves; first += kLanes) {
        auto sum = term(CoarseNormal::kTerms - 1, first, i);
        for (int t = CoarseNormal::kTerms - 2; t >= 0; --t) sum = hn::MulAdd(sum, x[i], term(t, first, i));
        out[i] = hn::IfThenElse(hn::RebindMask(d, octave[i] > hn::Set(di, first - 1)), sum, out[i]);
      }
      const auto beyond = hn::BroadcastSignBit(hn::Set(di, CoarseNormal::kOctaves - 1) - octave[i]);
      out[i] = hn::Or(out[i], hn::BitCast(d, beyond));
    }
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < kCount; ++i)
    out[i] = hn::Xor(out[i], hn::AndNot(hn::BitCast(d, word(i)), hn::SignBit(d)));
}

// Calls take(i, w) with the quantiles from i on.
template <typename Take>
HWY_INLINE void EachCoarseQuantile(const CoarseNormal& table, const uint32_t* leading, size_t count,
                                   const Take& take) {
  constexpr size_t kLanes = HWY_LANES(float);
  constexpr size_t kInStep = 4;
  hn::Vec<Floats> w[kInStep];
  size_t i = 0;
  for (; i + kInStep * kLanes <= count; i += kInStep * kLanes) {
    CoarseQuantiles<kInStep>(table, leading + i, w);
#pragma GCC unroll 4
    for (size_t j = 0; j < kInStep; ++j) take(i + j * kLanes, w[j]);
  }
  for (; i < count; i += kLanes) {
    CoarseQuantiles<1>(table, leading + i, w);
    take(i, w[0]);
  }
}

HWY_INLINE Interval<Floats> CoarseOffset(hn::Vec<Floats> sigma, hn::Vec<Floats> w) {
  constexpr auto kRadius = static_cast<float>(CoarseNormal::kError + CoarseNormal::kOffsetRounding);
  return EncloseOffset(Floats(), sigma, Interval<Floats>{w, hn::Set(Floats(), kRadius)});
}

void EncloseCoarsely(const CoarseNormal& table, const float* widths, const uint32_t* leading, size_t count,
                     double* y, double* radius) {
  constexpr size_t kPiece = 256;
  const Floats d;
  const AllLanes wide;
  const hn::Rebind<float, AllLanes> narrow;
  HWY_ALIGN float middles[kPiece];
  HWY_ALIGN float radii[kPiece];
  for (size_t first = 0; first < count; first += kPiece) {
    const size_t size = HWY_MIN(kPiece, count - first);
    EachCoarseQuantile(table, leading + first, size,
                       [&](size_t i, hn::Vec<Floats> w) HWY_ATTR { hn::Store(w, d, middles + i); });
    for (size_t i = 0; i < size; i += hn::Lanes(d)) {
      const Interval<Floats> offset =
          CoarseOffset(hn::LoadU(d, widths + first + i), hn::Load(d, middles + i));
      hn::Store(offset.middle, d, middles + i);
      hn::Store(offset.radius, d, radii + i);
    }
    for (size_t i = 0; i < size; i += hn::Lanes(wide)) {
      hn::StoreU(hn::PromoteTo(wide, hn::Load(narrow, middles + i)), wide, y + first + i);
      hn::StoreU(hn::PromoteTo(wide, hn::Load(narrow, radii + i)), wide, radius + first + i);
    }
  }
}

// The radius grows with |w|.
float EncloseAtWidth(const CoarseNormal& table, float sigma, const uint32_t* leading, size_t count,
                     float* HWY_RESTRICT y) {
  const Floats d;
  const auto width = hn::Set(d, sigma);
  EachCoarseQuantile(table, leading, count, [&](size_t i, hn::Vec<Floats> w) HWY_ATTR {
    hn::StoreU(CoarseOffset(width, w).middle, d, y + i);
  });
  return hn::GetLane(CoarseOffset(width, hn::Set(d, static_cast<float>(CoarseNormal::kReach))).radius);
}

// In doubles.

// The middle of the range of 2^32·(p - 1/2), from p's leading bytes.
template <class D>
HWY_INLINE hn::Vec<D> FromHalf(D d, const uint8_t* leading) {
  const hn::Rebind<int32_t, D> d32;
  int32_t words[hn::MaxLanes(D())];
  std::memcpy(words, leading, sizeof words);
  return hn::PromoteTo(d, hn::Xor(hn::LoadU(d32, words), hn::SignBit(d32))) + hn::Set(d, 0.5);
}

template <class D>
struct Segment {
  hn::Vec<D> node;
  hn::Vec<hn::RebindToSigned<D>> index;
};

// NormalTable::Index, and its node.
template <class D>
HWY_INLINE Segment<D> FindSegment(D d, hn::Vec<D> n) {
  const hn::RebindToUnsigned<D> du;
  const auto segment = hn::ShiftRight<NormalTable::kShift>(hn::BitCast(du, n));
  return {hn::BitCast(
              d, hn::Or(hn::ShiftLeft<NormalTable::kShift>(segment), hn::Set(du, NormalTable::kHalfSegment))),
          hn::BitCast(hn::RebindToSigned<D>(), segment - hn::Set(du, NormalTable::kFirstSegment))};
}

// What the first of three loops leaves for the second. So the table's addresses are ready long before it is
// read.
template <size_t kSize>
struct Located {
  template <class D>
  HWY_INLINE void Store(D d, const uint8_t* leading, size_t i) {
    const auto from_half = FromHalf(d, leading);
    const auto n = hn::Set(d, 0x1p31) - hn::Abs(from_half);
    const auto [node, index] = FindSegment(d, n);
    hn::Store(index + index, hn::RebindToSigned<D>(), entries + i);
    hn::Store(node - n, d, distances + i);
    hn::Store(from_half, d, signs + i);
  }

  // Encloses w = Φ⁻¹(p) for every p with those leading digits.
  template <class D>
  HWY_INLINE Interval<D> EncloseNormal(D d, const NormalTable& table, size_t i) const {
    hn::Vec<D> node_a;
    hn::Vec<D> slope;
    AssemblePairs(
        d, [&](size_t lane) HWY_ATTR { return table.pairs.data() + entries[i + lane]; }, node_a, slope);
    const Interval<D> a = EncloseDeviation(d, node_a, slope, hn::Load(d, distances + i));
    return {hn::Xor(a.middle, hn::And(hn::Load(d, signs + i), hn::SignBit(d))), a.radius};
  }

  HWY_ALIGN int64_t entries[kSize];
  HWY_ALIGN double distances[kSize];
  HWY_ALIGN double signs[kSize];
};

template <class D>
HWY_INLINE Interval<D> EncloseNormal(D d, const NormalTable& table, const uint8_t* leading) {
  Located<hn::MaxLanes(D())> located;
  located.Store(d, leading, 0);
  return located.EncloseNormal(d, table, 0);
}

// The integer nearest to c + y, or kOpen. `room` is 1/2 less the radius of c. Every comparison fails for NaN.
template <class D>
HWY_INLINE auto RoundOrOpen(D d, hn::Vec<D> sigma, hn::Vec<D> center, double room, const Interval<D>& w) {
  const hn::RebindToSigned<D> di;
  const auto [whole, nearest, reach] = RoundSum(d, center, EncloseOffset(d, sigma, w));
  const auto inside = reach < hn::Set(d, room);
  const auto in_range = hn::And(sigma >= hn::Set(d, series::kLeastSigma),
                                hn::Abs(center) <= hn::Set(d, Kernels::kGreatestCenter));
  const hn::RebindToUnsigned<D> du;
  const auto value = hn::BitCast(du, whole) + hn::BitCast(du, nearest) -
                     hn::ShiftLeft<1>(hn::BitCast(du, hn::Set(d, kUnitMagic)));
  return hn::IfThenElse(hn::RebindMask(di, hn::And(inside, in_range)), hn::BitCast(di, value),
                        hn::Set(di, Kernels::kOpen));
}

template <class D>
HWY_INLINE size_t DecideRange(D d, const NormalTable& table, const SeriesBatch batch, size_t begin,
                              size_t end, int64_t* out, uint32_t* open) {
  const hn::RebindToSigned<D> di;
  HWY_ALIGN double middles[SeriesBatch::kMaxSize];
  HWY_ALIGN double radii[SeriesBatch::kMaxSize];
  Located<SeriesBatch::kMaxSize> located;
  for (size_t i = begin; i < end; i += hn::Lanes(d)) located.Store(d, batch.leading + 4 * i, i);
  for (size_t i = begin; i < end; i += hn::Lanes(d)) {
    const Interval<D> w = located.EncloseNormal(d, table, i);
    hn::Store(w.middle, d, middles + i);
    hn::Store(w.radius, d, radii + i);
  }
  size_t count = 0;
  for (size_t i = begin; i < end; i += hn::Lanes(d)) {
    const auto sigma = hn::LoadU(d, batch.widths + i) * hn::Set(d, batch.scale);
    const Interval<D> w{hn::Load(d, middles + i), hn::Load(d, radii + i)};
    const auto value = RoundOrOpen(d, sigma, hn::LoadU(d, batch.centers + i), 0.5 - batch.center_radius, w);
    hn::StoreU(value, di, out + i);
    if (HWY_LIKELY(hn::AllFalse(di, value == hn::Set(di, Kernels::kOpen)))) continue;
    for (size_t j = i; j < i + hn::Lanes(d); ++j) {
      open[count] = static_cast<uint32_t>(j);
      count += out[j] == Kernels::kOpen ? 1 : 0;
    }
  }
  return count;
}

template <class D>
void EncloseRange(D d, const NormalTable& table, const SeriesBatch& batch, size_t begin, size_t end,
                  double* y, double* radius) {
  for (size_t i = begin; i < end; i += hn::Lanes(d)) {
    const auto sigma = hn::LoadU(d, batch.widths + i) * hn::Set(d, batch.scale);
    const Interval<D> offset = EncloseOffset(d, sigma, EncloseNormal(d, table, batch.leading + 4 * i));
    hn::StoreU(offset.middle, d, y + i);
    hn::StoreU(offset.radius, d, radius + i);
  }
}

int64_t DecideOne(const NormalTable& table, double sigma, double center, const uint8_t* leading) {
  const OneLane d;
  return hn::GetLane(
      RoundOrOpen(d, hn::Set(d, sigma), hn::Set(d, center), 0.5, EncloseNormal(d, table, leading)));
}

size_t Decide(const NormalTable& table, const SeriesBatch& batch, int64_t* out, uint32_t* open) {
  const size_t bulk = batch.size - batch.size % hn::Lanes(AllLanes());
  const size_t count = DecideRange(AllLanes(), table, batch, 0, bulk, out, open);
  return count + DecideRange(OneLane(), table, batch, bulk, batch.size, out, open + count);
}

void Enclose(const NormalTable& table, const SeriesBatch& batch, double* y, double* radius) {
  const size_t bulk = batch.size - batch.size % hn::Lanes(AllLanes());
  EncloseRange(AllLanes(), table, batch, 0, bulk, y, radius);
  EncloseRange(OneLane(), table, batch, bulk, batch.size, y, radius);
}

// By a sum of weights.

template <class D, class Draws>
HWY_INLINE Draws NarrowDraws(D d, double least_sigma, hn::Vec<D> sigma, hn::Vec<D> center,
                             double center_radius, const uint8_t* leading, Draws otherwise) {
  const hn::RebindToSigned<D> di;
  const auto one = hn::Set(d, 1.0);
  const auto in_range = hn::And(hn::And(sigma >= hn::Set(d, least_sigma), sigma < one),
                                hn::Abs(center) <= hn::Set(d, Kernels::kGreatestCenter));
  if (hn::AllFalse(d, in_range)) return otherwise;
  sigma = hn::IfThenElse(in_range, sigma, one);
  center = hn::IfThenElseZero(in_range, center);
  const auto rounder = hn::Set(d, kUnitMagic);
  const auto whole = center + rounder;
  const auto twice_fraction = (center - (whole - rounder)) * hn::Set(d, 2.0);

  hn::Vec<D> ups[kReach + 1];
  hn::Vec<D> downs[kReach + 1];
  SumWeights(d, sigma, twice_fraction, ups, downs);

  // Measured from the step below 0, the steps of the cdf are at ups[j] and -downs[j].
  const auto total = ups[kReach] + downs[kReach];
  const auto p = hn::MulAdd(FromHalf(d, leading), hn::Set(d, 0x1p-32), hn::Set(d, 0.5));
  const auto place = hn::MulSub(p, total, downs[kReach]);
  const auto below = place < hn::Zero(d);
  const auto distance = hn::Abs(place);
  auto gap = distance;
  auto steps = hn::Zero(d);
#pragma GCC unroll 8
  for (int j = 1; j <= kReach + 1; ++j) {
    const auto edge = hn::IfThenElse(below, downs[HWY_MIN(j, kReach)], ups[j - 1]);
    gap = hn::Min(gap, hn::Abs(distance - edge));
    steps = steps + hn::IfThenElseZero(edge < distance, one);
  }
  // The cdf's slope in the center is below 1.001/σ², by the estimate of cdt/estimate.h.
  const auto margin = total * hn::Set(d, 0x1p-33 + SummedCdf::kError + 101 * center_radius);
  const auto draw = whole + hn::IfThenElse(below, hn::Neg(steps + one), steps);
  return hn::IfThenElse(hn::RebindMask(di, hn::And(in_range, gap > margin)),
                        hn::BitCast(di, draw) - hn::BitCast(di, rounder), otherwise);
}

template <class D>
HWY_INLINE void DecideNarrowRange(D d, double least_sigma, const SeriesBatch batch, size_t begin, size_t end,
                                  int64_t* out) {
  const hn::RebindToSigned<D> di;
  for (size_t i = begin; i < end; i += hn::Lanes(d)) {
    const auto sigma = hn::LoadU(d, batch.widths + i) * hn::Set(d, batch.scale);
    hn::StoreU(NarrowDraws(d, least_sigma, sigma, hn::LoadU(d, batch.centers + i), batch.center_radius,
                           batch.leading + 4 * i, hn::LoadU(di, out + i)),
               di, out + i);
  }
}

void DecideNarrow(double least_sigma, const SeriesBatch& batch, int64_t* out) {
  const size_t bulk = batch.size - batch.size % hn::Lanes(AllLanes());
  DecideNarrowRange(AllLanes(), least_sigma, batch, 0, bulk, out);
  DecideNarrowRange(OneLane(), least_sigma, batch, bulk, batch.size, out);
}

// In pairs of doubles.

// Exactly, for integers below 2^52.
template <class D, class Integers>
HWY_INLINE hn::Vec<D> ToDouble(D d, Integers integers) {
  const auto bias = hn::Set(d, 0x1p52);
  return hn::Or(hn::BitCast(d, integers), bias) - bias;
}

// Encloses a(n), for every n from whole + fraction·2^-64 to 2^-64 above.
template <class D>
HWY_INLINE Enclosure<D> Deviation(D d, const NormalTable& table, hn::Vec<D> n,
                                  hn::Vec<hn::RebindToUnsigned<D>> fraction) {
  const hn::RebindToUnsigned<D> du;
  const auto [node, index] = FindSegment(d, n);
  const Pair<D> a = {Gather(d, table.a.data(), index), Gather(d, table.a_low.data(), index)};
  const Pair<D> slope = {Gather(d, table.slope.data(), index), Gather(d, table.slope_low.data(), index)};
  // Both parts of node - n are exact: the first is a multiple of 2^-28 of at most 2^24.
  const auto distance = (node - n) - ToDouble(d, hn::ShiftRight<36>(fraction)) * hn::Set(d, 0x1p-28);
  const auto distance_low =
      ToDouble(d, fraction & hn::Set(du, (uint64_t{1} << 36) - 1)) * hn::Set(d, -0x1p-64);
  return EncloseDeviation(d, a, slope, {distance, distance_low});
}

// Encloses w = Φ⁻¹(p). It is NaN if p is beyond the table.
template <class D>
HWY_INLINE Enclosure<D> EncloseNormal(D d, const NormalTable& table, const uint64_t* leading,
                                      const uint64_t* following) {
  const hn::RebindToUnsigned<D> du;
  const auto upper_half = hn::ShiftRight<31>(hn::LoadU(du, leading));
  const auto flip = hn::Zero(du) - upper_half;
  const auto n = ToDouble(d, (hn::LoadU(du, leading) ^ flip) & hn::Set(du, UINT32_MAX));
  const Enclosure<D> a = Deviation(d, table, hn::Max(n, hn::Set(d, 1.0)), hn::LoadU(du, following) ^ flip);
  const auto sign = hn::BitCast(d, hn::ShiftLeft<63>(upper_half ^ hn::Set(du, 1)));
  return {hn::Xor(a.high, sign), hn::Xor(a.low, sign), a.radius};
}

template <class D>
HWY_INLINE void DecideFineRange(D d, const NormalTable& table, size_t begin, size_t end, FineBatch& batch) {
  const auto store = [&](const Enclosure<D>& value, size_t i) HWY_ATTR {
    hn::StoreU(value.high, d, &batch.whole[i]);
    hn::StoreU(value.low, d, &batch.rest[i]);
    hn::StoreU(value.radius, d, &batch.radius[i]);
  };
  for (size_t i = begin; i < end; i += hn::Lanes(d))
    store(EncloseNormal(d, table, &batch.leading[i], &batch.following[i]), i);
  for (size_t i = begin; i < end; i += hn::Lanes(d)) {
    const Pair<D> sigma{hn::LoadU(d, &batch.sigma_high[i]), hn::LoadU(d, &batch.sigma_low[i])};
    const Enclosure<D> y = EncloseOffset(
        d, sigma,
        {hn::LoadU(d, &batch.whole[i]), hn::LoadU(d, &batch.rest[i]), hn::LoadU(d, &batch.radius[i])});
    const auto [nearest, margin] = RoundRest(d, hn::LoadU(d, &batch.center[i]), y);
    const auto inside = margin > hn::Set(d, batch.center_radius);
    store(y, i);
    hn::StoreU(hn::IfThenElse(inside, nearest, hn::Set(d, NAN)), d, &batch.nearest[i]);
  }
}

void DecideFine(const NormalTable& table, size_t size, FineBatch& batch) {
  const size_t bulk = size - size % hn::Lanes(AllLanes());
  DecideFineRange(AllLanes(), table, 0, bulk, batch);
  DecideFineRange(OneLane(), table, bulk, size, batch);
}

Settled SettleFine(const NormalTable& table, DoublePair sigma, double center, uint64_t leading,
                   uint64_t following) {
  const OneLane d;
  const auto y = EncloseOffset(d, {hn::Set(d, sigma.high), hn::Set(d, sigma.low)},
                               EncloseNormal(d, table, &leading, &following));
  const auto [nearest, margin] = RoundRest(d, hn::Set(d, center), y);
  if (!(hn::GetLane(margin) > 0)) return {0, 0};
  return {static_cast<int64_t>(hn::GetLane(y.high)) + static_cast<int64_t>(hn::GetLane(nearest)),
          hn::GetLane(margin)};
}

constinit const Lazy<Kernels> kernels;

}  // namespace

const Kernels& GetKernels() {
  return kernels.Get([] {
    const NormalTable& table = NormalTable::Get();
    return Kernels{&table, CoarseNormal(table), EncloseCoarsely, EncloseAtWidth, Enclose, DecideOne,
                   Decide, DecideNarrow,        DecideFine,      SettleFine};
  });
}

}  // namespace offcenter::internal::quantile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::quantile {

const Kernels& Kernels::Active() { return OFFCENTER_CHOOSE_KERNEL(GetKernels)(); }

}  // namespace offcenter::internal::quantile
#endif
