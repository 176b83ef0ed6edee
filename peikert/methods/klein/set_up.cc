#include "offcenter/peikert/methods/klein/set_up.h"

#include <algorithm>
#include <utility>

#include "offcenter/peikert/methods/klein/gram_schmidt.h"
#include "offcenter/peikert/methods/klein/ring_factors.h"
#include "offcenter/peikert/methods/klein/widths.h"

namespace offcenter::internal::klein {
namespace {

constexpr long kFirstPrecision = 192;
// A little more than a pair of doubles holds.
constexpr long kGoodBits = 112;

std::optional<GramSchmidt> InPairs(const Basis& basis) {
  return basis.degree() == 1 ? GramSchmidt::Compute(basis) : std::nullopt;
}

Rational LeastSigma(const Basis& basis, const LatticeOptions& options, std::vector<Ball> known_norms) {
  return LeastSigmaAbove([&](long precision) -> std::optional<Ball> {
    if (!known_norms.empty()) return WidthLimit(std::exchange(known_norms, {}), options, precision);
    const std::optional<BallFactors> factors = BallFactors::Compute(basis, precision);
    if (!factors) return std::nullopt;
    return WidthLimit(factors->squared_norms(), options, precision);
  });
}

// Whether these norms show that σ is large enough. Throws if they show that it is not.
bool AllowWidth(const LatticeParameters& parameters, const std::vector<Ball>& squared_norms, long precision) {
  const Ball limit = WidthLimit(squared_norms, parameters.options, precision);
  const Ball sigma = SigmaBall(parameters.width, precision);
  if (arb_le(sigma, limit) != 0) {
    RequireLeastSigma(parameters.width, LeastSigma(parameters.basis, parameters.options, squared_norms));
  }
  return arb_gt(sigma, limit) != 0;
}

std::optional<FastFactors> WithoutArb(const LatticeParameters& parameters) {
  const std::optional<GramSchmidt> orthogonal = InPairs(parameters.basis);
  if (!orthogonal) return std::nullopt;
  const std::vector<Ball> norms = orthogonal->SquaredNorms();
  if (!AllowWidth(parameters, norms, kFirstPrecision)) return std::nullopt;
  auto widths = PairWidths(BallWidths(parameters.width, norms, kFirstPrecision));
  if (!widths) return std::nullopt;
  std::optional<FastFactors> fast = orthogonal->Factors(parameters.width.ApproximateSigma());
  if (fast) fast->widths = *std::move(widths);
  return fast;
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
  auto pairs = PairWidths(widths);
  if (!wants_fast || !pairs) return set_up;
  set_up.fast = (basis.degree() == 1 ? RoundDenseFactors : RoundRingFactors)(basis, *set_up.balls);
  if (!set_up.fast) return std::nullopt;
  set_up.fast->widths = *std::move(pairs);
  return set_up;
}

}  // namespace

Rational LeastSigma(const Basis& basis, const LatticeOptions& options) {
  const std::optional<GramSchmidt> orthogonal = InPairs(basis);
  return LeastSigma(basis, options, orthogonal ? orthogonal->SquaredNorms() : std::vector<Ball>());
}

SetUp ComputeSetUp(const LatticeParameters& parameters) {
  const bool wants_fast =
      parameters.options.extra_radius < 1 && (parameters.basis.degree() > 1 || RoundBasis(parameters.basis));
  if (std::optional<FastFactors> fast = wants_fast ? WithoutArb(parameters) : std::nullopt) {
    return {std::move(fast), std::nullopt};
  }
  return Refine(kFirstPrecision, "orthogonalising the basis",
                [&](long precision) { return WithArb(parameters, wants_fast, precision); });
}

}  // namespace offcenter::internal::klein
