// Gadget preimages. Each of the 3 p-values is held to kFalseAlarmRate.
#include <array>
#include <cmath>

#include "offcenter/peikert/gadget/widths.h"
#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/peikert/gadget/fixtures.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter::testing {
namespace {

using Sampler = GadgetPreimageSampler;

Width Least(const GadgetKey& key, const GadgetOptions& options = {}) {
  return Width::Sigma(Sampler::LeastSigma(key, options));
}

GadgetTag SomeTag(const ModularRing& ring, size_t size, Rng& rng) {
  for (;;) {
    const PolyMatrix h = UniformMatrix(ring, size, size, rng);
    if (ring.Inverse(h)) return size == 1 ? GadgetTag(ring, h.coefficients()) : GadgetTag(ring, h);
  }
}

// One whole preimage, and one in two halves.
std::array<IntegerVector, 2> TwoPreimages(const Sampler& sampler, const Numbers& target,
                                          const GadgetVariant& variant) {
  const internal::ReplayedPerturbations replayed;
  Rng rng = Rng::FromSeed(3);
  std::array<IntegerVector, 2> x;
  sampler.Sample(target, rng, x[0]);
  sampler.Complete(target, sampler.Perturb(rng), x[1], variant);
  return x;
}

TEST(GadgetPreimage, IsWhatTheSlowRouteGivesAndMeetsItsTarget) {
  const GadgetParameters all[] = {{1, 3},
                                  {1, 12289, 5, 4},
                                  {1, 257, 20, 16},
                                  {4, 257, 9, 16},
                                  {32, TwoTo(60) - 93, 1, 8, Width::Sigma(0x1p28)},
                                  {32, TwoTo(12) + 1, 2, 2},
                                  {2, TwoTo(62), 1, 3},
                                  {8, TwoTo(12), 1, 2},
                                  {8, TwoTo(12) + 1, 1, 2},
                                  {8, TwoTo(12) - 1, 2, 8},
                                  {4, 537824, 3, 14},
                                  {128, TwoTo(60) - 93, 1, TwoTo(20)},
                                  {16, TwoTo(62) - 57, 1, TwoTo(31)},
                                  {4, TwoTo(62), 1, TwoTo(61)}};
  Rng rng = Rng::FromSeed(2);
  for (const GadgetParameters& parameters : all) {
    SCOPED_TRACE(std::to_string(parameters.degree) + " " + parameters.q.ToString());
    const GadgetKey key = SeededKey(parameters);
    const GadgetPublicKey& open = key.public_key();
    const Numbers target = open.ring().Uniform(rng, open.rank());
    const GadgetVariant variant = {
        SomeTag(open.ring(), parameters.base == 14 ? 1 : open.rank(), rng),
        GadgetExtension(open.ring(), UniformMatrix(open.ring(), open.rank(), 2, rng))};
    const Sampler slow(key, Least(key), {.slow_route = true});
    const std::array<IntegerVector, 2> x = TwoPreimages(slow, target, variant);
    EXPECT_EQ(slow.slow_preimages(), 2);
    EXPECT_EQ(SlowProduct(open.a(), x[0].ToIntegers(), open.q()), target);
    EXPECT_EQ(SlowProduct(open.Matrix(variant), x[1].ToIntegers(), open.q()), target);
    EXPECT_TRUE(open.Verify(target, x[1], 3 * slow.expected_norm(variant), variant));
    EXPECT_FALSE(open.Verify(target, x[1], slow.expected_norm(variant) / 5, variant));
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Sampler fast(key, slow.widths());
      EXPECT_TRUE(TwoPreimages(fast, target, variant) == x) << SimdName(simd);
      EXPECT_EQ(fast.slow_preimages(), parameters.base == TwoTo(61) ? 2 : 0);
    }
  }
}

