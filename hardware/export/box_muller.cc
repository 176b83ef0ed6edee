// Box-Muller's tables, and the law that they give.
//
// The radius σ·√(-2 ln u) is steep at both ends, so each half of (0, 1) is cut into octaves that shrink
// toward its end, and each octave into segments on which the radius is a rising line.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "offcenter/hardware/export/design.h"
#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/quantile/law.h"

namespace offcenter::internal::hardware {
namespace {

// As in offcenter_box_muller.sv.
constexpr int kOctaves = 32;
constexpr int kSegments = 16;
constexpr int kFractionBits = 10;
constexpr int kRadiusBits = 21;
constexpr int kSlopeBits = 14;
constexpr int kAngles = 1024;
constexpr int kCosineBits = 17;
constexpr int kRandomBits = 58;
constexpr int kSignBits = 2;

struct Segment {
  int64_t base;
  int64_t slope;
  uint64_t weight;  // the values of the octave's field that pick it
};

// ⌊radius·2^bits⌋, `halves` half segments into an octave.
int64_t Radius(const Width& width, bool near_zero, int octave, int halves, int bits) {
  const mpq_class unit(1, Integer(4 * kSegments) << (octave + 1));
  const Rational u =
      near_zero ? Rational(1 - unit * (2 * kSegments + halves)) : Rational(unit * (4 * kSegments - halves));
  const auto attempt = [&](long precision) {
    Ball radius(u, precision);
    arb_log(radius, radius, precision);
    arb_mul_si(radius, radius, -2, precision);
    arb_sqrt(radius, radius, precision);
    arb_mul(radius, radius, SigmaBall(width, precision), precision);
    arb_mul_2exp_si(radius, radius, bits);
    return radius.Floor();
  };
  return Refine(128, "a radius", attempt).get_si();
}

// A slope is below 0.04σ and a radius below 6.8σ, so both fit when 8σ does.
std::vector<Segment> Segments(const Width& width, int point) {
  std::vector<Segment> segments;
  constexpr int64_t kOne = 1 << kFractionBits;
  for (const bool near_zero : {false, true}) {
    for (int octave = 0; octave < kOctaves; ++octave) {
      for (int i = 0; i < kSegments; ++i) {
        const auto at = [&](int halves) {
          return Radius(width, near_zero, octave, 2 * i + halves, point + kFractionBits);
        };
        const int64_t start = at(0);
        const int64_t rise = at(2) - start;
        // The chord, raised to the curve's mean by Simpson's rule, by half a step of the fraction, and by
        // half a unit each for the floor here and for the core's.
        const int64_t base = start + (2 * (at(1) - start) - rise) / 3 + rise / (2 * kOne) + kOne;
        segments.push_back(
            {base / kOne, (rise + kOne / 2) / kOne, uint64_t{1} << std::max(0, kOctaves - 2 - octave)});
      }
    }
  }
  return segments;
}

// At the middles of equal parts of a quadrant. Backwards, they are the sines.
std::vector<int64_t> Cosines() {
  std::vector<int64_t> cosines;
  for (int i = 0; i < kAngles; ++i) {
    const auto attempt = [&](long precision) {
      Ball cosine(Rational(2 * i + 1, 4 * kAngles), precision);
      arb_cos_pi(cosine, cosine, precision);
      arb_mul_2exp_si(cosine, cosine, kCosineBits + 1);
      return cosine.Floor();
    };
    const int64_t nearest = (Refine(128, "a cosine", attempt).get_si() + 1) / 2;
    cosines.push_back(std::min<int64_t>(nearest, (1 << kCosineBits) - 1));
  }
  return cosines;
}

// Counts the words that give each sample. Both samples of a pair have this law.
double Distance(const Width& width, const std::vector<Segment>& segments, const std::vector<int64_t>& cosines,
                int point) {
  std::vector<uint64_t> at_least(size_t{1} << kRadiusBits);
  for (const Segment& segment : segments) {
    for (int64_t fraction = 0; fraction < 1 << kFractionBits; ++fraction) {
      at_least[segment.base + ((segment.slope * fraction) >> kFractionBits)] += segment.weight;
    }
  }
  std::partial_sum(at_least.rbegin(), at_least.rend(), at_least.rbegin());

  const GaussianLaw law(width);
  double sum = 0;
  int64_t size = 0;
  for (uint64_t remaining = at_least[0] * kAngles; remaining > 0; ++size) {
    uint64_t larger = 0;
    for (const int64_t cosine : cosines) {
      const int64_t least = (((2 * size + 1) << (point + kCosineBits - 1)) + cosine - 1) / cosine;
      if (least < std::ssize(at_least)) larger += at_least[least];
    }
    const double probability = std::ldexp(static_cast<double>(remaining - larger), kSignBits - kRandomBits);
    sum += std::abs(probability - (size == 0 ? 1 : 2) * law.Pmf(size));
    remaining = larger;
  }
  return sum / 2 + law.Tail(size - 1);
}

}  // namespace

Design BoxMullerDesign(const Width& width) {
  const int integer_bits = SigmaBits(width) + 3;
  const int point = kRadiusBits - integer_bits;
  const std::vector<Segment> segments = Segments(width, point);
  const std::vector<int64_t> cosines = Cosines();

  Rom radii = {"radii", kRadiusBits + kSlopeBits};
  for (const Segment& segment : segments)
    radii.entries.emplace_back((segment.base << kSlopeBits) | segment.slope);
  Rom angles = {"angles", 2 * kCosineBits};
  for (int i = 0; i < kAngles; ++i) {
    angles.entries.emplace_back((cosines[kAngles - 1 - i] << kCosineBits) | cosines[i]);
  }
  return {.core = "offcenter_box_muller",
          .parameters = {{"SAMPLE_BITS", integer_bits + 1}},
          .roms = {radii, angles},
          .random_bits = kRandomBits,
          .sample_bits = integer_bits + 1,
          .samples = 2,
          .distance_log2 = std::log2(Distance(width, segments, cosines, point))};
}

}  // namespace offcenter::internal::hardware
