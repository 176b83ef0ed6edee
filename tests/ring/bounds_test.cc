// Each operation by itself, on inputs whose own bounds have nothing to spare. So no other term can cover for
// one that an error model leaves out.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "offcenter/ring/doubles/transform.h"
#include "offcenter/ring/limbs/constants.h"
#include "offcenter/ring/transforms.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::internal {
namespace {

// All that is stored, or only the first or the second double of each pair.
enum class Part { kAll, kHigh, kLow };

long double Above(const Ball& value) {
  Ball size;
  arb_get_abs_ubound_arf(arb_midref(size), value, 53);
  if (arb_is_zero(size) != 0) return 0;
  const long exponent = arf_abs_bound_lt_2exp_si(arb_midref(size));
  arb_mul_2exp_si(size, size, -exponent);
  return std::ldexp(static_cast<long double>(size.UpperDouble()), static_cast<int>(exponent));
}

class Bounds : public ::testing::TestWithParam<size_t> {
 protected:
  // Runs `check` on one number, where a single worst case shows, and on several blocks under each instruction
  // set.
  template <typename Check>
  void ForEachLayout(int trials, Check check) {
    const auto run = [&](size_t degree, int count) {
      SCOPED_TRACE(::testing::Message() << "N = " << degree << ", " << SimdName(ActiveSimd()));
      transforms_.emplace(degree);
      for (int trial = 0; trial < count && !HasFailure(); ++trial) check();
    };
    run(2, precision_.limbs > 8 ? 10 : trials);
    run(4, precision_.limbs > 8 ? 10 : trials / 4);
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      run(simd == Simd::kAvx512 ? 128 : 32, precision_.limbs > 8 ? 1 : 4);
    }
  }

  const SlotLayout& layout() const { return transforms_->layout(); }
  const FastTransform& transform() const { return transforms_->At(precision_); }
  size_t n() const { return layout().n(); }
  double Uniform() { return std::ldexp(static_cast<double>(static_cast<int64_t>(random_()) >> 10), -53); }

  // Exactly, place by place.
  Slots Read(const SecretArray<double>& blocks, long exponent, Part part = Part::kAll) const {
    Slots numbers(n());
    Ball limb;
    for (size_t place = 0; place < n(); ++place) {
      for (size_t i = part == Part::kLow ? 2 : 0; i < (part == Part::kHigh ? 2 : 2 * precision_.limbs); ++i) {
        arb_set_d(limb, blocks[layout().Offset(place, precision_.limbs) + i * layout().lanes()]);
        if (precision_.has_digits())
          arb_mul_2exp_si(limb, limb, exponent - static_cast<long>(i / 2 + 1) * precision_.digit_bits());
        arb_ptr sum = i % 2 == 0 ? acb_realref(numbers[place]) : acb_imagref(numbers[place]);
        arb_add(sum, sum, limb, bits_);
      }
    }
    return numbers;
  }
  Slots Read(const FastVector& vector, Part part = Part::kAll) const {
    return Read(vector.blocks, precision_.has_digits() ? std::get<LimbBounds>(vector.bounds).exponent : 0,
                part);
  }
  Slots Read(const FastFactor& factor) const {
    return Read(factor.blocks,
                precision_.has_digits() ? std::get<LimbFactorBounds>(factor.bounds).exponent : 0);
  }

  // The Euclidean norm of a - b, or its 1-norm. An empty b is zero.
  long double Norm(const Slots& a, const Slots& b = {}, bool is_one_norm = false) const {
    Ball sum;
    Ball size;
    Slots difference(1);
    for (size_t i = 0; i < a.size(); ++i) {
      acb_set(difference[0], a[i]);
      if (!b.empty()) acb_sub(difference[0], a[i], b[i], bits_);
      acb_abs(size, difference[0], 64);
      (is_one_norm ? arb_add : arb_hypot)(sum, sum, size, 64);
    }
    return Above(sum);
  }

