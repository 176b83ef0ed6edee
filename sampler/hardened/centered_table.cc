#include "offcenter/sampler/hardened/centered_table.h"

#include <bit>
#include <cmath>
#include <optional>

#include "offcenter/sampler/quantile/cdf.h"

namespace offcenter::internal {
namespace {

// The T_k that are not 0. The values from `reach` on have probability at most 2ρ(reach), and to leave them
// out moves no probability by more.
std::optional<std::vector<Integer>> Thresholds(const Width& width, long digits, long precision) {
  const auto reach =
      static_cast<size_t>(width.ApproximateSigma() * std::sqrt(1.4 * static_cast<double>(precision))) + 1;
  Weights weights(SigmaBall(width, precision), Ball(), precision);
  std::vector<Ball> tails(reach);
  for (Ball& tail : tails) {
    tail = weights.value();
    weights.Next();
  }
  Ball omitted = weights.value();
  arb_mul_2exp_si(omitted, omitted, 1);
  for (size_t k = reach - 1; k-- > 0;) arb_add(tails[k], tails[k], tails[k + 1], precision);
  Ball total;
  arb_add(total, tails[0], tails[1], precision);
  const Ball half(0.5, precision);
  std::vector<Integer> thresholds;
  for (size_t k = 1; k < reach; ++k) {
    Ball& tail = tails[k];
    arb_div(tail, tail, total, precision);
    arb_add_error(tail, omitted);
    arb_mul_2exp_si(tail, tail, digits);
    arb_add(tail, tail, half, precision);
    const std::optional<Integer> threshold = tail.Floor();
    if (!threshold) break;
    if (*threshold == 0) return thresholds;
    thresholds.push_back(*threshold);
  }
  return std::nullopt;
}

}  // namespace

CenteredTable::CenteredTable(const Width& width, int bytes) : draw_bytes(bytes) {
  const long digits = 8L * bytes;
  const std::vector<Integer> thresholds = Refine(digits + 64, "a threshold around 0", [&](long precision) {
    return Thresholds(width, digits, precision);
  });
  max_magnitude = static_cast<int64_t>(thresholds.size());
  for (size_t bit = std::bit_floor(thresholds.size()); bit > 0; bit /= 2) {
    const size_t size = sizes.emplace_back(thresholds.size() / (2 * bit) + 1);
    for (size_t first = 0; first < size; first += kRowSize) {
      for (int limb = 0; limb < limbs(); ++limb) {
        Row& row = rows.emplace_back();
        for (size_t j = 0; j < kRowSize; ++j) {
          const size_t k = (2 * (first + j) + 1) * bit - 1;
          const Integer part = k < thresholds.size() ? Integer(thresholds[k] >> (8L * FirstByte(limb))) : 0;
          row.entries[j] = static_cast<uint32_t>(part.get_ui()) ^ 0x80000000;
        }
      }
    }
  }
}

}  // namespace offcenter::internal