// Each side of the limits of the fast route, and of G·p₂ in one group of digits.
TEST(GadgetPreimage, TakesAnyTwoWidths) {
  const std::pair<double, double> sigmas[] = {{2e4, 9},      {4000, 1e6},      {0x1p55, 0x1p45},
                                              {0x1p56, 1e3}, {4000, 0x1.1p45}, {0x1p128, 0x1p128}};
  for (const size_t degree : {4, 32}) {
    const GadgetKey key = SeededKey({.degree = degree, .q = 12289, .base = 3});
    Numbers target = {1, -2, 3, INT64_MAX};
    target.resize(degree);
    Rng rng = Rng::FromSeed(2);
    const GadgetVariant variant = {
        std::nullopt,
        GadgetExtension(key.public_key().ring(), UniformMatrix(key.public_key().ring(), 1, 2, rng))};
    for (const auto& [top, bottom] : sigmas) {
      const GadgetWidths widths(Width::Sigma(top),
                                bottom < 1e7 ? Width::S(2.5 * bottom) : Width::Sigma(bottom));
      const Sampler fast(key, widths);
      const auto x = TwoPreimages(fast, target, variant);
      EXPECT_TRUE(x == TwoPreimages(Sampler(key, widths, {.slow_route = true}), target, variant)) << top;
      EXPECT_TRUE(key.public_key().Verify(target, x[0], 100 * (top + bottom)));
      EXPECT_EQ(fast.slow_preimages(), 0);
    }
  }
}

// A large ε makes the digits' widths less than 1.
TEST(GadgetPreimage, NarrowDigitsAreWhatTheSlowRouteGives) {
  const GadgetKey key = SeededKey({.degree = 64, .q = TwoTo(20) - 3, .base = 4});
  const Numbers target = key.public_key().ring().Hash("test", "");
  for (const double epsilon : {0x1p-4, 0x1p-12}) {
    const Width width = Least(key, {.smoothing = epsilon});
    EXPECT_TRUE(TwoPreimages(Sampler(key, width, {.smoothing = epsilon}), target, {}) ==
                TwoPreimages(Sampler(key, width, {.smoothing = epsilon, .slow_route = true}), target, {}));
  }
}

// Each preimage of a batch has its own target, key and length.
TEST(GadgetPreimage, ADenseBatchIsWhatTheSlowRouteGives) {
  const GadgetKey key = SeededKey({.degree = 1, .q = 12289, .rank = 6, .base = 4});
  const ModularRing& ring = key.public_key().ring();
  Rng rng = Rng::FromSeed(2);
  std::vector<GadgetVariant> variants(37);
  for (size_t i = 0; i < variants.size(); i += 3)
    variants[i] = {SomeTag(ring, 6, rng), GadgetExtension(ring, UniformMatrix(ring, 6, i + 1, rng))};
  const Numbers targets = ring.Uniform(rng, 6 * variants.size());
  const auto draw = [&](const GadgetOptions& options) {
    std::vector<IntegerVector> x(variants.size());
    Rng source = Rng::FromSeed(1);
    Sampler(key, Least(key), options).SampleEach(targets, source, x, variants);
    return x;
  };
  EXPECT_TRUE(draw({}) == draw({.slow_route = true}));
}

TEST(GadgetPreimage, StaysOnTheFastRouteAtFullSize) {
  const GadgetKey key = SeededKey({.degree = 1024, .q = TwoTo(30) - 35});
  const Sampler sampler(key, Width::Sigma(Sampler::PublishedSigma(key.public_key())));
  const Numbers target = key.public_key().ring().Hash("test", "");
  for (const IntegerVector& x : TwoPreimages(sampler, target, {})) {
    EXPECT_TRUE(key.public_key().Verify(target, x, 1.02 * sampler.expected_norm()));
    EXPECT_FALSE(key.public_key().Verify(target, x, 0.98 * sampler.expected_norm()));
  }
  EXPECT_EQ(sampler.slow_preimages(), 0);
  EXPECT_LE(sampler.distance_log2(), -128);
}

// N = d = 1 and k = 2, so a preimage is four integers.
struct Tiny {
  using Point = std::array<int64_t, 4>;
  static constexpr int64_t kTarget = 2;

  Tiny(int64_t q, double epsilon, double bottom)
      : key(q, 2, PolyMatrix(1, 1, 1, Numbers{2}), PolyMatrix(2, 2, 1, Numbers{2, 0, 1, 1})),
        options{.smoothing = epsilon},
        widths(bottom == 0
                   ? GadgetWidths(Least(key, options))
                   : GadgetWidths(Width::Sigma(Sampler::LeastSigma(key, options, Width::Sigma(bottom))),
                                  Width::Sigma(bottom))) {}

