// Proves the bound of narrow_offset.h, box by box. Within a box each weight grows with σ, and F with x, so
// the corners bound them. The margin covers the weights that are left out, and the doubles' errors many times
// over.
#include "offcenter/sampler/quantile/narrow_offset.h"

#include <gtest/gtest.h>

#include <cmath>

#include "offcenter/sampler/quantile/operands.h"

namespace offcenter::internal::quantile {
namespace {

constexpr double kMargin = 1 + 1e-6;

// For -5.1 ≤ x ≤ 0, with one width for the weights up to x and another for the rest.
double Cdf(double x, double own_sigma, double other_sigma) {
  double sums[2] = {};
  for (int j = -6; j <= 12; ++j) {
    const double deviation = (x + j) / (j <= 0 ? own_sigma : other_sigma);
    sums[j <= 0 ? 0 : 1] += std::exp(-deviation * deviation / 2);
  }
  return sums[0] / (sums[0] + sums[1]);
}

double Normal(double w) { return std::erfc(-w / std::sqrt(2.0)) / 2; }

// For w0 ≤ w ≤ w1 ≤ 0; the other side is its mirror image. The remainder is taken `share` times.
bool Holds(double w0, double w1, double sigma0, double sigma1, double share) {
  const double remainder = share * NarrowOffset(sigma1).Remainder(w1);
  const double below = w1 * NarrowOffset(sigma0).slope() - remainder - 0.5;
  const double above = w0 * NarrowOffset(sigma1).slope() + remainder - 0.5;
  if (Cdf(below, sigma1, sigma0) * kMargin < Normal(w0) && Cdf(above, sigma0, sigma1) > Normal(w1) * kMargin)
    return true;
  if (w1 - w0 < 1e-6) return false;
  if (w1 - w0 > 4 * (sigma1 - sigma0))
    return Holds(w0, (w0 + w1) / 2, sigma0, sigma1, share) && Holds((w0 + w1) / 2, w1, sigma0, sigma1, share);
  const double middle = (sigma0 + sigma1) / 2;
  return Holds(w0, w1, sigma0, middle, share) && Holds(w0, w1, middle, sigma1, share);
}

TEST(NarrowOffset, HoldsOverItsWholeRange) {
  EXPECT_TRUE(Holds(-4, 0, PairWidth::kLeast, 1, 1));
  EXPECT_FALSE(Holds(-4, 0, PairWidth::kLeast, 1, 0.25));
}

TEST(NarrowOffset, GivesNoEnclosureBeyondIt) {
  for (const auto& [w, given_radius] :
       {std::pair(3.995, 0.0), std::pair(-4.5, 0.0), std::pair(1.0, double{NAN})}) {
    double middle = w * NarrowOffset::kStandIn;
    double radius = given_radius;
    NarrowOffset(0.7).Rescale(middle, radius);
    EXPECT_TRUE(std::isnan(radius)) << w;
  }
}

}  // namespace
}  // namespace offcenter::internal::quantile
