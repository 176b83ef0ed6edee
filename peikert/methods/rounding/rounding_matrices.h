// The matrices that the fast route rounds with. Internal.
#pragma once

#include <optional>

#include "offcenter/peikert/lattice/row_walk.h"
#include "offcenter/peikert/methods/rounding/factors.h"

namespace offcenter::internal {

// C, A and K of factors.h at one precision. A includes the scale of x's integers.
struct RoundingMatrices {
  RoundingMatrices(FastMatrix c, FastMatrix a, FastMatrix k)
      : center(std::move(c)), perturbation(std::move(a)), feedback(std::move(k)) {}
  RoundingMatrices(const FastTransform& transform, const Factors& factors);

  RoundingMatrices HighParts(const SlotLayout& layout) const;
  size_t bytes() const { return center.bytes() + perturbation.bytes() + feedback.bytes(); }

  void Save(const Basis& basis, const SlotLayout& layout, Precision precision, Tables& tables) const;
  static std::optional<RoundingMatrices> Load(const Basis& basis, const SlotLayout& layout,
                                              Precision precision, const Tables& saved);

  FastMatrix center;
  FastMatrix perturbation;
  FastMatrix feedback;
};

}  // namespace offcenter::internal