  // The Gaussian's weights on the coset, over a box of the given reach.
  std::vector<double> Weights(int64_t reach) const {
    const int64_t side = 2 * reach + 1;
    const int64_t q = key.public_key().q();
    const int64_t* a = key.public_key().a().coefficients().data();
    const double sigmas[] = {widths.top.ApproximateSigma(), widths.bottom.ApproximateSigma()};
    std::vector<double> weights(side * side * side * side);
    double* next = weights.data();
    for (int64_t low = 0; low < side * side; ++low) {
      const int64_t x[] = {low / side - reach, low % side - reach};
      const double factor = Rho(x[0], 0, sigmas[0]) * Rho(x[1], 0, sigmas[0]);
      for (int64_t y = -reach; y <= reach; ++y) {
        for (int64_t z = -reach; z <= reach; ++z, ++next) {
          if ((a[0] * x[0] + a[1] * x[1] + a[2] * y + a[3] * z - kTarget) % q != 0) continue;
          *next = factor * std::exp(-static_cast<double>(y * y + z * z) / (2 * sigmas[1] * sigmas[1]));
        }
      }
    }
    return weights;
  }

  static size_t Cell(const int64_t* x, int64_t reach) {
    int64_t cell = 0;
    for (int i = 0; i < 4; ++i) cell = cell * (2 * reach + 1) + std::clamp(x[i], -reach, reach) + reach;
    return cell;
  }

  static double Rho(int64_t x, double center, double sigma) {
    const double gap = (static_cast<double>(x) - center) / sigma;
    return std::exp(-gap * gap / 2);
  }

  // Of D(Z, σ, center), with its sum by Poisson's formula.
  static double Chance(int64_t x, double center, double sigma) {
    const double decay = -2 * M_PI * M_PI * sigma * sigma;
    const double sum = 1 + 2 * std::exp(decay) * std::cos(2 * M_PI * center) +
                       2 * std::exp(4 * decay) * std::cos(4 * M_PI * center);
    return Rho(x, center, sigma) / (sigma * std::sqrt(2 * M_PI) * sum);
  }

  // That the steps of docs/internals/stream/gadget.md give x, summed over every z and every pair of integers
  // behind p₁.
  double ChanceOf(const Point& x, double top_variance, double w, double gadget_variance, double r) const {
    const int64_t q = key.public_key().q();
    const double gamma = gadget_variance / (w * w);
    const double scale = gamma * (gadget_variance + w * w);
    // R·R* is (4, 2; 2, 2).
    const double l00 = std::sqrt(top_variance - r * r - 4 * scale);
    const double l10 = -2 * scale / l00;
    const double l11 = std::sqrt(top_variance - r * r - 2 * scale - l10 * l10);
    const double big = std::exp2(std::ceil(std::log2(top_variance) / 2));
    const auto reach = static_cast<int64_t>(8 * big);
    double total = 0;
    for (int64_t cell = 0; cell < int64_t{41} * 41; ++cell) {
      const int64_t z[] = {cell / 41 - 20, cell % 41 - 20};
      const int64_t p[] = {x[0] - 2 * z[0], x[1] - z[0] - z[1], x[2] - z[0], x[3] - z[1]};
      const int64_t t = z[0] + 2 * z[1];
      const int64_t v = (t % q + q) % q;
      const double digits = Chance((t - v) / q, -static_cast<double>(v) / static_cast<double>(q),
                                   std::sqrt(5 * gadget_variance) / static_cast<double>(q)) *
                            Chance(z[1], 0.4 * static_cast<double>(t), std::sqrt(gadget_variance / 5));
      const double weight = digits * Chance(p[2], 0, w) * Chance(p[3], 0, w);
      for (int64_t a = -reach; a <= reach && weight > 1e-13; ++a) {
        const double first =
            Chance(p[0], l00 * static_cast<double>(a) / big - gamma * static_cast<double>(2 * p[2]), r) *
            Chance(a, 0, big);
        for (int64_t b = -reach; b <= reach && weight * first > 1e-14; ++b) {
          const double center = (l10 * static_cast<double>(a) + l11 * static_cast<double>(b)) / big -
                                gamma * static_cast<double>(p[2] + p[3]);
          if (std::abs(center - static_cast<double>(p[1])) < 8 * r)
            total += weight * first * Chance(p[1], center, r) * Chance(b, 0, big);
        }
      }
    }
    return total;
  }

  GadgetKey key;
  GadgetOptions options;
  GadgetWidths widths;
};

