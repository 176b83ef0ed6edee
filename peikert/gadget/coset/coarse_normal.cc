#include "offcenter/peikert/gadget/coset/coarse_normal.h"

#include <cmath>

#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/rounding_mode.h"

#include "offcenter/sampler/quantile/exact_step.h"

namespace offcenter::internal {
namespace {

constexpr int kTerms = CoarseNormal::kTerms;
// Chebyshev's nodes on [-1/2, 1/2], in units of 2^-10.
constexpr std::array<double, kTerms> kNodes = {-495, -362, -133, 133, 362, 495};

// By Newton's divided differences.
std::array<double, kTerms> Interpolate(int octave) {
  const auto node = [](int i) { return kNodes[i] / 1024; };
  std::array<double, kTerms> terms;
  for (int i = 0; i < kTerms; ++i)
    terms[i] = dynamic::NormalDeviation(Ball(std::ldexp(1.5 + node(i), -2 - octave), 64), 64).Nearest();
  for (int order = 1; order < kTerms; ++order) {
    for (int i = kTerms - 1; i >= order; --i)
      terms[i] = (terms[i] - terms[i - 1]) / (node(i) - node(i - order));
  }
  for (int order = kTerms - 2; order >= 0; --order) {
    for (int i = order; i < kTerms - 1; ++i) terms[i] -= node(order) * terms[i + 1];
  }
  return terms;
}

constinit const Lazy<CoarseNormal> kTable;

}  // namespace

const CoarseNormal& CoarseNormal::Get() {
  return kTable.Get([] {
    const NearestRounding nearest;
    CoarseNormal built;
    for (int octave = 0; octave < kOctaves; ++octave) {
      const std::array<double, kTerms> polynomial = Interpolate(octave);
      for (int t = 0; t < kTerms; ++t) built.terms[t][octave] = static_cast<float>(polynomial[t]);
    }
    return built;
  });
}

}  // namespace offcenter::internal
