#include "offcenter/sampler/quantile/narrow_step.h"

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/quantile/sum_step.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/quantile/narrow_step.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/quantile/narrow_arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dynamic::HWY_NAMESPACE {
namespace {

template <class D, class Draws>
HWY_INLINE Draws DecideLanes(D d, double least_sigma, hn::Vec<D> sigma, hn::Vec<D> center,
                             double center_radius, const uint8_t* leading, Draws otherwise) {
  const hn::RebindToSigned<D> di;
  const auto one = hn::Set(d, 1.0);
  const auto in_range = hn::And(hn::And(sigma >= hn::Set(d, least_sigma), sigma < one),
                                hn::Abs(center) <= hn::Set(d, SeriesKernels::kGreatestCenter));
  if (hn::AllFalse(d, in_range)) return otherwise;
  sigma = hn::IfThenElse(in_range, sigma, one);
  center = hn::IfThenElseZero(in_range, center);
  const auto rounder = hn::Set(d, 0x1.8p52);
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
HWY_INLINE void DecideRange(D d, double least_sigma, const SeriesBatch batch, size_t begin, size_t end,
                            int64_t* out) {
  const hn::RebindToSigned<D> di;
  for (size_t i = begin; i < end; i += hn::Lanes(d)) {
    const auto sigma = hn::LoadU(d, batch.widths + i) * hn::Set(d, batch.scale);
    hn::StoreU(DecideLanes(d, least_sigma, sigma, hn::LoadU(d, batch.centers + i), batch.center_radius,
                           batch.leading + 4 * i, hn::LoadU(di, out + i)),
               di, out + i);
  }
}

void Decide(double least_sigma, const SeriesBatch& batch, int64_t* out) {
  const size_t bulk = batch.size - batch.size % hn::Lanes(Lanes());
  DecideRange(Lanes(), least_sigma, batch, 0, bulk, out);
  DecideRange(OneLane(), least_sigma, batch, bulk, batch.size, out);
}

}  // namespace
}  // namespace offcenter::internal::dynamic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::dynamic {

void DecideNarrow(double least_sigma, const SeriesBatch& batch, int64_t* out) {
  OFFCENTER_CHOOSE_KERNEL(Decide)(least_sigma, batch, out);
}

}  // namespace offcenter::internal::dynamic
#endif
