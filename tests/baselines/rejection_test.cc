#include "offcenter/baselines/rejection.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "offcenter/tests/support/statistics.h"

namespace offcenter::baselines {
namespace {

using enum Rejection::Arithmetic;

std::vector<int64_t> Draw(Rejection::Arithmetic arithmetic, double sigma, double center, size_t count) {
  Rejection rejection(arithmetic, sigma);
  Rng rng = Rng::FromSeed(1);
  std::vector<int64_t> samples(count);
  for (int64_t& sample : samples) sample = rejection.Sample(center, rng);
  return samples;
}

// Each check has a false-alarm rate of 10^-6. MPFR is too slow for a sharp test of its own, so it is also
// held to the lazy sampler's draws.
TEST(Rejection, HasTheGaussianLaw) {
  for (const auto& [sigma, center] : {std::pair(0.4, 0.999), std::pair(1.3, -1000.3), std::pair(6.0, 0.5)}) {
    std::vector<int64_t> lazy = Draw(kLazy, sigma, center, 200000);
    EXPECT_GT(testing::GaussianPValue(lazy, sigma, center), testing::kFalseAlarmRate) << sigma;
    const std::vector<int64_t> mpfr = Draw(kMpfr, sigma, center, 4000);
    EXPECT_GT(testing::GaussianPValue(mpfr, sigma, center), testing::kFalseAlarmRate) << sigma;
    lazy.resize(mpfr.size());
    EXPECT_EQ(mpfr, lazy) << sigma;
  }
}

TEST(Rejection, SettlesATieByFurtherDigits) {
  for (const auto arithmetic : {kMpfr, kLazy}) {
    Rejection rejection(arithmetic, 1);
    Rng rng = Rng::FromSeed(2);
    Rng copy = Rng::FromSeed(2);
    for (const int64_t x : {1, 3, 6, 7}) {
      const double weight = 0x1p32 * std::exp(-0.5 * static_cast<double>(x * x));
      const auto leading = static_cast<uint32_t>(weight);
      EXPECT_FALSE(rejection.Accepts(x, 0, leading + 1, rng));
      EXPECT_TRUE(leading == 0 || rejection.Accepts(x, 0, leading - 1, rng));
      for (int i = 0; i < 50; ++i) {
        uint32_t next = 0;
        copy.Fill({reinterpret_cast<uint8_t*>(&next), sizeof next});
        EXPECT_EQ(rejection.Accepts(x, 0, leading, rng), next * 0x1p-32 < weight - leading);
      }
    }
  }
}

}  // namespace
}  // namespace offcenter::baselines
