#include "offcenter/peikert/methods/klein/leaves.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "offcenter/sampler/quantile/series_bound.h"

namespace offcenter::internal::klein {

using quantile::PairWidth;

Ball WidthLimit(const Basis& basis, const std::vector<Ball>& squared_norms, const LatticeOptions& options,
                long precision) {
  Ball limit = squared_norms[0];
  for (const Ball& square : squared_norms) arb_max(limit, limit, square, precision);
  arb_sqrt(limit, limit, precision);
  arb_mul(limit, limit, SmoothingParameter(basis.coordinate_count(), SmoothingOf(options), precision),
          precision);
  return limit;
}

std::vector<Ball> BallWidths(const Width& width, const std::vector<Ball>& squared_norms, long precision) {
  const Ball sigma = SigmaBall(width, precision);
  std::vector<Ball> widths(squared_norms.size());
  for (size_t i = 0; i < widths.size(); ++i) {
    arb_rsqrt(widths[i], squared_norms[i], precision);
    arb_mul(widths[i], widths[i], sigma, precision);
  }
  return widths;
}

Leaves::Leaves(SecretArray<PairWidth> given) : pairs(std::move(given)) {
  bool has_narrow = false;
  for (size_t step = 0; step < pairs.size(); ++step) {
    const double sigma = pairs[step].sigma.high;
    if (sigma >= kLeastWide && std::isfinite(sigma)) in_pairs.push_back(step);
    has_narrow = has_narrow || sigma < quantile::series::kLeastSigma;
  }
  for (size_t step = 0; has_narrow && step < pairs.size(); ++step)
    narrow.emplace_back(pairs[step].sigma.high);
}

// Each radius is then below 2^-48, and below what a PairWidth allows.
long Leaves::Deficit(const std::vector<Ball>& widths) {
  long deficit = 0;
  for (const Ball& width : widths) {
    const long wanted = std::max<long>(63, ARF_EXP(arb_midref(width)) + 49);
    deficit = std::max(deficit, wanted - std::clamp<long>(arb_rel_accuracy_bits(width), 0, wanted));
  }
  return deficit;
}

std::optional<Leaves> Leaves::Of(const std::vector<Ball>& widths) {
  SecretArray<PairWidth> all;
  SecretArray<InWords> wide;
  for (const Ball& width : widths) {
    const std::optional<PairWidth> pair = PairWidth::Of(width);
    if (!pair) {
      if (!(width.LowerDouble() >= quantile::WideStep::kLeastSigma) ||
          arf_cmp_2exp_si(arb_midref(width), quantile::WideStep::kGreatestLog2Sigma) > 0) {
        return std::nullopt;
      }
      wide.push_back({all.size(), width, quantile::WideStep(width),
                      quantile::series::kSlopeInSigma * mag_get_d(arb_radref(width))});
    }
    all.push_back(pair.value_or(PairWidth{{INFINITY, 0}, 0}));
  }
  Leaves leaves(std::move(all));
  for (const InWords& leaf : wide) leaves.words = std::max(leaves.words, leaf.wide.words());
  leaves.in_words = std::move(wide);
  return leaves;
}

}  // namespace offcenter::internal::klein
