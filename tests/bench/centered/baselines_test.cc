#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "offcenter/baselines/tableless.h"
#include "offcenter/baselines/tabulated.h"
#include "offcenter/bench/centered/rounded.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter::bench {
namespace {

using baselines::CenteredRejection;
using baselines::DoubleRejection;
using baselines::InverseCdf;
using baselines::Karney;
using baselines::KnuthYao;
using baselines::TableRejection;
using testing::GaussianPValue;
using testing::kFalseAlarmRate;

template <typename Sampler>
std::vector<int64_t> Draws(Sampler&& sampler, size_t count = 100000) {
  Bits bits(1);
  std::vector<int64_t> draws(count);
  for (int64_t& x : draws) x = sampler.Sample(bits);
  return draws;
}

TEST(Baselines, DiscreteOnesPassChiSquare) {
  for (const char* text : {"0.8", "3.33", "215"}) {
    SCOPED_TRACE(text);
    const double sigma = Rational::Parse(text).ToDouble();
    EXPECT_GT(GaussianPValue(Draws(InverseCdf(sigma)), sigma, 0), kFalseAlarmRate);
    EXPECT_GT(GaussianPValue(Draws(KnuthYao(sigma)), sigma, 0), kFalseAlarmRate);
    EXPECT_GT(GaussianPValue(Draws(TableRejection(sigma), 300000), sigma, 0), kFalseAlarmRate);
    EXPECT_GT(GaussianPValue(Draws(CenteredRejection(sigma), 5000), sigma, 0), kFalseAlarmRate);
    EXPECT_GT(GaussianPValue(Draws(DoubleRejection(sigma)), sigma, 0), kFalseAlarmRate);
    EXPECT_GT(GaussianPValue(Draws(Karney(Rational::Parse(text))), sigma, 0), kFalseAlarmRate);
  }
}

TEST(Baselines, KnuthYaoFindsTheSameLeavesByScanning) {
  EXPECT_EQ(Draws(KnuthYao(3.33, 3), 10000), Draws(KnuthYao(3.33), 10000));
}

TEST(Baselines, KarneyRefusesALongFraction) { EXPECT_THROW(Karney(3.33), OutOfRange); }

double RoundedProbability(double x, double sigma) {
  const double scale = sigma * std::numbers::sqrt2;
  return (std::erfc((std::abs(x) - 0.5) / scale) - std::erfc((std::abs(x) + 0.5) / scale)) / 2;
}

double RoundedPValue(const std::vector<int64_t>& draws, double sigma) {
  const auto last = static_cast<int64_t>(10 * sigma);
  std::vector<uint64_t> counts(2 * last + 1);
  for (const int64_t x : draws) ++counts.at(x + last);
  std::vector<double> weights;
  for (int64_t x = -last; x <= last; ++x)
    weights.push_back(RoundedProbability(static_cast<double>(x), sigma));
  return testing::ChiSquarePValue(counts, weights);
}

// With four layers the wedges and the tail carry much of the weight.
TEST(Baselines, RoundedOnesFollowTheRoundedNormalAndNotTheDiscreteGaussian) {
  for (const double sigma : {0.8, 10.0}) {
    for (const auto& draws :
         {Draws(BoxMuller(sigma)), Draws(ContinuousZiggurat(sigma)), Draws(ContinuousZiggurat(sigma, 4))}) {
      EXPECT_GT(RoundedPValue(draws, sigma), kFalseAlarmRate) << sigma;
      EXPECT_EQ(GaussianPValue(draws, sigma, 0) < kFalseAlarmRate, sigma < 1) << sigma;
    }
  }
}

TEST(Baselines, RoundedDistanceMatchesTheDirectSum) {
  for (const double sigma : {2.0, 3.33, 32.0}) {
    double direct = 0;
    for (int x = -400; x <= 400; ++x) {
      const double discrete =
          std::exp(-x * x / (2 * sigma * sigma)) / (sigma * std::sqrt(2 * std::numbers::pi));
      direct += std::abs(RoundedProbability(x, sigma) - discrete) / 2;
    }
    EXPECT_NEAR(RoundedNormalDistance(sigma) / direct, 1, 1e-8) << sigma;
  }
}

// Table I of Agrawal, Bu and Kinsy.
TEST(Baselines, ContinuousZigguratReproducesThePublishedTable) {
  struct Entry {
    int layers;
    double tail_start;
    double area;
  };
  const Entry table[] = {
      {8, 2.3383716982472524, 1.7617364011877759e-1},   {16, 2.6755367657376135, 8.3989463747827300e-2},
      {32, 2.9613001212640193, 4.0758744432219871e-2},  {64, 3.2136576271588955, 2.0024457157351700e-2},
      {128, 3.4426198558966519, 9.9125630353364726e-3}, {256, 3.6541528853610088, 4.9286732339746571e-3},
      {512, 3.8520461503683916, 2.4567663515413529e-3}};
  for (const Entry& entry : table) {
    const ContinuousZiggurat ziggurat(1, entry.layers);
    EXPECT_NEAR(ziggurat.tail_start() / entry.tail_start, 1, 1e-14) << entry.layers;
    EXPECT_NEAR(ziggurat.layer_area() / entry.area, 1, 1e-14) << entry.layers;
  }
}

}  // namespace
}  // namespace offcenter::bench
