// Draws lattice vectors with the basis's tables, the target and the seed marked as undefined, so that
// valgrind reports each branch and address that depends on them. `probe control` marks the tables alone, and
// draws with the ordinary hybrid sampler, or with Klein's as `control-klein`. `control-key` marks a Falcon
// key alone, and sets up the ordinary form.
#include <malloc.h>
#include <valgrind/memcheck.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>
#include <vector>

#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/sampler/core/simd.h"
#include "offcenter/tests/constant_time/falcon_key.h"

namespace {

// Every table that comes from a basis is a SecretArray, and so starts on a cache line. These are the live
// blocks that do; the roots of unity and the cdf's tables are among them.
std::array<void*, 4096> aligned_blocks;

}  // namespace

// The aligned operators new and delete. Valgrind would replace them by name, so BUILD has the linker wrap
// them.
extern "C" void* WrappedNew(size_t size, std::align_val_t alignment) __asm__("__wrap__ZnwmSt11align_val_t");
extern "C" void WrappedDelete(void* block, std::align_val_t) __asm__("__wrap__ZdlPvSt11align_val_t");
extern "C" void WrappedSizedDelete(void* block, size_t,
                                   std::align_val_t) __asm__("__wrap__ZdlPvmSt11align_val_t");

void* WrappedNew(size_t size, std::align_val_t alignment) {
  auto* const free_place = std::ranges::find(aligned_blocks, nullptr);
  if (free_place == aligned_blocks.end()) std::abort();
  return *free_place = memalign(static_cast<size_t>(alignment), size);
}

void WrappedDelete(void* block, std::align_val_t /*alignment*/) {
  if (block != nullptr) *std::ranges::find(aligned_blocks, block) = nullptr;
  std::free(block);
}

void WrappedSizedDelete(void* block, size_t /*size*/, std::align_val_t alignment) {
  WrappedDelete(block, alignment);
}

