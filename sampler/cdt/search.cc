#include "offcenter/sampler/cdt/search.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "offcenter/sampler/quantile/quantile.h"

namespace offcenter::internal::cdt {

Search::Search(const Width& width, int centers, int lookup_bytes, std::unique_ptr<const Estimate> estimate,
               const Tables* saved)
    : lookup_(width, lookup_bytes, saved),
      grid_(width, centers, saved),
      estimate_(std::move(estimate)),
      width_(width) {
  if (!estimate_) return;
  // The argument v - center is off by 2u from the fraction and by one rounding, and F's slope is at most 1/R.
  // p is off by one rounding, and so is the difference.
  const double argument = static_cast<double>(grid_.reach() + 4) * kRoundoff;
  margin_ = estimate_->error() + argument / AnalyticRadius(width.ApproximateSigma()) + 2 * kRoundoff;
}

void Search::Save(Tables& tables) const {
  lookup_.Save(tables);
  grid_.Save(tables);
  if (estimate_) estimate_->Save(tables);
}

int64_t Search::Find(const Fraction& center, Digits& p, Step& step) const {
  auto [least, greatest] = lookup_.Candidates(p.leading(), center, grid_.reach());
  if (least < greatest) step = std::max(step, Step::kTables);
  const Grid::Twins twins = grid_.TwinsOf(center);
  while (least < greatest) {
    const int64_t v = (least + greatest) >> 1;
    bool below = p.high() <= grid_.Lower(v, twins);
    const bool above = p.low() >= grid_.Upper(v, twins);
    if (below == above) below = Resolve(v, center, twins, p, step);
    // Masks, since a branch here would be mispredicted half of the time.
    const int64_t mask = below ? -1 : 0;
    greatest += (v - greatest) & mask;
    least += (v + 1 - least) & ~mask;
  }
  if (std::abs(least) < grid_.reach()) return least;
  // The search ran into an end of the tables, and the draw may lie beyond it.
  step = Step::kFullCdf;
  return ExactQuantile(width_, center.Exact(), p.Exact()).get_si();
}

bool Search::Resolve(int64_t v, const Fraction& center, Grid::Twins twins, Digits& p, Step& step) const {
  p.Extend();
  if (p.high() <= grid_.Lower(v, twins)) return true;
  if (p.low() >= grid_.Upper(v, twins)) return false;
  if (estimate_) {
    step = std::max(step, Step::kEstimate);
    const double cdf = estimate_->Cdf(static_cast<double>(v) - center.Approximate());
    const double difference = static_cast<double>(p.low()) * kFixedUnit - cdf;
    if (std::abs(difference) > margin_) return difference < 0;
  }
  step = Step::kFullCdf;
  return IsBelowCdf(width_, p.Exact(), v - center.Exact().mpq());
}

}  // namespace offcenter::internal::cdt