  Slots Scaled(Slots numbers, double factor) const {
    for (size_t i = 0; i < n(); ++i) acb_mul_arb(numbers[i], numbers[i], Ball(factor, 53), bits_);
    return numbers;
  }

  // Random limbs under a first one of `size`. Every other time they are as large as the format allows, and of
  // one sign.
  SecretArray<double> RandomBlocks(double size, double low_size) {
    SecretArray<double> blocks(2 * precision_.limbs * n());
    const bool is_extreme = precision_.has_digits() && random_() % 2 == 0;
    for (size_t i = 0; i < blocks.size(); ++i) {
      const bool is_first = i / layout().lanes() % (2 * precision_.limbs) < 2;
      const double value =
          (is_extreme ? 1 - std::abs(Uniform()) / 1024 : Uniform()) * (is_first ? size : low_size);
      blocks[i] = precision_.has_digits() || (is_first && precision_ == kPaired && size > 2)
                      ? std::round(value)
                      : value;
    }
    return blocks;
  }

  double half_radix() const { return std::ldexp(0.5, static_cast<int>(precision_.digit_bits())); }

  // An exact vector that is as large as a transform takes, with the least bounds that hold.
  FastVector RandomVector(double low_size = 0.5) {
    const double share = 0.7 / static_cast<double>(n());
    FastVector vector;
    if (precision_.has_digits()) {
      vector = {RandomBlocks(half_radix() * share, half_radix()), LimbBounds{precision_, 7}};
    } else if (precision_ == kPaired) {
      vector = {RandomBlocks(0x1p50 * share, low_size), PairedBounds{.step = 1}};
    } else {
      vector = {RandomBlocks(1, 0), PlainBounds()};
    }
    Tighten(vector);
    return vector;
  }

  void Tighten(FastVector& vector) const {
    if (auto* limbs = std::get_if<LimbBounds>(&vector.bounds)) limbs->norm = Norm(Read(vector));
    if (auto* plain = std::get_if<PlainBounds>(&vector.bounds))
      plain->high = static_cast<double>(Norm(Read(vector)));
    if (auto* paired = std::get_if<PairedBounds>(&vector.bounds)) {
      paired->high = static_cast<double>(Norm(Read(vector, Part::kHigh)));
      paired->low = static_cast<double>(Norm(Read(vector, Part::kLow)));
    }
  }

  FastFactor ExactFactor(SecretArray<double> blocks, long exponent = 0) const {
    FastFactor factor = {std::move(blocks), {}};
    if (precision_.has_digits()) {
      factor.bounds = MeasureLimbFactor(layout(), precision_, factor.blocks.data(), exponent, 0);
    } else {
      factor.bounds = MeasureFactor(layout(), precision_.limbs, factor.blocks.data(), 0);
    }
    return factor;
  }

  FastFactor RandomFactor(long exponent = 0) {
    if (precision_.has_digits())
      return ExactFactor(RandomBlocks(1.41 * half_radix(), half_radix()), exponent);
    SecretArray<double> blocks = RandomBlocks(1, 0x1p-53);
    // A low part is at most u times its high part.
    for (size_t i = 0; precision_ == kPaired && i < blocks.size(); ++i) {
      if (i / layout().lanes() % 4 >= 2) blocks[i] *= blocks[i - 2 * layout().lanes()];
    }
    return ExactFactor(std::move(blocks));
  }

  // Gives it an error of `share` times its size, and returns the true value that lies so far off.
  Slots Blur(FastVector& vector, double share) const {
    Slots truth = Scaled(Read(vector), 1 + share);
    std::visit(
        [&](auto& bounds) { bounds.error = static_cast<decltype(bounds.error)>(Norm(truth, Read(vector))); },
        vector.bounds);
    return truth;
  }

