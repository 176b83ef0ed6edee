#include "offcenter/peikert/methods/klein/wide_offsets.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "offcenter/sampler/core/wiped_numbers.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal::klein {
namespace {

using quantile::FineBatch;
using quantile::Uniform;

// Calls take(first, size, blocks) for runs of the `count` steps, with the first block of each one's side
// stream.
template <typename StepAt, typename Take>
void WithSideBlocks(const Key& key, size_t count, const StepAt& step_at, const Take& take) {
  std::array<uint64_t, FineBatch::kMaxSize> nonces;
  std::array<uint8_t, FineBatch::kMaxSize * kSalsa20Block> blocks;
  for (size_t first = 0; first < count; first += nonces.size()) {
    const size_t size = std::min(nonces.size(), count - first);
    for (size_t i = 0; i < size; ++i) nonces[i] = Uniform::kLeadingBytes * step_at(first + i) + 1;
    Salsa20FirstBlocks(key, std::span(nonces).first(size), blocks.data());
    take(first, size, blocks.data());
  }
  Wipe(blocks.data(), std::min(nonces.size(), count) * kSalsa20Block);
}

}  // namespace

// Any integer near the offset does where there is no enclosure, such as the draw around 0.
void WideOffsets::Find(const Leaves& leaves, const quantile::Kernels& kernels, const Key& key,
                       const uint32_t* leading) {
  const size_t width = leaves.words;
  const std::span<uint64_t> words = wholes.Reset(leaves.pairs.size(), width);
  std::ranges::fill(words, 0);
  rests.resize(leaves.pairs.size());
  const auto uniform = [&](size_t step) {
    return Uniform(key, Uniform::kLeadingBytes * step, leading[step]);
  };
  const auto extend = [&](size_t step, size_t used) {
    std::fill_n(&words[step * width] + used, width - used, SignWord(words[step * width + used - 1]));
  };

  const auto in_pairs = [&](size_t first, size_t size, const uint8_t* blocks) {
    FineBatch batch;
    batch.center_radius = 0;
    for (size_t i = 0; i < size; ++i) {
      const size_t step = leaves.in_pairs[first + i];
      batch.sigma_high[i] = leaves.pairs[step].sigma.high;
      batch.sigma_low[i] = leaves.pairs[step].sigma.low;
      batch.leading[i] = leading[step];
      batch.following[i] = Uniform::ReadFollowing(blocks + i * kSalsa20Block);
      batch.center[i] = 0;
    }
    kernels.decide_fine(*kernels.table, size, batch);
    for (size_t i = 0; i < size; ++i) {
      const size_t step = leaves.in_pairs[first + i];
      const quantile::PairWidth& sigma = leaves.pairs[step];
      if (batch.radius[i] < 1 && std::abs(batch.whole[i]) < 0x1p62 && std::abs(batch.rest[i]) < 0x1p50) {
        const double more = (batch.rest[i] + kUnitMagic) - kUnitMagic;
        words[step * width] =
            static_cast<uint64_t>(static_cast<int64_t>(batch.whole[i]) + static_cast<int64_t>(more));
        rests[step] = {batch.rest[i] - more,
                       batch.radius[i] + quantile::series::kSlopeInSigma * sigma.error * sigma.sigma.high};
      } else {
        words[step * width] = static_cast<uint64_t>(quantile::Settle(kernels, sigma, 0, uniform(step)).value);
        rests[step] = {0, NAN};
      }
      extend(step, 1);
    }
  };
  WithSideBlocks(
      key, leaves.in_pairs.size(), [&](size_t i) { return leaves.in_pairs[i]; }, in_pairs);

  const auto in_words = [&](size_t first, size_t size, const uint8_t* blocks) {
    for (const Leaves::InWords& leaf : std::span(leaves.in_words).subspan(first, size)) {
      const std::span<const uint8_t> block(std::exchange(blocks, blocks + kSalsa20Block), kSalsa20Block);
      if (leaf.wide.Enclose(*kernels.table, uniform(leaf.step), block, &words[leaf.step * width],
                            rests[leaf.step])) {
        rests[leaf.step].radius += leaf.radius;
        extend(leaf.step, leaf.wide.words());
        continue;
      }
      WipedNumbers<Integer> value(1);
      quantile::SettleByCdf(leaf.sigma, 0, uniform(leaf.step), value[0]);
      StoreWords(value[0], words.subspan(leaf.step * width, width));
      rests[leaf.step] = {0, NAN};
    }
  };
  WithSideBlocks(
      key, leaves.in_words.size(), [&](size_t i) { return leaves.in_words[i].step; }, in_words);
}

quantile::Settled WideOffsets::Settle(const Leaves& leaves, const quantile::Kernels& kernels, size_t step,
                                      double center, const Uniform& p) const {
  const auto leaf = std::ranges::lower_bound(leaves.in_words, step, {}, &Leaves::InWords::step);
  if (leaf != leaves.in_words.end() && leaf->step == step) {
    WipedNumbers<Integer> value(1);
    const double margin = quantile::SettleByCdf(leaf->sigma, center, p, value[0]);
    value[0] -= wholes[step];
    return abs(value[0]) < 4 ? quantile::Settled{value[0].get_si(), margin} : quantile::Settled{0, 0};
  }
  const quantile::Settled settled = quantile::Settle(kernels, leaves.pairs[step], center, p);
  const int64_t rest = settled.value - static_cast<int64_t>(wholes.data()[step * wholes.words()]);
  return std::abs(rest) < 4 ? quantile::Settled{rest, settled.margin} : quantile::Settled{0, 0};
}

}  // namespace offcenter::internal::klein
