// The Ziggurat's tables, and rejection's, which has one rectangle.
//
// A rectangle w columns wide gives each column ⌊2^b/w⌋ of its 2^b positions, and that count is its height.
// Stacked, the rectangles cover peak·ρ(x), and the height test trims the topmost one over each x to the
// curve. So x is accepted with a weight of peak·ρ(x), however unequal the rectangles' areas are.
//
// The distance. The cut leaves out at most 2^-(λ+1). A height has P ≥ λ + 6 bits, and falls short by at most
// 2^-P of a trial; a sample takes fewer than 17 trials, so the weights lack 17·2^-P of their sum. Rounding ρ
// down to P + 8 bits takes 17·2^-(P+8) more. Together these are below 2^-(λ+1).
#include <algorithm>

#include "offcenter/hardware/export/design.h"
#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::hardware {
namespace {

constexpr int kRectangleBits = 6;
constexpr int kByte = 8;
constexpr int kHeightGuardBits = 6;
constexpr int kCurveGuardBits = 8;

struct Curve {
  int digit_bits;
  int digits;
  std::vector<Integer> rho = {};  // ⌊ρ(x)·2^scale()⌋, from 0 to the cut

  int height_bits() const { return digit_bits * digits; }
  int scale() const { return height_bits() + kCurveGuardBits; }
  int64_t columns() const { return 2 * std::ssize(rho) - 1; }
  int column_bits() const { return std::max(2, BitsOf(columns())); }
};

// It ends before the first x with ρ(x) < 2^-(λ+2), as each tail from x on is at most ρ(x).
Curve CurveOf(const Width& width, const HardwareOptions& options) {
  const int bits = options.security + kHeightGuardBits;
  Curve curve = options.strict ? Curve{bits, 1} : Curve{kByte, (bits + kByte - 1) / kByte};
  const Integer least = Integer(1) << (curve.scale() - options.security - 2);
  curve.rho =
      Refine(curve.scale() + 96, "a height", [&](long precision) -> std::optional<decltype(curve.rho)> {
        std::vector<Integer> rho = {Integer(1) << curve.scale()};
        Ball scaled;
        for (Weights weights(SigmaBall(width, precision), Ball(Integer(1)), precision);; weights.Next()) {
          arb_mul_2exp_si(scaled, weights.value(), curve.scale());
          const std::optional<Integer> floor = scaled.Floor();
          if (!floor) return std::nullopt;
          if (*floor < least) return rho;
          rho.push_back(*floor);
        }
      });
  return curve;
}

struct Rectangle {
  int64_t bottom;
  int64_t height;
  int64_t magnitudes;  // it spans the x with |x| below this

  int64_t width() const { return 2 * magnitudes - 1; }
};

// From the ground up, each as wide as the curve at its bottom, until they reach the peak or exceed `most`.
std::vector<Rectangle> Stack(const Curve& curve, int position_bits, int64_t peak, size_t most) {
  std::vector<Rectangle> stack;
  for (int64_t bottom = 0; bottom < peak && stack.size() <= most; bottom += stack.back().height) {
    const Integer level = Integer(bottom) << curve.scale();
    const auto above = [&](const Integer& rho) { return rho * peak > level; };
    const int64_t magnitudes = std::ranges::partition_point(curve.rho, above) - curve.rho.begin();
    stack.push_back({bottom, (int64_t{1} << position_bits) / (2 * magnitudes - 1), magnitudes});
  }
  return stack;
}

// The stack may fall short of the next higher peak and yet reach a later one, so this is nearly the highest.
int64_t HighestPeak(const Curve& curve, int position_bits, size_t rectangles) {
  int64_t reached = 1;
  int64_t missed = (static_cast<int64_t>(rectangles) << position_bits) + 1;
  while (missed - reached > 1) {
    const int64_t peak = (reached + missed) / 2;
    (Stack(curve, position_bits, peak, rectangles).size() <= rectangles ? reached : missed) = peak;
  }
  return reached;
}

// For each magnitude, the share of its topmost rectangle that lies under the curve: all first digits, then
// all second ones, and so on.
Rom Heights(const Curve& curve, const std::vector<Rectangle>& stack, int64_t peak) {
  const size_t stride = size_t{1} << (curve.column_bits() - 1);
  const Integer greatest = (Integer(1) << curve.height_bits()) - 1;
  const Integer digit_mask = (Integer(1) << curve.digit_bits) - 1;
  Rom rom = {"heights", curve.digit_bits, std::vector<Integer>(curve.digits * stride)};
  auto top = stack.rbegin();
  for (int64_t x = 0; x < std::ssize(curve.rho); ++x) {
    while (top->magnitudes <= x) ++top;
    const Integer excess = curve.rho[x] * peak - (Integer(top->bottom) << curve.scale());
    Integer share = std::min<Integer>(excess / (top->height << kCurveGuardBits), greatest);
    for (int depth = curve.digits - 1; depth >= 0; --depth, share >>= curve.digit_bits) {
      rom.entries[depth * stride + x] = share & digit_mask;
    }
  }
  return rom;
}

Rom Rectangles(const Curve& curve, const std::vector<Rectangle>& stack, int position_bits) {
  const int bits = curve.column_bits();
  // A rectangle that is left over has no width and one spare remainder, and so rejects every trial.
  Rom rom = {"rectangles", 3 * bits, std::vector<Integer>(size_t{1} << kRectangleBits, 1)};
  for (size_t i = 0; i < stack.size(); ++i) {
    const int64_t width = stack[i].width();
    const int64_t inner = i + 1 < stack.size() ? stack[i + 1].width() : 0;
    rom.entries[i] = (width << (2 * bits)) | (inner << bits) | ((int64_t{1} << position_bits) % width);
  }
  return rom;
}

Design SharedDesign(const std::string& core, const Curve& curve, int position_bits, int security) {
  return {.core = core,
          .parameters = {{"COLUMN_BITS", curve.column_bits()},
                         {"POSITION_BITS", position_bits},
                         {"DIGIT_BITS", curve.digit_bits},
                         {"DIGITS", curve.digits}},
          .random_bits = position_bits + curve.digit_bits,
          .sample_bits = curve.column_bits(),
          .distance_log2 = -static_cast<double>(security)};
}

}  // namespace

Design ZigguratDesign(const Width& width, const HardwareOptions& options) {
  const Curve curve = CurveOf(width, options);
  // All but the lowest rectangle are far narrower than the cut, so few of their positions are spare.
  const int position_bits = curve.column_bits() + 3;
  const size_t rectangles = size_t{1} << kRectangleBits;
  const int64_t peak = HighestPeak(curve, position_bits, rectangles);
  const std::vector<Rectangle> stack = Stack(curve, position_bits, peak, rectangles);

  Design design = SharedDesign("offcenter_ziggurat", curve, position_bits, options.security);
  design.parameters.emplace_back("RECTANGLE_BITS", kRectangleBits);
  design.random_bits += kRectangleBits;
  design.roms = {Rectangles(curve, stack, position_bits), Heights(curve, stack, peak)};
  return design;
}

Design RejectionDesign(const Width& width, const HardwareOptions& options) {
  const Curve curve = CurveOf(width, options);
  // Under 1/64 of the positions are spare.
  const int position_bits = curve.column_bits() + 6;
  const int64_t peak = (int64_t{1} << position_bits) / curve.columns();

  Design design = SharedDesign("offcenter_rejection", curve, position_bits, options.security);
  design.parameters.emplace_back("WIDTH", curve.columns());
  design.roms = {Heights(curve, Stack(curve, position_bits, peak, 1), peak)};
  return design;
}

}  // namespace offcenter::internal::hardware
