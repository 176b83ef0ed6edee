#include "offcenter/peikert/methods/klein/set_up.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "offcenter/peikert/methods/klein/pair_set_up.h"
#include "offcenter/peikert/methods/klein/ring_factors.h"

namespace offcenter::internal::klein {
namespace {

constexpr long kFirstPrecision = 192;
// A little more than a pair of doubles holds.
constexpr long kGoodBits = 112;

// The coordinates in the order of the orthogonalisation, which is the reverse of the draws'.
std::vector<size_t> RowOrder(const Basis& basis) {
  std::vector<size_t> order = DrawOrder(basis);
  std::ranges::reverse(order);
  return order;
}

dense::Cholesky DenseOrthogonal(const Basis& basis, size_t precision) {
  const std::vector<size_t> rows = RowOrder(basis);
  return dense::Cholesky(basis.degree() <= 2 ? DenseGram(basis, precision)
                                             : DenseGram(basis, precision).Gather(rows, rows));
}

// In the order of the draws.
std::vector<Ball> SquaredNorms(const dense::Cholesky& gram) {
  std::vector<Ball> squares(gram.diagonal.rbegin(), gram.diagonal.rend());
  for (Ball& square : squares) arb_sqr(square, square, gram.inverse.bits());
  return squares;
}

Rational LeastSigma(const Basis& basis, const LatticeOptions& options, std::vector<Ball> known_norms) {
  if (known_norms.empty() && !IsDense(basis)) {
    if (std::optional<Ball> longest = LongestRowInPairs(basis)) known_norms.push_back(*std::move(longest));
  }
  const auto limit = [&](const std::vector<Ball>& norms, long precision) {
    return WidthLimit(basis, norms, options, precision);
  };
  return LeastSigmaAbove([&](long precision) -> std::optional<Ball> {
    if (!known_norms.empty()) return limit(std::exchange(known_norms, {}), precision);
    if (const std::optional<size_t> planes = DensePrecision(basis, precision)) {
      const dense::Cholesky gram = DenseOrthogonal(basis, *planes);
      if (gram.definite != Definite::kYes) return std::nullopt;
      return limit(SquaredNorms(gram), precision);
    }
    const std::optional<BallFactors> factors = BallFactors::Compute(basis, precision);
    if (!factors) return std::nullopt;
    return limit(factors->squared_norms(), precision);
  });
}

// Whether these norms show that σ is large enough. Throws if they show that it is not.
bool AllowWidth(const LatticeParameters& parameters, const std::vector<Ball>& squared_norms, long precision) {
  const Ball limit = WidthLimit(parameters.basis, squared_norms, parameters.options, precision);
  const Ball sigma = SigmaBall(parameters.width, precision);
  if (arb_le(sigma, limit) != 0) {
    RequireLeastSigma(parameters.width, LeastSigma(parameters.basis, parameters.options, squared_norms));
  }
  return arb_gt(sigma, limit) != 0;
}

std::optional<SetUp> WithArb(const LatticeParameters& parameters, bool wants_fast, long precision) {
  const Basis& basis = parameters.basis;
  SetUp set_up{std::nullopt, BallFactors::Compute(basis, precision)};
  if (!set_up.balls || !AllowWidth(parameters, set_up.balls->squared_norms(), precision)) return std::nullopt;
  const std::vector<Ball> widths = BallWidths(parameters.width, set_up.balls->squared_norms(), precision);
  if (std::ranges::any_of(widths,
                          [](const Ball& width) { return arb_rel_accuracy_bits(width) < kGoodBits; })) {
    return std::nullopt;
  }
  if (!wants_fast) return set_up;
  if (Leaves::Deficit(widths) > 0) return std::nullopt;
  std::optional<Leaves> leaves = Leaves::Of(widths);
  if (!leaves) return set_up;
  set_up.fast = RoundRingFactors(basis, *set_up.balls);
  if (!set_up.fast) return std::nullopt;
  set_up.fast->leaves = *std::move(leaves);
  return set_up;
}

}  // namespace

Rational LeastSigma(const Basis& basis, const LatticeOptions& options) {
  return LeastSigma(basis, options, {});
}

SetUp ComputeSetUp(const LatticeParameters& parameters) {
  const bool wants_fast = parameters.options.extra_radius < 1 && parameters.basis.degree() > 1;
  return Refine(kFirstPrecision, "orthogonalising the basis",
                [&](long precision) { return WithArb(parameters, wants_fast, precision); });
}

std::optional<DenseSetUp> ComputeDenseSetUp(const LatticeParameters& parameters, size_t precision) {
  const Basis& basis = parameters.basis;
  const dense::Cholesky gram = DenseOrthogonal(basis, precision);
  if (gram.definite != Definite::kYes) return std::nullopt;
  const std::vector<Ball> norms = SquaredNorms(gram);
  if (!AllowWidth(parameters, norms, gram.inverse.bits())) return std::nullopt;
  dense::Matrix projection = DenseProjection(basis, precision);
  if (basis.degree() > 2) projection = projection.WithColumns(RowOrder(basis));
  DenseSetUp set_up = {NearestPlaneFactors(basis, parameters.width, gram, projection),
                       BallWidths(parameters.width, norms, gram.inverse.bits())};
  set_up.deficit = Leaves::Deficit(set_up.widths);
  std::vector<size_t> reversed(norms.size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  PutInOrder(reversed, 1, set_up);
  return set_up;
}

std::vector<size_t> DrawOrder(const Basis& basis) {
  std::vector<size_t> order(basis.coordinate_count());
  for (size_t step = 0; step < order.size(); ++step)
    order[step] = CoordinateAt(step, basis.degree(), basis.rank());
  return order;
}

}  // namespace offcenter::internal::klein
