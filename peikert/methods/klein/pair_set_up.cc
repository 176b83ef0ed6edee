#include "offcenter/peikert/methods/klein/pair_set_up.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "offcenter/peikert/lattice/pair_ring_matrix.h"
#include "offcenter/peikert/methods/klein/ring_factors.h"

namespace offcenter::internal::klein {
namespace {

// The tree of ball_factors.h, a level at a time. Number j·nodes + t is slot j of node t, so the slots that a
// node pairs off lie in the two halves of the array, and the nodes stay in the order of the draws. It keeps
// both D and 1/D: the even half has the mean of the first, and the odd half that of the second, so no level
// enlarges a relative error.
struct TreeLevel {
  // Returns each λ.
  PairBalls Descend() {
    auto [mean, second] = squares.Halves();
    PairBalls slopes = mean;
    slopes.Add(second, -1).Scale(0.5);
    mean.Add(second).Scale(0.5);
    auto [odd_reciprocal, other] = reciprocals.Halves();
    odd_reciprocal.Add(other).Scale(0.5);
    const PairBalls even_reciprocal = mean.Reciprocal();
    squares = PairBalls::Interleaved(odd_reciprocal.Reciprocal(), mean);
    reciprocals = PairBalls::Interleaved(odd_reciprocal, even_reciprocal);
    return slopes * even_reciprocal;
  }

  PairBalls squares;
  PairBalls reciprocals;
};

// Takes the level down to the leaves, and writes a row of the slopes. Returns their error.
double GrowSlopes(TreeLevel& level, size_t row, PairMatrix& out) {
  double error = 0;
  std::vector<size_t> starts = {0};  // of each node's slopes
  std::vector<size_t> next;
  for (size_t half = level.squares.size() / 2; half > 0; half /= 2) {
    const PairBalls slopes = level.Descend();
    error = std::max(error, slopes.Summarise().radius);
    next.clear();
    for (size_t node = 0; node < starts.size(); ++node) {
      for (size_t j = 0; j < half; ++j)
        out.Set(row, starts[node] + j, slopes.middle(j * starts.size() + node));
      next.push_back(starts[node] + half);
      next.push_back(starts[node] + half + half / 2 * std::countr_zero(half));
    }
    starts.swap(next);
  }
  return error;
}

// Returns the error over SizeOf, which is at least the greatest part.
double PutSlots(const PairSlots& slots, double sign, size_t row, PairMatrix& out) {
  for (const PairBalls* part : {&slots.re, &slots.im}) {
    for (size_t slot = 0; slot < part->size(); ++slot)
      out.Set(row, slot, {sign * part->middle(slot).high, sign * part->middle(slot).low});
    ++row;
  }
  const auto [size, error] = slots.Summarise();
  return size < 0x1p200 ? error / std::max((size - 2 * error) / kBoundSlack, 0x1p-64) : HUGE_VAL;
}

}  // namespace

// No node's D exceeds the mean of its parent's, so the longest row of a polynomial is its first.
std::optional<Ball> LongestRowInPairs(const Basis& basis) {
  const auto orthogonal = PairOrthogonal::Of(PairRingMatrix(basis, Transforms(basis.degree())));
  if (!orthogonal) return std::nullopt;
  Ball longest;
  for (PairBalls mean : orthogonal->squares) {
    while (mean.size() > 1) {
      auto [first, second] = mean.Halves();
      mean = std::move(first.Add(second).Scale(0.5));
    }
    arb_max(longest, longest, mean.Greatest(), 128);
  }
  return longest;
}

std::optional<FastFactors> FactorsInPairs(const LatticeParameters& parameters) {
  const Basis& basis = parameters.basis;
  const size_t slots = basis.degree() / 2;
  const PairRingMatrix rows(basis, Transforms(basis.degree()));
  std::optional<PairOrthogonal> orthogonal = PairOrthogonal::Of(rows);
  if (!orthogonal) return std::nullopt;

  FastFactors factors = BlankRingFactors(basis);
  const auto note = [&](double error) { factors.error = std::max(factors.error, error); };
  const PairBalls sigma(slots, SigmaBall(parameters.width, 128));
  const PairBalls eta(slots,
                      SmoothingParameter(basis.coordinate_count(), SmoothingOf(parameters.options), 128));
  SecretArray<PairWidth> leaves;
  leaves.reserve(basis.coordinate_count());
  for (size_t i = basis.rank(); i-- > 0;) {
    for (size_t j = 0; j < basis.columns(); ++j) {
      note(PutSlots(orthogonal->center.at(j, i), 1, CenterRow(basis, j, i), factors.center));
      note(PutSlots(rows.at(i, j), 1, BasisRow(basis, i, j), factors.basis));
    }
    for (size_t j = 0; j < i; ++j)
      note(PutSlots(orthogonal->lower.at(i, j), -1, FeedbackRow(i, j), factors.feedback));
    TreeLevel level = {std::move(orthogonal->squares[i]), std::move(orthogonal->reciprocals[i])};
    note(GrowSlopes(level, basis.rank() - 1 - i, factors.slopes));

    // As Leaves::Deficit asks. η is above PairWidth::kLeast, and this radius keeps a width below kLimit.
    const PairBalls widths = sigma * level.reciprocals.Root();
    const PairBalls::Summary summary = widths.Summarise();
    if (!(PairBalls(widths).Add(eta, -1).Summarise().least > 0 && summary.radius < 0x1p-49))
      return std::nullopt;
    for (size_t slot = 0; slot < slots; ++slot) {
      const PairWidth width = {widths.middle(slot),
                               widths.radius(slot) / widths.middle(slot).high * kPadding};
      if (!(width.error < 0x1p-63 && width.sigma.high >= PairWidth::kLeast)) return std::nullopt;
      leaves.insert(leaves.end(), 2, width);
    }
  }
  if (!(factors.error <= kPairFactorError)) return std::nullopt;
  factors.leaves = Leaves(std::move(leaves));
  return factors;
}

}  // namespace offcenter::internal::klein