  // All that the bounds and the format claim.
  void ExpectEnclosed(const FastVector& vector, const Slots& truth) const {
    const Slots stored = Read(vector);
    std::visit([&](const auto& bounds) { EXPECT_LE(Norm(stored, truth), bounds.error); }, vector.bounds);
    if (const auto* plain = std::get_if<PlainBounds>(&vector.bounds)) {
      EXPECT_LE(Norm(stored), plain->high);
      EXPECT_LE(Norm(stored, {}, true), plain->peak);
      EXPECT_LE(Norm(stored, truth, true), plain->peak_error);
    } else if (const auto* paired = std::get_if<PairedBounds>(&vector.bounds)) {
      EXPECT_LE(Norm(Read(vector, Part::kHigh)), paired->high);
      EXPECT_LE(Norm(Read(vector, Part::kLow)), paired->low);
      EXPECT_TRUE(paired->one_norm == 0 || Norm(Read(vector, Part::kHigh), {}, true) <= paired->one_norm);
      for (size_t i = 0; i < 4 * n(); ++i) {
        const double steps = vector.blocks[i] / paired->step;
        ASSERT_TRUE(i / layout().lanes() % 4 >= 2 ||
                    (steps == std::round(steps) && std::abs(steps) < 0x1p51));
      }
    } else {
      const auto& limbs = std::get<LimbBounds>(vector.bounds);
      EXPECT_LE(Norm(stored), limbs.norm);
      EXPECT_TRUE(limbs.one_norm == 0 || Norm(stored, {}, true) <= limbs.one_norm);
      for (size_t i = 0; i < 2 * precision_.limbs * n(); ++i)
        ASSERT_TRUE(vector.blocks[i] == std::round(vector.blocks[i]) &&
                    std::abs(vector.blocks[i]) <= half_radix());
    }
  }

  FastVector Combine(const std::vector<FastTerm>& terms) const {
    FastVector sum;
    transform().Combine(terms, sum);
    return sum;
  }

  Slots InPlaces(const Slots& slots) const {
    Slots places(n());
    for (size_t place = 0; place < n(); ++place) acb_set(places[place], slots[layout().slot_at()[place]]);
    return places;
  }

  // What Inverse should make of numbers that stand place by place.
  Slots TrueInverse(const Slots& places) const {
    Slots slots(n());
    for (size_t place = 0; place < n(); ++place) acb_set(slots[layout().slot_at()[place]], places[place]);
    const std::vector<Ball> coefficients = BallTransform(2 * n(), bits_).Inverse(slots);
    Slots folded(n());
    for (size_t m = 0; m < n(); ++m) acb_set_arb_arb(folded[m], coefficients[m], coefficients[m + n()]);
    return Scaled(std::move(folded), static_cast<double>(n()));
  }

  const Precision precision_ = {GetParam()};
  const long bits_ = precision_.total_bits() + 400;
  std::optional<Transforms> transforms_;
  std::mt19937_64 random_{1};
};

TEST_P(Bounds, CoverLoadingCoefficients) {
  gmp_randclass random(gmp_randinit_mt);
  ForEachLayout(40, [&] {
    // Limbs get more bits than they hold, and then far fewer.
    const long fraction_bits = random_() % 2 == 0 ? precision_.total_bits() + 70 : 5;
    // Some lie far below the least exponent, and round away from zero.
    const long shift = random_() % 4 == 0 ? precision_.total_bits() + 50 : 0;
    std::vector<Ball> exact;
    std::vector<double> high;
    std::vector<double> low;
    std::vector<Integer> floors;
    for (size_t m = 0; m < 2 * n(); ++m) {
      const Rational value(Integer(random.get_z_bits(bits_)) - (Integer(1) << (bits_ - 1)),
                           Integer(3) << (bits_ - 30 + shift));
      exact.emplace_back(value, bits_);
      high.push_back(value.ToDouble());
      low.push_back(Rational(value.mpq() - high.back()).ToDouble());
      floors.push_back(Rational(value.mpq() << fraction_bits).Floor());
    }
    const IntegerVector words(floors);
    Coefficients in = transforms_->Measure(high.data(), low.data());
    in.words = {words.data().data(), words.words()};
    in.fraction_bits = fraction_bits;
    in.is_exact = false;
    Slots folded(n());
    for (size_t m = 0; m < n(); ++m) acb_set_arb_arb(folded[m], exact[m], exact[m + n()]);
    in.norm = Norm(folded) * (1 + 0x1p-52L);
    if (precision_.has_digits()) in.norm += std::ldexp(2.0L * n(), static_cast<int>(-fraction_bits));
    FastVector vector;
    transform().Forward(in, vector);
    ExpectEnclosed(vector, InPlaces(BallTransform(2 * n(), bits_).Forward(exact)));
  });
}

