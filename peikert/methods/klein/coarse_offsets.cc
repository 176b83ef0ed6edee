#include "offcenter/peikert/methods/klein/coarse_offsets.h"

#include <limits>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/quantile/series_bound.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peikert/methods/klein/coarse_offsets.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::klein::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace series = dynamic::series;

using Floats = hn::ScalableTag<float>;
using V = hn::Vec<Floats>;

// Chebyshev interpolants, the highest power first: log₂(3/2 + x) for |x| ≤ 1/2, and -Φ⁻¹(2^-s²) at s = 19/8 +
// x for |x| ≤ 11/8.
constexpr float kLogarithm[] = {-0.0245685347F, 0.0439074798F, -0.07079686F, 0.141724736F,
                                -0.320613035F,  0.961820821F,  0.584962501F};
constexpr float kDeviation[] = {6.57672873e-05F, -0.00017532141F, 0.000162708665F, -0.000470837129F,
                                0.00190999191F,  -0.00562485026F, 0.0167615213F,   -0.053431485F,
                                1.36046919F,     2.05282243F};

HWY_INLINE V Splat(double value) { return hn::Set(Floats(), static_cast<float>(value)); }

template <size_t kCount>
HWY_INLINE V Horner(const float (&coefficients)[kCount], V x) {
  V sum = Splat(coefficients[0]);
  for (size_t i = 1; i < kCount; ++i) sum = hn::MulAdd(sum, x, Splat(coefficients[i]));
  return sum;
}

// log₂ min(p, 1 - p), from at most 16 significant ones of p's first 25 digits, or NaN below 2^-14.
HWY_INLINE V Logarithm(const uint32_t* leading) {
  const Floats d;
  const hn::RebindToSigned<Floats> di;
  const auto word = hn::BitCast(di, hn::LoadU(hn::RebindToUnsigned<Floats>(), leading));
  const V units = hn::ConvertTo(d, hn::ShiftRight<7>(word ^ hn::ShiftRight<31>(word)));
  const auto bits = hn::BitCast(di, units);
  const V mantissa = hn::BitCast(d, (bits & hn::Set(di, 0x7FFF00)) | hn::Set(di, 0x3F800080));
  const V exponent = hn::ConvertTo(d, hn::ShiftRight<23>(bits)) - Splat(127 + 25);
  return hn::IfThenElse(units >= Splat(0x1p11), exponent + Horner(kLogarithm, mantissa - Splat(1.5)),
                        Splat(std::numeric_limits<double>::quiet_NaN()));
}

// Within (16 + w⁴)·2^-19 of Φ⁻¹(p). It takes fewer than 2^20 values, and
// tests/peikert/methods/klein/offsets_test.cc checks each against both ends of its range of p. A tenth of the
// bound is to spare, for any way of fusing the operations.
HWY_INLINE V NormalQuantile(const uint32_t* leading, V logarithm) {
  const Floats d;
  const V upper_half = hn::BitCast(d, hn::LoadU(hn::RebindToUnsigned<Floats>(), leading));
  return hn::Xor(Horner(kDeviation, hn::Sqrt(hn::Neg(logarithm)) - Splat(2.375)),
                 hn::AndNot(upper_half, hn::SignBit(d)));
}

// The series' slope in w is at most σ. As |w| < 4, σ's own error and the four roundings of the middle's size
// add less than 2^-19·σ, and the radius has 2^-17·σ for that and for the caller's sum. The padding of the
// remainder covers the error of its w, which changes it by 0.1%, and the radius's own rounding.
HWY_INLINE void Offset(V sigma, V w, float* middle, float* radius) {
  const V inverse = Splat(1) / sigma;
  const V inverse2 = inverse * inverse;
  const V inverse3 = inverse2 * inverse;
  const V w2 = w * w;
  const V second = hn::MulAdd(w2, Splat(series::kSecondOfSquare), Splat(series::kSecond));
  const V factor = hn::MulAdd(second, inverse3, hn::MulAdd(inverse, Splat(series::kFirst), sigma));
  const V scale =
      hn::MulAdd(inverse3, inverse2 * Splat(series::kPaddedRemainderScale), sigma * Splat(0x1p-19 + 0x1p-21));
  static_assert(series::kRemainderOffset == 16);
  hn::Store(w * factor, Floats(), middle);
  hn::Store(hn::MulAdd(w2, w2, Splat(16)) * scale, Floats(), radius);
}

// Short loops overlap their iterations better than one long one.
void Enclose(const float* widths, const uint32_t* leading, size_t count, double* middles, double* radii) {
  constexpr size_t kPiece = 256;
  const Floats d;
  const hn::ScalableTag<double> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  HWY_ALIGN float middle[kPiece];
  HWY_ALIGN float radius[kPiece];
  for (size_t first = 0; first < count; first += kPiece) {
    const size_t size = HWY_MIN(kPiece, count - first);
    for (size_t i = 0; i < size; i += hn::Lanes(d)) hn::Store(Logarithm(leading + first + i), d, middle + i);
    for (size_t i = 0; i < size; i += hn::Lanes(d)) {
      hn::Store(NormalQuantile(leading + first + i, hn::Load(d, middle + i)), d, middle + i);
    }
    for (size_t i = 0; i < size; i += hn::Lanes(d)) {
      Offset(hn::LoadU(d, widths + first + i), hn::Load(d, middle + i), middle + i, radius + i);
    }
    for (size_t i = 0; i < size; i += hn::Lanes(wide)) {
      hn::StoreU(hn::PromoteTo(wide, hn::Load(narrow, middle + i)), wide, middles + first + i);
      hn::StoreU(hn::PromoteTo(wide, hn::Load(narrow, radius + i)), wide, radii + first + i);
    }
  }
}

HWY_INLINE void Interleave(const uint32_t* HWY_RESTRICT rows, size_t stride, size_t lanes, size_t count,
                           uint32_t* HWY_RESTRICT out) {
  for (size_t i = 0; i < count; ++i) {
    for (size_t lane = 0; lane < lanes; ++lane) out[i * lanes + lane] = rows[lane * stride + i];
  }
}

// The compiler turns the loop into shuffles where it knows the number of lanes.
void Transpose(const uint32_t* rows, size_t stride, size_t lanes, size_t count, uint32_t* out) {
  constexpr size_t kUsual = hn::MaxLanes(hn::ScalableTag<double>());
  if (lanes == 1) return Interleave(rows, stride, 1, count, out);
  if (lanes == kUsual) return Interleave(rows, stride, kUsual, count, out);
  Interleave(rows, stride, lanes, count, out);
}

}  // namespace

CoarseKernels GetCoarseKernels() { return {Enclose, Transpose}; }

}  // namespace offcenter::internal::klein::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offcenter::internal::klein {

CoarseKernels CoarseKernels::Active() { return OFFCENTER_CHOOSE_KERNEL(GetCoarseKernels)(); }

}  // namespace offcenter::internal::klein
#endif
