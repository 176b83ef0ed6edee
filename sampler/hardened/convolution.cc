#include "offcenter/sampler/hardened/convolution.h"

#include <algorithm>
#include <array>

#include "offcenter/sampler/core/security.h"

namespace offcenter::internal {
namespace {

// The greatest σ and λ take 16.
constexpr size_t kMaxLevels = 20;

ConvolutionPlan Plan(const Width& width, int security) {
  RequireSigmaIn(
      width, "isochronous", "1.2", "2^49",
      "ziggurat-hardened goes down to 1 for integer centers; lazy goes down to 0.1, but is not hardened",
      "dynamic goes up to 2^4096, but is not hardened");
  RequireSecurity(security, Convolution::kMaxSecurity);
  return {width, security};
}

}  // namespace

Convolution::Convolution(const Width& width, int security)
    : plan_(Plan(width, security)),
      table_(plan_.base, plan_.draw_bytes),
      kernel_(ChooseCenteredKernel(table_)) {}

void Convolution::Sample(Rng& rng, std::span<int64_t> out) const {
  std::ranges::fill(out, 0);
  while (!out.empty()) {
    const Rng::Leading leading = rng.Take(leading_bytes(), std::min(out.size(), kMaxDraws));
    Add(leading.bytes, 1, out.first(leading.draws));
    out = out.subspan(leading.draws);
  }
}

int64_t Convolution::max_magnitude() const {
  int64_t sum = table_.max_magnitude;
  for (size_t i = plan_.multipliers.size(); i-- > 0;) sum = table_.max_magnitude + plan_.multipliers[i] * sum;
  return sum;
}

void Convolution::Add(const uint8_t* bytes, int64_t first, std::span<int64_t> sums) const {
  std::array<int32_t, kMaxDraws * kMaxLevels> narrow;
  const size_t count = levels();
  kernel_(table_, bytes, sums.size() * count, narrow.data());
  int64_t weight = 1;
  for (size_t level = 0; level < count; ++level) {
    if (level > 0) weight *= plan_.multipliers[level - 1];
    const int64_t factor = level > 0 ? weight : first;
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += factor * narrow[i * count + level];
  }
}

}  // namespace offcenter::internal
