#include "offcenter/peikert/methods/klein/ball_route.h"

#include <utility>

#include "offcenter/sampler/quantile/ladder.h"

namespace offcenter::internal::klein {

// One attempt at one vector. ball_factors.h has the formulas.
class ExactRoute::Walk {
 public:
  Walk(const LatticeParameters& parameters, const Stage& stage, const Key& key, const LeafDraw& leaf)
      : basis_(parameters.basis),
        leaf_(leaf),
        takes_shortcuts_(parameters.options.extra_radius < 1),
        stage_(stage),
        factors_(stage.factors),
        precision_(factors_.precision()),
        slots_(SlotCount(basis_.degree())),
        rng_(key),
        scratch_(slots_ + 1),
        z_(basis_.coordinate_count()) {}

  std::optional<std::vector<Integer>> Run(const Center& center) {
    const size_t rank = basis_.rank();
    Slots rows = Project(center);  // for each slot, c·C until that polynomial is drawn, and z from then on
    Slots row(slots_);
    for (size_t i = rank; i-- > 0;) {
      for (size_t slot = 0; slot < slots_; ++slot) {
        acb_srcptr y = rows[slot * rank + i];
        factors_.Dot(row[slot], y, y + 1, factors_.Feedback(slot, i), rank - 1 - i);
      }
      if (!Node(row[0], slots_)) return std::nullopt;
      for (size_t slot = 0; slot < slots_; ++slot) acb_swap(rows[slot * rank + i], row[slot]);
    }
    return std::vector<Integer>(std::move(z_));
  }

 private:
  Slots Project(const Center& center) const {
    const size_t degree = basis_.degree();
    const size_t columns = basis_.columns();
    Slots y(slots_ * basis_.rank());
    if (center.zero_from() == 0) return y;
    Slots c(slots_ * columns);
    std::vector<Ball> coefficients(degree);
    for (size_t j = 0; j * degree < center.zero_from(); ++j) {
      for (size_t t = 0; t < degree; ++t) coefficients[t] = Ball(center[j * degree + t], precision_);
      Slots slots = factors_.transform().Forward(coefficients);
      for (size_t slot = 0; slot < slots_; ++slot) acb_swap(c[slot * columns + j], slots[slot]);
    }
    for (size_t slot = 0; slot < slots_; ++slot) {
      factors_.Project(slot, c[slot * columns], y[slot * basis_.rank()]);
    }
    return y;
  }

  // Replaces the center's `count` slots by those of the draw.
  bool Node(acb_ptr y, size_t count) {
    if (count == 1) return (basis_.degree() == 1 || Leaf(acb_imagref(y))) && Leaf(acb_realref(y));
    const size_t half = count / 2;
    const Ball* slopes = &factors_.slopes()[slopes_used_];
    slopes_used_ += half;
    acb_ptr upper = y + half;
    acb_ptr odd = scratch_[half];
    acb_ptr term = scratch_[0];
    for (size_t j = 0; j < half; ++j) {
      Butterfly(y + j, upper + j);
      acb_mul_2exp_si(y + j, y + j, -1);
      acb_mul_2exp_si(upper + j, upper + j, -1);
      acb_conj(term, factors_.Root(count, j));
      acb_mul(odd + j, upper + j, term, precision_);
    }
    if (!Node(odd, half)) return false;
    for (size_t j = 0; j < half; ++j) {
      acb_mul(term, odd + j, factors_.Root(count, j), precision_);
      acb_sub(upper + j, upper + j, term, precision_);
      acb_addmul_arb(y + j, upper + j, slopes[j], precision_);
      acb_swap(upper + j, term);
    }
    if (!Node(y, half)) return false;
    for (size_t j = 0; j < half; ++j) Butterfly(y + j, upper + j);
    return true;
  }

  void Butterfly(acb_ptr a, acb_ptr b) {
    acb_add(scratch_[0], a, b, precision_);
    acb_sub(b, a, b, precision_);
    acb_swap(a, scratch_[0]);
  }

  std::optional<Integer> Invert(const Ball& center, const Ball& width) {
    const quantile::Uniform p(rng_);
    std::optional<Integer> value;
    if (takes_shortcuts_) value = quantile::DecideInBalls(width, stage_.pair_widths[step_], center, p);
    return value ? value : quantile::DrawByCdf(width, center, p, precision_);
  }

  bool Leaf(arb_ptr y) {
    // A wider center would often leave its draw open, so the precision had better rise now.
    if (arb_is_finite(y) == 0 || mag_cmp_2exp_si(arb_radref(y), -40) > 0) return false;
    const Ball center(y);
    const Ball& width = stage_.widths[step_];
    std::optional<Integer> value = leaf_ ? leaf_(step_, center, width, precision_) : Invert(center, width);
    if (!value) return false;
    arb_set_fmpz(y, Fmpz(*value));
    z_[CoordinateAt(step_++, basis_.degree(), basis_.rank())] = *std::move(value);
    return true;
  }

  const Basis& basis_;
  const LeafDraw& leaf_;
  bool takes_shortcuts_;
  const Stage& stage_;
  const BallFactors& factors_;
  long precision_;
  size_t slots_;
  Rng rng_;
  Slots scratch_;
  WipedNumbers<Integer> z_;
  size_t step_ = 0;
  size_t slopes_used_ = 0;
};

ExactRoute::Stage ExactRoute::StageOf(BallFactors factors) const {
  std::vector<Ball> widths = BallWidths(parameters_.width, factors.squared_norms(), factors.precision());
  std::vector<std::optional<quantile::PairWidth>> pairs;
  pairs.reserve(widths.size());
  for (const Ball& width : widths) pairs.push_back(quantile::PairWidth::Of(width));
  return {std::move(factors), std::move(widths), std::move(pairs)};
}

void ExactRoute::Adopt(BallFactors factors) const {
  const long precision = factors.precision();
  stages_.Adopt(precision, StageOf(std::move(factors)));
}

std::vector<Integer> ExactRoute::Draw(const Center& center, const Key& key, const LeafDraw& leaf) const {
  const auto make = [&](long precision) {
    std::optional<BallFactors> factors = BallFactors::Compute(parameters_.basis, precision);
    return factors ? std::optional(StageOf(*std::move(factors))) : std::nullopt;
  };
  return stages_.Refine(stages_.Highest(192), "drawing a lattice vector", make,
                        [&](const Stage& stage) { return Walk(parameters_, stage, key, leaf).Run(center); });
}

}  // namespace offcenter::internal::klein
