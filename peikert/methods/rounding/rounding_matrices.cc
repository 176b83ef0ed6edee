#include "offcenter/peikert/methods/rounding/rounding_matrices.h"

#include <array>

namespace offcenter::internal {
namespace {

std::array<SavedMatrix, 3> SavedForms(const Basis& basis) {
  using enum SavedMatrix::Pattern;
  const size_t rank = basis.rank();
  return {{{"lattice.center", kFull, basis.columns(), rank},
           {"lattice.square_root", kUpper, rank, rank},
           {"lattice.feedback", kStrictlyLower, rank, rank}}};
}

}  // namespace

// K may be zero but for Arb's radii. Measured against 1, its error is no more than that of z's own slots.
RoundingMatrices::RoundingMatrices(const FastTransform& transform, const Factors& factors)
    : center(ToFast(transform, factors.center, Ball(1))),
      perturbation(ToFast(transform, factors.perturbation, factors.integer_scale)),
      feedback(ToFast(transform, factors.feedback, Ball(1), 1)) {}

RoundingMatrices RoundingMatrices::HighParts(const SlotLayout& layout) const {
  return {center.HighParts(layout), perturbation.HighParts(layout), feedback.HighParts(layout)};
}

void RoundingMatrices::Save(const Basis& basis, const SlotLayout& layout, Precision precision,
                            Tables& tables) const {
  const auto [c, a, k] = SavedForms(basis);
  center.Save(layout, precision, c, tables);
  perturbation.Save(layout, precision, a, tables);
  feedback.Save(layout, precision, k, tables);
}

std::optional<RoundingMatrices> RoundingMatrices::Load(const Basis& basis, const SlotLayout& layout,
                                                       Precision precision, const Tables& saved) {
  std::vector<FastMatrix> found;
  for (const SavedMatrix& form : SavedForms(basis)) {
    std::optional<FastMatrix> matrix = FastMatrix::Load(layout, precision, form, saved);
    if (!matrix) return std::nullopt;
    found.push_back(*std::move(matrix));
  }
  return RoundingMatrices(std::move(found[0]), std::move(found[1]), std::move(found[2]));
}

}  // namespace offcenter::internal
