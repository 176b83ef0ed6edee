// The C interface to NTRU keys and preimages.
#include "offcenter/c/ntru.h"

#include <string>

#include "offcenter/c/boundary.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/sampler/core/error.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace {

const NtruKey& SecretOf(const offcenter_ntru_key* key) { return Need(key, "key").value.As<NtruKey>(); }

catalogue::Options WithAlgorithm(const char* algorithm, const offcenter_setting* settings, size_t count) {
  catalogue::Options options = ReadSettings(settings, count);
  if (options.Find("sampler") != nullptr) throw InvalidArgument("sampler is set more than once");
  return options.SetText("sampler", ReadAlgorithm(algorithm, catalogue::Domain::kLattice).name);
}

}  // namespace

offcenter_status offcenter_ntru_key_generate(offcenter_ntru_key** key, size_t degree, int64_t q,
                                             offcenter_rng* rng) {
  return New(key, [&] { return GenerateNtruKey(degree, q, Need(rng, "rng").value); });
}

offcenter_status offcenter_ntru_key_new(offcenter_ntru_key** key, int64_t q,
                                        const offcenter_integers* trapdoor) {
  return New(key, [&] {
    const IntegerVector& all = Need(trapdoor, "trapdoor").value;
    if (all.size() % 4 != 0)
      throw InvalidArgument("f, g, F and G have 4N coefficients, got " + std::to_string(all.size()));
    const auto part = [&](size_t index) {
      Polynomial one(all.size() / 4);
      for (size_t i = 0; i < one.size(); ++i) one[i] = all[index * one.size() + i];
      return one;
    };
    const NtruKey made(q, part(0), part(1), part(2), part(3));
    made.public_key();  // refuses an f without an inverse
    return made;
  });
}

offcenter_status offcenter_ntru_key_new_public(offcenter_ntru_key** key, int64_t q,
                                               const offcenter_integers* h) {
  return New(key, [&] { return NtruPublicKey(q, Need(h, "h").value.ToIntegers()); });
}

offcenter_status offcenter_ntru_key_public(offcenter_ntru_key** key, const offcenter_ntru_key* from) {
  return offcenter_trapdoor_key_public(key, from);
}

offcenter_status offcenter_ntru_key_parse(offcenter_ntru_key** key, const void* bytes, size_t size) {
  return New(key, [&] { return ReadKey(ReadBytes(bytes, size, "bytes")).Expect("ntru", true); });
}

offcenter_status offcenter_ntru_key_load(offcenter_ntru_key** key, const char* path) {
  return New(key, [&] { return LoadKey(path).Expect("ntru", true); });
}

offcenter_status offcenter_ntru_key_parse_public(offcenter_ntru_key** key, const void* bytes, size_t size) {
  return New(key, [&] { return ReadKey(ReadBytes(bytes, size, "bytes")).Expect("ntru", false); });
}

offcenter_status offcenter_ntru_key_load_public(offcenter_ntru_key** key, const char* path) {
  return New(key, [&] { return LoadKey(path).Expect("ntru", false); });
}

offcenter_status offcenter_ntru_key_json(char** text, const offcenter_ntru_key* key) {
  return offcenter_trapdoor_key_json(text, key);
}

offcenter_status offcenter_ntru_key_save(const offcenter_ntru_key* key, const char* path) {
  return offcenter_trapdoor_key_save(key, path, 0);
}

void offcenter_ntru_key_free(offcenter_ntru_key* key) { delete key; }

offcenter_status offcenter_ntru_key_shape(const offcenter_ntru_key* key, offcenter_ntru_shape* out) {
  return Guard([&] {
    const auto& open = Need(key, "key").value.As<NtruPublicKey>();
    Need(out, "out") = {open.degree(), open.q(), key->value.is_secret() ? 1 : 0};
  });
}

offcenter_status offcenter_ntru_key_trapdoor(const offcenter_ntru_key* key, offcenter_integers* out) {
  return Guard([&] {
    const NtruKey& secret = SecretOf(key);
    Join({IntegerVector(secret.f()), IntegerVector(secret.g()), IntegerVector(secret.big_f()),
          IntegerVector(secret.big_g())},
         &Need(out, "out"));
  });
}

offcenter_status offcenter_ntru_key_h(const offcenter_ntru_key* key, offcenter_integers* out) {
  return Guard([&] { Need(out, "out").value.Assign(Need(key, "key").value.As<NtruPublicKey>().h()); });
}

offcenter_status offcenter_ntru_key_basis(offcenter_basis** basis, const offcenter_ntru_key* key) {
  return New(basis, [&] { return SecretOf(key).ToBasis(); });
}

offcenter_status offcenter_ntru_key_image(const offcenter_ntru_key* key, const offcenter_integers* s,
                                          offcenter_integers* out) {
  return offcenter_trapdoor_key_image(key, nullptr, s, out);
}

offcenter_status offcenter_ntru_key_verify(const offcenter_ntru_key* key, const int64_t* target,
                                           const offcenter_integers* s, offcenter_number max_norm,
                                           int* valid) {
  return offcenter_trapdoor_key_verify(key, nullptr, target, s, max_norm, valid);
}

offcenter_status offcenter_ntru_published_sigma(const char* algorithm, const offcenter_ntru_key* key,
                                                const offcenter_setting* settings, size_t setting_count,
                                                mpq_ptr out) {
  return NewNumber(
      out, [&] { return PublishedSigma(SecretOf(key), WithAlgorithm(algorithm, settings, setting_count)); });
}

offcenter_status offcenter_ntru_least_sigma(const char* algorithm, const offcenter_ntru_key* key,
                                            const offcenter_setting* settings, size_t setting_count,
                                            mpq_ptr out) {
  return NewNumber(
      out, [&] { return LeastSigma(SecretOf(key), WithAlgorithm(algorithm, settings, setting_count)); });
}

offcenter_status offcenter_ntru_new(offcenter_ntru** sampler, const char* algorithm,
                                    const offcenter_ntru_key* key, offcenter_width width,
                                    const offcenter_setting* settings, size_t setting_count) {
  return New(sampler, [&] {
    return SamplerUnder(SecretOf(key), ReadWidth(width), WithAlgorithm(algorithm, settings, setting_count));
  });
}

void offcenter_ntru_free(offcenter_ntru* sampler) { delete sampler; }

offcenter_status offcenter_ntru_expected_norm(const offcenter_ntru* sampler, double* out) {
  return Guard(
      [&] { Need(out, "out") = Need(sampler, "sampler").value.As<TrapdoorSampler>()->expected_norm(); });
}

offcenter_status offcenter_ntru_lattice(offcenter_lattice** lattice, const offcenter_ntru* sampler) {
  return New(lattice, [&] {
    KeyOf(Need(sampler, "sampler").value).As<NtruKey>();  // refuses another kind
    return sampler->value.As<PreimageSampler>()->lattice_sampler();
  });
}

offcenter_status offcenter_ntru_sample(const offcenter_ntru* sampler, const int64_t* targets, size_t count,
                                       offcenter_rng* rng, offcenter_integers* out, int threads) {
  return offcenter_trapdoor_sample(sampler, nullptr, targets, count, rng, out, threads);
}

offcenter_status offcenter_ntru_derandomized(const offcenter_ntru* sampler, const int64_t* targets,
                                             size_t count, const uint8_t seed[32], offcenter_integers* out,
                                             int threads) {
  return offcenter_trapdoor_derandomized(sampler, nullptr, targets, count, seed, out, threads);
}
