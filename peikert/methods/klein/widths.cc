#include "offcenter/peikert/methods/klein/widths.h"

namespace offcenter::internal::klein {

Ball WidthLimit(const std::vector<Ball>& squared_norms, const LatticeOptions& options, long precision) {
  Ball limit = squared_norms[0];
  for (const Ball& square : squared_norms) arb_max(limit, limit, square, precision);
  arb_sqrt(limit, limit, precision);
  arb_mul(limit, limit, SmoothingParameter(squared_norms.size(), SmoothingOf(options), precision), precision);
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

std::optional<SecretArray<PairWidth>> PairWidths(const std::vector<Ball>& widths) {
  SecretArray<PairWidth> pairs;
  pairs.reserve(widths.size());
  for (const Ball& width : widths) {
    const std::optional<PairWidth> pair = PairWidth::Of(width);
    if (!pair) return std::nullopt;
    pairs.push_back(*pair);
  }
  return pairs;
}

}  // namespace offcenter::internal::klein
