#include "offcenter/peikert/gadget/coset/digit_kernels.h"

#include <bit>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/core/double_pair.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/gadget/coset/digit_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::digit_kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;
using Words = hn::RebindToSigned<Reals>;
constexpr size_t kLanes = HWY_LANES(double);

// `room(i)` is 1/2 less the radius. Every comparison fails for NaN.
template <typename Offset, typename Room>
HWY_INLINE size_t Round(const RoundingBatch batch, const Offset& offset, const Room& room, uint16_t* open) {
  const Reals d;
  const auto rounder = hn::Set(d, kUnitMagic);
  const auto scale = hn::Set(d, batch.scale);
  const auto weight = hn::Set(d, batch.weight);
  size_t count = 0;
  for (size_t i = 0; i < batch.size; i += kLanes) {
    const auto top = hn::LoadU(d, batch.top + i);
    const auto t = batch.below == nullptr ? top : top + hn::LoadU(d, batch.below + i);
    const auto point = hn::MulAdd(t, scale, offset(i));
    auto draw = (point + rounder) - rounder;
    const auto decided = hn::Abs(point - draw) < room(i);
    if (HWY_UNLIKELY(!hn::AllTrue(d, decided))) {
      draw = hn::IfThenElseZero(decided, draw);
      uint8_t bits[8];
      hn::StoreMaskBits(d, hn::Not(decided), bits);
      for (unsigned left = bits[0]; left != 0; left &= left - 1)
        open[count++] = static_cast<uint16_t>(i + std::countr_zero(left));
    }
    hn::StoreU(draw, d, batch.draws + i);
    hn::StoreU(hn::NegMulAdd(draw, weight, top), d, batch.top + i);
  }
  return count;
}

size_t RoundCoarse(const RoundingBatch& batch, const float* y, uint16_t* open) {
  const auto room = hn::Set(Reals(), 0.5 - batch.radius);
  return Round(
      batch,
      [=](size_t i) HWY_ATTR { return hn::PromoteTo(Reals(), hn::LoadU(hn::Rebind<float, Reals>(), y + i)); },
      [&](size_t) HWY_ATTR { return room; }, open);
}

size_t RoundFine(const RoundingBatch& batch, const double* y, const double* radii, uint16_t* open) {
  const auto room = hn::Set(Reals(), 0.5 - batch.radius);
  return Round(
      batch, [=](size_t i) HWY_ATTR { return hn::LoadU(Reals(), y + i); },
      [&](size_t i) HWY_ATTR { return room - hn::LoadU(Reals(), radii + i); }, open);
}

// Two sums, since one would wait for itself. vectors(i) and one(i) give the values from i on.
template <typename Vectors, typename One>
HWY_INLINE double SumOfSquares(size_t size, const Vectors& vectors, const One& one) {
  auto even = hn::Zero(Reals());
  auto odd = even;
  size_t i = 0;
  for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
    const auto first = vectors(i);
    const auto second = vectors(i + kLanes);
    even = hn::MulAdd(first, first, even);
    odd = hn::MulAdd(second, second, odd);
  }
  double sum = i == 0 ? 0 : hn::GetLane(hn::SumOfLanes(Reals(), even + odd));
  for (; i < size; ++i) {
    const double value = one(i);
    sum += value * value;
  }
  return sum;
}

double Weigh(const int64_t* values, double weight, size_t size, double* sums) {
  const Reals d;
  const auto rounder = hn::Set(d, kUnitMagic);
  const auto weights = hn::Set(d, weight);
  const auto vectors = [&](size_t i) HWY_ATTR {
    const auto value =
        hn::BitCast(d, hn::LoadU(Words(), values + i) + hn::BitCast(Words(), rounder)) - rounder;
    hn::StoreU(hn::MulAdd(value, weights, hn::LoadU(d, sums + i)), d, sums + i);
    return value;
  };
  return SumOfSquares(size, vectors, [&](size_t i) HWY_ATTR {
    sums[i] += weight * static_cast<double>(values[i]);
    return static_cast<double>(values[i]);
  });
}

double Add(const double* values, size_t size, int64_t* sums, double scale, double* packed) {
  const Words di;
  const auto rounder = hn::Set(Reals(), kUnitMagic);
  const auto vectors = [&](size_t i) HWY_ATTR {
    const auto value = hn::LoadU(Reals(), values + i);
    const auto word = hn::BitCast(di, value + rounder) - hn::BitCast(di, rounder);
    hn::StoreU(hn::LoadU(di, sums + i) + word, di, sums + i);
    if (packed != nullptr)
      hn::StoreU(hn::MulAdd(hn::Set(Reals(), scale), hn::LoadU(Reals(), packed + i), value), Reals(),
                 packed + i);
    return value;
  };
  return SumOfSquares(size, vectors, [&](size_t i) HWY_ATTR {
    sums[i] += static_cast<int64_t>(values[i]);
    if (packed != nullptr) packed[i] = scale * packed[i] + values[i];
    return values[i];
  });
}

}  // namespace

const DigitKernels& GetKernels() {
  static constexpr DigitKernels kKernels{RoundCoarse, RoundFine, Weigh, Add};
  return kKernels;
}

}  // namespace offcenter::internal::digit_kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {
namespace digit_kernels {

const DigitKernels& Choose() { return OFFCENTER_CHOOSE_KERNEL(GetKernels)(); }

}  // namespace digit_kernels

const DigitKernels& DigitKernels::Active() { return digit_kernels::Choose(); }

}  // namespace offcenter::internal
#endif
