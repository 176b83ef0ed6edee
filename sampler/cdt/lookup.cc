#include "offcenter/sampler/cdt/lookup.h"

#include <algorithm>
#include <cmath>

#include "offcenter/sampler/cdt/taylor_table.h"

namespace offcenter::internal::cdt {
namespace {

constexpr int kBits = Buckets::kBits;
constexpr int64_t kOne = Buckets::kOne;
constexpr int64_t kBias = Buckets::kBias;
constexpr TableId kSavedQuantiles = {"cdt.quantiles", 1, NumberType::kInteger};

// A cheap estimate of F that still tells neighbouring units apart where F is as low as 2^-16. A coarser one
// would only make the slack larger.
TaylorTable Model(const Width& width) {
  const double radius = AnalyticRadius(width.ApproximateSigma());
  const int degree = radius > 100 ? 5 : 8;
  const double q = std::pow(0x1p-37 / radius, 1.0 / (degree + 1));
  return {width, static_cast<int>(std::ceil(1 / (2 * q * radius))), degree};
}

// An integer at which `holds` is true and at whose successor it is false, found by doubling steps from
// `guess`.
template <typename Predicate>
int64_t LastThatHolds(int64_t guess, Predicate holds) {
  int64_t low = guess;
  int64_t high = guess;
  if (holds(guess)) {
    for (int64_t step = 1; holds(high = low + step); step *= 2) low = high;
  } else {
    for (int64_t step = 1; !holds(low = high - step); step *= 2) high = low;
  }
  while (high - low > 1) {
    const int64_t middle = low + (high - low) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace

Lookup::Lookup(const Width& width, int bytes, const Tables* saved)
    : shift_(16 - 8 * bytes), edges_((1 << (8 * bytes)) + 1) {
  edges_.back() = UINT32_MAX;
  if (bytes == 0) return;
  const size_t buckets = edges_.size() - 1;
  if (const Table* table = FindSaved(saved, kSavedQuantiles, buckets / 2 + 1)) {
    Load(*table, GridReach(width.ApproximateSigma()));
  } else {
    Compute(width);
  }
  // Q(1 - p) = -1 - Q(p).
  for (size_t i = 1; i < buckets / 2; ++i) {
    edges_[buckets - i] = static_cast<uint32_t>(2 * kBias - kOne - edges_[i] - slack_);
  }
  if (bytes == 2) sketch_ = Sketch::Fit(this->buckets());
}

// A fraction is at most 3/2 in size, so these limits, and their mirror images, keep Candidates inside the
// grid.
void Lookup::Load(const Table& table, int64_t reach) {
  const int64_t limit = std::min(reach, kBias / kOne - 1) * kOne;
  slack_ = table.IntegerAt(0, 0, limit);
  for (size_t i = 1; i < table.size(); ++i) {
    edges_[i] = static_cast<uint32_t>(table.IntegerAt(i, kOne - limit, limit - 2 * kOne - slack_) + kBias);
  }
}

void Lookup::Save(Tables& tables) const {
  const size_t half = (edges_.size() - 1) / 2;
  if (half == 0) return;
  Table& table = tables.Add(kSavedQuantiles, half + 1, {.absolute = 1});
  table.AddInteger(slack_);
  for (size_t i = 1; i <= half; ++i) table.AddInteger(edges_[i] - kBias);
}

void Lookup::Compute(const Width& width) {
  const TaylorTable model = Model(width);
  const auto cdf = [&](int64_t units) { return model.Cdf(static_cast<double>(units) / kOne); };
  const double error = model.error() + kRoundoff;  // p ± error is rounded too
  const size_t buckets = edges_.size() - 1;

  // From the median, Q(1/2) = -1/2, downward. Each step guesses that it is as long as the last.
  int64_t edge = -kOne / 2;
  int64_t step = 0;
  for (size_t i = buckets / 2; i > 0; --i) {
    const double p = static_cast<double>(i) / static_cast<double>(buckets);
    step = LastThatHolds(edge + step, [&](int64_t units) { return cdf(units) <= p - error; }) - edge;
    edge += step;
    edges_[i] = static_cast<uint32_t>(edge + kBias);
    while (cdf(edge + slack_) < p + error) ++slack_;
  }
}

Lookup::Range Lookup::Candidates(uint16_t leading, const Fraction& center, int64_t reach) const {
  const size_t bucket = leading >> shift_;
  const int64_t low = (center.low() >> (kFixedBits - kBits)) + edges_[bucket] - kBias;
  const int64_t high = -(-center.high() >> (kFixedBits - kBits)) + edges_[bucket + 1] + slack_ - kBias;
  return {bucket == 0 ? -reach : (low >> kBits) + 1,
          bucket + 2 == edges_.size() ? reach : (high >> kBits) + 1};
}

}  // namespace offcenter::internal::cdt
