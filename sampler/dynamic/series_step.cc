#include "offcenter/sampler/dynamic/series_step.h"

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/dynamic/series_bound.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/dynamic/series_step.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/dynamic/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dynamic::HWY_NAMESPACE {
namespace {

template <class D>
struct Interval {
  hn::Vec<D> middle;
  hn::Vec<D> radius;
};

// Encloses w = Φ⁻¹(p) for every p with these leading digits.
//
// n is within 1/2 of the true one, in the same segment, which moves a by at most (65/128)·g. The polynomial
// is off by kQuarticError. As much again covers all the rounding in this file: the table, σ, c, and a few
// dozen operations, fused or not, each move c + y by less than 2^-48·σ.
template <class D>
HWY_INLINE Interval<D> EncloseNormal(D d, const NormalTable& table, const uint8_t* leading) {
  const auto from_half = FromHalf(d, leading);
  const auto n = hn::Set(d, 0x1p31) - hn::Abs(from_half);
  const auto [node, index] = FindSegment(d, n);
  const auto a = Lookup(d, table.a.data(), index);
  const auto slope = Lookup(d, table.slope.data(), index);

  const auto u = (node - n) * slope;
  const auto a2 = a * a;
  const auto u2 = u * u;
  const auto third = hn::MulAdd(a2, hn::Set(d, 2.0 / 6), hn::Set(d, 1.0 / 6));
  const auto fourth_over_a = hn::MulAdd(a2, hn::Set(d, 6.0 / 24), hn::Set(d, 7.0 / 24));
  const auto higher = hn::MulAdd(a, hn::MulAdd(fourth_over_a, u2, hn::Set(d, 0.5)), third * u);
  const auto deviation = hn::MulAdd(higher, u2, a + u);
  return {hn::Xor(deviation, hn::And(from_half, hn::SignBit(d))),
          hn::MulAdd(slope, hn::Set(d, 0.51), hn::Set(d, 2 * series::kQuarticError))};
}

// Encloses y, if σ ≥ 1.
template <class D>
HWY_INLINE Interval<D> EncloseOffset(D d, hn::Vec<D> sigma, const Interval<D>& w) {
  const auto inverse = hn::Set(d, 1.0) / sigma;
  const auto inverse2 = inverse * inverse;
  const auto inverse3 = inverse2 * inverse;
  const auto w2 = w.middle * w.middle;
  const auto second = hn::MulAdd(w2, hn::Set(d, series::kSecondOfSquare), hn::Set(d, series::kSecond));
  const auto factor = hn::MulAdd(second, inverse3, hn::MulAdd(inverse, hn::Set(d, series::kFirst), sigma));
  const auto remainder = hn::MulAdd(w2, w2, hn::Set(d, series::kRemainderOffset));
  const auto scale = inverse3 * (inverse2 * hn::Set(d, series::kPaddedRemainderScale));
  return {w.middle * factor, hn::MulAdd(remainder, scale, sigma * w.radius)};
}

// The integer nearest to c + y, or kOpen. `room` is 1/2 less the radius of c. Every comparison fails for NaN.
template <class D>
HWY_INLINE auto RoundOrOpen(D d, hn::Vec<D> sigma, hn::Vec<D> center, double room, const Interval<D>& w) {
  const hn::RebindToSigned<D> di;
  const Interval<D> y = EncloseOffset(d, sigma, w);
  // Adding this rounds a number below 2^51 to an integer, which is left in the low bits.
  const auto rounder = hn::Set(d, 0x1.8p52);
  const auto whole = center + rounder;
  const auto rest = (center - (whole - rounder)) + y.middle;
  const auto nearest = rest + rounder;
  const auto inside = hn::Abs(rest - (nearest - rounder)) + y.radius < hn::Set(d, room);
  const auto in_range = hn::And(sigma >= hn::Set(d, series::kLeastSigma),
                                hn::Abs(center) <= hn::Set(d, SeriesKernels::kGreatestCenter));
  const hn::RebindToUnsigned<D> du;
  const auto value =
      hn::BitCast(du, whole) + hn::BitCast(du, nearest) - hn::ShiftLeft<1>(hn::BitCast(du, rounder));
  return hn::IfThenElse(hn::RebindMask(di, hn::And(inside, in_range)), hn::BitCast(di, value),
                        hn::Set(di, SeriesKernels::kOpen));
}

// Two short loops overlap their iterations better than one long one.
template <class D>
HWY_INLINE size_t DecideRange(D d, const NormalTable& table, const SeriesBatch batch, size_t begin,
                              size_t end, int64_t* out, uint32_t* open) {
  const hn::RebindToSigned<D> di;
  HWY_ALIGN double middles[SeriesBatch::kMaxSize];
  HWY_ALIGN double radii[SeriesBatch::kMaxSize];
  for (size_t i = begin; i < end; i += hn::Lanes(d)) {
    const Interval<D> w = EncloseNormal(d, table, batch.leading + 4 * i);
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
