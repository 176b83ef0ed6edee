#include "offcenter/ring/residue_kernels.h"

#include <algorithm>
#include <cmath>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/core/double_pair.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ring/residue_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::residue_kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;
using Signed = hn::RebindToSigned<Reals>;
using Unsigned = hn::RebindToUnsigned<Reals>;
using Integers = hn::Vec<Signed>;
constexpr size_t kLanes = HWY_LANES(double);

enum class Finish { kReduce, kCenter, kAdd };

// Integers mod 2^64, and their doubles within 10 parts in 2^53.
struct Near {
  Integers low;
  hn::Vec<Reals> whole;
};

HWY_INLINE Integers Wrapped(Integers a, Integers b, Integers c, Integers d) {
  const Unsigned du;
  return hn::BitCast(Signed(),
                     hn::BitCast(du, a) * hn::BitCast(du, b) - hn::BitCast(du, c) * hn::BitCast(du, d));
}

HWY_INLINE Integers Lift(Integers x, Integers q) { return x + (q & hn::BroadcastSignBit(x)); }

// The quotient of factor·x by q is within 18 parts in 2^53, in any rounding mode. Below 2^47 its nearest
// integer is then within 0.8 of the true one, and leaves a rest that the low words give. one(i) makes the
// others' residues.
template <Finish kFinish, typename Load, typename One>
HWY_INLINE void Each(const Modulus modulus, uint64_t factor, std::span<int64_t> out, bool has_lanes,
                     const Load& load, const One& one) {
  const Reals d;
  const Signed di;
  const auto q = hn::Set(di, modulus.q());
  const auto half = hn::Set(di, modulus.q() / 2);
  const auto factors = hn::Set(di, static_cast<int64_t>(factor));
  const auto ratio = hn::Set(d, static_cast<double>(factor) / static_cast<double>(modulus.q()));
  const auto rounder = hn::Set(d, kUnitMagic);
  for (size_t i = 0; i < out.size();) {
    for (; kLanes > 1 && has_lanes && i + kLanes <= out.size(); i += kLanes) {
      const Near x = load(i);
      const auto quotient = x.whole * ratio;
      if (HWY_UNLIKELY(!hn::AllTrue(d, hn::Abs(quotient) < hn::Set(d, 0x1p47)))) break;
      const Integers whole = hn::BitCast(di, hn::Round(quotient) + rounder) - hn::BitCast(di, rounder);
      Integers rest = Lift(Wrapped(x.low, kFinish == Finish::kAdd ? factors : hn::Set(di, 1), whole, q), q);
      if (kFinish == Finish::kCenter) rest = rest - hn::IfThenElseZero(rest > half, q);
      if (kFinish == Finish::kAdd) rest = Lift(rest - q + hn::LoadU(di, &out[i]), q);
      hn::StoreU(rest, di, &out[i]);
    }
    for (const size_t end = std::min(i + 64, out.size()); i < end; ++i) {
      const int64_t rest = one(i);
      out[i] = kFinish == Finish::kAdd      ? modulus.Add(out[i], rest)
               : kFinish == Finish::kCenter ? modulus.Centered(rest)
                                            : rest;
    }
  }
}

template <Finish kFinish>
HWY_INLINE void EachOfWords(const Modulus modulus, Modulus::Factor factor, Words values,
                            std::span<int64_t> out) {
  const auto* words = reinterpret_cast<const int64_t*>(values.data);
  if (values.width == 1) {
    const auto load = [=](size_t i) HWY_ATTR {
      const Integers low = hn::LoadU(Signed(), words + i);
      return Near{low, hn::ConvertTo(Reals(), low)};
    };
    return Each<kFinish>(modulus, factor.value, out, true, load, [=](size_t i) HWY_ATTR {
      return kFinish == Finish::kAdd ? modulus.Times(words[i], factor) : modulus.Reduce(words[i]);
    });
  }
  // With the low word taken as signed, the sum is at least as large as it, and half as large as the other
  // term.
  const auto load = [=](size_t i) HWY_ATTR {
    const Reals d;
    Integers low;
    Integers high;
    hn::LoadInterleaved2(Signed(), words + 2 * i, low, high);
    const auto lower = hn::ConvertTo(d, low);
    const auto upper = hn::ConvertTo(d, high) + hn::IfThenElseZero(lower < hn::Zero(d), hn::Set(d, 1.0));
    return Near{low, hn::MulAdd(upper, hn::Set(d, 0x1p64), lower)};
  };
  Each<kFinish>(modulus, factor.value, out, values.width == 2, load, [=](size_t i) HWY_ATTR {
    const int64_t residue = modulus.Reduce(std::span(values.data + i * values.width, values.width));
    return kFinish == Finish::kAdd ? modulus.Times(residue, factor) : residue;
  });
}

