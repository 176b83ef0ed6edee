// The ladder at centers and widths that have a radius: what it decides is Arb's draw at their ends.
#include "offcenter/sampler/quantile/ladder.h"

#include <gtest/gtest.h>

#include <cmath>

namespace offcenter::internal::quantile {
namespace {

double CenterFrom(Rng& rng) { return static_cast<double>(rng() >> 11) * 0x1p-53 - 0.5; }

TEST(Ladder, ADrawInDoublesHoldsThroughoutItsRadius) {
  Rng rng = Rng::FromSeed(1);
  for (const double sigma : {0.1, 0.2, 0.41, 0.9, 1.0, 3.9, 100.0, 0x1p30, 0x1p50}) {
    DynamicCounters counters;
    constexpr int kTrials = 200;
    for (int trial = 0; trial < kTrials; ++trial) {
      const Approximation draw{{sigma, 0}, CenterFrom(rng), std::ldexp(1, -2 - trial % 10)};
      const Uniform p(rng);
      const std::optional<int64_t> value = draw.Decide(Kernels::Active(), p, counters);
      if (!value) continue;
      for (const double side : {-draw.radius, draw.radius})
        ASSERT_EQ(DrawExactly(Width::Sigma(sigma), mpq_class(mpq_class(draw.fraction) + side), p), *value)
            << sigma;
    }
    EXPECT_GT(counters.draws(), 0) << sigma;
    EXPECT_LT(counters.draws(), kTrials) << sigma;
  }
}

// At 2^2200 the wide step reads more digits than the dynamic sampler's p has.
TEST(Ladder, ADrawInBallsHoldsThroughoutThem) {
  Rng rng = Rng::FromSeed(2);
  for (const long bits : {0, 1, 20, 56, 58, 85, 150, 700, 2200, 4095}) {
    const int trials = bits < 200 ? 100 : 8;
    const long precision = bits + 128;
    int decided = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const Rational width((Integer(5) << bits), 3);
      Ball sigma(width, precision);
      Ball center(Rational((Integer(-7) << bits) + mpq_class(CenterFrom(rng))), precision);
      arb_add_error_2exp_si(center, trial % 2 == 0 ? -3 : -40);
      arb_add_error_2exp_si(sigma, trial % 2 == 0 ? -62 : std::min(bits - 61, -5L));
      const Uniform p(rng);
      const std::optional<Integer> value = DecideInBalls(sigma, PairWidth::Of(sigma), center, p);
      if (!value) continue;
      ++decided;
      for (const Rational& s : {sigma.Lower(), sigma.Upper()}) {
        for (const Rational& c : {center.Lower(), center.Upper()})
          ASSERT_EQ(DrawByCdf(Ball(s, precision), Ball(c, precision), p, precision), value) << bits;
      }
    }
    EXPECT_GT(decided, trials / 4) << bits;
  }
}

}  // namespace
}  // namespace offcenter::internal::quantile
