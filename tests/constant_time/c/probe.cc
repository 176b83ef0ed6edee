// Draws through the C interface with the center, the target and the seed marked as undefined, so that
// valgrind reports each branch and address that depends on them. `probe control` draws without constant_time,
// and so does `control-klein`. `control-key` sets up a sampler without it, from a Falcon key that is marked
// too.
#include <valgrind/memcheck.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

#include "offcenter/c/ntru.h"
#include "offcenter/c/offcenter.h"
#include "offcenter/tests/constant_time/falcon_key.h"

namespace {

constexpr size_t kDegree = 8;
constexpr size_t kDimension = 2 * kDegree;

[[noreturn]] void Fail(const char* cause) {
  std::fprintf(stderr, "%s\n", cause);
  std::exit(1);
}

void Check(offcenter_status status) {
  if (status != OFFCENTER_OK) Fail(offcenter_message());
}

template <typename T, size_t kSize>
std::array<T, kSize> Secret(T value) {
  std::array<T, kSize> values;
  values.fill(value);
  VALGRIND_MAKE_MEM_UNDEFINED(values.data(), sizeof values);
  return values;
}

// Valgrind would be silent too if it had lost track of the secrets on their way to the outputs.
template <typename Word>
void RequireSecret(std::span<const Word> words) {
  if (words.empty()) Fail("an output is empty");
  for (const Word& word : words) {
    uint64_t undefined_bits = 0;
    if (VALGRIND_GET_VBITS(&word, &undefined_bits, sizeof word) != 1 || undefined_bits == 0)
      Fail("an output is not marked as secret");
  }
}

void RequireSecret(const offcenter_integers* integers) {
  offcenter_words view;
  Check(offcenter_integers_view(integers, &view));
  RequireSecret(std::span(view.data, view.count * view.words));
}

void ProbeLattice(const offcenter_lattice* lattice, offcenter_rng* rng, offcenter_integers* vectors) {
  const auto point = Secret<int64_t, kDimension>(-77);
  const auto seed = Secret<uint8_t, 32>(7);
  std::array<offcenter_center*, 2> centers{};
  Check(offcenter_center_around_int64(centers.data(), point.data(), kDimension));
  Check(offcenter_center_coset(&centers[1], point.data(), kDimension));
  offcenter_integers* coordinates = nullptr;
  Check(offcenter_integers_new(&coordinates));
  std::array<int64_t, kDimension> out{};
  for (const offcenter_center* center : centers) {
    Check(offcenter_lattice_sample(lattice, center, rng, out.data(), kDimension));
    RequireSecret<int64_t>(out);
    offcenter_perturbation* perturbation = nullptr;
    Check(offcenter_lattice_perturb(&perturbation, lattice, rng));
    Check(offcenter_lattice_complete(lattice, center, perturbation, vectors, coordinates));
    Check(offcenter_integers_get(vectors, out.data(), kDimension));
    RequireSecret<int64_t>(out);
    offcenter_perturbation_free(perturbation);
  }
  Check(offcenter_lattice_sample_each(lattice, centers.data(), 2, rng, vectors, coordinates, 1));
  RequireSecret(vectors);
  RequireSecret(coordinates);
  Check(offcenter_lattice_derandomized(lattice, centers[0], seed.data(), out.data(), kDimension));
  RequireSecret<int64_t>(out);
  Check(offcenter_lattice_derandomized_each(lattice, centers.data(), 1, seed.data(), vectors, nullptr, 1));
  RequireSecret(vectors);
  offcenter_integers_free(coordinates);
  for (offcenter_center* center : centers) offcenter_center_free(center);
}

void ProbePreimages(const offcenter_ntru* sampler, offcenter_rng* rng, offcenter_integers* preimages) {
  const auto targets = Secret<int64_t, 2 * kDegree>(-77);
  Check(offcenter_ntru_sample(sampler, targets.data(), 2, rng, preimages, 1));
  RequireSecret(preimages);
  Check(offcenter_ntru_derandomized(sampler, targets.data(), 2, Secret<uint8_t, 32>(7).data(), preimages, 1));
  RequireSecret(preimages);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view control = argc > 1 ? argv[1] : "";
  const bool is_control = !control.empty();
  const std::array<offcenter_setting, 2> settings = {
      {{"security", offcenter_double(64)}, {"constant_time", offcenter_double(is_control ? 0 : 1)}}};
  offcenter_rng* rng = nullptr;
  offcenter_ntru_key* key = nullptr;
  offcenter_integers* out = nullptr;
  Check(offcenter_rng_from_seed(&rng, 1));
  Check(offcenter_ntru_key_generate(&key, kDegree, 12289, rng));
  Check(offcenter_integers_new(&out));
  for (const std::string algorithm : {"hybrid", "peikert", "klein"}) {
    if (is_control && (control == "control") != (algorithm != "klein")) continue;
    if (algorithm == "klein" && control != "control-klein") {
      const std::string bytes = offcenter::testing::SecretFalconKey(kDegree);
      offcenter_ntru_key_free(key);
      Check(offcenter_ntru_key_parse(&key, bytes.data(), bytes.size()));
    }
    offcenter_ntru* sampler = nullptr;
    offcenter_lattice* lattice = nullptr;
    Check(offcenter_ntru_new(&sampler, algorithm.c_str(), key, offcenter_sigma(offcenter_double(5000)),
                             settings.data(), settings.size()));
    if (control == "control-key") return 0;
    Check(offcenter_ntru_lattice(&lattice, sampler));
    if (is_control) {
      offcenter_center* center = nullptr;
      Check(offcenter_center_coset(&center, Secret<int64_t, kDimension>(5).data(), kDimension));
      Check(offcenter_lattice_sample_each(lattice, &center, 1, rng, out, nullptr, 1));
      return 0;
    }
    ProbeLattice(lattice, rng, out);
    ProbePreimages(sampler, rng, out);
    offcenter_lattice_free(lattice);
    offcenter_ntru_free(sampler);
  }
  offcenter_integers_free(out);
  offcenter_ntru_key_free(key);
  offcenter_rng_free(rng);
}
