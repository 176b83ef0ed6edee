#include "offcenter/ring/transforms.h"

#include <cmath>
#include <string>

#include "offcenter/ring/doubles/transform.h"
#include "offcenter/ring/limbs/transform.h"
#include "offcenter/sampler/core/process_cache.h"

namespace offcenter::internal {

// Saved roots may be false, so they and their transforms serve no other sampler.
struct Transforms::Octant {
  size_t table_bytes() const { return pairs.size() * sizeof(double); }

  std::vector<double> pairs;
  bool is_saved;
};

// With the layout that it borrows.
struct Transforms::Owned {
  Owned(SlotLayout given, Precision precision, const Octant& octant)
      : layout(std::move(given)),
        transform(precision.has_digits() ? MakeLimbTransform(layout, precision)
                                         : MakeDoubleTransform(layout, precision.limbs, octant.pairs)) {}
  size_t table_bytes() const { return transform->table_bytes() + layout.slot_at().size_bytes(); }

  const SlotLayout layout;
  const std::unique_ptr<const FastTransform> transform;
};

Transforms::Transforms(size_t degree, const Tables& saved)
    : layout_(degree), kernels_(ChooseDoubleKernels(layout_, 1)) {
  if (std::vector<double> pairs = LoadOctant(layout_, saved); !pairs.empty()) {
    octant_ = std::make_shared<const Octant>(Octant{std::move(pairs), true});
  } else {
    octant_ = OncePerProcess(std::to_string(degree), [&] { return Octant{PairedOctant(layout_), false}; });
  }
  table_bytes_ = octant_->table_bytes() + layout_.slot_at().size_bytes();
}

void Transforms::Save(Tables& tables) const { SaveOctant(octant_->pairs, tables); }

const FastTransform& Transforms::At(Precision precision) const {
  const auto make = [&] {
    const std::string key = std::to_string(layout_.degree()) + ' ' + std::to_string(precision.limbs) + ' ' +
                            std::string(SimdName(layout_.simd()));
    std::shared_ptr<const Owned> owned =
        octant_->is_saved && !precision.has_digits()
            ? std::make_shared<const Owned>(layout_, precision, *octant_)
            : OncePerProcess(key, [&] { return Owned(layout_, precision, *octant_); });
    table_bytes_ += owned->transform->table_bytes();
    return owned;
  };
  return *transforms_[precision.limbs - 1].Get(make)->transform;
}

// Limbs take quadratic time, and win by their lanes. At N = 1 they also multiply imaginary parts that are
// zero.
Precision Transforms::highest() const {
  return {layout_.degree() == 1 ? 4 : std::min(Precision::kMaxLimbs, 32 * layout_.lanes())};
}

// The squares are infinite unless the integers are narrow.
Coefficients Transforms::WithSquares(Words integers, double squares) const {
  if (std::isfinite(squares))
    return {.words = integers, .norm = std::sqrt(squares) * kBoundSlack, .is_narrow = true};
  return {.words = integers, .norm = NormBound(integers, layout_.degree())};
}

Coefficients Transforms::Measure(Words integers) const {
  return WithSquares(
      integers, integers.width == 1 ? kernels_.measure_words(integers.data, layout_.degree()) : HUGE_VAL);
}

Coefficients Transforms::AddAndMeasure(const int64_t* steps, MutableWords integers) const {
  if (integers.width == 1)
    return WithSquares(integers, kernels_.add_and_measure(steps, integers.data, layout_.degree()));
  AddWords({reinterpret_cast<const uint64_t*>(steps)}, layout_.degree(), integers);
  return Measure(integers);
}

Coefficients Transforms::Measure(const double* high, const double* low) const {
  return {.high = high, .low = low, .norm = NormOfSquares(kernels_.measure(high, layout_.degree()))};
}

}  // namespace offcenter::internal
