// The proof of the coarse offsets' bound: every value that they take, against the dynamic sampler's
// enclosure.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "offcenter/peikert/methods/klein/coarse_offsets.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/quantile/series_step.h"

namespace offcenter::internal::klein {
namespace {

// The first and the last word of each range on which the kernel is constant, in both halves.
std::vector<uint32_t> Edges() {
  std::vector<uint32_t> words;
  for (uint32_t units = 1 << 11, step = 1; units < 1 << 24; units += step) {
    if (units == step << 16) step *= 2;
    for (const uint32_t word : {units << 7, ((units + step) << 7) - 1})
      words.insert(words.end(), {word, ~word});
  }
  return words;
}

struct Intervals {
  explicit Intervals(size_t count) : middles(count), radii(count) {}
  std::vector<double> middles, radii;
};

Intervals Coarse(const std::vector<uint32_t>& words, double sigma) {
  Intervals coarse(words.size());
  const std::vector<float> widths(words.size(), static_cast<float>(sigma));
  CoarseKernels::Active().enclose(widths.data(), words.data(), words.size(), coarse.middles.data(),
                                  coarse.radii.data());
  return coarse;
}

Intervals Fine(const std::vector<uint32_t>& words, double sigma) {
  constexpr size_t kBatch = dynamic::SeriesBatch::kMaxSize;
  const dynamic::SeriesKernels& series = dynamic::SeriesKernels::Active();
  Intervals fine(words.size());
  const std::vector<double> widths(kBatch, sigma);
  for (size_t i = 0; i < words.size(); i += kBatch) {
    const dynamic::SeriesBatch batch{widths.data(), 1, nullptr, reinterpret_cast<const uint8_t*>(&words[i]),
                                     std::min(kBatch, words.size() - i)};
    series.enclose(*series.table, batch, &fine.middles[i], &fine.radii[i]);
  }
  return fine;
}

TEST(CoarseOffsets, HoldForEveryWord) {
  const std::vector<uint32_t> words = Edges();
  // At a large power of two the offset is σ·w, and the share is that of w's bound in the radius, less a
  // tenth.
  for (const auto& [sigma, share] : {std::pair(0x1p20, 0.8 * 0.9), std::pair(1.01, 1.0)}) {
    const Intervals fine = Fine(words, sigma);
    for (const Simd simd : SupportedSimd()) {
      const ScopedSimd scope(simd);
      const Intervals coarse = Coarse(words, sigma);
      size_t outside = 0;
      for (size_t i = 0; i < words.size(); ++i) {
        outside +=
            std::abs(coarse.middles[i] - fine.middles[i]) + fine.radii[i] < share * coarse.radii[i] ? 0 : 1;
      }
      EXPECT_EQ(outside, 0) << SimdName(simd) << " at " << sigma;
    }
  }
}

TEST(CoarseOffsets, LeaveTheFarTailsOpen) {
  std::vector<uint32_t> words;
  for (uint32_t units = 0; units < 1 << 11; ++units) words.insert(words.end(), {units << 7, ~(units << 7)});
  for (const double radius : Coarse(words, 2).radii) ASSERT_TRUE(std::isnan(radius));
}

}  // namespace
}  // namespace offcenter::internal::klein
