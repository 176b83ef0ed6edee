// Against GMP's integers, at the edges of each modulus.
#include "offcenter/ring/modular_ring.h"

#include <gtest/gtest.h>

#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/peikert/refusal.h"

namespace offcenter::testing {
namespace {

constexpr int64_t kTop = int64_t{1} << 62;
constexpr size_t kRingDegree = 4;

// The products of the third and the fourth fill their last word.
std::vector<Moduli> SomeModuli() {
  return {
      kTop, 243, {kTop, 3}, {kTop - 57, kTop - 87, 16}, {16, 27, 25}, {kTop - 1, kTop, kTop - 3, 1000003}};
}

Integer Mod(const Integer& x, const Integer& q) { return (x % q + q) % q; }

// 2 rows and 3 columns of integers.
std::vector<Integer> Edges(const Integer& q) {
  std::vector<Integer> values = {0, 1, -1, q / 2, q / 2 + 1, q / 2 - 1, -(q / 2), q, INT64_MIN, INT64_MAX};
  while (values.size() < 6 * kRingDegree)
    values.emplace_back(values.back() * values.back() % (3 * q) - q + 7);
  return values;
}

PolyMatrix InResidues(const ModularRing& ring, const std::vector<Integer>& values) {
  PolyMatrix matrix(2 * ring.moduli().size(), 3, kRingDegree);
  ring.Residues(IntegerVector(values), matrix.coefficients());
  return matrix;
}

TEST(ModularRing, LiftsToTheCenter) {
  for (const Moduli& moduli : SomeModuli()) {
    const ModularRing ring(kRingDegree, moduli);
    const Integer q = moduli.Product();
    const std::vector<Integer> values = Edges(q);
    PolyMatrix residues = InResidues(ring, values);
    residues.coefficients()[1] -= moduli[0];
    const IntegerVector lifted = ring.Centered(residues.coefficients());
    ASSERT_EQ(lifted.size(), values.size());
    for (size_t c = 0; c < values.size(); ++c)
      EXPECT_TRUE(Mod(lifted[c] - values[c], q) == 0 && -q < 2 * lifted[c] && 2 * lifted[c] <= q)
          << q << ' ' << c;
  }
}

TEST(ModularRing, AddsSubtractsAndConjugates) {
  for (const Moduli& moduli : SomeModuli()) {
    const ModularRing ring(kRingDegree, moduli);
    const std::vector<Integer> a = Edges(moduli.Product());
    PolyMatrix plain(2, 3, kRingDegree);
    std::vector<Integer> sum, difference, conjugate;
    for (size_t c = 0; c < a.size(); ++c) {
      const int64_t b =
          std::vector<int64_t>{INT64_MIN, INT64_MAX, -1, moduli[0], -moduli[0], moduli[0] - 1, 0}[c % 7];
      plain.coefficients()[c] = b;
      sum.emplace_back(a[c] + b);
      difference.emplace_back(a[c] - b);
      const size_t power = c % kRingDegree;
      conjugate.push_back(power == 0 ? a[c] : Integer(-a[c - power + kRingDegree - power]));
    }
    for (const PolyMatrix& b : {plain, ring.Residues(plain)}) {
      EXPECT_EQ(ring.Add(InResidues(ring, a), b), InResidues(ring, sum));
      EXPECT_EQ(ring.Subtract(InResidues(ring, a), b), InResidues(ring, difference));
    }
    EXPECT_EQ(ring.Conjugate(InResidues(ring, a)), InResidues(ring, conjugate));
  }
}

TEST(ModularRing, TheGadgetUndoesItsDigits) {
  for (const Moduli& moduli : SomeModuli()) {
    const ModularRing ring(kRingDegree, moduli);
    const PolyMatrix a = InResidues(ring, Edges(moduli.Product()));
    for (const int64_t base : {int64_t{2}, int64_t{3}, int64_t{4}, int64_t{14}, kTop / 2, kTop - 1}) {
      if (base >= std::ranges::min(moduli.words())) continue;
      for (const GadgetOrder order : {GadgetOrder::kRows, GadgetOrder::kDigits}) {
        const Gadget gadget(moduli, base, 0, order);
        for (const DigitRange range : {DigitRange::kUnsigned, DigitRange::kBalanced}) {
          const PolyMatrix digits = ring.Decompose(gadget, a, range);
          EXPECT_EQ(ring.Multiply(ring.MatrixOf(gadget, 2), digits), a) << moduli.ToString() << ' ' << base;
          const auto [least, greatest] = std::ranges::minmax(digits.coefficients());
          EXPECT_GE(least, range == DigitRange::kBalanced ? -(base / 2) : 0);
          EXPECT_LE(greatest, range == DigitRange::kBalanced ? base / 2 : base - 1);
        }
      }
    }
  }
}

// Every residue, in a row that is longer than one piece.
TEST(ModularRing, DroppedDigitsLeaveASmallError) {
  const ModularRing ring(1, 2500);
  PolyMatrix a(1, 2500, 1);
  for (int64_t c = 0; c < 2500; ++c) a.coefficients()[c] = c;
  for (const int64_t base : {2, 7}) {
    const Gadget gadget(ring.moduli(), base, 2);
    for (const DigitRange range : {DigitRange::kUnsigned, DigitRange::kBalanced}) {
      const PolyMatrix near = ring.Multiply(ring.MatrixOf(gadget), ring.Decompose(gadget, a, range));
      const IntegerVector errors = ring.Centered(ring.Subtract(a, near).coefficients());
      const int64_t greatest = range == DigitRange::kBalanced ? base / 2 * (base + 1) : base * base - 1;
      EXPECT_EQ(std::ranges::max(errors.int64s()), greatest);
      EXPECT_EQ(std::ranges::min(errors.int64s()), range == DigitRange::kBalanced ? -greatest : 0);
    }
  }
}

TEST(ModularRing, RefusesShapesThatDoNotFit) {
  const ModularRing ring(2, {5, 7});
  const Gadget gadget(ring.moduli(), 2);
  std::vector<int64_t> three(3), four(4), six(6);
  ExpectRefusal<InvalidArgument>([&] { ring.Add(four, three, four); }, "each term must have 4");
  ExpectRefusal<InvalidArgument>([&] { return ring.Centered(three); }, "each of the 2 moduli");
  ExpectRefusal<InvalidArgument>([&] { ring.Conjugate(six, six); }, "polynomials of N = 2");
  ExpectRefusal<InvalidArgument>([&] { return ring.Add(PolyMatrix(2, 2, 2), PolyMatrix(4, 1, 2)); },
                                 "one shape");
  ExpectRefusal<InvalidArgument>([&] { return ring.MatrixOf(Gadget(35, 2)); }, "the gadget has q = 35");
  ExpectRefusal<OutOfRange>([&] { return ring.MatrixOf(gadget, SIZE_MAX / 2 + 2); }, "too large");
  ExpectRefusal<InvalidArgument>([&] { ring.Decompose(gadget, 2, four, six); }, "do not make 2 rows");
  ExpectRefusal<InvalidArgument>([&] { ring.Decompose(gadget, 1, four, six); }, "the digits must have 12");
}

}  // namespace
}  // namespace offcenter::testing