namespace offcenter {
namespace {

enum Secrets { kTables = 1, kTarget = 2, kSeed = 4, kAll = 7 };

template <typename T>
std::vector<T> SecretIf(bool is_secret, std::vector<T> values) {
  if (is_secret) VALGRIND_MAKE_MEM_UNDEFINED(values.data(), values.size() * sizeof(T));
  return values;
}

void MarkTables(bool are_secret) {
  for (void* block : aligned_blocks) {
    if (block == nullptr) continue;
    if (are_secret) {
      VALGRIND_MAKE_MEM_UNDEFINED(block, malloc_usable_size(block));
    } else {
      VALGRIND_MAKE_MEM_DEFINED(block, malloc_usable_size(block));
    }
  }
}

// Valgrind would be silent too if it had lost track of the secrets on their way to the outputs.
void RequireSecret(const IntegerVector& out) {
  for (const uint64_t& word : out.data()) {
    uint64_t undefined_bits = 0;
    if (VALGRIND_GET_VBITS(&word, &undefined_bits, sizeof word) != 1 || undefined_bits == 0) {
      std::fputs("an output is not marked as secret\n", stderr);
      std::exit(1);
    }
  }
}

// draw(target, seed, out), with each secret alone and then with all.
template <typename Draw>
void Probe(size_t length, const Draw& draw) {
  for (const int secrets : {kTables, kTarget, kSeed, kAll}) {
    MarkTables((secrets & kTables) != 0);
    const std::vector<int64_t> target = SecretIf((secrets & kTarget) != 0, std::vector<int64_t>(length, -77));
    const std::vector<uint8_t> seed = SecretIf((secrets & kSeed) != 0, std::vector<uint8_t>(32, 7));
    IntegerVector out;
    draw(target, Key(std::span<const uint8_t, 32>(seed)), out);
    RequireSecret(out);
  }
  MarkTables(false);
}

void ProbePreimages(const NtruKey& key, LatticeAlgorithm algorithm, int sigma) {
  const PreimageSampler sampler(key, Width::Sigma(sigma),
                                {algorithm, {.security = 64, .constant_time = true}});
  Probe(key.degree(), [&](std::span<const int64_t> target, const Key& seed, IntegerVector& out) {
    Rng rng(seed);
    sampler.SampleDerandomized(target, seed, out);
    RequireSecret(out);
    sampler.SampleEach(target, rng, {&out, 1});
  });
}

void ProbeLattice(LatticeAlgorithm algorithm, const Basis& basis, double sigma, int center_bits) {
  const LatticeSampler sampler(algorithm, basis, Width::Sigma(sigma),
                               {.constant_time = true, .center_bits = center_bits});
  Probe(basis.dimension(), [&](std::span<const int64_t> point, const Key& seed, IntegerVector& out) {
    Rng rng(seed);
    const std::array centers = {Center::SecretAround(point), Center::SecretCoset(point)};
    std::array<IntegerVector, 2> vectors;
    std::array<IntegerVector, 2> coordinates;
    sampler.SampleEach(centers, rng, {vectors, coordinates});
    for (const IntegerVector& drawn : {vectors[0], vectors[1], coordinates[0], coordinates[1]})
      RequireSecret(drawn);
    sampler.Sample(centers[0], sampler.Perturb(rng), out);
  });
}

// From the encoded key to the preimages, alone and in a batch, and to a message's.
void ProbeFalcon(const std::string& bytes, bool constant_time) {
  const NtruKey key = ParseNtruKey(bytes).WithParameters({.width = Width::Sigma(170),
                                                          .smoothing = 0x1p-36,
                                                          .algorithm = LatticeAlgorithm::kKlein,
                                                          .constant_time = constant_time});
  const PreimageSampler sampler(key);
  std::array<IntegerVector, 5> out;
  Rng rng = Rng::FromSeed(1);
  for (const bool is_secret : {false, true}) {
    sampler.SampleEach(SecretIf(is_secret, std::vector<int64_t>(out.size() * key.degree(), -77)), rng, out);
    for (const IntegerVector& preimage : out) RequireSecret(preimage);
  }
  RequireSecret(sampler.Extract("message"));
}

// Between them they reach the scan and the convolution; doubles, pairs and limbs; and one lane and several.
void ProbeAll(const NtruKey& key, const std::string& falcon) {
  using enum LatticeAlgorithm;
  ProbeFalcon(falcon, true);
  ProbeLattice(
      kKlein, Basis({{{3, 0, 1, 0}, {1, 1, 0, 0}, {0, 0, 0, 2}}, {{9, 0, 0, 1}, {0, 0, 0, 0}, {5, 0, 0, 0}}}),
      900, 20);
  ProbePreimages(key, kHybrid, 250);
  ProbePreimages(key, kPeikert, 5000);
  ProbeLattice(kHybrid, key.ToBasis(), 300, 50);
  ProbeLattice(kPeikert, Basis::Ideal(Polynomial(32, 1)), 0x1p40, 20);
  ProbeLattice(kHybrid, Basis({{{3}, {1}, {0}}, {{1L << 20}, {0}, {5}}}), 0x1p22, 40);
  ProbeLattice(kHybrid, Basis({{{1}, {0}}, {{1L << 28}, {1}}}), 3, 30);
}

}  // namespace
}  // namespace offcenter

int main(int argc, char** argv) {
  using namespace offcenter;
  Rng rng = Rng::FromSeed(1);
  const NtruKey key = GenerateNtruKey(32, 12289, rng);
  const std::string falcon = testing::SecretFalconKey(64);
  if (const std::string_view control = argc > 1 ? argv[1] : ""; control == "control-key") {
    ProbeFalcon(falcon, false);
    return 0;
  } else if (!control.empty()) {
    const LatticeAlgorithm algorithm =
        control == "control" ? LatticeAlgorithm::kHybrid : LatticeAlgorithm::kKlein;
    const PreimageSampler sampler(key, Width::Sigma(300), {algorithm, {.security = 64}});
    MarkTables(true);
    IntegerVector out;
    sampler.Sample(std::vector<int64_t>(key.degree(), 77), rng, out);
    return 0;
  }
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    ProbeAll(key, falcon);
  }
}
