#include "offcenter/sampler/quantile/coarse_normal.h"

#include <cmath>

#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal::quantile {
namespace {

constexpr int kTerms = CoarseNormal::kTerms;
// Chebyshev's nodes on [-1/2, 1/2], in units of 2^-10.
constexpr std::array<double, kTerms> kNodes = {-495, -362, -133, 133, 362, 495};

// By Newton's divided differences.
std::array<double, kTerms> Interpolate(const NormalTable& table, int octave) {
  const auto node = [](int i) { return kNodes[i] / 1024; };
  std::array<double, kTerms> terms;
  for (int i = 0; i < kTerms; ++i) terms[i] = table.Estimate(std::ldexp(1.5 + node(i), 30 - octave));
  for (int order = 1; order < kTerms; ++order) {
    for (int i = kTerms - 1; i >= order; --i)
      terms[i] = (terms[i] - terms[i - 1]) / (node(i) - node(i - order));
  }
  for (int order = kTerms - 2; order >= 0; --order) {
    for (int i = order; i < kTerms - 1; ++i) terms[i] -= node(order) * terms[i + 1];
  }
  return terms;
}

}  // namespace

CoarseNormal::CoarseNormal(const NormalTable& table) {
  const NearestRounding nearest;
  for (int octave = 0; octave < kOctaves; ++octave) {
    const std::array<double, kTerms> polynomial = Interpolate(table, octave);
    for (int t = 0; t < kTerms; ++t) terms[t][octave] = static_cast<float>(polynomial[t]);
  }
}

}  // namespace offcenter::internal::quantile
