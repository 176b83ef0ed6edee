// The vector loops mod q against GMP, on each side of where their quotients leave doubles.
#include <gtest/gtest.h>

#include <cfenv>
#include <vector>

#include "offcenter/ring/residue_kernels.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/simd.h"

namespace offcenter::internal {
namespace {

// Near multiples of q/2, where a quotient is hardest to round, and of about this many bits.
IntegerVector NearHalves(int64_t q, int bits, Rng& rng) {
  std::vector<Integer> values(75);
  for (Integer& value : values) {
    value = (Integer(rng()) << 128 | Integer(rng()) << 64 | Integer(rng())) >> (192 - bits);
    if (rng() % 4 != 0) value = 2 * value / q * q / 2 + rng() % 3 - 1;
    if (rng() % 2 == 0) value = -value;
  }
  return IntegerVector(values);
}

void ExpectAsGmp(int64_t q, const IntegerVector& values, int64_t factor) {
  const ResidueKernels& kernels = ResidueKernels::Active();
  const Modulus modulus(q);
  const auto residue = [q](const Integer& value) {
    return static_cast<int64_t>(mpz_fdiv_ui(value.get_mpz_t(), q));
  };
  std::vector<int64_t> reduced(values.size()), centered(values.size()), differences(values.size());
  kernels.reduce(modulus, WordsOf(values), reduced);
  kernels.center(modulus, WordsOf(values), centered);
  std::vector<int64_t> sums(reduced.rbegin(), reduced.rend());
  const std::vector<int64_t> before = sums;
  kernels.add_times(modulus, modulus.Prepare(factor), WordsOf(values), sums);
  kernels.subtract(modulus, reduced.data(), before.data(), differences);
  for (size_t i = 0; i < values.size(); ++i) {
    ASSERT_EQ(reduced[i], residue(values[i])) << values[i];
    ASSERT_EQ(centered[i], reduced[i] > q / 2 ? reduced[i] - q : reduced[i]) << values[i];
    ASSERT_EQ(sums[i], residue(before[i] + factor * values[i])) << values[i];
    ASSERT_EQ(differences[i], residue(values[i] - before[i]));
  }
  if (MagnitudeBits(values) > 53) return;
  const std::vector<double> doubles(values.int64s().begin(), values.int64s().end());
  std::vector<int64_t> again = before;
  kernels.add_doubles(modulus, modulus.Prepare(factor), doubles.data(), again);
  ASSERT_EQ(again, sums);
}

TEST(ResidueKernels, AreWhatGmpGives) {
  Rng rng = Rng::FromSeed(1);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (const int64_t q :
         {int64_t{2}, int64_t{12289}, (int64_t{1} << 30) - 35, (int64_t{1} << 62) - 57, int64_t{1} << 62}) {
      for (int bits = 1; bits <= 130; ++bits) {
        const IntegerVector values = NearHalves(q, bits, rng);
        std::fesetround(bits % 3 == 0 ? FE_TONEAREST : bits % 3 == 1 ? FE_UPWARD : FE_DOWNWARD);
        for (const int64_t factor : {int64_t{1}, q - 1}) ExpectAsGmp(q, values, factor);
        std::fesetround(FE_TONEAREST);
      }
    }
  }
}

TEST(ResidueKernels, MeasureEveryPlace) {
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    for (size_t place = 0; place < 37; ++place) {
      std::vector<int64_t> values(37, 3);
      values[place] = -1000;
      const ResidueKernels::Sizes sizes = ResidueKernels::Active().measure(values);
      ASSERT_EQ(sizes.largest, 1000);
      ASSERT_EQ(sizes.squares, 1000000 + 36 * 9);
    }
  }
}

}  // namespace
}  // namespace offcenter::internal
