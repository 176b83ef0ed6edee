// Proves the two bounds of sampler/quantile/series_bound.h over their whole ranges, in ball arithmetic.
//
// The remainder. By symmetry let w ≤ 0. Put h = 1/σ², x = y/σ and c_k = B_2k(1/2)/(2k)!. The midpoint form of
// the Euler-Maclaurin formula, with Cauchy-Schwarz on its remainder, gives F = S/Z with
//
//   |S - G(x)| ≤ ε·√Φ(x),   G(x) = Φ(x) - φ(x)·Σ_{k≤m} c_k·He_{2k-1}(x)·h^k,   ε = h^m·|B_2m|/√((2m)!),
//
// and |Z - 1| ≤ ε, which is the case x = ∞. Let x± be the claimed ends, series/σ ± e(w)·h³. F increases, so
// it is enough that Ψ± = (G(x±) - Φ(w))/φ(w) has the sign ± and exceeds ε·(√Φ(x±) + Φ(w))/φ(w).
//
// Ψ vanishes to the second order at h = 0, so both sides can be divided by h³. Taylor's theorem, with
// Lagrange's remainder, then encloses Ψ/h³ in a polynomial, which is checked on boxes that cover every w and
// h.
#include <gtest/gtest.h>

#include <cmath>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/quantile/normal_table.h"
#include "offcenter/sampler/quantile/series_bound.h"

namespace offcenter::internal::quantile {
namespace {

constexpr long kBits = 128;
constexpr long kTerms = 7;
constexpr double kGreatestH = 1 + 0x1p-6;
static_assert(kGreatestH * 0.995 * 0.995 > 1 && series::kLeastSigma > 0.996);

Ball Exact(const Rational& value) { return {value, kBits}; }

Ball Between(double low, double high) {
  Ball ball;
  arb_union(ball, Exact(low), Exact(high), kBits);
  return ball;
}

template <typename Function, typename... Arguments>
Ball Apply(Function function, const Arguments&... arguments) {
  Ball result;
  function(result, arguments..., kBits);
  return result;
}

Ball NormalCdf(const Ball& x) {
  const Ball scaled = Apply(arb_div, x, Apply(arb_sqrt_ui, 2));
  return Apply(arb_div_si, Apply(arb_hypgeom_erfc, Apply(arb_mul_si, scaled, -1)), 2);
}

Ball NormalDensity(const Ball& x) {
  const Ball weight = Apply(arb_exp, Apply(arb_div_si, Apply(arb_sqr, x), -2));
  return Apply(arb_div, weight, Apply(arb_sqrt, Apply(arb_mul_si, Apply(arb_const_pi), 2)));
}

// The first terms of a power series.
class Jet {
 public:
  static constexpr long kLength = 25;

  Jet() { arb_poly_init(&poly_); }
  Jet(const Ball& constant) : Jet() { Set(0, constant); }
  Jet(const Jet& other) : Jet() { arb_poly_set(&poly_, &other.poly_); }
  Jet& operator=(Jet other) {
    arb_poly_swap(&poly_, &other.poly_);
    return *this;
  }
  ~Jet() { arb_poly_clear(&poly_); }

  void Set(long k, const Ball& value) { arb_poly_set_coeff_arb(&poly_, k, value); }
  Ball operator[](long k) const {
    Ball value;
    arb_poly_get_coeff_arb(value, &poly_, k);
    return value;
  }

  Jet operator+(const Jet& other) const { return With(arb_poly_add, &other.poly_); }
  Jet operator-(const Jet& other) const { return With(arb_poly_sub, &other.poly_); }
  Jet operator*(const Jet& other) const { return With(arb_poly_mullow_classical, &other.poly_, kLength); }
  Jet Exp() const { return With(arb_poly_exp_series, kLength); }
  Jet Derivative() const { return With(arb_poly_derivative); }
  Jet Integral() const { return With(arb_poly_integral); }

 private:
  template <typename Function, typename... Arguments>
  Jet With(Function function, Arguments... arguments) const {
    Jet result;
    function(&result.poly_, &poly_, arguments..., kBits);
    return result;
  }

