#include "offcenter/sampler/quantile/series_step.h"

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/core/fork.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/quantile/series_step.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/quantile/series_arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dynamic::HWY_NAMESPACE {
namespace {

// What the first of three short loops leaves for the second. They overlap their iterations better than one
// long loop would, and the table's addresses are ready long before it is read.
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
    internal::HWY_NAMESPACE::AssemblePairs(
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
                                hn::Abs(center) <= hn::Set(d, SeriesKernels::kGreatestCenter));
  const hn::RebindToUnsigned<D> du;
  const auto value = hn::BitCast(du, whole) + hn::BitCast(du, nearest) -
                     hn::ShiftLeft<1>(hn::BitCast(du, hn::Set(d, kRounder)));
  return hn::IfThenElse(hn::RebindMask(di, hn::And(inside, in_range)), hn::BitCast(di, value),
                        hn::Set(di, SeriesKernels::kOpen));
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
    if (HWY_LIKELY(hn::AllFalse(di, value == hn::Set(di, SeriesKernels::kOpen)))) continue;
    for (size_t j = i; j < i + hn::Lanes(d); ++j) {
      open[count] = static_cast<uint32_t>(j);
      count += out[j] == SeriesKernels::kOpen ? 1 : 0;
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
  const size_t bulk = batch.size - batch.size % hn::Lanes(Lanes());
  const size_t count = DecideRange(Lanes(), table, batch, 0, bulk, out, open);
  return count + DecideRange(OneLane(), table, batch, bulk, batch.size, out, open + count);
}

void Enclose(const NormalTable& table, const SeriesBatch& batch, double* y, double* radius) {
  const size_t bulk = batch.size - batch.size % hn::Lanes(Lanes());
  EncloseRange(Lanes(), table, batch, 0, bulk, y, radius);
  EncloseRange(OneLane(), table, batch, bulk, batch.size, y, radius);
}

constinit const Lazy<SeriesKernels> kernels;

}  // namespace

const SeriesKernels& GetSeriesKernels() {
  return kernels.Get([] { return SeriesKernels{&NormalTable::Get(), DecideOne, Decide, Enclose}; });
}

}  // namespace offcenter::internal::dynamic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::dynamic {

const SeriesKernels& SeriesKernels::Active() { return OFFCENTER_CHOOSE_KERNEL(GetSeriesKernels)(); }

}  // namespace offcenter::internal::dynamic
#endif
