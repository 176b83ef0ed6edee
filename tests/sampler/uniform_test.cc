#include "offcenter/sampler/uniform/uniform.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/tests/peikert/refusal.h"
#include "offcenter/tests/support/statistics.h"

namespace offcenter::testing {
namespace {

using Numbers = std::vector<int64_t>;

void ExpectEvenOver(size_t outcomes, const std::map<Numbers, uint64_t>& seen) {
  ASSERT_EQ(seen.size(), outcomes);
  std::vector<uint64_t> counts;
  counts.reserve(outcomes);
  for (const auto& [outcome, count] : seen) counts.push_back(count);
  EXPECT_GT(ChiSquarePValue(counts, std::vector<double>(outcomes, 1)), kFalseAlarmRate);
}

TEST(Uniform, IsEvenOverItsRange) {
  Rng rng = Rng::FromSeed(1);
  for (const int64_t size : {2, 3, 129, 257}) {
    Numbers draws(40000);
    SampleUniform(-1, size - 2, rng, draws);
    std::map<Numbers, uint64_t> seen;
    for (const int64_t draw : draws) ++seen[{draw}];
    EXPECT_EQ(seen.begin()->first[0], -1);
    ExpectEvenOver(size, seen);
  }
}

TEST(Uniform, DrawsTheSameHoweverItIsCalled) {
  const Integer shift = Integer(1) << 80;
  for (const int64_t top : {int64_t{2}, int64_t{70000}, INT64_MAX / 3}) {
    Rng together = Rng::FromSeed(2), singly = Rng::FromSeed(2), shifted = Rng::FromSeed(2);
    Numbers draws(9000);
    SampleUniform(0, top, together, draws);
    IntegerVector wide;
    SampleUniform(shift, shift + top, shifted, draws.size(), wide);
    for (size_t i = 0; i < draws.size(); ++i) {
      int64_t one = 0;
      SampleUniform(0, top, singly, {&one, 1});
      ASSERT_TRUE(one == draws[i] && wide[i] == shift + one);
    }
    EXPECT_TRUE(together.position() == singly.position() && together.position() == shifted.position());
  }
}

TEST(FixedWeight, IsEvenOverAllVectors) {
  Rng rng = Rng::FromSeed(3);
  for (const Signs signs : {Signs::kRandom, Signs::kPositive}) {
    std::map<Numbers, uint64_t> seen;
    Numbers c(5, 9);
    for (int i = 0; i < 16000; ++i) {
      SampleFixedWeight(3, signs, rng, c);
      ASSERT_EQ(std::ranges::count(c, 0), 2);
      ++seen[c];
    }
    ExpectEvenOver(signs == Signs::kRandom ? 80 : 10, seen);
  }
}

TEST(Uniform, RefusesWhatHasNoDraw) {
  Rng rng = Rng::FromSeed(4);
  Numbers out(2);
  IntegerVector wide;
  ExpectRefusal<InvalidArgument>([&] { SampleUniform(1, 0, rng, out); }, "range is empty");
  ExpectRefusal<InvalidArgument>([&] { SampleFixedWeight(3, Signs::kRandom, rng, out); },
                                 "weight 3 is above");
  ExpectRefusal<OutOfRange>([&] { SampleUniform(0, Integer(1) << 16384, rng, 1, wide); }, "below 2^16384");
  ExpectRefusal<OutOfRange>([&] { SampleUniform(0, 1, rng, SIZE_MAX, wide); }, "at most 2^32");
  EXPECT_EQ(rng.position(), 0);
}

}  // namespace
}  // namespace offcenter::testing
