#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>

#include "offcenter/ring/polynomial.h"
#include "offcenter/ring/transforms.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::internal {
namespace {

constexpr long kPrecision = 1400;

enum class Shape { kRandom, kConstant, kOneTerm };

// A constant polynomial puts nearly all its weight in one slot, which is the worst case for a fixed point.
Polynomial MakePolynomial(size_t degree, int bits, Shape shape, gmp_randclass& random) {
  Polynomial a(degree);
  for (size_t i = 0; i < degree; ++i) {
    if (shape == Shape::kRandom) {
      a[i] = (random.get_z_bits(bits + 1) - (Integer(1) << bits)) | 1;
    } else if (shape == Shape::kConstant) {
      a[i] = (Integer(1) << bits) - 1;
    } else if (i == degree - 1) {
      a[i] = -(Integer(1) << bits);
    }
  }
  return a;
}

FastVector SlotsOf(const Transforms& transforms, Precision precision, const Polynomial& a) {
  const IntegerVector words(a);
  FastVector slots;
  transforms.At(precision).Forward(transforms.Measure(Words{words.data().data(), words.words()}), slots);
  return slots;
}

FastVector FastProduct(const Transforms& transforms, Precision precision, const Polynomial& a,
                       const FastFactor& factor) {
  const FastVector slots = SlotsOf(transforms, precision, a);
  FastVector product;
  transforms.At(precision).Combine({{{&slots, &factor}}}, product);
  transforms.At(precision).Inverse(product);
  return product;
}

template <typename Check>
void ForEachCase(int a_bits, int b_bits, Check check) {
  gmp_randclass random(gmp_randinit_mt);
  for (const size_t degree : {1, 2, 4, 8, 16, 32, 64, 128, 256, 1024}) {
    for (const Shape shape : {Shape::kRandom, Shape::kConstant, Shape::kOneTerm}) {
      const Polynomial a = MakePolynomial(degree, a_bits, shape, random);
      const Polynomial b = MakePolynomial(degree, b_bits, shape, random);
      const Slots b_slots = BallTransform(degree, a_bits + b_bits + 300).Forward(b);
      const Polynomial product = Multiply(a, b);
      for (const Simd simd : SupportedSimd()) {
        SCOPED_TRACE(::testing::Message()
                     << degree << " " << static_cast<int>(shape) << " " << SimdName(simd) << " " << a_bits);
        const ScopedSimd scope(simd);
        check(Transforms(degree), a, b, b_slots, product);
      }
    }
  }
}

TEST(Polynomial, MultipliesModuloXToTheNPlusOne) {
  EXPECT_EQ(Multiply({1, 2}, {3, 4}), (Polynomial{-5, 10}));
  EXPECT_THROW(Multiply({1, 2, 3}, {1, 2, 3}), InvalidArgument);
  EXPECT_THROW(Multiply({1, 2}, {1}), InvalidArgument);
}

TEST(BallTransform, SlotJIsTheValueAtRoot4JPlus1) {
  const Slots slots = BallTransform(8, kPrecision).Forward(Polynomial{0, 1, 0, 0, 0, 0, 0, 0});
  for (int j = 0; j < 4; ++j) {
    EXPECT_NEAR(Ball(acb_realref(slots[j])).Nearest(), std::cos(M_PI * (4 * j + 1) / 8), 1e-15);
    EXPECT_NEAR(Ball(acb_imagref(slots[j])).Nearest(), std::sin(M_PI * (4 * j + 1) / 8), 1e-15);
  }
}

TEST(BallTransform, EnclosesExactProducts) {
  gmp_randclass random(gmp_randinit_mt);
  for (const size_t degree : {1, 2, 4, 64}) {
    const Polynomial a = MakePolynomial(degree, 60, Shape::kRandom, random);
    const Polynomial b = MakePolynomial(degree, 60, Shape::kRandom, random);
    const BallTransform transform(degree, kPrecision);
    Slots product;
    product.AddProduct(transform.Forward(a), transform.Forward(b), kPrecision);
    const std::vector<Ball> balls = transform.Inverse(product);
    const Polynomial exact = Multiply(a, b);
    for (size_t i = 0; i < degree; ++i) {
      EXPECT_TRUE(arb_contains(balls[i], Ball(exact[i])));
      EXPECT_GT(arb_rel_accuracy_bits(balls[i]), 200);
    }
  }
}

void ExpectFlintsProduct(Precision precision, int a_bits, int b_bits) {
  ForEachCase(a_bits, b_bits,
              [&](const Transforms& transforms, const auto& a, const auto& b, const Slots& b_slots,
                  const auto& exact) {
                const FastTransform& transform = transforms.At(precision);
                for (const FastFactor& factor : {transform.MakeFactor(b_slots, Ball(1), Ball()),
                                                 transform.MakeFactor(SlotsOf(transforms, precision, b))}) {
                  const FastVector product = FastProduct(transforms, precision, a, factor);
                  const Extent extent = transform.ExtentOf(product);
                  ASSERT_LT(extent.radius, 0.5);
                  // More words than it needs hold the sign.
                  for (const size_t width : {extent.width, precision.has_digits() ? extent.width + 2 : 2}) {
                    IntegerVector rounded;
                    transform.Split(product, {rounded.Reset(a.size(), width).data(), width}, nullptr);
                    ASSERT_TRUE(rounded.ToIntegers() == exact);
                  }
                }
              });
}

TEST(FastTransform, RoundsToFlintsProduct) {
  ExpectFlintsProduct(kPlain, 16, 8);
  ExpectFlintsProduct(kPaired, 3, 1);
  ExpectFlintsProduct(kPaired, 28, 14);
  ExpectFlintsProduct(kPaired, 41, 21);
  ExpectFlintsProduct({3}, 3, 1);
  ExpectFlintsProduct({3}, 63, 40);
  ExpectFlintsProduct({4}, 128, 25);
  ExpectFlintsProduct({5}, 64, 127);
  ExpectFlintsProduct({17}, 500, 230);
}

// Scales the product to `bits`, so that the transform's error outweighs the rests' own.
void ExpectWithinBound(Precision precision, int bits) {
  ForEachCase(
      50, 30,
      [&](const Transforms& transforms, const auto& a, const auto&, const Slots& b_slots, const auto& exact) {
        Integer largest;
        for (const Integer& coefficient : exact) largest = std::max<Integer>(largest, abs(coefficient));
        const Rational scale(Integer(1) << bits, 3 * largest);
        const FastTransform& transform = transforms.At(precision);
        const FastVector product = FastProduct(
            transforms, precision, a, transform.MakeFactor(b_slots, Ball(scale, kPrecision), Ball()));
        const Extent extent = transform.ExtentOf(product);
        ASSERT_LT(extent.radius, 0x1p-12);
        IntegerVector whole;
        std::vector<double> rest(a.size());
        transform.Split(product, {whole.Reset(a.size(), extent.width).data(), extent.width}, rest.data());
        for (size_t i = 0; i < a.size(); ++i) {
          ASSERT_LE(std::abs(rest[i]), 0.5);
          ASSERT_LE(std::abs(mpq_class(exact[i] * scale.mpq() - whole[i] - rest[i]).get_d()), extent.radius);
        }
      });
}

TEST(FastTransform, StaysWithinItsErrorBound) {
  ExpectWithinBound(kPlain, 10);
  ExpectWithinBound(kPaired, 55);
  ExpectWithinBound({3}, 100);
  ExpectWithinBound({3}, 0);
  ExpectWithinBound({6}, 240);
}

// The Euclidean norms of the high parts, of the low parts, and of their sums' distance from `truth`.
std::array<double, 3> PairedNorms(const SlotLayout& layout, const FastVector& vector, const Slots& truth) {
  std::array<double, 3> norms{};
  for (size_t place = 0; place < layout.n(); ++place) {
    const acb_srcptr slot = truth[layout.slot_at()[place]];
    for (size_t part = 0; part < 2; ++part) {
      const double* high = &vector.blocks[layout.Offset(place, 2) + part * layout.lanes()];
      const double low = high[2 * layout.lanes()];
      Ball error(Rational(mpq_class(mpq_class(*high) + low)), kPrecision);
      arb_sub(error, error, part == 0 ? acb_realref(slot) : acb_imagref(slot), kPrecision);
      norms = {std::hypot(norms[0], *high), std::hypot(norms[1], low), std::hypot(norms[2], error.Nearest())};
    }
  }
  return norms;
}

// Large steps make the plain transform's error the greatest. Without them it is that of the split, to which
// the test adds as much as it declares.
TEST(FastTransform, MovesTheSlotsOfYToThoseOfNearbyIntegers) {
  for (const auto& [y_bits, step_bits] : {std::pair(20, 40), std::pair(54, 0), std::pair(5, 0)}) {
    ForEachCase(45, step_bits,
                [&, bits = y_bits](const Transforms& transforms, const auto& a, const auto& b, const Slots&,
                                   const auto&) {
                  const size_t degree = a.size();
                  const FastTransform& paired = transforms.At(kPaired);
                  Polynomial one(degree);
                  one[0] = 1;
                  const Ball scale(Rational(Integer(1) << bits, Integer(3) << 45), kPrecision);
                  const FastFactor factor =
                      paired.MakeFactor(BallTransform(degree, 200).Forward(one), scale, Ball());
                  const FastVector slots = SlotsOf(transforms, kPaired, a);
                  FastVector sum;
                  FastVector y;
                  paired.InverseOfSum({{{&slots, &factor}}}, &sum, y);
                  const Extent extent = paired.ExtentOf(y);
                  ASSERT_LT(extent.radius, 0.25);

                  IntegerVector z;
                  uint64_t* whole = z.Reset(degree, 1).data();
                  std::vector<double> rest(degree);
                  paired.Split(y, {whole, 1}, rest.data());
                  const double blur = bits == 5 ? 0x1p-20 : 0;
                  rest[0] += blur;
                  Polynomial expected = z.ToIntegers();
                  std::vector<int64_t> steps;
                  for (size_t i = 0; i < degree; ++i) expected[i] += steps.emplace_back(b[i].get_si());
                  transforms.plain().MoveSlots({rest.data(), steps.data()},
                                               static_cast<double>(extent.radius) + blur, sum, y);
                  transforms.AddAndMeasure(steps.data(), {whole, 1});
                  ASSERT_EQ(z.ToIntegers(), expected);

                  const auto [high, low, error] =
                      PairedNorms(transforms.layout(), sum, BallTransform(degree, 300).Forward(expected));
                  const auto& bounds = std::get<PairedBounds>(sum.bounds);
                  EXPECT_LE(high, bounds.high);
                  EXPECT_LE(low, bounds.low);
                  EXPECT_LE(error, bounds.error);
                });
  }
}

// Each integer in `width` words, and then the bits of each rest.
std::vector<uint64_t> SplitOf(const Transforms& transforms, Precision precision, const FastVector& vector,
                              size_t width) {
  const size_t degree = transforms.layout().degree();
  std::vector<uint64_t> words(degree * width);
  std::vector<double> rests(degree);
  transforms.At(precision).Split(vector, {words.data(), width}, rests.data());
  for (const double rest : rests) words.push_back(std::bit_cast<uint64_t>(rest));
  return words;
}

// The degrees reach each kind of pass over the root, and subtrees that no cache holds.
template <typename Check>
void ForEachSum(Precision precision, Check check) {
  gmp_randclass random(gmp_randinit_mt);
  for (const size_t degree : {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 8192}) {
    const Polynomial a = MakePolynomial(degree, 10, Shape::kRandom, random);
    const Polynomial b = MakePolynomial(degree, 5, Shape::kRandom, random);
    for (const Simd simd : SupportedSimd()) {
      SCOPED_TRACE(::testing::Message() << degree << " " << SimdName(simd) << " " << precision.limbs);
      const ScopedSimd scope(simd);
      const Transforms transforms(degree);
      const FastVector slots[] = {SlotsOf(transforms, precision, a), SlotsOf(transforms, precision, b)};
      const FastFactor factors[] = {transforms.At(precision).MakeFactor(slots[0]),
                                    transforms.At(precision).MakeFactor(slots[1])};
      std::vector<FastTerm> terms(5);
      for (size_t t = 0; t < terms.size(); ++t) terms[t] = {&slots[t % 2], &factors[t / 3]};
      check(transforms, std::span(terms), a, b);
    }
  }
}

TEST(FastTransform, TakesASumToItsCoefficientsAsSeparatePassesDo) {
  for (const Precision precision : {kPlain, kPaired}) {
    ForEachSum(precision, [&](const Transforms& transforms, auto terms, const auto&, const auto&) {
      const FastTransform& transform = transforms.At(precision);
      for (const size_t count : {1, 4, 5}) {
        FastVector apart;
        FastVector kept;
        FastVector at_once;
        transform.Combine(terms.first(count), apart);
        transform.InverseOfSum(terms.first(count), &kept, at_once);
        EXPECT_TRUE(precision == kPlain || kept.blocks == apart.blocks);
        transform.Inverse(apart);
        EXPECT_EQ(transform.ExtentOf(at_once).radius, transform.ExtentOf(apart).radius);
        for (const size_t width : {1, 2})
          ASSERT_EQ(SplitOf(transforms, precision, at_once, width),
                    SplitOf(transforms, precision, apart, width));
      }
    });
  }
}

TEST(FastTransform, SharesPlainSlotsOutAndUnfoldsAsSeparatePassesDo) {
  ForEachSum(kPlain, [&](const Transforms& transforms, auto terms, const auto& a, const auto& b) {
    const PlainTransform& plain = transforms.plain();
    FastVector expected;
    FastVector sums[2];
    FastVector scratch;
    for (const Polynomial* vector : {&a, &b}) {
      const bool is_first = vector == &a;
      plain.ShareOut(transforms.Measure(WordsOf(IntegerVector(*vector))),
                     {{{terms[0].factor, &sums[0], is_first}, {terms[4].factor, &sums[1], true}}}, scratch);
    }
    for (size_t i = 0; i < 2; ++i) {
      plain.Combine(i == 0 ? terms.first(2) : terms.subspan(3, 1), expected);
      ASSERT_EQ(sums[i].blocks, expected.blocks);
      EXPECT_EQ(plain.ExtentOf(sums[i]).radius, plain.ExtentOf(expected).radius);
    }

    plain.InverseOfSum(terms, nullptr, expected);
    const size_t degree = a.size();
    const std::vector<uint64_t> split = SplitOf(transforms, kPlain, expected, 1);
    std::vector<double> doubles(degree);
    std::vector<uint64_t> words(degree);
    plain.Unfold(expected, doubles.data());
    plain.Split(expected, {words.data(), 1}, nullptr);
    plain.Append(expected, 7, words.data());
    for (size_t m = 0; m < degree; ++m) {
      ASSERT_EQ(words[m], 129 * split[m]);
      ASSERT_EQ(doubles[m], static_cast<double>(static_cast<int64_t>(split[m])) +
                                std::bit_cast<double>(split[degree + m]));
    }
  });
}

// The first factor is real, and so takes the shorter product.
TEST(FastTransform, TakesPlainSlotsIntoASumOfPairs) {
  ForEachCase(
      45, 10, [&](const Transforms& transforms, const auto& a, const auto&, const Slots& slots, const auto&) {
        const FastTransform& paired = transforms.At(kPaired);
        Slots real(slots.size());
        for (size_t j = 0; j < slots.size(); ++j) arb_set(acb_realref(real[j]), acb_realref(slots[j]));
        const FastFactor factors[] = {paired.MakeFactor(real, Ball(1), Ball()),
                                      paired.MakeFactor(slots, Ball(1), Ball())};
        ASSERT_TRUE(std::get<FactorBounds>(factors[0].bounds).is_real);
        const IntegerVector parts(a);
        FastVector x[2];
        transforms.plain().LoadSlots(WordsOf(parts), x[0]);
        paired.LoadSlots(WordsOf(parts), x[1]);
        for (const size_t first : {0, 1}) {
          FastVector y[2];
          for (size_t i = 0; i < 2; ++i)
            paired.InverseOfSum({{{&x[i], &factors[first]}, {&x[i], &factors[1 - first]}}}, nullptr, y[i]);
          const Extent extent = paired.ExtentOf(y[0]);
          ASSERT_LT(extent.radius, 0x1p-10);
          EXPECT_NEAR(paired.ExtentOf(y[1]).radius / extent.radius, 1, 1e-9);
          IntegerVector wholes[2];
          std::vector<double> rests[2];
          for (size_t i = 0; i < 2; ++i) {
            rests[i].resize(a.size());
            paired.Split(y[i], {wholes[i].Reset(a.size(), 2).data(), 2}, rests[i].data());
          }
          for (size_t m = 0; m < a.size(); ++m) {
            const double gap = Integer(wholes[0][m] - wholes[1][m]).get_d() + rests[0][m] - rests[1][m];
            ASSERT_LE(std::abs(gap), 2 * extent.radius);
          }
        }
      });
}

TEST(FastTransform, ReportsWhatItCannotHold) {
  const Transforms transforms(2);
  for (const Precision precision : {kPlain, kPaired}) {
    const FastTransform& transform = transforms.At(precision);
    FastVector vector;
    const uint64_t parts[] = {(uint64_t{1} << 53) + 1, 0, 0, 0};
    for (const size_t width : {1, 2}) {
      FastVector sum;
      transform.LoadSlots({parts, width}, vector);
      transform.Combine({{{&vector, &transform.one()}}}, sum);
      EXPECT_GE(transform.ExtentOf(sum).radius, 1);
    }
    const double huge[] = {1e300, 1};
    transform.Forward(transforms.Measure(huge, nullptr), vector);
    EXPECT_GE(transform.ExtentOf(vector).radius, 1);
    EXPECT_GE(transform.ExtentOf(SlotsOf(transforms, precision, {Integer(1) << 51, 1})).radius, 1);
    const Slots wide = BallTransform(2, kPrecision).Forward(Polynomial{Integer(1) << 60, 1});
    const FastFactor factor = transform.MakeFactor(wide, Ball(1), Ball());
    EXPECT_GE(transform.ExtentOf(FastProduct(transforms, precision, {1L << 50, 1}, factor)).radius, 1);
  }
}

TEST(FastTransform, TakesNoBoundsFromAnotherPrecision) {
  const Transforms transforms(4);
  for (size_t made = 1; made <= 4; ++made) {
    const FastVector foreign = SlotsOf(transforms, {made}, {1, 2, 3, 4});
    for (size_t used = 1; used <= 4; ++used) {
      if (used == made) continue;
      const FastTransform& transform = transforms.At({used});
      const FastVector own = SlotsOf(transforms, {used}, {1, 2, 3, 4});
      FastVector sum;
      if (made == 1 && used == 2) {
        transform.Combine({{{&foreign, &transform.one()}}}, sum);
        EXPECT_GE(std::get<PairedBounds>(sum.bounds).error, std::get<PlainBounds>(foreign.bounds).error);
      } else {
        EXPECT_ANY_THROW(transform.Combine({{{&foreign, &transform.one()}}}, sum));
      }
      EXPECT_ANY_THROW(transform.Combine({{{&own, &transforms.At({made}).one()}}}, sum));
    }
  }
}

}  // namespace
}  // namespace offcenter::internal