TEST_P(Bounds, CoverLoadingSlots) {
  gmp_randclass random(gmp_randinit_mt);
  ForEachLayout(40, [&] {
    const long bits =
        precision_.has_digits() ? 1 + static_cast<long>(random_() % (precision_.total_bits() + 130)) : 50;
    std::vector<Integer> parts(2 * n());
    for (Integer& part : parts) part = random.get_z_bits(bits + 1) - (Integer(1) << bits);
    Slots slots(n());
    for (size_t j = 0; j < n(); ++j) acb_set_arb_arb(slots[j], Ball(parts[2 * j]), Ball(parts[2 * j + 1]));
    const IntegerVector words(parts);
    FastVector vector;
    transform().LoadSlots({words.data().data(), words.words()}, vector);
    ExpectEnclosed(vector, InPlaces(slots));
  });
}

TEST_P(Bounds, CoverAFactor) {
  ForEachLayout(100, [&] {
    FastVector vector = RandomVector();
    const Slots truth = Blur(vector, random_() % 2 == 0 ? 0 : 0x1p-10);
    Slots thirds(n());
    for (size_t place = 0; place < n(); ++place)
      acb_div_ui(thirds[layout().slot_at()[place]], truth[place], 3, bits_);
    const std::pair<FastFactor, Slots> cases[] = {
        {transform().MakeFactor(vector), Scaled(Scaled(InPlaces(thirds), 3), 1 / static_cast<double>(n()))},
        {transform().MakeFactor(thirds, Ball(1), Ball()),
         Scaled(InPlaces(thirds), 1 / static_cast<double>(n()))}};
    for (const auto& [factor, expected] : cases) {
      const Slots stored = Read(factor);
      Slots one(1);
      for (size_t place = 0; place < n(); ++place) {
        acb_sub(one[0], stored[place], expected[place], bits_);
        const long double error =
            Norm(one) * (1 - 0x1p-30L) - Norm(stored) * std::ldexp(1.0L, static_cast<int>(100 - bits_));
        acb_set(one[0], stored[place]);
        std::visit(
            [&](const auto& bounds) { EXPECT_TRUE(error <= bounds.error && Norm(one) <= bounds.largest); },
            factor.bounds);
      }
      std::visit([&](const auto& bounds) { EXPECT_LE(Norm(stored), bounds.norm); }, factor.bounds);
      if (const auto* bounds = std::get_if<FactorBounds>(&factor.bounds)) {
        EXPECT_LE(Norm(stored, expected) * (1 - 0x1p-30L), bounds->error_norm + Norm(stored) * 0x1p-300L);
      }
    }
  });
}

TEST_P(Bounds, CoverTheRoundingOfAProduct) {
  ForEachLayout(precision_.has_digits() ? 100 : 2000, [&] {
    const FastVector vector = RandomVector(random_() % 2 == 0 ? 0 : 0x1p20);
    const FastFactor factor = RandomFactor();
    Slots truth;
    truth.AddProduct(Read(vector), Read(factor), 2 * bits_);
    ExpectEnclosed(Combine({{&vector, &factor}}), truth);
  });
}

