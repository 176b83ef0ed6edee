// No entropy and no memory are errors, not aborts. Each case runs in a child, which finds the library unused.
#include <gtest/gtest.h>
#include <sodium.h>
#include <sys/random.h>
#include <sys/resource.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <new>
#include <vector>

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/memory.h"
#include "offcenter/sampler/core/parallel.h"
#include "offcenter/sampler/core/rng.h"
#include "tests/sampler/core/child.h"

namespace {

int entropy_error = 0;
int interruptions = 0;

}  // namespace

// In place of the C library's, for libsodium too. It gives one byte a call.
extern "C" ssize_t getrandom(void* bytes, size_t /*size*/, unsigned /*flags*/) {
  static uint8_t next = 0;
  errno = interruptions-- > 0 ? EINTR : entropy_error;
  if (errno != 0) return -1;
  *static_cast<uint8_t*>(bytes) = next++;
  return 1;
}

namespace offcenter {
namespace {

using internal::Ball;
using testing::HoldsInChild;
using testing::Throws;

bool Limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(most, limit.rlim_max);
  return setrlimit(resource, &limit) == 0;
}

TEST(Entropy, AFailureIsAnErrorAndASeedStillWorks) {
  uint64_t expected = 0;
  const Digest zeros{};
  crypto_stream_salsa20(reinterpret_cast<uint8_t*>(&expected), sizeof expected, zeros.data(), zeros.data());
  const auto fails_cleanly = [&](int error, rlim_t files) {
    return HoldsInChild([&] {
      entropy_error = error;
      return Limit(RLIMIT_NOFILE, files) && Throws<SystemError>([] { Rng::FromSystem(); }) &&
             Rng::FromSeed(0)() == expected;
    });
  };
  EXPECT_TRUE(fails_cleanly(EIO, 64));
#ifndef __SANITIZE_ADDRESS__
  // With no file to spare, the device cannot stand in. The sanitizers need files of their own.
  EXPECT_TRUE(fails_cleanly(EIO, 0));
  EXPECT_TRUE(fails_cleanly(ENOSYS, 0));
#endif
}

TEST(Entropy, AForkedSourceGivesNothingWithoutANewKey) {
  EXPECT_TRUE(HoldsInChild([] {
    entropy_error = ENOSYS;
    Rng rng = Rng::FromSystem();
    return rng() != Rng::FromSystem()() && HoldsInChild([&] {
             entropy_error = EIO;
             return Throws<SystemError>([&] { rng(); }) && Throws<SystemError>([&] { rng(); });
           });
  }));
}

TEST(Entropy, InterruptedAndShortReadsAreContinued) {
  EXPECT_TRUE(HoldsInChild([] {
    interruptions = 3;
    return Key::FromSystem().bytes().back() == 31;
  }));
}

// A sanitizer cannot run in a small address space.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

// As `ulimit -v` does, with so much more than the process has.
bool LeaveMegabytes(size_t megabytes) {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return Limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + (megabytes << 20));
}

// Each of these takes more than any limit, in its own way.
void OneLargeBlockOfGmp() { EXPECT_GT(Integer(Integer(1) << (size_t{1} << 33)), 0); }

void OneLargeBlockOfFlint() { _arb_vec_clear(_arb_vec_init(1L << 28), 1L << 28); }

void ProductsInPlace() {
  std::vector<Integer> products(1 << 16, 3);
  const Integer factor = Integer(1) << 200000;
  for (Integer& product : products)
    mpz_mul(product.get_mpz_t(), factor.get_mpz_t(), Integer(factor >> 199900).get_mpz_t());
}

void ManySmallNumbers() {
  std::vector<std::pair<Ball, internal::Fmpz>> numbers(1 << 16);
  for (auto& [ball, integer] : numbers) {
    arb_const_pi(ball, 100000);
    fmpz_set_ui(integer, 1);
    fmpz_mul_2exp(integer, integer, 3000);
  }
}

// Each grows by realloc alone, and to free them all FLINT must grow its cache.
void GrowingNumbers() {
  std::vector<internal::Fmpz> numbers(1 << 16);
  for (const int bits : {70, 32000}) {
    for (internal::Fmpz& number : numbers) fmpz_setbit(number, bits);
  }
}

void OnOtherThreads() {
  internal::ParallelFor(3, 3, [](size_t /*i*/) { OneLargeBlockOfGmp(); });
}

TEST(Memory, AGuardThrowsAndTheLibrariesStillWork) {
  int index = 0;
  for (const auto exhaust : {OneLargeBlockOfGmp, OneLargeBlockOfFlint, ProductsInPlace, ManySmallNumbers,
                             GrowingNumbers, OnOtherThreads}) {
    for (const size_t megabytes : {12, 17, 40}) {
      EXPECT_TRUE(HoldsInChild([&] {
        const auto fails = [&] {
          const MemoryGuard guard;
          return Throws<std::bad_alloc>(exhaust);
        };
        return LeaveMegabytes(megabytes) && fails() && fails() &&
               Width::S(8).Describe() == "s = 8 (sigma = 3.19154)";
      })) << "case "
          << index << " with " << megabytes << " MB";
    }
    ++index;
  }
}

TEST(Memory, AHandlerEndsTheProgram) {
  for (const auto exhaust : {OneLargeBlockOfGmp, OneLargeBlockOfFlint, ManySmallNumbers}) {
    EXPECT_TRUE(HoldsInChild([&] {
      OnOutOfMemory([] { _exit(0); });
      if (LeaveMegabytes(12)) exhaust();
      return false;
    }));
  }
}

TEST(Memory, WithoutAGuardTheLibrariesDoAsTheyDid) {
  const auto exhaust = [] {
    { const MemoryGuard guard; }
    if (Limit(RLIMIT_CORE, 0) && LeaveMegabytes(12)) OneLargeBlockOfGmp();
  };
  EXPECT_DEATH(exhaust(), "GNU MP: Cannot");
}

#endif

TEST(Memory, TheHostsAllocatorStays) {
  EXPECT_TRUE(HoldsInChild([] {
    static int calls = 0;
    mp_set_memory_functions([](size_t size) { return ++calls, std::malloc(size); }, nullptr, nullptr);
    const MemoryGuard guard;
    return Integer(5) == 5 && calls == 1;
  }));
}

}  // namespace
}  // namespace offcenter