TEST(GadgetPreimage, HasTheGaussiansLawInATinyCase) {
  constexpr int64_t kReach = 14;
  for (const Tiny& tiny : {Tiny(4, 0x1p-14, 0), Tiny(3, 0x1p-14, 0), Tiny(3, 0x1p-14, 3)}) {
    const std::vector<double> weights = tiny.Weights(kReach);
    std::vector<IntegerVector> points(60000);
    Rng rng = Rng::FromSeed(1);
    Sampler(tiny.key, tiny.widths, tiny.options)
        .SampleEach(Numbers(points.size(), Tiny::kTarget), rng, points);
    std::vector<uint64_t> counts(weights.size());
    for (const IntegerVector& x : points) {
      const Numbers point = NumbersOf(x);
      if (std::ranges::max(point) <= kReach && std::ranges::min(point) >= -kReach)
        ++counts[Tiny::Cell(point.data(), kReach)];
    }
    EXPECT_GT(ChiSquarePValue(counts, weights), kFalseAlarmRate);
  }
}

TEST(GadgetPreimage, KeepsItsRatioByEnumerationButNotWithoutTau) {
  constexpr int64_t kReach = 24;
  const Tiny tiny(3, 0x1p-12, 0);
  const std::vector<double> weights = tiny.Weights(kReach);
  double mass = 0;
  for (const double weight : weights) mass += weight;
  const internal::PreimageWidths own =
      internal::WidthRules(tiny.key.public_key(), tiny.options).Check(tiny.key, tiny.widths);
  const double variance = own.top_variance.get_d();
  const auto worst_ratio = [&](double gadget_variance) {
    double worst = 0;
    for (int64_t i = 0; i < 18; ++i) {
      const Tiny::Point x = {i % 3, i / 3 % 3 - 1, i / 9 * 3, -2};
      const double ideal = weights[Tiny::Cell(x.data(), kReach)] / mass;
      if (ideal == 0) continue;
      const double chance =
          tiny.ChanceOf(x, variance, std::sqrt(variance - gadget_variance), gadget_variance, own.r.get_d());
      worst = std::max(worst, std::abs(chance / ideal - 1));
    }
    return worst;
  };
  const double bound = std::exp2(Sampler(tiny.key, tiny.widths, tiny.options).ratio_log2());
  EXPECT_LT(worst_ratio(own.gadget_variance.get_d()), bound);
  // A σ_g that leaves the perturbation positive definite, and wider than r, but the sum over z rough.
  EXPECT_GT(worst_ratio(1.2 * own.gadget_variance.get_d()), bound);
}

class GadgetCalls : public ::testing::Test {
 protected:
  IntegerVector Answer(const Numbers& target, const GadgetVariant& variant = {}) const {
    IntegerVector x;
    sampler_.SampleDerandomized(target, Key::FromNumber(1), x, variant);
    return x;
  }

  const GadgetKey key_ = SeededKey({.degree = 2, .q = 12289, .rank = 2, .base = 4});
  const ModularRing ring_ = key_.public_key().ring();
  const Sampler sampler_{key_, Width::Sigma(2000)};
  const Numbers target_ = {1, 2, 3, 4};
  Rng rng_ = Rng::FromSeed(1);
  IntegerVector x_;
};

TEST_F(GadgetCalls, GiveInABatchWhatTheyGiveSingly) {
  std::vector<GadgetVariant> variants(9);
  for (size_t i = 1; i < variants.size(); ++i) variants[i].tag = SomeTag(ring_, 1 + i % 2, rng_);
  const Numbers targets = ring_.Uniform(rng_, 18);
  std::vector<IntegerVector> batch(9), fixed(9);
  sampler_.SampleEach(targets, rng_, batch, variants, 3);
  sampler_.SampleEachDerandomized(targets, Key::FromNumber(1), fixed, variants, 2);
  rng_.SeekVector(0);
  for (ptrdiff_t i = 0; i < 9; ++i) {
    const Numbers target(targets.begin() + 4 * i, targets.begin() + 4 * i + 4);
    sampler_.Sample(target, rng_, x_, variants[i]);
    EXPECT_EQ(x_, batch[i]);
    EXPECT_EQ(Answer(target, variants[i]), fixed[i]);
  }
}

