// The figures that tell a user what a choice costs.
#include <cmath>
#include <numbers>

#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/peikert/gadget/fixtures.h"

namespace offcenter::testing {
namespace {

// Falcon's specification gives 120 and 277 bits for forgery, and Kyber's 118 for its smallest secret.
TEST(Hardness, IsNearThePublishedEstimates) {
  const auto falcon = [](size_t n, double sigma) {
    const auto dimension = static_cast<double>(2 * n);
    return EstimateHardness({12289, n, 2 * n, n, 1.17 * std::sqrt(12289 / dimension)},
                            sigma * std::sqrt(dimension));
  };
  EXPECT_NEAR(falcon(512, 165.74).forgery_bits, 120, 2);
  EXPECT_NEAR(falcon(1024, 168.39).forgery_bits, 277, 3);
  EXPECT_NEAR(EstimateHardness({3329, 768, 1280, 512, std::sqrt(1.5)}, 1).key_recovery_bits, 118, 2);
}

TEST(Hardness, DefaultKeysAreSoundAndToysAreNot) {
  Rng rng = Rng::FromSeed(1);
  EXPECT_GE(PreimageSampler(GenerateNtruKey(rng)).EstimateHardness().bits(), 120);
  EXPECT_GE(GadgetPreimageSampler(SeededKey({})).EstimateHardness().bits(), 120);
  EXPECT_EQ(GadgetPreimageSampler(SeededKey({64, 1073741789})).EstimateHardness().key_recovery_bits, 0);
}

TEST(Hardness, ForgingIsTrivialJustWhereTheTargetItselfPasses) {
  for (const int64_t q : {int64_t{12289}, int64_t{8380417}}) {
    const GadgetPreimageSampler sampler(SeededKey({256, q}));
    const Numbers target = sampler.Target("anything");
    Numbers centered(sampler.preimage_size());
    for (size_t i = 0; i < target.size(); ++i) centered[i] = (target[i] + q / 2) % q - q / 2;
    IntegerVector forgery;
    forgery.Assign(centered);
    EXPECT_EQ(sampler.public_key().Verify(target, forgery, 1.1 * sampler.expected_norm()), q == 12289);
    EXPECT_EQ(sampler.EstimateHardness().forging_is_trivial, q == 12289);
  }
}

// The worst two laws with the ratios 1 ± δ put half the true mass on each.
TEST(Queries, TheLossBoundsTheWorstDivergenceClosely) {
  for (const double ratio_log2 : {-33.5, -14.0, -6.0, -1.0}) {
    const Guarantee::Total total = Guarantee{-40, ratio_log2, -130}.Over(0x1p20, 128);
    const double a = total.renyi_order;
    const double delta = std::exp2(ratio_log2);
    const double mean = delta < 1e-6 ? a * (a - 1) * delta * delta / 2
                                     : (std::pow(1 + delta, a) + std::pow(1 - delta, a)) / 2 - 1;
    const double worst = 0x1p20 * std::log1p(mean) / (a - 1) * std::numbers::log2e;
    EXPECT_GE(total.renyi_loss_log2, worst);
    EXPECT_LE(total.renyi_loss_log2, 1.25 * worst);
    EXPECT_EQ(total.distance_log2, -20);
    EXPECT_EQ(total.draws_log2, -110);
  }
  EXPECT_THROW(Guarantee().Over(0, 128), OutOfRange);
}

TEST(Queries, TheFiguresAreThoseOfTheSamplerInUse) {
  const auto over = [](LatticeAlgorithm algorithm, const char* epsilon) {
    return LatticeSampler(algorithm, RandomBasis(8, 2, 3), Width::Sigma(5000),
                          {.smoothing = Rational::Parse(epsilon)})
        .guarantee()
        .Over(0x1p64, 128);
  };
  EXPECT_LT(over(LatticeAlgorithm::kKlein, "2^-196").distance_log2, -128);
  EXPECT_GT(over(LatticeAlgorithm::kHybrid, "2^-196").distance_log2, -80);
  EXPECT_NEAR(over(LatticeAlgorithm::kKlein, "2^-35.5").renyi_loss_log2, 5.8, 0.1);
  EXPECT_NEAR(over(LatticeAlgorithm::kHybrid, "2^-35.5").renyi_loss_log2, 23.1, 0.1);
}

// `build(ε)` must pass at the ε that its refusal names, and fail at a quarter of it.
template <typename Build>
void ExpectRemedy(const Build& build) {
  try {
    build(std::nullopt);
    ADD_FAILURE() << "the width passed";
  } catch (const OutOfRange& error) {
    const std::string text = error.what();
    const size_t start = text.find("2^-");
    ASSERT_NE(start, std::string::npos) << text;
    const Rational epsilon = Rational::Parse(text.substr(start, text.find(',', start) - start));
    EXPECT_NO_THROW(build(epsilon)) << text;
    EXPECT_THROW(build(Rational(epsilon.mpq() / 4)), OutOfRange) << text;
  }
}

TEST(NarrowWidth, ItsRefusalNamesTheEpsilonAtWhichItPasses) {
  using Epsilon = std::optional<Rational>;
  const Basis basis = RandomBasis(8, 2, 3);
  const auto narrow = [](const Rational& least) { return Width::Sigma(least.mpq() * 7 / 10); };
  for (const LatticeAlgorithm algorithm : LatticeAlgorithms()) {
    const Rational least = LatticeSampler::LeastSigma(algorithm, basis);
    for (const Width& width : {narrow(least), Width::S(least.mpq() * 2)})
      ExpectRemedy(
          [&](const Epsilon& epsilon) { LatticeSampler(algorithm, basis, width, {.smoothing = epsilon}); });
    try {
      LatticeSampler(algorithm, basis, Width::Sigma(least.mpq() / 10));
    } catch (const OutOfRange& error) {
      EXPECT_EQ(std::string(error.what()).find("smoothing"), std::string::npos);
    }
  }
  const Covariance covariance({{{3}, {1}}, {{1}, {4}}});
  ExpectRemedy([&](const Epsilon& epsilon) { PeikertSampler(covariance, {.smoothing = epsilon}); });
  const GadgetKey key = SeededKey({8, 12289});
  const Width width = narrow(GadgetPreimageSampler::LeastSigma(key));
  for (const GadgetWidths& widths : {GadgetWidths(width), GadgetWidths(Width::Sigma(1e5), Width::Sigma(4))})
    ExpectRemedy([&](const Epsilon& epsilon) { GadgetPreimageSampler(key, widths, {.smoothing = epsilon}); });
  ExpectRemedy(
      [](const Epsilon& epsilon) { GadgetCosetSampler(257, 2, Width::Sigma(4), {.smoothing = epsilon}); });
}

}  // namespace
}  // namespace offcenter::testing