  arb_poly_struct poly_;
};

// x± - w around h.
Jet Shift(const Jet& w, const Jet& h, double signed_scale) {
  static const Ball first = Exact({-1, 24});
  static const Ball second = Exact({-11, 5760});
  static const Ball second_of_square = Exact({2, 5760});
  const Jet w2 = w * w;
  const Jet end = (w2 * w2 + Exact(series::kRemainderOffset)) * Exact(signed_scale);
  return h * (w * first + h * (w * (w2 * second_of_square + second) + h * end));
}

// Ψ± around `point`. The constant term is right only at 0.
Jet Psi(const Ball& w, const Ball& point, double signed_scale) {
  Jet h(point);
  h.Set(1, Exact(1));
  const Jet shift = Shift(w, h, signed_scale);
  const Jet x = shift + w;
  const Jet density_ratio = (shift * (shift * Exact(-0.5) - w)).Exp();
  Jet even = Exact(1);
  Jet odd = x;
  Jet power = h;
  Jet sum;
  for (long k = 1; k <= kTerms; ++k) {
    const Ball c = Apply(arb_div, Apply(arb_bernoulli_poly_ui, 2 * k, Exact(0.5)), Apply(arb_fac_ui, 2 * k));
    sum = sum + odd * (power * c);
    even = x * odd - even * Exact(2 * k - 1);
    odd = x * even - odd * Exact(2 * k);
    power = power * h;
  }
  return (density_ratio * shift.Derivative()).Integral() - density_ratio * sum;
}

// What |Ψ±|/h³ must exceed, for every h up to kGreatestH.
double Threshold(const Ball& w, double signed_scale) {
  const Ball x = (Shift(w, Between(0, kGreatestH), signed_scale) + w)[0];
  const Ball root = Apply(arb_sqrt, NormalCdf(Exact(x.UpperDouble())));
  const Ball weights = Apply(arb_add, root, NormalCdf(Exact(w.UpperDouble())));
  Ball epsilon =
      Apply(arb_div, Apply(arb_bernoulli_ui, 2 * kTerms), Apply(arb_sqrt, Apply(arb_fac_ui, 2 * kTerms)));
  arb_abs(epsilon, Apply(arb_mul, epsilon, Apply(arb_pow_ui, Exact(kGreatestH), kTerms - 3)));
  return Apply(arb_div, Apply(arb_mul, epsilon, weights), NormalDensity(Exact(w.LowerDouble())))
      .UpperDouble();
}

bool HoldsForEveryH(const Ball& w, double signed_scale) {
  constexpr int kPieces = 16;
  const double threshold = Threshold(w, signed_scale);
  const Jet at_zero = Psi(w, Exact(0), signed_scale);
  const Ball last = Psi(w, Between(0, kGreatestH), signed_scale)[Jet::kLength - 1];
  for (int i = 0; i < kPieces; ++i) {
    const Ball h = Between(kGreatestH * i / kPieces, kGreatestH * (i + 1) / kPieces);
    Ball psi = last;
    for (long k = Jet::kLength - 2; k >= 3; --k) psi = Apply(arb_add, Apply(arb_mul, psi, h), at_zero[k]);
    if (!((signed_scale > 0 ? psi.LowerDouble() : -psi.UpperDouble()) > threshold)) return false;
  }
  return true;
}

bool RemainderHolds(double signed_scale, double w_low = -5, double w_high = 0) {
  if (HoldsForEveryH(Between(w_low, w_high), signed_scale)) return true;
  const double middle = (w_low + w_high) / 2;
  return w_high - w_low > 0x1p-10 && RemainderHolds(signed_scale, w_low, middle) &&
         RemainderHolds(signed_scale, middle, w_high);
}

// Each is a polynomial in w of degree at most 3, whose values at integers are multiples of 1/5760.
TEST(SeriesProof, PsiVanishesToTheSecondOrder) {
  EXPECT_EQ(series::kFirst, Rational(-1, 24).ToDouble());
  EXPECT_EQ(series::kSecond, Rational(-11, 5760).ToDouble());
  EXPECT_EQ(series::kSecondOfSquare, Rational(2, 5760).ToDouble());
  for (int w = -4; w <= 0; ++w) {
    const Jet psi = Psi(Exact(w), Exact(0), series::kRemainderScale);
    for (int k = 0; k <= 2; ++k) EXPECT_NE(arb_contains(Between(-1e-20, 1e-20), psi[k]), 0) << w << " " << k;
  }
}

TEST(SeriesProof, RemainderBoundHoldsEverywhere) {
  EXPECT_TRUE(RemainderHolds(series::kRemainderScale));
  EXPECT_TRUE(RemainderHolds(-series::kRemainderScale));
}

// The true remainder reaches a third of the bound.
TEST(SeriesProof, AFalseBoundIsNotProved) { EXPECT_FALSE(RemainderHolds(series::kRemainderScale / 4)); }

Ball Pair(double high, double low) { return Apply(arb_add, Exact(high), Exact(low)); }

// Whether a(n) is within `error` of `a`, by the cdf and not by its inverse.
bool IsDeviation(double n, const Ball& a, double error) {
  const Ball q = Exact(n * 0x1p-32);
  return arb_lt(NormalCdf(Apply(arb_sub, Exact(-error), a)), q) != 0 &&
         arb_gt(NormalCdf(Apply(arb_sub, Exact(error), a)), q) != 0;
}

TEST(SeriesProof, TableAndQuarticHoldInEverySegment) {
  const NormalTable& table = NormalTable::Get();
  const size_t first = NormalTable::Index(NormalTable::kLeastN);
  EXPECT_EQ(NormalTable::Index(0x1p31 - 0.5), NormalTable::kSize - 1);
  EXPECT_LT(table.a[first], 4.91);
  EXPECT_LT(table.slope[first], 0x1p-13);
  for (size_t i = 0; i < first; ++i) ASSERT_TRUE(std::isnan(table.a[i]) && std::isnan(table.slope[i]));
  for (size_t i = first; i < NormalTable::kSize; ++i) {
    const double node = NormalTable::Node(i);
    const Ball a = Pair(table.a[i], table.a_low[i]);
    const Ball slope = Pair(table.slope[i], table.slope_low[i]);
    ASSERT_TRUE(IsDeviation(node, a, 0x1p-72)) << node;
    const Ball excess = Apply(arb_sub, Apply(arb_mul, slope, NormalDensity(a)), Exact(0x1p-32));
    ASSERT_NE(arb_contains(Between(-0x1p-100, 0x1p-100), excess), 0) << node;

    const double half_width = std::ldexp(1, std::ilogb(node) - NormalTable::kSegmentBits - 1);
    ASSERT_EQ(NormalTable::Index(node - half_width), i);
    const Jet u = Apply(arb_mul, Exact(half_width), slope);
    const Jet a2 = Apply(arb_sqr, a);
    const Jet third = (a2 * Exact(2) + Exact(1)) * Exact({1, 6});
    const Jet fourth = (a2 * Exact(6) + Exact(7)) * a * Exact({1, 24});
    const Jet quartic = u + a + u * u * (Jet(a) * Exact(0.5) + u * (third + u * fourth));
    ASSERT_TRUE(IsDeviation(node - half_width, quartic[0], series::kQuarticError)) << node;
  }
}

}  // namespace
}  // namespace offcenter::internal::quantile
