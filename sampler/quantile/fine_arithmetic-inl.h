// The two series in pairs of doubles. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_QUANTILE_FINE_ARITHMETIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_QUANTILE_FINE_ARITHMETIC_INL_H_
#undef OFFCENTER_QUANTILE_FINE_ARITHMETIC_INL_H_
#else
#define OFFCENTER_QUANTILE_FINE_ARITHMETIC_INL_H_
#endif

#include <array>

#include "offcenter/sampler/quantile/series_arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::quantile::HWY_NAMESPACE {

using internal::HWY_NAMESPACE::ExactProduct;
using internal::HWY_NAMESPACE::ExactSum;
using internal::HWY_NAMESPACE::Pair;

inline constexpr int kDegree = 11;

// Entry [k][i] is the coefficient of a^i in P_k(a)/k!, rounded once: the integers stay below 2^53.
inline constexpr auto kCoefficients = [] {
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

// The number high + low lies within `radius`.
template <class D>
struct Enclosure {
  hn::Vec<D> high;
  hn::Vec<D> low;
  hn::Vec<D> radius;
};

// Encloses a(n), from a node's entries and distance = node - n. By the facts in normal_table.h:
//
//   the terms past kDegree          2.91/58.5^12                                  < 2^-68.9
//   the range of n, and the table   2^-64·g, with g < 2^-13; 2^-72; 2^-68·|u|     < 2^-71
//   the term k = 2, a·u²/2          12 roundings, with those of u and the sums    6a·u²·2^-53
//   the term k = 3, (1 + 2a²)·u³/6  at most 80 roundings on any path              14(1 + 2a²)·|u|³·2^-53
//   the terms k ≥ 4, below 2^-21.9  likewise                                      < 2^-68.5
//
// The radius is over twice their sum. proofs/samplers/pairs.py counts the roundings.
template <class D>
HWY_INLINE Enclosure<D> EncloseDeviation(D d, Pair<D> a, Pair<D> slope, Pair<D> distance) {
  Pair<D> u = ExactProduct(d, distance.high, slope.high);
  u.low = u.low + hn::MulAdd(distance.high, slope.low, distance.low * slope.high);
  const auto step = u.high + u.low;
  const auto third = hn::MulAdd(a.high * a.high, hn::Set(d, 28.0), hn::Set(d, 14.0)) * hn::Abs(step);
  const auto radius = hn::MulAdd(hn::MulAdd(a.high, hn::Set(d, 6.0), third),
                                 step * step * hn::Set(d, 0x1p-52), hn::Set(d, 0x1p-66));
  const Pair<D> linear = ExactSum(d, a.high, u.high);
  const Pair<D> sum = ExactSum(d, linear.high, (linear.low + a.low + u.low) + HigherTerms(d, a.high, step));
  return {sum.high, sum.low, radius};
}

// Encloses y, with an integer as its high part.
template <class D>
HWY_INLINE Enclosure<D> EncloseOffset(D d, Pair<D> sigma, const Enclosure<D>& w) {
  // |rest| < 2 + 2^-49·σ, so the roundings here and in deciding, with the center's, add up to less than
  // 2^-47 + 2^-96·σ. EncloseDeviation's radius has the second term to spare. A smaller σ only overstates
  // terms that are far below 2^-47, and keeps its powers from underflowing.
  const auto [correction, radius] = SumSeries(d, hn::Min(sigma.high, hn::Set(d, 0x1p64)), w.high, hn::Zero(d),
                                              hn::MulAdd(sigma.high, w.radius, hn::Set(d, 0x1p-47)));
  const Pair<D> product = ExactProduct(d, sigma.high, w.high);
  const auto whole = hn::Trunc(product.high);
  const auto rest = hn::MulAdd(w.high, correction, product.high - whole) +
                    hn::MulAdd(sigma.low, w.high, hn::MulAdd(sigma.high, w.low, product.low));
  return {whole, rest, radius};
}

// The draw is y.high + nearest, for every center less than `margin` from the given one.
template <class D>
struct RoundedRest {
  hn::Vec<D> nearest;
  hn::Vec<D> margin;
};

template <class D>
HWY_INLINE RoundedRest<D> RoundRest(D d, hn::Vec<D> center, const Enclosure<D>& y) {
  const auto sum = center + y.low;
  const auto nearest = (sum + hn::Set(d, kUnitMagic)) - hn::Set(d, kUnitMagic);
  return {nearest, (hn::Set(d, 0.5) - hn::Abs(sum - nearest)) - y.radius};
}

}  // namespace offcenter::internal::quantile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
