// Draws with the key and the centers marked as undefined, so that valgrind reports each branch and address
// that depends on them. `probe control` does the same with the plain Ziggurat.
#include <valgrind/memcheck.h>

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/sampler/core/simd.h"
#include "offcenter/sampler/hardened/hardened_ziggurat.h"
#include "offcenter/sampler/hardened/isochronous.h"
#include "offcenter/sampler/hardened/isochronous_kernel.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter {
namespace {

// More than one refill of the source, and no multiple of a vector's length.
constexpr size_t kDraws = 1001;

template <typename T>
std::vector<T> Secret(std::vector<T> values) {
  VALGRIND_MAKE_MEM_UNDEFINED(values.data(), values.size() * sizeof(T));
  return values;
}

Rng SecretRng() {
  const std::vector<uint8_t> key = Secret(std::vector<uint8_t>(32, 7));
  return Rng(Key(std::span<const uint8_t, 32>(key)));
}

// Valgrind would be silent too if it had lost track of the secrets on their way to the outputs.
void RequireSecret(std::span<const int64_t> outputs) {
  for (const int64_t& output : outputs) {
    uint64_t undefined_bits = 0;
    if (VALGRIND_GET_VBITS(&output, &undefined_bits, sizeof(output)) != 1 || undefined_bits == 0) {
      std::fputs("an output is not marked as secret\n", stderr);
      std::exit(1);
    }
  }
}

void RequireSecret(int64_t output) { RequireSecret({&output, 1}); }

void Probe(const HardenedZiggurat& sampler) {
  Rng rng = SecretRng();
  const std::vector<int64_t> centers = Secret(std::vector<int64_t>(kDraws, -5));
  std::vector<int64_t> out(kDraws);
  sampler.Sample(rng, out);
  RequireSecret(out);
  sampler.Sample(centers, rng, out);
  RequireSecret(out);
  RequireSecret(sampler.Sample(rng));
  RequireSecret(sampler.Sample(centers[0], rng));
}

void Probe(const Isochronous& sampler) {
  Rng rng = SecretRng();
  const std::vector<double> centers = Secret(std::vector<double>(kDraws, -41.3));
  std::vector<int64_t> out(kDraws);
  sampler.Sample(centers, rng, out);
  RequireSecret(out);
  sampler.Sample(Rational(1, 3), rng, out);
  RequireSecret(out);
  sampler.Sample(rng, out);
  RequireSecret(out);
  RequireSecret(sampler.Sample(centers[0], rng));
  // With a public key, only the center can make the output secret.
  Rng known = Rng::FromSeed(1);
  RequireSecret(sampler.Sample(centers[0], known));
}

// The sampler itself works ahead only with AVX-512, which valgrind lacks.
void ProbeAhead(int security) {
  const ScopedSimd scope(Simd::kScalar);
  const auto table = internal::IsochronousTable::Build(Width::Sigma(1.5), security);
  const internal::AheadKernels kernels = internal::ChooseAheadKernels(table);
  constexpr size_t kCount = internal::AheadKernels::kMostDraws - 1;
  const std::vector<uint8_t> bytes = Secret(std::vector<uint8_t>(kCount * table.draw_bytes, 0x5a));
  const std::vector<uint64_t> centers = Secret(std::vector(kCount, std::bit_cast<uint64_t>(-41.3)));
  std::vector<uint64_t> words(internal::AheadKernels::kMostWords);
  kernels.prepare(table, bytes.data(), table.draw_bytes, kCount, words.data());
  for (size_t i = 0; i < kCount; ++i) {
    RequireSecret(static_cast<int64_t>(words[i]));
    RequireSecret(kernels.finish(table, &bytes[i * table.draw_bytes], &words[i], centers[i]));
  }
}

void ProbeHardened() {
  // One λ for each length of the Gaussian function's numbers.
  for (const int security : {64, 128, 192, 256}) {
    for (const HardenedForm form : {HardenedForm::kTwoPath, HardenedForm::kStrict}) {
      // The narrow one looks the function up, and the wide one computes it.
      for (const int sigma : {3, 215}) {
        Probe(HardenedZiggurat(Width::Sigma(sigma), {.security = security, .rectangles = 8, .form = form}));
      }
    }
  }
  for (const Simd simd : SupportedSimd()) {
    const ScopedSimd scope(simd);
    // The second runs Horner steps of every length up to 10 limbs.
    for (const int security : {64, 256}) Probe(Isochronous(Width::Sigma(1.5), {.security = security}));
    Probe(Isochronous(Width::Sigma(100), {.security = 40}));
  }
  for (const int security : {64, 128}) ProbeAhead(security);
}

void ProbeControl() {
  Rng rng = SecretRng();
  std::vector<int64_t> out(16);
  Ziggurat(Width::Sigma(215), {.rectangles = 64}).Sample(rng, out);
}

}  // namespace
}  // namespace offcenter

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "control") {
    offcenter::ProbeControl();
  } else {
    offcenter::ProbeHardened();
  }
}
