#include "offcenter/peikert/gadget/top_covariance.h"

#include <algorithm>
#include <cmath>

#include "offcenter/peikert/methods/rounding/perturb_and_round.h"
#include "offcenter/ring/doubles/transform.h"

namespace offcenter::internal {
namespace {

TwoBlocks TopDiagonal(const GadgetKey& key, const PreimageWidths& widths, const mpq_class& less) {
  return {widths.top_variance - less, widths.first_variance - less, key.gadget().drop() > 0 ? key.rank() : 0};
}

}  // namespace

FactorProblem TopProblem(const GadgetKey& key, const PreimageWidths& widths, const GadgetOptions& options,
                         const ShortTag* tag) {
  const size_t top = key.top_columns();
  const mpq_class greatest = std::max(widths.top_variance, widths.first_variance);
  std::shared_ptr<const TrapdoorGram> tag_gram;
  if (tag != nullptr)
    tag_gram = std::make_shared<const TrapdoorGram>(tag->Padded(key.rank(), top), key.ring(), key.rank());
  const auto solver_at = [=](const BallTransform& transform, long precision) -> SlotSolver {
    const auto ball = [&](const mpq_class& value) { return Ball(Rational(value), precision); };
    return
        [slots = std::make_shared<const GramSlots>(key.gram(), transform, precision),
         tag_slots = tag_gram ? std::make_shared<const GramSlots>(*tag_gram, transform, precision) : nullptr,
         diagonal = TopDiagonal(key, widths, widths.r * widths.r).Entries(top, precision), precision,
         variance = ball(greatest), scale = ball(widths.gamma * widths.bottom_variance),
         gain = ball(widths.gadget_variance * widths.low_square),
         pull = ball(-widths.gamma)](size_t slot, const SlotMatrix& identity, SlotFactors& out) {
          SlotMatrix root = slots->Difference(slot, diagonal, scale);
          if (tag_slots) tag_slots->Subtract(slot, gain, root);
          const Definite definite = root.Cholesky(precision);
          // That sampler's vectors are rows, and L·x is xᵀ·Lᵀ, with no conjugate.
          acb_mat_transpose(root, root);
          out.perturbation = std::move(root);
          out.center = SlotMatrix(identity.rank());
          for (size_t i = 0; i < identity.rank(); ++i) arb_set(out.center.Diagonal(i), pull);
          out.variance = variance;
          return definite;
        };
  };
  const auto solve_densely = [=](size_t precision) {
    const dense::Matrix gram = Unfolded(key.gram(), precision);
    const auto ball = [&](const mpq_class& value) { return Ball(Rational(value), gram.bits()); };
    dense::Matrix covariance = Unfolded(TopDiagonal(key, widths, 0), key.degree(), gram, gram.bits()) -
                               gram * ball(widths.gamma * widths.bottom_variance);
    if (tag_gram)
      covariance =
          covariance - Unfolded(*tag_gram, precision) * ball(widths.gadget_variance * widths.low_square);
    DenseSolution solution = FactorPerturbation(std::move(covariance), key.degree(), Width::Sigma(widths.r));
    solution.variance = ball(greatest);
    solution.factors.center = dense::Matrix::Scalar(gram.rows(), ball(-widths.gamma), precision);
    return solution;
  };
  // The ε that gives tN dimensions the smoothing parameter of all (t + dk)·N.
  const mpq_class share = Rational(top + key.rank() * key.digits(), top).mpq();
  const Rational epsilon = 1 / (share * (1 + 1 / GadgetSmoothing(options).mpq()) - 1);
  const auto top_bits = static_cast<long>(BitLength(Rational(greatest).Floor())) / 2;
  const long pull_bits =
      MagnitudeBits(key.gram().values()) / 2 + static_cast<long>(BitLength(Rational(widths.w).Floor())) + 4;
  // WidthRules has shown the covariance to exceed r²I, so there is no margin left to require.
  FactorProblem problem = {IdentityBasis(top, key.degree()),
                           Width::Sigma(widths.r),
                           epsilon,
                           solver_at,
                           solve_densely,
                           2 + dense::DigitsOfBits(top_bits),
                           pull_bits,
                           [] {}};
  problem.solve_in_pairs = [=](const PairRingMatrix& identity,
                               const Transforms& transforms) -> std::optional<PairFactors> {
    constexpr long kBits = GramSlots::kFirstPrecision;
    const auto ball = [&](const mpq_class& value) { return Ball(Rational(value), kBits); };
    PairRingMatrix covariance =
        GramPairs(key.gram(), transforms)
            .Difference(TopDiagonal(key, widths, widths.r * widths.r).Entries(top, kBits),
                        ball(widths.gamma * widths.bottom_variance));
    if (tag_gram)
      GramPairs(*tag_gram, transforms).Subtract(ball(widths.gadget_variance * widths.low_square), covariance);
    std::optional<PairRingMatrix> root = covariance.UpperRoot();
    if (!root) return std::nullopt;
    PairRingMatrix center(identity.rows(), top);
    for (size_t i = 0; i < top; ++i)
      center.at(i, i).re = PairBalls(transforms.layout().n(), ball(-widths.gamma));
    return PairFactors{std::move(center), *std::move(root), {top, top}, ball(greatest)};
  };
  problem.max_arb_work = kMaxGadgetArbWork;
  return problem;
}

// docs/internals/error-budget/gadget.md derives the least eigenvalue.
TagCorners::TagCorners(const GadgetKey& key, const PreimageWidths& widths, const SlotLayout& layout,
                       int log_w)
    : layout_(layout),
      rank_(key.rank()),
      variance_(widths.first_variance.get_d()),
      gain_(mpq_class(widths.gadget_variance * widths.low_square).get_d()),
      tag_square_(widths.tag_square.get_d()),
      scale_(std::ldexp(1 / std::sqrt(static_cast<double>(layout.n())), -log_w)),
      complements_(layout.n() * rank_ * (rank_ + 1) / 2) {
  const mpq_class taken = widths.low_square * widths.tag_square;
  const mpq_class r_square = widths.r * widths.r;
  const mpq_class kept = r_square * widths.bottom_variance / (widths.gadget_variance * widths.w * widths.w);
  least_ = mpq_class((widths.first_variance - widths.tau * taken) * kept +
                     (widths.tau - widths.gadget_variance) * taken - r_square)
               .get_d();
  Refine(GramSlots::kFirstPrecision, "factoring the covariance", [&](long precision) {
    return TryComplements(key, widths, precision) ? std::optional(true) : std::nullopt;
  });
}

// Each comes within 2u·σ₀².
bool TagCorners::TryComplements(const GadgetKey& key, const PreimageWidths& widths, long precision) {
  const size_t top = key.top_columns();
  const GramSlots slots(key.gram(), BallTransform(key.degree(), precision), precision);
  const std::vector<Ball> diagonal = TopDiagonal(key, widths, widths.r * widths.r).Entries(top, precision);
  const Ball scale(Rational(widths.gamma * widths.bottom_variance), precision);
  const long tolerance = std::ilogb(variance_) - 56;
  std::complex<double>* next = complements_.data();
  for (const uint32_t slot : layout_.slot_at()) {
    SlotMatrix root = slots.Difference(slot, diagonal, scale);
    if (root.Cholesky(precision) != Definite::kYes) return false;
    SlotMatrix corner(rank_);
    for (size_t i = 0; i < rank_; ++i) {
      for (size_t j = 0; j <= i; ++j) acb_swap(corner(i, j), root(top - rank_ + i, top - rank_ + j));
    }
    const SlotMatrix complement = corner.Gram(precision);
    for (size_t i = 0; i < rank_; ++i) {
      for (size_t j = 0; j <= i; ++j) {
        const Ball real(acb_realref(complement(i, j)));
        const Ball imaginary(acb_imagref(complement(i, j)));
        if (mag_cmp_2exp_si(arb_radref(real), tolerance) > 0 ||
            mag_cmp_2exp_si(arb_radref(imaginary), tolerance) > 0)
          return false;
        *next++ = {real.Nearest(), imaginary.Nearest()};
      }
    }
  }
  return true;
}

// The computed factor is the true one of a matrix within δ, in Frobenius's norm, and so is within σ₀·δ/λ of
// the wanted one. docs/internals/error-budget/gadget.md has the terms.
std::optional<FastMatrix> TagCorners::For(const ShortTag::Squares& squares) const {
  const auto d = static_cast<double>(rank_);
  const double delta = d * (gain_ * squares.error + (3 * d + 12) * kUnitRoundoff * variance_);
  const double spare = tag_square_ - (squares.greatest + squares.error) * kBoundSlack;
  const double least = least_ + gain_ * std::max(spare, 0.0);
  if (!(delta < least / 5)) return std::nullopt;
  const double error = scale_ * std::sqrt(variance_) * (delta / least + 4 * kUnitRoundoff) * kBoundSlack;

  FastMatrix corner(rank_, rank_);
  const auto each_entry = [&](const auto& take) {
    for (size_t i = 0, e = 0; i < rank_; ++i) {
      for (size_t j = 0; j <= i; ++j) take(corner.at(j, i), e++);
    }
  };
  each_entry([&](FastFactor& factor, size_t) { factor.blocks = SecretArray<double>(2 * layout_.n()); });
  LowerTriangle root(rank_ * (rank_ + 1) / 2);
  for (size_t place = 0; place < layout_.n(); ++place) {
    std::copy_n(&complements_[place * root.size()], root.size(), root.begin());
    for (size_t i = 0; i < rank_; ++i) root[i * (i + 3) / 2] -= gain_ * squares.values[place];
    if (!FactorInDoubles(root, rank_)) return std::nullopt;
    each_entry([&, offset = layout_.Offset(place, 1)](FastFactor& factor, size_t e) {
      factor.blocks[offset] = root[e].real() * scale_;
      factor.blocks[offset + layout_.lanes()] = root[e].imag() * scale_;
    });
  }
  each_entry([&](FastFactor& factor, size_t) {
    factor.bounds = MeasureFactor(layout_, 1, factor.blocks.data(), error);
  });
  return corner;
}

}  // namespace offcenter::internal
