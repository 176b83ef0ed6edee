// Under dropped digits the gadget sampler adds a multiple of H·H* to the first block's covariance, and the
// perturbation must take it off. This looks for what is left of it, and needs no R. Internal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/check/slot_forms.h"
#include "offcenter/peikert/trapdoor/variant.h"

namespace offcenter::internal {

class TagTrace {
 public:
  TagTrace(const ModularRing& ring, size_t rank);

  // Takes each coefficient over its σ. Each vector may have its own tag.
  void Add(std::span<const double> x, const std::optional<GadgetTag>& tag);

  // Bounds the greatest singular value of all tags so far, and is at least 1.
  double singular() const { return singular_; }
  // Needs a vector, and smoothness.Epsilon() < 1.
  Finding Test(const Smoothness& smoothness) const;

 private:
  void Load(const GadgetTag& tag);

  ModularRing ring_;
  size_t rank_;
  size_t slots_;
  Fourier fourier_;

  // Of the latest tag: H·H* less its mean in each slot, and the forms of its real and its imaginary part.
  std::optional<Digest> loaded_;
  size_t size_ = 1;  // 1 for h·I, and otherwise d
  std::vector<std::vector<Complex>> shapes_;
  std::array<QuadraticForm, 2> forms_ = {};

  double singular_ = 1;
  uint64_t count_ = 0;
  std::array<FormSum, 2> totals_;  // whose sums of squares are over all vectors
};

}  // namespace offcenter::internal