TEST_P(Bounds, CoverWhatAProductInherits) {
  ForEachLayout(40, [&] {
    // Once with low parts as large as the high ones.
    FastVector vector = RandomVector(random_() % 2 == 0 ? 1 : 0x1p48);
    FastFactor factor = RandomFactor();
    const Slots true_vector = Blur(vector, 0.5 * static_cast<double>(random_() % 2));
    const double share = 0.5 * static_cast<double>(random_() % 2);
    std::visit([&](auto& bounds) { bounds.error = share * bounds.largest; }, factor.bounds);
    Slots truth;
    truth.AddProduct(true_vector, Scaled(Read(factor), 1 + share), 2 * bits_);
    ExpectEnclosed(Combine({{&vector, &factor}}), truth);
  });
}

// Doubles lose each small term against the first. Limbs shift each by another number of bits.
TEST_P(Bounds, CoverTheRoundingOfASum) {
  ForEachLayout(8, [&] {
    std::vector<FastVector> vectors(64, RandomVector(0));
    std::vector<FastFactor> factors(64, transform().one());
    std::vector<FastTerm> terms;
    Slots truth;
    for (size_t t = 0; t < (precision_.limbs > 8 ? 4 : 64); ++t) {
      if (precision_.has_digits()) {
        factors[t] = RandomFactor(-static_cast<long>(t * random_() % (precision_.total_bits() + 60)));
      } else {
        for (size_t i = 0; i < vectors[t].blocks.size(); ++i) {
          const bool is_last = i / layout().lanes() % (2 * precision_.limbs) + 2 >= 2 * precision_.limbs;
          vectors[t].blocks[i] = !is_last ? 0 : t == 0 ? 1 : 0x1.fp-54;
        }
        Tighten(vectors[t]);
      }
      terms.push_back({&vectors[t], &factors[t]});
      truth.AddProduct(Read(vectors[t]), Read(factors[t]), 2 * bits_);
    }
    const FastVector sum = Combine(terms);
    ExpectEnclosed(sum, truth);
    ExpectEnclosed(Combine({{&sum, &transform().one()}}), truth);
  });
}

TEST_P(Bounds, CoverTheLevels) {
  ForEachLayout(200, [&] {
    FastVector vector = RandomVector(random_() % 2 == 0 ? 0 : 0x1p20);
    const Slots truth = TrueInverse(Blur(vector, random_() % 4 == 0 ? 0.5 : 0));
    if (n() == 1) return;
    transform().Inverse(vector);
    ExpectEnclosed(vector, truth);
  });
}

// Products of one phase add up in one coefficient, and so do the errors that they inherit.
TEST_P(Bounds, CoverEachCoefficientOfAPlainSum) {
  if (precision_ != kPlain) return;
  ForEachLayout(200, [&] {
    FastVector vector = RandomVector();
    // Of one modulus, or else with one slot far above the others.
    const bool is_flat = random_() % 2 == 0;
    for (size_t place = 0; place < n(); ++place) {
      double* parts = &vector.blocks[layout().Offset(place, 1)];
      const double scale = is_flat ? 1 / std::hypot(parts[0], parts[layout().lanes()]) : place == 0 ? 100 : 1;
      for (const size_t part : {size_t{0}, layout().lanes()}) parts[part] *= scale;
    }
    Tighten(vector);
    SecretArray<double> conjugates = vector.blocks;
    for (size_t place = 0; place < n(); ++place)
      conjugates[layout().Offset(place, 1) + layout().lanes()] *= -1;
    FastFactor factor = ExactFactor(std::move(conjugates));
    const Slots true_vector = Blur(vector, random_() % 3 == 0 ? 0.5 : 0);
    const double share = random_() % 3 == 0 ? 0.5 : 0;
    auto& factor_bounds = std::get<FactorBounds>(factor.bounds);
    factor_bounds.error = share * factor_bounds.largest;
    Slots product;
    product.AddProduct(true_vector, Scaled(Read(factor), 1 + share), 2 * bits_);

    FastVector sum = Combine({{&vector, &factor}});
    transform().Inverse(sum);
    const auto& bounds = std::get<PlainBounds>(sum.bounds);
    const Slots stored = Read(sum);
    const Slots truth = TrueInverse(product);
    Slots one(1);
    for (size_t m = 0; m < n(); ++m) {
      acb_set(one[0], stored[m]);
      EXPECT_LE(Norm(one), bounds.size());
      acb_sub(one[0], stored[m], truth[m], bits_);
      EXPECT_LE(Norm(one), bounds.Radius());
    }
  });
}

