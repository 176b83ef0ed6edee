#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <vector>

#include "offcenter/c/handles.h"

namespace offcenter {
namespace {

// One thread draws in pieces. Later centers are wider, and so the earlier vectors are widened in their place.
TEST(LatticeBatch, IsTheSameInPieces) {
  const PeikertSampler sampler(Basis::Ideal({3, -1, 0, 2}), Width::Sigma(1000));
  const offcenter_lattice lattice{sampler};
  std::deque<offcenter_center> centers;
  std::vector<offcenter_center*> each;
  std::vector<Integer> expected;
  Rng source = Rng::FromSeed(1);
  for (int i = 0; i < 600; ++i) {
    const Center center = Center::Around(std::vector<Rational>{Integer(-1) << i / 4, i, Rational(i, 3), 0});
    each.push_back(&centers.emplace_back(center));
    IntegerVector vector;
    sampler.Sample(center, source, vector);
    std::ranges::copy(vector.ToIntegers(), std::back_inserter(expected));
  }
  std::vector<offcenter_integers> coordinates(2);
  for (const int threads : {1, 2}) {
    offcenter_rng rng{Rng::FromSeed(1)};
    offcenter_integers vectors;
    ASSERT_EQ(offcenter_lattice_sample_each(&lattice, each.data(), each.size(), &rng, &vectors,
                                            &coordinates[threads - 1], threads),
              OFFCENTER_OK);
    EXPECT_EQ(vectors.value.ToIntegers(), expected);
  }
  EXPECT_EQ(coordinates[0].value, coordinates[1].value);
}

}  // namespace
}  // namespace offcenter
