#include "offcenter/sampler/core/fork.h"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/rng.h"
#include "tests/sampler/core/child.h"

namespace offcenter {
namespace {

using internal::Guarded;
using internal::Lazy;
using testing::HoldsInChild;
using testing::Throws;

TEST(Fork, AChildTakesOverTheLocksOfAnotherThread) {
  const Lazy<std::vector<int>> lazy;
  const Guarded<int> guarded;
  std::atomic<int> stage = 0;
  std::thread other([&] {
    guarded.With([&](int& half_done) {
      half_done = 1;
      lazy.Get([&] {
        for (stage = 1; stage != 2;) std::this_thread::yield();
        return std::vector{1};
      });
    });
  });
  while (stage != 1) std::this_thread::yield();
  const auto value = [&] { return guarded.With([](int held) { return held; }); };
  EXPECT_TRUE(HoldsInChild([&] { return lazy.Get([] { return std::vector{2}; })[0] == 2 && value() == 0; }));
  stage = 2;
  other.join();
  // What was finished before a fork stays.
  EXPECT_TRUE(HoldsInChild([&] { return lazy.Get([] { return std::vector{2}; })[0] == 1 && value() == 1; }));
}

TEST(Fork, TheLocksExcludeOtherThreads) {
  const Lazy<int> lazy;
  EXPECT_THROW(lazy.Get([]() -> int { throw std::runtime_error("the next call tries again"); }),
               std::runtime_error);
  const Guarded<int> total;
  std::atomic<int> builds = 0;
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 50; ++i) {
        const int step = lazy.Get([&] { return std::this_thread::yield(), ++builds; });
        total.With([&](int& sum) {
          const int before = sum;
          std::this_thread::yield();
          sum = before + step;
        });
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(total.With([](int sum) { return sum; }), 200);
}

TEST(Fork, AnInheritedSeededSourceRefusesUntilItIsPositioned) {
  const auto refuses_bytes = [](Rng& rng) { return Throws<InvalidArgument>([&] { rng(); }); };
  const auto refuses_vectors = [](Rng& rng) { return Throws<InvalidArgument>([&] { rng.TakeVectors(1); }); };
  Rng seeded = Rng::FromSeed(1);
  seeded.SeekVector(5);
  const uint64_t first = seeded();  // leaves bytes in the buffer
  EXPECT_TRUE(HoldsInChild([&] {
    return refuses_bytes(seeded) && refuses_vectors(seeded) && refuses_bytes(seeded) &&
           seeded.position() == 8 && seeded.vector_index() == 5;
  }));
  // Neither a move nor the one counter makes the other the child's own.
  EXPECT_TRUE(HoldsInChild([&] {
    Rng moved = Rng::FromSeed(2);
    moved = std::move(seeded);
    if (!refuses_bytes(moved)) return false;
    moved.Seek(0);
    return moved() == first && refuses_vectors(moved);
  }));
  EXPECT_TRUE(HoldsInChild([&] {
    seeded.SeekVector(1000);
    Rng own = Rng::FromSeed(1);
    return seeded.TakeVectors(1) == 1000 && refuses_bytes(seeded) && own() == first &&
           HoldsInChild([&] { return refuses_vectors(seeded) && refuses_bytes(own); });
  }));
  EXPECT_EQ(seeded.TakeVectors(1), 5);

  Rng system = Rng::FromSystem();
  const Digest key = system.key().bytes();
  EXPECT_TRUE(HoldsInChild([&] { return system.key().bytes() != key && system.TakeVectors(1) == 0; }));
}

TEST(Fork, AChildThatRanNoHandlersIsNoticedToo) {
  Rng seeded = Rng::FromSeed(1);
  Rng system = Rng::FromSystem();
  seeded();
  const Digest key = system.key().bytes();
  const auto noticed = [&] {
    return Throws<InvalidArgument>([&] { seeded(); }) && system.key().bytes() != key;
  };
  EXPECT_TRUE(HoldsInChild(noticed, _Fork));
}

}  // namespace
}  // namespace offcenter
