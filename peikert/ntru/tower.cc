#include "offcenter/peikert/ntru/tower.h"

#include <algorithm>
#include <array>
#include <utility>

namespace offcenter::internal {
namespace {

// The e and o with a(x) = e(x²) + x·o(x²).
std::array<Polynomial, 2> Split(const Polynomial& a) {
  std::array<Polynomial, 2> halves;
  for (size_t i = 0; i < a.size(); ++i) halves[i % 2].push_back(a[i]);
  return halves;
}

// The n with n(x²) = a(x)·a(-x), which is e² - x·o² in the ring of half the degree.
Polynomial FieldNorm(const Polynomial& a) {
  const auto [even, odd] = Split(a);
  Polynomial norm = Multiply(even, even);
  const Polynomial square = Multiply(odd, odd);
  norm[0] += square.back();
  for (size_t i = 1; i < norm.size(); ++i) norm[i] -= square[i - 1];
  return norm;
}

// b(x²)·a(-x), whose product with a is (b·FieldNorm(a))(x²).
Polynomial Lift(const Polynomial& b, const Polynomial& a) {
  const auto [even, odd] = Split(a);
  std::array<Polynomial, 2> halves = {Multiply(b, even), Multiply(b, odd)};
  for (Integer& coefficient : halves[1]) coefficient = -coefficient;
  Polynomial lifted(a.size());
  for (size_t i = 0; i < lifted.size(); ++i) lifted[i] = std::move(halves[i % 2][i / 2]);
  return lifted;
}

// a* = a(1/x), whose slots are the complex conjugates of a's.
Polynomial Conjugate(Polynomial a) {
  std::reverse(a.begin() + 1, a.end());
  for (size_t i = 1; i < a.size(); ++i) a[i] = -a[i];
  return a;
}

// a·f* + b·g*.
Polynomial InnerProduct(const Polynomial& a, const Polynomial& b, const Polynomial& f, const Polynomial& g) {
  Polynomial sum = Multiply(a, Conjugate(f));
  const Polynomial term = Multiply(b, Conjugate(g));
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += term[i];
  return sum;
}

struct Fraction {
  Polynomial numerator;
  Integer denominator;
};

// 1/a for an a with positive real slots. Its norms have such slots too, so the one of degree 2 is already a
// positive integer. Stopping there halves the size of every number.
Fraction InvertPositive(const Polynomial& a) {
  if (a.size() <= 2) {
    Polynomial one(a.size());
    one[0] = 1;
    return {std::move(one), a[0]};
  }
  Fraction inverse = InvertPositive(FieldNorm(a));
  inverse.numerator = Lift(inverse.numerator, a);
  return inverse;
}

// Babai's rounding, in exact arithmetic: one step is enough, however long (F, G) is.
void SizeReduce(const Polynomial& f, const Polynomial& g, NtruSolution& solution) {
  const Fraction inverse = InvertPositive(InnerProduct(f, g, f, g));
  Polynomial multiple = Multiply(InnerProduct(solution.big_f, solution.big_g, f, g), inverse.numerator);
  const Integer twice_denominator = 2 * inverse.denominator;
  for (Integer& k : multiple) {
    k = 2 * k + inverse.denominator;
    mpz_fdiv_q(k.get_mpz_t(), k.get_mpz_t(), twice_denominator.get_mpz_t());
  }
  const Polynomial along_f = Multiply(multiple, f);
  const Polynomial along_g = Multiply(multiple, g);
  for (size_t i = 0; i < f.size(); ++i) {
    solution.big_f[i] -= along_f[i];
    solution.big_g[i] -= along_g[i];
  }
}

}  // namespace

std::optional<NtruSolution> SolveNtru(const Polynomial& f, const Polynomial& g, const Integer& q) {
  NtruSolution solution;
  if (f.size() == 1) {
    Integer gcd;
    Integer u;
    Integer v;
    mpz_gcdext(gcd.get_mpz_t(), u.get_mpz_t(), v.get_mpz_t(), f[0].get_mpz_t(), g[0].get_mpz_t());
    if (gcd != 1) return std::nullopt;
    solution.big_f.emplace_back(-q * v);
    solution.big_g.emplace_back(q * u);
  } else {
    const std::optional<NtruSolution> below = SolveNtru(FieldNorm(f), FieldNorm(g), q);
    if (!below) return std::nullopt;
    solution = {Lift(below->big_f, g), Lift(below->big_g, f)};
  }
  // Only the top level's reduction shows in the result. The others keep the numbers short.
  SizeReduce(f, g, solution);
  return solution;
}

}  // namespace offcenter::internal
