#include "offcenter/sampler/quantile/fine_step.h"

#include <cmath>

#include "offcenter/sampler/core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/quantile/fine_step.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/quantile/fine_arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dynamic::HWY_NAMESPACE {
namespace {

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
  const Pair<D> a = {Lookup(d, table.a.data(), index), Lookup(d, table.a_low.data(), index)};
  const Pair<D> slope = {Lookup(d, table.slope.data(), index), Lookup(d, table.slope_low.data(), index)};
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

// Two short loops overlap their iterations better than one long one.
template <class D>
HWY_INLINE void DecideRange(D d, const NormalTable& table, size_t begin, size_t end, FineBatch& batch) {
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
    const auto sum = hn::LoadU(d, &batch.center[i]) + y.low;
    const auto rounder = hn::Set(d, 0x1.8p52);
    const auto nearest = (sum + rounder) - rounder;
    const auto inside =
        hn::Abs(sum - nearest) + (y.radius + hn::Set(d, batch.center_radius)) < hn::Set(d, 0.5);
    store(y, i);
    hn::StoreU(hn::IfThenElse(inside, nearest, hn::Set(d, NAN)), d, &batch.nearest[i]);
  }
}

void DecideFine(const NormalTable& table, size_t size, FineBatch& batch) {
  const size_t bulk = size - size % hn::Lanes(Lanes());
  DecideRange(Lanes(), table, 0, bulk, batch);
  DecideRange(OneLane(), table, bulk, size, batch);
}

std::optional<FineInterval> EncloseOne(const NormalTable& table, DoublePair sigma, uint64_t leading,
                                       uint64_t following) {
  const OneLane d;
  const auto y = EncloseOffset(d, {hn::Set(d, sigma.high), hn::Set(d, sigma.low)},
                               EncloseNormal(d, table, &leading, &following));
  if (std::isnan(hn::GetLane(y.radius))) return std::nullopt;
  return FineInterval{static_cast<int64_t>(hn::GetLane(y.high)), hn::GetLane(y.low), hn::GetLane(y.radius)};
}

}  // namespace
}  // namespace offcenter::internal::dynamic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::dynamic {

FineBatch::Kernel FineBatch::ActiveKernel() { return OFFCENTER_CHOOSE_KERNEL(DecideFine); }

std::optional<FineInterval> FineInterval::Enclose(const NormalTable& table, DoublePair sigma,
                                                  uint32_t leading, uint64_t following) {
  return OFFCENTER_CHOOSE_KERNEL(EncloseOne)(table, sigma, leading, following);
}

std::optional<int64_t> FineInterval::Decide(double center) const {
  const double sum = center + rest;
  const double nearest = (sum + 0x1.8p52) - 0x1.8p52;
  if (std::fabs(sum - nearest) + radius >= 0.5) return std::nullopt;
  return whole + static_cast<int64_t>(nearest);
}

}  // namespace offcenter::internal::dynamic
#endif