// A few steps of the quantum or of the last limb, which a product may round up.
TEST_P(Bounds, CoverTheGrowthOfTheLeastNumbers) {
  if (precision_ == kPlain) return;
  ForEachLayout(200, [&] {
    FastVector vector = RandomVector();
    for (size_t i = 0; i < vector.blocks.size(); ++i) {
      const size_t limb = i / layout().lanes() % (2 * precision_.limbs) / 2;
      vector.blocks[i] =
          limb == (precision_.has_digits() ? precision_.limbs - 1 : 0) ? std::round(2 * Uniform()) : 0;
    }
    Tighten(vector);
    const FastFactor factor = RandomFactor();
    FastVector least = vector;
    // Down to the least quantum, which no sum goes below.
    for (size_t i = 0; precision_ == kPaired && i < 4 * n(); ++i) least.blocks[i] *= QuantumFor(0);
    Tighten(least);
    Slots product;
    product.AddProduct(Read(least), Read(factor), 2 * bits_);
    ExpectEnclosed(Combine({{&least, &factor}}), product);

    const Slots truth = TrueInverse(Read(vector));
    if (n() == 1) return;
    transform().Inverse(vector);
    ExpectEnclosed(vector, truth);
  });
}

TEST_P(Bounds, CoverTheSplit) {
  ForEachLayout(100, [&] {
    FastVector vector = RandomVector(random_() % 2 == 0 ? 0x1p-30 : 0x1p20);
    // The point falls anywhere in the limbs, and the quantum on either side of 1.
    const long shift = static_cast<long>(random_() % 60) - 45;
    if (auto* limbs = std::get_if<LimbBounds>(&vector.bounds))
      limbs->exponent = 2 + static_cast<long>(random_() % (precision_.total_bits() - 2));
    for (size_t i = 0; !precision_.has_digits() && i < vector.blocks.size(); ++i) {
      if (i / layout().lanes() % 4 < 2 || precision_ == kPlain)
        vector.blocks[i] =
            std::ldexp(vector.blocks[i], static_cast<int>(precision_ == kPlain ? shift + 40 : shift));
    }
    if (auto* paired = std::get_if<PairedBounds>(&vector.bounds))
      paired->step = std::ldexp(1.0, static_cast<int>(shift));
    Tighten(vector);
    const Slots truth = Blur(vector, random_() % 2 == 0 || Norm(Read(vector)) > 0x1p40 ? 0 : 0x1p-44);
    const Extent extent = transform().ExtentOf(vector);
    ASSERT_LT(extent.radius, 1);
    IntegerVector whole;
    std::vector<double> rest(2 * n());
    transform().Split(vector, {whole.Reset(2 * n(), extent.width).data(), extent.width}, rest.data());
    for (size_t m = 0; m < 2 * n(); ++m) {
      const Rational fraction = rest[m];
      Ball error(fraction.mpq() + whole[m], 4 * bits_);
      arb_sub(error, error, m < n() ? acb_realref(truth[m]) : acb_imagref(truth[m - n()]), bits_);
      ASSERT_LE(Above(error), extent.radius);
      ASSERT_LE(std::abs(rest[m]), 0.5);
    }
  });
}

// At a power of two, K·R is 2^51 and the sums of a product have no bit to spare.
INSTANTIATE_TEST_SUITE_P(Limbs, Bounds, ::testing::Values(1, 2, 3, 4, 5, 8, 32, 128));

}  // namespace
}  // namespace offcenter::internal
