#include "offcenter/sampler/core/process_cache.h"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "offcenter/sampler/core/simd.h"
#include "tests/sampler/core/child.h"

namespace offcenter::internal {
namespace {

struct Claim {
  size_t table_bytes() const { return bytes; }

  size_t bytes;
  size_t id;
};

class ProcessCache : public ::testing::Test {
 protected:
  void SetUp() override { ClearProcessCache(); }

  std::shared_ptr<const Claim> Get(size_t id, size_t bytes = 1) {
    return OncePerProcess(std::to_string(id), [&] { return ++builds_, Claim{bytes, id}; });
  }
  bool Builds(size_t id, size_t bytes = 1) {
    const int before = builds_;
    return Get(id, bytes)->id == id && builds_ > before;
  }

 private:
  std::atomic<int> builds_ = 0;
};

TEST_F(ProcessCache, BuildsOnceForEachKeyPlaceAndInstructionSet) {
  EXPECT_TRUE(Builds(1) && Builds(2));
  EXPECT_FALSE(Builds(1) || Builds(2));
  EXPECT_EQ(OncePerProcess("1", [&] { return Claim{1, Get(2)->id + 5}; })->id, 7);
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    EXPECT_TRUE(Builds(3));
  }
}

TEST_F(ProcessCache, KeepsNothingOfAFailure) {
  const auto get = [](bool fails) {
    return OncePerProcess("", [&] { return fails ? throw std::runtime_error("once") : Claim{1, 4}; })->id;
  };
  EXPECT_THROW(get(true), std::runtime_error);
  EXPECT_EQ(get(false), 4);
}

TEST_F(ProcessCache, GivesUpTheLeastRecentlyUsedPastEitherLimit) {
  const std::weak_ptr<const Claim> oldest = Get(0);
  for (size_t id = 1; id < kProcessCacheEntries; ++id) Get(id);
  EXPECT_FALSE(oldest.expired() || Builds(0));
  EXPECT_TRUE(Builds(kProcessCacheEntries));
  EXPECT_FALSE(Builds(0) || Builds(2));
  EXPECT_TRUE(Builds(1));

  constexpr size_t kThird = kProcessCacheBytes / 3 + 1;
  const std::shared_ptr<const Claim> held = Get(1000, kThird);
  EXPECT_TRUE(Builds(1001, kThird) && Builds(1002, kThird));
  EXPECT_TRUE(oldest.expired());
  EXPECT_EQ(held.use_count(), 1);
  EXPECT_TRUE(Builds(1003, kProcessCacheBytes) && Builds(1003, kProcessCacheBytes));
  EXPECT_FALSE(Builds(1001) || Builds(1002));
}

TEST_F(ProcessCache, ServesThreads) {
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads(3);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (size_t i = 0; i < 3000; ++i) {
        const size_t id = i * i % (2 * kProcessCacheEntries + 1);
        wrong += Get(id)->id != id ? 1 : 0;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(wrong, 0);
}

// A table ends under the store's lock, so this one can keep a thread there.
struct SlowToEnd : Claim {
  ~SlowToEnd() {
    for (*stage = 1; *stage != 2;) std::this_thread::yield();
  }

  std::atomic<int>* stage;
};

TEST_F(ProcessCache, AChildKeepsItOrStartsAnew) {
  Get(1);
  EXPECT_TRUE(testing::HoldsInChild([&] { return !Builds(1); }));
  std::atomic<int> stage = 0;
  OncePerProcess("", [&] { return SlowToEnd{{1, 0}, &stage}; });
  std::thread other(ClearProcessCache);
  while (stage != 1) std::this_thread::yield();
  EXPECT_TRUE(testing::HoldsInChild([&] { return Builds(1) && !Builds(1); }));
  stage = 2;
  other.join();
}

}  // namespace
}  // namespace offcenter::internal
