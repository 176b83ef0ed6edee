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

template <typename T>
void ProbeNarrow(offcenter_integers* values, offcenter_status (*set)(offcenter_integers*, const T*, size_t),
                 offcenter_status (*get)(const offcenter_integers*, T*, size_t)) {
  std::array<T, kDimension> out{};
  Check(set(values, Secret<T, kDimension>(-77).data(), kDimension));
  Check(get(values, out.data(), kDimension));
  RequireSecret<T>(out);
}

template <typename T>
void ProbeResidues(offcenter_integers* values,
                   offcenter_status (*set)(offcenter_integers*, uint64_t, const T*, size_t),
                   offcenter_status (*get)(const offcenter_integers*, uint64_t, T*, size_t)) {
  std::array<T, kDimension> out{};
  Check(set(values, 12289, Secret<T, kDimension>(12000).data(), kDimension));
  RequireSecret(values);
  Check(get(values, 257, out.data(), kDimension));
  RequireSecret<T>(out);
}

void ProbeConversions(offcenter_integers* values) {
  ProbeNarrow(values, offcenter_integers_set_int8, offcenter_integers_get_int8);
  ProbeNarrow(values, offcenter_integers_set_int16, offcenter_integers_get_int16);
  ProbeNarrow(values, offcenter_integers_set_int32, offcenter_integers_get_int32);
  ProbeNarrow(values, offcenter_integers_set, offcenter_integers_get);
  ProbeResidues(values, offcenter_integers_set_residues16, offcenter_integers_get_residues16);
  ProbeResidues(values, offcenter_integers_set_residues32, offcenter_integers_get_residues32);
  ProbeResidues(values, offcenter_integers_set_residues64, offcenter_integers_get_residues64);
  const auto words = Secret<uint64_t, 4>(0);
  const offcenter_words padded = {2, 2, words.data()};
  std::array<int64_t, 2> out{};
  Check(offcenter_integers_set_words(values, &padded));
  Check(offcenter_integers_get(values, out.data(), out.size()));
  RequireSecret<int64_t>(out);
}

void ProbeIntegers(const char* algorithm, const std::array<double, kDimension>& centers) {
  offcenter_rng* rng = nullptr;
  offcenter_sampler* sampler = nullptr;
  Check(offcenter_rng_from_key(&rng, Secret<uint8_t, 32>(7).data()));
  Check(offcenter_sampler_new(&sampler, algorithm, offcenter_sigma(offcenter_double(3)), nullptr));
  std::array<int64_t, kDimension> out{};
  Check(offcenter_sample(sampler, centers[0], rng, out.data()));
  RequireSecret<int64_t>({out.data(), 1});
  Check(offcenter_sample_each(sampler, centers.data(), rng, out.data(), kDimension));
  RequireSecret<int64_t>(out);
  Check(offcenter_sample_around(sampler, offcenter_double(0), rng, out.data(), kDimension));
  RequireSecret<int64_t>(out);
  offcenter_sampler_free(sampler);
  offcenter_rng_free(rng);
}

// A signer that starts from the raw key on each call, as in docs/guide/porting-c.md.
void ProbeSigner(offcenter_rng* rng, offcenter_integers* preimage) {
  constexpr size_t kFalconDegree = 512;
  const std::string bytes = offcenter::testing::SecretFalconKey(kFalconDegree);
  const std::array<offcenter_setting, 3> settings = {
      {{"scheme", offcenter_text("falcon-512")}, {"constant_time", offcenter_double(1)}, {}}};
  offcenter_trapdoor_key* key = nullptr;
  offcenter_trapdoor* signer = nullptr;
  Check(offcenter_trapdoor_key_parse(&key, bytes.data(), bytes.size()));
  Check(offcenter_trapdoor_new(&signer, key, nullptr, settings.data()));
  Check(offcenter_trapdoor_sample(signer, nullptr, Secret<int64_t, kFalconDegree>(77).data(), 1, rng,
                                  preimage, 1));
  std::array<int16_t, 2 * kFalconDegree> s{};
  Check(offcenter_integers_get_int16(preimage, s.data(), s.size()));
  RequireSecret<int16_t>(s);
  offcenter_trapdoor_free(signer);
  offcenter_trapdoor_key_free(key);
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
  ProbeIntegers(OFFCENTER_ISOCHRONOUS, Secret<double, kDimension>(0.3));
  ProbeIntegers(OFFCENTER_ZIGGURAT_HARDENED, Secret<double, kDimension>(-77));
  ProbeConversions(out);
  ProbeSigner(rng, out);
  offcenter_integers_free(out);
  offcenter_ntru_key_free(key);
  offcenter_rng_free(rng);
}
