// The arithmetic of fine_step.cc, for each draw. Internal; compiled once for each Highway target.
#if defined(OFFCENTER_DYNAMIC_FINE_ARITHMETIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFCENTER_DYNAMIC_FINE_ARITHMETIC_INL_H_
#undef OFFCENTER_DYNAMIC_FINE_ARITHMETIC_INL_H_
#else
#define OFFCENTER_DYNAMIC_FINE_ARITHMETIC_INL_H_
#endif

#include <array>

#include "offcenter/sampler/quantile/lanes-inl.h"
#include "offcenter/sampler/quantile/series_bound.h"

HWY_BEFORE_NAMESPACE();
namespace offcenter::internal::dynamic::HWY_NAMESPACE {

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
  Pair<D> u = Product(d, distance.high, slope.high);
  u.low = u.low + hn::MulAdd(distance.high, slope.low, distance.low * slope.high);
  const auto step = u.high + u.low;
  const auto third = hn::MulAdd(a.high * a.high, hn::Set(d, 28.0), hn::Set(d, 14.0)) * hn::Abs(step);
  const auto radius = hn::MulAdd(hn::MulAdd(a.high, hn::Set(d, 6.0), third),
                                 step * step * hn::Set(d, 0x1p-52), hn::Set(d, 0x1p-66));
  const Pair<D> linear = Sum(d, a.high, u.high);
  const Pair<D> sum = Sum(d, linear.high, (linear.low + a.low + u.low) + HigherTerms(d, a.high, step));
  return {sum.high, sum.low, radius};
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
  // 2^-47 + 2^-96·σ. EncloseDeviation's radius has the second term to spare.
  const auto radius = hn::MulAdd(sigma.high, w.radius,
                                 hn::MulAdd(remainder, inverse2 * inverse2 * inverse, hn::Set(d, 0x1p-47)));
  return {whole, rest, radius};
}

}  // namespace offcenter::internal::dynamic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