template <Finish kFinish>
void Reduce(const Modulus& modulus, Words values, std::span<int64_t> out) {
  EachOfWords<kFinish>(modulus, {1, 0, 0}, values, out);
}

void AddTimes(const Modulus& modulus, Modulus::Factor factor, Words values, std::span<int64_t> sums) {
  EachOfWords<Finish::kAdd>(modulus, factor, values, sums);
}

void AddDoubles(const Modulus& given, Modulus::Factor factor, const double* values, std::span<int64_t> sums) {
  const auto load = [=](size_t i) HWY_ATTR {
    const auto whole = hn::LoadU(Reals(), values + i);
    return Near{hn::ConvertTo(Signed(), whole), whole};
  };
  Each<Finish::kAdd>(given, factor.value, sums, true, load, [=, modulus = given](size_t i) HWY_ATTR {
    return modulus.Times(static_cast<int64_t>(values[i]), factor);
  });
}

void Subtract(const Modulus& modulus, const int64_t* a, const int64_t* b, std::span<int64_t> out) {
  const Signed di;
  const auto q = hn::Set(di, modulus.q());
  size_t i = 0;
  for (; i + kLanes <= out.size(); i += kLanes)
    hn::StoreU(Lift(hn::LoadU(di, a + i) - hn::LoadU(di, b + i), q), di, &out[i]);
  for (; i < out.size(); ++i) out[i] = modulus.Subtract(a[i], b[i]);
}

ResidueKernels::Sizes Measure(std::span<const int64_t> values) {
  constexpr size_t kSums = 16;
  const Reals d;
  hn::Vec<Reals> squares[kSums / kLanes];
  hn::Vec<Reals> largest[kSums / kLanes];
  for (size_t j = 0; j < kSums / kLanes; ++j) squares[j] = largest[j] = hn::Zero(d);
  size_t i = 0;
  for (; i + kSums <= values.size(); i += kSums) {
    for (size_t j = 0; j < kSums / kLanes; ++j) {
      const auto value = hn::ConvertTo(d, hn::LoadU(Signed(), &values[i + j * kLanes]));
      largest[j] = hn::Max(largest[j], hn::Abs(value));
      squares[j] = squares[j] + value * value;
    }
  }
  ResidueKernels::Sizes sizes = {0, 0};
  double sums[kSums];
  for (size_t j = 0; j < kSums / kLanes; ++j) {
    hn::StoreU(squares[j], d, sums + j * kLanes);
    sizes.largest = std::max(sizes.largest, hn::GetLane(hn::MaxOfLanes(d, largest[j])));
  }
  for (const double sum : sums) sizes.squares += sum;
  for (; i < values.size(); ++i) {
    const auto value = static_cast<double>(values[i]);
    sizes = {std::max(sizes.largest, std::abs(value)), sizes.squares + value * value};
  }
  return sizes;
}

}  // namespace

const ResidueKernels& GetKernels() {
  static constexpr ResidueKernels kKernels{
      Reduce<Finish::kReduce>, Reduce<Finish::kCenter>, AddTimes, AddDoubles, Subtract, Measure};
  return kKernels;
}

}  // namespace offcenter::internal::residue_kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal {
namespace residue_kernels {

const ResidueKernels& Choose() { return OFFCENTER_CHOOSE_KERNEL(GetKernels)(); }

}  // namespace residue_kernels

const ResidueKernels& ResidueKernels::Active() { return residue_kernels::Choose(); }

}  // namespace offcenter::internal
#endif
