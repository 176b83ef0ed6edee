// The C interface to NTRU keys and preimages.
#include "offcenter/c/ntru.h"

#include <optional>
#include <string>
#include <vector>

#include "offcenter/c/boundary.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/store/output_file.h"

using namespace offcenter;
using namespace offcenter::internal::c;

namespace offcenter::internal::c {

struct EitherNtruKey {
  EitherNtruKey(NtruPublicKey key) : open(std::move(key)) {}
  EitherNtruKey(const NtruKey& key) : open(key.PublicKey()), trapdoor(key) {}

  const NtruKey& secret() const {
    if (!trapdoor) throw InvalidArgument("this is a public key, without its trapdoor");
    return *trapdoor;
  }
  std::string Json() const { return trapdoor ? ToJson(*trapdoor) : ToJson(open); }

  NtruPublicKey open;
  std::optional<NtruKey> trapdoor;
};

}  // namespace offcenter::internal::c

struct offcenter_ntru_key {
  EitherNtruKey value;
};

struct offcenter_ntru {
  PreimageSampler value;
};

namespace {

std::string_view ReadBytes(const void* bytes, size_t size) {
  return {Need(static_cast<const char*>(bytes), size, "bytes").data(), size};
}

PreimageOptions ReadPreimageOptions(const char* algorithm, const offcenter_setting* settings, size_t count) {
  const catalogue::Entry& entry = EntryNamed(&Need(algorithm, "algorithm"), catalogue::Domain::kLattice);
  return {LatticeAlgorithmOf(entry), LatticeOptionsOf(entry, ReadSettings(settings, count))};
}

offcenter_status FindSigma(Rational (*find)(const NtruKey&, const PreimageOptions&), const char* algorithm,
                           const offcenter_ntru_key* key, const offcenter_setting* settings, size_t count,
                           mpq_ptr out) {
  return Guard([&] {
    const Rational sigma =
        find(Need(key, "key").value.secret(), ReadPreimageOptions(algorithm, settings, count));
    mpq_set(&Need(out, "out"), sigma.mpq().get_mpq_t());
  });
}

// The targets may be the words of `out`, so that is written last.
template <typename Draw>
offcenter_status DrawEach(const offcenter_ntru* sampler, const int64_t* targets, size_t count,
                          offcenter_integers* out, const Draw& draw) {
  return Guard([&] {
    const size_t degree = Need(sampler, "sampler").value.degree();
    RequireCount(count, 2 * degree);
    Need(out, "out");
    const std::span<const int64_t> read = Need(targets, count * degree, "targets");
    std::vector<IntegerVector> preimages(count);
    if (count > 0) draw(read, std::span(preimages));
    Join(preimages, out);
  });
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
    return NtruKey(q, part(0), part(1), part(2), part(3));
  });
}

offcenter_status offcenter_ntru_key_new_public(offcenter_ntru_key** key, int64_t q,
                                               const offcenter_integers* h) {
  return New(key, [&] { return NtruPublicKey(q, Need(h, "h").value.ToIntegers()); });
}

offcenter_status offcenter_ntru_key_public(offcenter_ntru_key** key, const offcenter_ntru_key* from) {
  return New(key, [&] { return Need(from, "from").value.open; });
}

offcenter_status offcenter_ntru_key_parse(offcenter_ntru_key** key, const void* bytes, size_t size) {
  return New(key, [&] { return ParseNtruKey(ReadBytes(bytes, size)); });
}

offcenter_status offcenter_ntru_key_load(offcenter_ntru_key** key, const char* path) {
  return New(key, [&] { return ParseNtruKey(ReadKeyFile(path, kMaxNtruKeyBytes, /*is_text=*/false)); });
}

offcenter_status offcenter_ntru_key_parse_public(offcenter_ntru_key** key, const void* bytes, size_t size) {
  return New(key, [&] { return NtruPublicKeyFromJson(ReadBytes(bytes, size)); });
}

offcenter_status offcenter_ntru_key_load_public(offcenter_ntru_key** key, const char* path) {
  return New(key,
             [&] { return NtruPublicKeyFromJson(ReadKeyFile(path, kMaxNtruKeyBytes, /*is_text=*/false)); });
}

offcenter_status offcenter_ntru_key_json(char** text, const offcenter_ntru_key* key) {
  return NewString(text, [&] { return Need(key, "key").value.Json(); });
}

offcenter_status offcenter_ntru_key_save(const offcenter_ntru_key* key, const char* path) {
  return Guard([&] {
    const EitherNtruKey& either = Need(key, "key").value;
    WriteWholeFile(&Need(path, "path"), either.Json(), either.trapdoor.has_value());
  });
}

void offcenter_ntru_key_free(offcenter_ntru_key* key) { delete key; }

