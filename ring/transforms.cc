#include "offcenter/ring/transforms.h"

#include <cmath>

#include "offcenter/ring/doubles/transform.h"
#include "offcenter/ring/limbs/transform.h"

namespace offcenter::internal {
namespace {

// The floor stands in for squares that underflow.
double NormOfSquares(double squares) { return std::sqrt(squares) * kBoundSlack + kLeastNorm; }

}  // namespace

Transforms::Transforms(size_t degree, const Tables& saved)
    : layout_(degree), kernels_(ChooseDoubleKernels(layout_, 1)), paired_octant_(LoadOctant(layout_, saved)) {
  if (paired_octant_.empty()) paired_octant_ = PairedOctant(layout_);
  table_bytes_ = paired_octant_.size() * sizeof(double) + layout_.n() * sizeof(uint32_t);
}

void Transforms::Save(Tables& tables) const { SaveOctant(paired_octant_, tables); }

const FastTransform& Transforms::At(Precision precision) const {
  return transforms_.Get(precision, [&] {
    std::unique_ptr<FastTransform> transform =
        precision.has_digits() ? MakeLimbTransform(layout_, precision)
                               : MakeDoubleTransform(layout_, precision.limbs, paired_octant_);
    table_bytes_ += transform->table_bytes();
    return transform;
  });
}

// Limbs take quadratic time, and win by their lanes. At N = 1 they also multiply imaginary parts that are
// zero.
Precision Transforms::highest() const {
  return {layout_.degree() == 1 ? 4 : std::min(Precision::kMaxLimbs, 32 * layout_.lanes())};
}

Coefficients Transforms::Measure(Words integers) const {
  if (integers.width == 1) {
    const double squares = kernels_.measure_words(integers.data, layout_.degree());
    if (std::isfinite(squares))
      return {.words = integers, .norm = std::sqrt(squares) * kBoundSlack, .is_narrow = true};
  }
  return {.words = integers, .norm = NormBound(integers, layout_.degree())};
}

Coefficients Transforms::Measure(const double* high, const double* low) const {
  return {.high = high, .low = low, .norm = NormOfSquares(kernels_.measure(high, layout_.degree()))};
}

Coefficients Transforms::TakeSteps(const int64_t* steps, uint64_t* whole, double* rest) const {
  return {.high = rest, .norm = NormOfSquares(kernels_.take_steps(steps, layout_.degree(), whole, rest))};
}

// The split gave some y' in place of y. A coefficient's own rounding there is u·(1/2 + its low part), and the
// radius has one such half and the norm of the low parts, so |y' - y| ≤ radius + u·√N/2. The slots of z are
// n·sum, plus those of z - y', plus those of y' - y, and a transform multiplies a norm by √n. Scaling by n is
// exact, and adding to the low parts rounds once.
void Transforms::MoveSlots(FastVector& sum, double radius, const Coefficients& steps,
                           FastVector& scratch) const {
  At(kPlain).Forward(steps, scratch);
  const auto n = static_cast<double>(layout_.n());
  kernels_.add_plain(scratch.blocks.data(), layout_.n(), n, sum.blocks.data());

  const auto& moved = std::get<PlainBounds>(scratch.bounds);
  auto& bounds = std::get<PairedBounds>(sum.bounds);
  const double low = (n * bounds.low + moved.high) * kBoundSlack;
  const double split_error = std::sqrt(n) * (radius + kUnitRoundoff * std::sqrt(n));
  bounds = {.step = n * bounds.step,
            .high = n * bounds.high,
            .low = low,
            .error = (n * bounds.error + moved.error + split_error + kUnitRoundoff * low) * kBoundSlack,
            .one_norm = n * bounds.one_norm};
}

}  // namespace offcenter::internal
