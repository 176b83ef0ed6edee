#include "offcenter/peikert/ring/transforms.h"

#include <cmath>

#include "offcenter/peikert/ring/doubles/transform.h"
#include "offcenter/peikert/ring/limbs/transform.h"

namespace offcenter::internal {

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
    const Magnitudes found = kernels_.measure_words(integers.data, layout_.degree());
    if (std::isfinite(found.largest))
      return {.words = integers, .norm = std::sqrt(found.sum_of_squares) * kBoundSlack, .is_narrow = true};
  }
  return {.words = integers, .norm = NormBound(integers, layout_.degree())};
}

// The floor stands in for squares that underflow.
Coefficients Transforms::Measure(const double* high, const double* low) const {
  const Magnitudes found = kernels_.measure(high, layout_.degree());
  return {.high = high, .low = low, .norm = std::sqrt(found.sum_of_squares) * kBoundSlack + kLeastNorm};
}

}  // namespace offcenter::internal
