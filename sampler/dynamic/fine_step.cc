#include "offcenter/sampler/dynamic/fine_step.h"

#include <array>
#include <cmath>

#include "offcenter/sampler/core/dispatch.h"
#include "offcenter/sampler/dynamic/series_bound.h"

// This file includes itself once for each target.
#ifndef HWY_TARGET_INCLUDE
namespace offcenter::internal::dynamic {
namespace {

constexpr int kDegree = 11;

// Entry [k][i] is the coefficient of a^i in P_k(a)/k!, rounded once: the integers stay below 2^53.
constexpr auto kCoefficients = [] {
  std::array<std::array<double, kDegree + 2>, kDegree + 1> rows{};
  rows[1][0] = 1;
  for (int k = 1; k < kDegree; ++k) {
    for (int i = 0; i <= k; ++i) {
      rows[k + 1][i] = (i + 1) * rows[k][i + 1] + (i > 0 ? k * rows[k][i - 1] : 0);
    }
  }
  double factorial = 1;
  for (int k = 1; k <= kDegree; ++k) {
    factorial *= k;
    for (double& coefficient : rows[k]) coefficient /= factorial;
  }
  return rows;
}();

}  // namespace
}  // namespace offcenter::internal::dynamic
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/dynamic/fine_step.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "offcenter/sampler/dynamic/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dynamic::HWY_NAMESPACE {
namespace {

template <class D>
struct Pair {
  hn::Vec<D> high;
  hn::Vec<D> low;
};

// As in double_pair.h.
template <class D>
HWY_INLINE Pair<D> Sum(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
  const auto sum = a + b;
  const auto b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

template <class D>
HWY_INLINE Pair<D> Product([[maybe_unused]] D d, hn::Vec<D> a, hn::Vec<D> b) {
  const auto product = a * b;
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || !HWY_NATIVE_FMA
  const auto halves = [&](hn::Vec<D> x) HWY_ATTR {
    const auto scaled = x * hn::Set(d, 0x1p27 + 1);
    const auto high = scaled - (scaled - x);
    return Pair<D>{high, x - high};
  };
  const auto [a1, a0] = halves(a);
  const auto [b1, b0] = halves(b);
  return {product, a1 * b1 - product + a1 * b0 + a0 * b1 + a0 * b0};
#else
  return {product, hn::MulSub(a, b, product)};
#endif
}

// Exactly, for integers below 2^52.
template <class D, class Integers>
HWY_INLINE hn::Vec<D> ToDouble(D d, Integers integers) {
  const auto bias = hn::Set(d, 0x1p52);
  return hn::Or(hn::BitCast(d, integers), bias) - bias;
}

// The terms k = 2 to kDegree of the series in normal_table.h. P_k has the parity of k - 1.
template <class D>
HWY_INLINE hn::Vec<D> HigherTerms(D d, hn::Vec<D> a, hn::Vec<D> u) {
  const auto a2 = a * a;
  auto sum = hn::Zero(d);
#pragma GCC unroll 16
  for (int k = kDegree; k >= 2; --k) {
    auto coefficient = hn::Set(d, kCoefficients[k][k - 1]);
#pragma GCC unroll 8
    for (int i = k - 3; i >= 0; i -= 2)
      coefficient = hn::MulAdd(coefficient, a2, hn::Set(d, kCoefficients[k][i]));
    sum = hn::MulAdd(sum, u, k % 2 == 0 ? coefficient * a : coefficient);
  }
  return sum * (u * u);
}

// Encloses a(n), for every n from whole + fraction·2^-64 to 2^-64 above. By the facts in normal_table.h:
//
//   the terms past kDegree              2.91/58.5^12                                      < 2^-68.9
//   the range of n, and the table       2^-64·g, with g < 2^-13; 2^-72; 2^-68·|u|         < 2^-71
//   the term k = 2, a·u²/2              12 roundings, with those of u and of the sums     6a·u²·2^-53
//   the term k = 3, (1 + 2a²)·u³/6      at most 80 roundings on any path                  14(1 +
//   2a²)·|u|³·2^-53 the terms k ≥ 4, below 2^-21.9      likewise                                          <
//   2^-68.5
//
// The radius is over twice their sum.
template <class D>
HWY_INLINE Pair<D> Deviation(D d, const NormalTable& table, hn::Vec<D> n,
                             hn::Vec<hn::RebindToUnsigned<D>> fraction, hn::Vec<D>& radius) {
  const hn::RebindToUnsigned<D> du;
  const auto [node, index] = FindSegment(d, n);
  const auto a = Lookup(d, table.a.data(), index);
  const auto slope = Lookup(d, table.slope.data(), index);
  // Both parts of node - n are exact: the first is a multiple of 2^-28 of at most 2^24.
  const auto distance = (node - n) - ToDouble(d, hn::ShiftRight<36>(fraction)) * hn::Set(d, 0x1p-28);
  const auto distance_low =
      ToDouble(d, fraction & hn::Set(du, (uint64_t{1} << 36) - 1)) * hn::Set(d, -0x1p-64);
  Pair<D> u = Product(d, distance, slope);
  u.low = u.low + hn::MulAdd(distance, Lookup(d, table.slope_low.data(), index), distance_low * slope);
  const auto step = u.high + u.low;
  const auto third = hn::MulAdd(a * a, hn::Set(d, 28.0), hn::Set(d, 14.0)) * hn::Abs(step);
  radius = hn::MulAdd(hn::MulAdd(a, hn::Set(d, 6.0), third), step * step * hn::Set(d, 0x1p-52),
                      hn::Set(d, 0x1p-66));
  const Pair<D> sum = Sum(d, a, u.high);
  return Sum(d, sum.high, (sum.low + Lookup(d, table.a_low.data(), index) + u.low) + HigherTerms(d, a, step));
}

// The number high + low lies within `radius`.
template <class D>
struct Enclosure {
  hn::Vec<D> high;
  hn::Vec<D> low;
  hn::Vec<D> radius;
};

// Encloses w = Φ⁻¹(p). It is NaN if p is beyond the table.
template <class D>
HWY_INLINE Enclosure<D> EncloseNormal(D d, const NormalTable& table, const uint64_t* leading,
                                      const uint64_t* following) {
  const hn::RebindToUnsigned<D> du;
  const auto upper_half = hn::ShiftRight<31>(hn::LoadU(du, leading));
  const auto flip = hn::Zero(du) - upper_half;
  const auto n = ToDouble(d, (hn::LoadU(du, leading) ^ flip) & hn::Set(du, UINT32_MAX));
  hn::Vec<D> radius;
  const Pair<D> a = Deviation(d, table, hn::Max(n, hn::Set(d, 1.0)), hn::LoadU(du, following) ^ flip, radius);
  const auto sign = hn::BitCast(d, hn::ShiftLeft<63>(upper_half ^ hn::Set(du, 1)));
  return {hn::Xor(a.high, sign), hn::Xor(a.low, sign), radius};
}

// Encloses y, with an integer as its high part.
template <class D>
HWY_INLINE Enclosure<D> EncloseOffset(D d, Pair<D> sigma, const Enclosure<D>& w) {
  // A larger inverse only overstates terms that are far below 2^-47, and keeps its powers from underflowing.
  const auto inverse = hn::Set(d, 1.0) / hn::Min(sigma.high, hn::Set(d, 0x1p64));
  const auto inverse2 = inverse * inverse;
  const auto w2 = w.high * w.high;
  const auto second = hn::MulAdd(w2, hn::Set(d, series::kSecondOfSquare), hn::Set(d, series::kSecond));
  const auto correction = inverse * hn::MulAdd(inverse2, second, hn::Set(d, series::kFirst));
  const auto remainder =
      hn::MulAdd(w2, w2, hn::Set(d, series::kRemainderOffset)) * hn::Set(d, series::kPaddedRemainderScale);

  const Pair<D> product = Product(d, sigma.high, w.high);
  const auto whole = hn::Trunc(product.high);
  const auto rest = hn::MulAdd(w.high, correction, product.high - whole) +
                    hn::MulAdd(sigma.low, w.high, hn::MulAdd(sigma.high, w.low, product.low));
  // |rest| < 2 + 2^-49·σ, so the roundings here and in deciding, with the center's, add up to less than
  // 2^-47 + 2^-96·σ. Deviation's radius has the second term to spare.
  const auto radius = hn::MulAdd(sigma.high, w.radius,
                                 hn::MulAdd(remainder, inverse2 * inverse2 * inverse, hn::Set(d, 0x1p-47)));
  return {whole, rest, radius};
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
