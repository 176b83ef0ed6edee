#include "offcenter/sampler/cdt/grid.h"

#include "offcenter/sampler/cdt/estimate.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal::cdt {
namespace {

constexpr TableId kSavedCdf = {"cdt.cdf", 1, NumberType::kInteger};

}  // namespace

// A row sums its 2·half points and leaves out a probability of at most 2ρ(9.5σ) < 2^-64, a quarter of a unit.
// The ball's radius is checked to be below another quarter, and rounding adds a half.
Grid::Grid(const Width& width, int centers, const Tables* saved)
    : centers_(centers), reach_(GridReach(width.ApproximateSigma())) {
  constexpr long kPrecision = 128;
  const int64_t half = reach_ + kSpareColumns;
  values_.resize(2 * half * centers_);
  if (const Table* table = FindSaved(saved, kSavedCdf, values_.size())) {
    for (size_t i = 0; i < values_.size(); ++i) values_[i] = table->IntegerAt(i, 0, int64_t{1} << kFixedBits);
    return;
  }
  const Ball sigma = SigmaBall(width, kPrecision);
  std::vector<Ball> sums(2 * half + 1);
  Ball scale;
  Ball value;
  for (int64_t row = 0; row < centers_; ++row) {
    arb_set_si(value, row - half * centers_);
    arb_div_si(value, value, centers_, kPrecision);
    Weights weights(sigma, value, kPrecision);
    for (int64_t i = 0; i < 2 * half; ++i, weights.Next()) {
      arb_add(sums[i + 1], sums[i], weights.value(), kPrecision);
    }
    arb_inv(scale, sums.back(), kPrecision);
    arb_mul_2exp_si(scale, scale, kFixedBits);
    for (int64_t i = 0; i < 2 * half; ++i) {
      arb_mul(value, sums[i + 1], scale, kPrecision);
      if (mag_cmp_2exp_si(arb_radref(value), -2) > 0) throw PrecisionExhausted("a table entry is too coarse");
      values_[i * centers_ + row] = arf_get_si(arb_midref(value), ARF_RND_NEAR);
    }
  }
}

void Grid::Save(Tables& tables) const {
  Table& table = tables.Add(kSavedCdf, values_.size(), {.absolute = 1});
  for (const int64_t value : values_) table.AddInteger(value);
}

}  // namespace offcenter::internal::cdt
