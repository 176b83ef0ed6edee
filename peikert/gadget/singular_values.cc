#include "offcenter/peikert/gadget/singular_values.h"

#include <algorithm>

#include "offcenter/ring/unfolded.h"
#include "offcenter/sampler/core/rounding_mode.h"

namespace offcenter::internal {
namespace {

// Whether Cholesky's algorithm in doubles gets through diagonal(i) - G.
template <typename Diagonal>
bool SeemsBelow(LowerTriangle g, size_t size, const Diagonal& diagonal) {
  for (std::complex<double>& entry : g) entry = -entry;
  for (size_t i = 0; i < size; ++i) g[i * (i + 3) / 2] += diagonal(i);
  return FactorInDoubles(g, size);
}

}  // namespace

SingularValues::SingularValues(const TrapdoorGram& gram) : gram_(gram) {
  const NearestRounding nearest;
  if (gram.degree() > 1 && !IsUnfolded(GramSlots::kFirstPrecision))
    pairs_.emplace(gram, Transforms(gram.degree()));
}

bool SingularValues::IsUnfolded(long precision) const {
  return FactorsDensely(gram_.size(), gram_.size(), gram_.degree()) &&
         gram_.size() * 8 >= static_cast<size_t>(precision);
}

std::optional<size_t> SingularValues::SeemsAbove(const TwoBlocks& bound) const {
  const auto diagonal = [rest = bound.rest.get_d(), last = bound.last.get_d(),
                         start = gram_.size() - bound.count](size_t i) { return i < start ? rest : last; };
  LowerTriangle g;
  for (size_t slot = 0; pairs_ && slot < SlotCount(gram_.degree()); ++slot) {
    pairs_->Near(slot, g);
    if (!SeemsBelow(g, gram_.size(), diagonal)) return slot;
  }
  return std::nullopt;
}

Definite SingularValues::CompareInArb(const TwoBlocks& bound, size_t first_slot, long precision) const {
  const GramSlots slots(gram_, BallTransform(gram_.degree(), precision), precision);
  const std::vector<Ball> diagonal = bound.Entries(gram_.size(), precision);
  const size_t count = SlotCount(gram_.degree());
  Definite all = Definite::kYes;
  for (size_t i = 0; i < count; ++i) {
    const Definite definite =
        slots.Difference((first_slot + i) % count, diagonal, Ball(1)).Cholesky(precision);
    if (definite == Definite::kNo) return definite;
    if (definite == Definite::kUnknown) all = definite;
  }
  return all;
}

// Pairs can only say yes. Doubles tell where Arb should look for a no.
bool SingularValues::AreBelow(const TwoBlocks& bound) const {
  const NearestRounding nearest;
  const std::optional<size_t> above = SeemsAbove(bound);
  if (pairs_ && !above &&
      pairs_->Difference(bound.Entries(gram_.size(), GramSlots::kFirstPrecision), Ball(1)).UpperRoot())
    return true;
  return Refine(GramSlots::kFirstPrecision, "bounding the trapdoor's singular values",
                [&](long bits) -> std::optional<bool> {
                  Definite definite = Definite::kUnknown;
                  if (IsUnfolded(bits)) {
                    const dense::Matrix gram = Unfolded(gram_, dense::PrecisionFor(bits));
                    definite = dense::Cholesky(Unfolded(bound, gram_.degree(), gram, bits) - gram).definite;
                  } else {
                    definite = CompareInArb(bound, above.value_or(0), bits);
                  }
                  return definite == Definite::kUnknown ? std::nullopt
                                                        : std::optional(definite == Definite::kYes);
                });
}

// Only a slot that beats all those before it needs a bisection.
double SingularValues::EstimateLargest() const {
  const NearestRounding nearest;
  if (!pairs_) {
    const Ball largest = dense::BelowLargestEigenvalue(Unfolded(gram_, 1), 26);
    return arb_is_finite(largest) != 0 ? largest.Nearest() : 0;
  }
  const size_t size = gram_.size();
  LowerTriangle g;
  const auto is_below = [&](double bound) { return SeemsBelow(g, size, [bound](size_t) { return bound; }); };
  double largest = 0;
  for (size_t slot = 0; slot < SlotCount(gram_.degree()); ++slot) {
    pairs_->Near(slot, g);
    if (is_below(largest)) continue;
    double above = 0;
    for (size_t i = 0; i < size; ++i) above += g[i * (i + 3) / 2].real();
    while (above - largest > 1e-8 * std::max(above, 1.0)) {
      const double middle = (largest + above) / 2;
      (is_below(middle) ? above : largest) = middle;
    }
    largest = std::max(largest, above);
  }
  return largest;
}

}  // namespace offcenter::internal
