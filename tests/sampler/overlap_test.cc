// Each call that reads one span and writes another gives the same draws if they share memory.
#include "offcenter/sampler/core/overlap.h"

#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/dynamic/dynamic.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter {
namespace {

constexpr size_t kCount = 1100;

// call(input, rng, out), with the output at each of several distances from the input.
template <typename T, typename Call>
void ExpectSameDraws(const char* name, Call call) {
  std::vector<T> input(kCount);
  for (size_t i = 0; i < kCount; ++i) input[i] = static_cast<T>(1000.5 + static_cast<double>(i));
  std::vector<int64_t> expected(kCount);
  Rng rng = Rng::FromSeed(1);
  call(std::span<const T>(input), rng, std::span(expected));
  for (const int shift : {-1099, -600, -1, 0, 1, 600, 1099}) {
    std::vector<int64_t> memory(3 * kCount);
    std::memcpy(&memory[kCount], input.data(), kCount * sizeof(T));
    const std::span<int64_t> out(&memory[kCount + shift], kCount);
    rng.Seek(0);
    call(std::span(reinterpret_cast<const T*>(&memory[kCount]), kCount), rng, out);
    EXPECT_TRUE(std::equal(out.begin(), out.end(), expected.begin())) << name << ", shifted by " << shift;
  }
}

TEST(Overlap, ChangesNoDraw) {
  const Width width = Width::Sigma(3.25);
  const LazyCdt cdt(width, {.lookup_bytes = 1});
  const Isochronous isochronous(width);
  const Ziggurat ziggurat(width);
  const HardenedZiggurat hardened(width);
  const std::vector<Probability> p(kCount, Probability::FromHex("3fff"));
  const std::vector<double> other(kCount, 0x1p35);
  ExpectSameDraws<double>("cdt", [&](auto in, Rng& rng, auto out) { cdt.Sample(in, rng, out); });
  ExpectSameDraws<double>("uncertain",
                          [&](auto in, Rng& rng, auto out) { cdt.SampleUncertain(in, 0.01, rng, out); });
  ExpectSameDraws<double>("quantile", [&](auto in, Rng& /*rng*/, auto out) { cdt.Quantile(in, p, out); });
  ExpectSameDraws<double>("isochronous",
                          [&](auto in, Rng& rng, auto out) { isochronous.Sample(in, rng, out); });
  ExpectSameDraws<int64_t>("ziggurat", [&](auto in, Rng& rng, auto out) { ziggurat.Sample(in, rng, out); });
  ExpectSameDraws<int64_t>("hardened", [&](auto in, Rng& rng, auto out) { hardened.Sample(in, rng, out); });
  ExpectSameDraws<double>("dynamic centers",
                          [&](auto in, Rng& rng, auto out) { Dynamic().SampleSigma(other, in, rng, out); });
  ExpectSameDraws<double>("dynamic widths",
                          [&](auto in, Rng& rng, auto out) { Dynamic().SampleS(in, other, rng, out); });
}

TEST(Overlap, NeedsAByteInCommon) {
  const std::vector<std::byte> memory(8);
  const std::span all(memory);
  EXPECT_TRUE(Overlap(all.first(5), all.last(4)));
  EXPECT_TRUE(Overlap(all.subspan(3, 1), all));
  EXPECT_FALSE(Overlap(all.last(4), all.first(4)));
  EXPECT_FALSE(Overlap(all, all.subspan(3, 0)));
}

}  // namespace
}  // namespace offcenter
