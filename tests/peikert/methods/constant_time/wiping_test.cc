// Bases, centers and workspaces leave nothing of their numbers in the blocks that they free.
#include <gtest/gtest.h>

#include <bit>
#include <functional>

#include "offcenter/peikert/lattice/slot_matrix.h"
#include "offcenter/tests/peikert/fixtures.h"
#include "offcenter/tests/support/allocations.h"

namespace offcenter::testing {
namespace {

// A double too, whose bits are as rare.
constexpr int64_t kSecret = 0x1a2b3c4d5e6f7;

// How many blocks hold `secret` when they are freed, during the call or from FLINT's caches after it.
template <typename T>
size_t Leaks(const T& secret, const std::function<void()>& call) {
  flint_cleanup();
  const HeapWatch watch(std::as_bytes(std::span(&secret, 1)));
  call();
  flint_cleanup();
  return watch.freed_with_secret();
}

// In each form that the library gives it.
size_t LeaksOfTheSecret(const std::function<void()>& call) {
  std::array<char, 8> digits{};
  std::to_string(kSecret).copy(digits.data(), digits.size());
  const uint64_t mantissa = uint64_t{kSecret} << std::countl_zero(uint64_t{kSecret});
  return Leaks(kSecret, call) + Leaks(-kSecret, call) + Leaks(static_cast<double>(kSecret), call) +
         Leaks(-static_cast<double>(kSecret), call) + Leaks(mantissa, call) + Leaks(digits, call);
}

std::vector<std::vector<Polynomial>> RowsWithSecret(size_t count) {
  std::vector rows(count, std::vector(1, Polynomial(1, 1)));
  rows[0][0][0] = kSecret;
  return rows;
}

TEST(Wiping, TheWatchSeesWhatIsNotWiped) {
  EXPECT_EQ(LeaksOfTheSecret([] { RowsWithSecret(1); }), 1);
}

TEST(Wiping, ABasisAndItsSlots) {
  EXPECT_EQ(LeaksOfTheSecret([] {
              const Basis basis(RowsWithSecret(1));
              const internal::RingMatrix slots(basis, internal::BallTransform(1, 192));
              EXPECT_EQ(slots.Get(0).Adjoint().rank(), 1);
              EXPECT_THROW(Basis(RowsWithSecret(2)), DependentRows);
            }),
            0);
}

TEST(Wiping, EachKindOfCenter) {
  const std::vector<int64_t> words = {kSecret, 1};
  const std::vector<double> doubles = {kSecret, 0.5};
  const std::vector<Integer> integers = {kSecret, PowerOfTwo(200) + 1};
  const std::vector<Rational> wholes(integers.begin(), integers.end());
  const auto use = [](const Center& center) {
    Center copy = center;
    copy = Center();
  };
  EXPECT_EQ(LeaksOfTheSecret([&] { use(Center::Coset(words)); }), 0);
  EXPECT_EQ(LeaksOfTheSecret([&] { use(Center::SecretCoset(words)); }), 0);
  EXPECT_EQ(LeaksOfTheSecret([&] { use(Center::Around(doubles)); }), 0);
  EXPECT_EQ(LeaksOfTheSecret([&] { use(Center::Coset(integers)); }), 0);
  EXPECT_EQ(LeaksOfTheSecret([&] { use(Center::Around(wholes)); }), 0);

  // GMP's arithmetic on fractions has temporaries of its own, so only the end of this one is watched.
  const std::vector<Rational> fractions = {{kSecret}, {1, 3}};
  const HeapWatch watch(std::as_bytes(std::span(&kSecret, 1)));
  std::optional<Center> center = Center::Around(fractions);
  const size_t before = watch.freed_with_secret();
  center.reset();
  EXPECT_EQ(watch.freed_with_secret(), before);
}

// Over Z the vector is its own coordinate, which the workspace keeps.
TEST(Wiping, Workspaces) {
  const Center center = Center::Around(std::vector<int64_t>{kSecret, 0, 0, 0});
  for (const bool constant_time : {false, true}) {
    const auto draw = [&] {
      const LatticeSampler sampler(LatticeAlgorithm::kHybrid, Basis::Ideal({1, 0, 0, 0}), Width::Sigma(5),
                                   {.constant_time = constant_time, .center_bits = 50});
      return Draw(sampler, center, 1)[0].data()[0];
    };
    EXPECT_EQ(Leaks(draw(), draw), 0);
    EXPECT_EQ(LeaksOfTheSecret(draw), 0);
  }
}

}  // namespace
}  // namespace offcenter::testing