offcenter_status offcenter_ntru_key_shape(const offcenter_ntru_key* key, offcenter_ntru_shape* out) {
  return Guard([&] {
    const auto& [open, trapdoor] = Need(key, "key").value;
    Need(out, "out") = {open.degree(), open.q(), trapdoor ? 1 : 0};
  });
}

offcenter_status offcenter_ntru_key_trapdoor(const offcenter_ntru_key* key, offcenter_integers* out) {
  return Guard([&] {
    const NtruKey& secret = Need(key, "key").value.secret();
    Join({IntegerVector(secret.f()), IntegerVector(secret.g()), IntegerVector(secret.big_f()),
          IntegerVector(secret.big_g())},
         &Need(out, "out"));
  });
}

offcenter_status offcenter_ntru_key_h(const offcenter_ntru_key* key, offcenter_integers* out) {
  return Guard([&] { Need(out, "out").value.Assign(Need(key, "key").value.open.h()); });
}

offcenter_status offcenter_ntru_key_basis(offcenter_basis** basis, const offcenter_ntru_key* key) {
  return New(basis, [&] { return Need(key, "key").value.secret().ToBasis(); });
}

offcenter_status offcenter_ntru_key_image(const offcenter_ntru_key* key, const offcenter_integers* s,
                                          offcenter_integers* out) {
  return Guard([&] {
    Need(out, "out").value.Assign(Need(key, "key").value.open.Image(Need(s, "s").value.ToIntegers()));
  });
}

offcenter_status offcenter_ntru_key_verify(const offcenter_ntru_key* key, const int64_t* target,
                                           const offcenter_integers* s, offcenter_number max_norm,
                                           int* valid) {
  bool holds = false;
  const offcenter_status status = Guard([&] {
    Need(valid, "valid");
    const NtruPublicKey& open = Need(key, "key").value.open;
    const std::span<const int64_t> u = Need(target, open.degree(), "target");
    const IntegerVector& preimage = Need(s, "s").value;
    if (preimage.FitsInt64()) {
      std::vector<int64_t> small(preimage.size());
      preimage.CopyTo(small);
      holds = open.Verify(u, small, ReadNumber(max_norm));
    } else {
      holds = open.Verify(Polynomial(u.begin(), u.end()), preimage.ToIntegers(), ReadNumber(max_norm));
    }
  });
  if (valid != nullptr) *valid = holds ? 1 : 0;
  return status;
}

offcenter_status offcenter_ntru_published_sigma(const char* algorithm, const offcenter_ntru_key* key,
                                                const offcenter_setting* settings, size_t setting_count,
                                                mpq_ptr out) {
  return FindSigma(catalogue::PublishedSigma, algorithm, key, settings, setting_count, out);
}

offcenter_status offcenter_ntru_least_sigma(const char* algorithm, const offcenter_ntru_key* key,
                                            const offcenter_setting* settings, size_t setting_count,
                                            mpq_ptr out) {
  return FindSigma(PreimageSampler::LeastSigma, algorithm, key, settings, setting_count, out);
}

offcenter_status offcenter_ntru_new(offcenter_ntru** sampler, const char* algorithm,
                                    const offcenter_ntru_key* key, offcenter_width width,
                                    const offcenter_setting* settings, size_t setting_count) {
  return New(sampler, [&] {
    return PreimageSampler(Need(key, "key").value.secret(), ReadWidth(width),
                           ReadPreimageOptions(algorithm, settings, setting_count));
  });
}

void offcenter_ntru_free(offcenter_ntru* sampler) { delete sampler; }

offcenter_status offcenter_ntru_expected_norm(const offcenter_ntru* sampler, double* out) {
  return Guard([&] { Need(out, "out") = Need(sampler, "sampler").value.expected_norm(); });
}

offcenter_status offcenter_ntru_lattice(offcenter_lattice** lattice, const offcenter_ntru* sampler) {
  return New(lattice, [&] { return Need(sampler, "sampler").value.lattice_sampler(); });
}

offcenter_status offcenter_ntru_sample(const offcenter_ntru* sampler, const int64_t* targets, size_t count,
                                       offcenter_rng* rng, offcenter_integers* out, int threads) {
  return DrawEach(sampler, targets, count, out, [&](auto read, auto preimages) {
    sampler->value.SampleEach(read, Need(rng, "rng").value, preimages, threads);
  });
}

offcenter_status offcenter_ntru_derandomized(const offcenter_ntru* sampler, const int64_t* targets,
                                             size_t count, const uint8_t seed[32], offcenter_integers* out,
                                             int threads) {
  return DrawEach(sampler, targets, count, out, [&](auto read, auto preimages) {
    sampler->value.SampleEachDerandomized(read, ReadKey(seed), preimages, threads);
  });
}