TEST_F(GadgetCalls, GiveOneAnswerHoweverAQuestionIsSpelled) {
  EXPECT_EQ(Answer(target_), Answer({1 - 12289, 2, 3, 4 + 12289}));
  EXPECT_EQ(Answer(target_), Answer(target_, {GadgetTag(ring_, Numbers{12290, 0})}));
  const PolyMatrix diagonal(2, 2, 2, Numbers{5, 7, 0, 0, 0, 12289, 5, 7});
  EXPECT_EQ(Answer(target_, {GadgetTag(ring_, Numbers{5, 7})}),
            Answer(target_, {GadgetTag(ring_, diagonal)}));
}

// Under one perturbation, the last coefficients would differ by a few σ_g at most.
TEST_F(GadgetCalls, NeverShareAPerturbation) {
  const auto extension = [&](int64_t c) {
    return GadgetExtension(ring_, PolyMatrix(2, 1, 2, Numbers{c, 1, 1, 1}));
  };
  const IntegerVector answers[] = {
      Answer(target_), Answer({1, 2, 3, 5}), Answer(target_, {GadgetTag(ring_, Numbers{2, 0})}),
      Answer(target_, {.extension = extension(1)}), Answer(target_, {.extension = extension(2)})};
  for (size_t i = 0; i < std::size(answers); ++i) {
    for (size_t j = 0; j < i; ++j) {
      Integer distance;
      for (size_t m = 8; m < 36; ++m) distance += abs(answers[i][m] - answers[j][m]);
      EXPECT_GT(distance, 28 * 500);
    }
  }
}

TEST_F(GadgetCalls, RefuseMisuseBeforeTheyTakeAnIndex) {
  GadgetPerturbation perturbation = sampler_.Perturb(rng_);
  const auto complete = [&](const Sampler& sampler) {
    sampler.Complete(target_, std::move(perturbation), x_);
  };
  ExpectRefusal<InvalidArgument>([&] { complete(Sampler(key_, Width::Sigma(2001))); }, "another sampler");
  ExpectRefusal<InvalidArgument>([&] { complete(sampler_); }, "already used");
  ExpectRefusal<InvalidArgument>([&] { sampler_.Sample(Numbers{1}, rng_, x_); }, "must have 4 coefficients");
  ExpectRefusal<InvalidArgument>(
      [&] {
        sampler_.Sample(target_, rng_, x_, {GadgetTag(ModularRing(2, 7), Numbers{1, 0})});
      },
      "q = 7");
  ExpectRefusal<InvalidArgument>([&] { sampler_.Sample(target_, rng_, x_, {SomeTag(ring_, 3, rng_)}); },
                                 "rank is 2");
  ExpectRefusal<InvalidArgument>(
      [&] { sampler_.Sample(target_, rng_, x_, {.extension = GadgetExtension(ring_, PolyMatrix(1, 1, 2))}); },
      "rank is 2");
  ExpectRefusal<InvalidArgument>(
      [&] {
        sampler_.SampleEach(target_, rng_, {&x_, 1}, std::vector<GadgetVariant>(2));
      },
      "one for each");
  EXPECT_EQ(rng_.vector_index(), 1);
}

TEST_F(GadgetCalls, RefuseAWidthJustBelowTheLeast) {
  const auto below = [](const Rational& least) {
    return Width::Sigma(least.mpq() * mpq_class(99998, 100000));
  };
  const Rational least = Sampler::LeastSigma(key_);
  ExpectRefusal<InvalidArgument>([&] { return Sampler(key_, below(least)); },
                                 "the least sigma is " + least.ToDecimal());
  ExpectRefusal<InvalidArgument>([&] { return Sampler(key_, Width::Sigma(1)); },
                                 "the least sigma is " + least.ToDecimal());
  const Width bottom = Width::Sigma(12);
  const Rational top = Sampler::LeastSigma(key_, {}, bottom);
  EXPECT_NO_THROW(Sampler(key_, {Width::Sigma(top), bottom}));
  ExpectRefusal<InvalidArgument>(
      [&] {
        return Sampler(key_, {below(top), bottom});
      },
      "the least sigma is " + top.ToDecimal());
  ExpectRefusal<InvalidArgument>(
      [&] {
        return Sampler(key_, {Width::Sigma(1e9), Width::Sigma(9.3)});
      },
      "bottom block");
  const GadgetOptions loose = {.smoothing = 0x1p-35};
  EXPECT_LT(Sampler::LeastSigma(key_, loose).ToDouble(), 0.56 * least.ToDouble());
  EXPECT_NEAR(Sampler(key_, Width::Sigma(least), loose).distance_log2(), -33, 0.01);
}

}  // namespace
}  // namespace offcenter::testing
