// A caller's floating-point rounding mode changes no integer sampler's output.
#include <gtest/gtest.h>

#include <cfenv>
#include <vector>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/rounding_mode.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter {
namespace {

// Builds each sampler too, with options that send many draws to its floating-point steps.
std::vector<std::vector<int64_t>> DrawFromEach(const std::vector<double>& centers) {
  const Width width = Width::Sigma(3.25);
  Rng rng = Rng::FromSeed(1);
  std::vector<std::vector<int64_t>> draws(9, std::vector<int64_t>(centers.size()));
  LazyCdt(width).Sample(centers, rng, draws[0]);
  LazyCdt(width, {.centers = 2, .lookup_bytes = 0}).Sample(centers, rng, draws[1]);
  TaylorCdt(width, {.centers = 4, .lookup_bytes = 1}).Sample(centers, rng, draws[2]);
  Ziggurat(width, {.rectangles = 4}).Sample(rng, draws[3]);
  HardenedZiggurat(width).Sample(rng, draws[4]);
  Isochronous(width).Sample(centers, rng, draws[5]);
  Dynamic().SampleSigma(std::vector<double>(centers.size(), 1.25), centers, rng, draws[6]);
  Dynamic().SampleEach(Width::S(0.7), centers, rng, draws[7]);
  Dynamic().SampleEach(Width::S(0x1p58), centers, rng, draws[8]);
  return draws;
}

TEST(RoundingMode, ChangesNoDraw) {
  std::vector<double> centers(20000);
  for (size_t i = 0; i < centers.size(); ++i) centers[i] = (static_cast<double>(i) - 10000) / 997;
  const auto expected = DrawFromEach(centers);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const auto draws = DrawFromEach(centers);
    std::fesetround(FE_TONEAREST);
    for (size_t i = 0; i < draws.size(); ++i) EXPECT_TRUE(draws[i] == expected[i]) << mode << " " << i;
  }
}

#ifdef __x86_64__
TEST(RoundingMode, TheGuardUndoesEachModeOfTheVectorUnit) {
  constexpr unsigned kFlushToZero = 0x8000;
  constexpr unsigned kDenormalsAreZero = 0x40;
  constexpr unsigned kRoundUp = 0x4000;
  const unsigned before = __builtin_ia32_stmxcsr();
  for (const unsigned mode : {kFlushToZero, kDenormalsAreZero, kRoundUp}) {
    __builtin_ia32_ldmxcsr(before | mode);
    volatile double value = 0x1p-1022;
    {
      const internal::NearestRounding rounding;
      value = value / 2;
      value = value * 0x1p1023 + value;
    }
    const unsigned after = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(before);
    EXPECT_EQ(double{value}, 1) << mode;
    EXPECT_EQ(after & mode, mode);
  }
}
#endif

}  // namespace
}  // namespace offcenter
