// NTRU keys and preimages.
#include <nanobind/stl/string.h>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/python/binding/keys.h"
#include "offcenter/python/binding/lattices.h"
#include "offcenter/python/binding/long_call.h"

namespace offcenter::python {
namespace {

// `source` is an Rng, or the key of a derandomized draw.
void DrawPreimages(const PreimageSampler& sampler, nb::handle source, nb::handle given,
                   nb::handle given_threads, Output& output) {
  const int threads = ReadInt(given_threads, "threads");
  const View targets(given);
  const size_t n = sampler.degree();
  RequireLength(output.size(), 2 * targets.size());
  if (!sampler.FitsInt64()) output.MayNotFit();
  Rng* rng = nb::isinstance<Rng>(source) ? nb::cast<Rng*>(source) : nullptr;
  const auto key = rng == nullptr ? std::optional(ReadKey(nb::cast<nb::bytes>(source))) : std::nullopt;
  DrawVectors(&output, 2 * n, threads, [&](size_t first, LatticeDraws draws) {
    const auto some = targets.As<const int64_t>().subspan(first * n, draws.vectors.size() * n);
    if (key) return sampler.SampleEachDerandomized(some, *key, draws.vectors, threads);
    sampler.SampleEach(some, *rng, draws.vectors, threads);
  });
}

bool VerifyPreimage(const NtruPublicKey& key, nb::handle given_target, nb::handle given_preimage,
                    nb::handle max_norm) {
  const View target(given_target);
  const View preimage(given_preimage);
  if (target.holds_objects() || preimage.holds_objects()) {
    return key.Verify(ReadIntegers(given_target), ReadIntegers(given_preimage), ReadRational(max_norm));
  }
  return key.Verify(target.As<const int64_t>(), preimage.As<const int64_t>(), ReadRational(max_norm));
}

void BindKeys(nb::module_& module) {
  BindKey(module, "NtruPublicKey", NtruPublicKeyFromJson)
      .def("degree", &NtruPublicKey::degree)
      .def("q", &NtruPublicKey::q)
      .def_static("build", [](nb::handle q,
                              nb::handle h) { return NtruPublicKey(ReadInt64(q, "q"), ReadIntegers(h)); })
      .def("h", [](const NtruPublicKey& key) { return Write(key.h()); })
      .def(
          "image",
          [](const NtruPublicKey& key, nb::handle preimage) {
            return Write(key.Image(ReadIntegers(preimage)));
          },
          Guarded())
      .def("verify", VerifyPreimage, Guarded());

  BindKey(module, "NtruKey", ParseNtruKey)
      .def("degree", &NtruKey::degree)
      .def("q", &NtruKey::q)
      .def_static(
          "build",
          [](nb::handle q, nb::handle all) {
            return NtruKey(ReadInt64(q, "q"), ReadIntegers(all[0]), ReadIntegers(all[1]),
                           ReadIntegers(all[2]), ReadIntegers(all[3]));
          },
          Guarded())
      .def_static("generate",
                  [](Rng& rng, nb::handle n, nb::handle modulus) {
                    NtruKey made = Await([degree = ReadDegree(n), q = ReadInt64(modulus, "q"),
                                          key = rng.key(), index = rng.vector_index()] {
                      Rng own(key);
                      own.SeekVector(index);
                      return GenerateNtruKey(degree, q, own);
                    });
                    rng.TakeVectors(1);
                    return made;
                  })
      .def("f", [](const NtruKey& key) { return Write(key.f()); })
      .def("g", [](const NtruKey& key) { return Write(key.g()); })
      .def("F", [](const NtruKey& key) { return Write(key.big_f()); })
      .def("G", [](const NtruKey& key) { return Write(key.big_g()); })
      .def("basis", &NtruKey::ToBasis)
      .def("public_key", [](const NtruKey& key) { return Await([key] { return key.PublicKey(); }); });
}

}  // namespace

void BindNtru(nb::module_& module) {
  module.attr("MAX_KEY_BYTES") = kMaxNtruKeyBytes;
  BindKeys(module);
  nb::class_<PreimageSampler>(module, "PreimageSampler")
      .def_static("build",
                  [](const NtruKey& key, nb::handle width, const std::string& name, const nb::dict& options) {
                    return Await([key, chosen = ReadWidth(width), method = ReadMethod(name, options)] {
                      return PreimageSampler(key, chosen, {method.first, method.second});
                    });
                  })
      .def_static("published_sigma",
                  [](const NtruKey& key, const std::string& name, const nb::dict& options) {
                    return Write(Await([key, method = ReadMethod(name, options)] {
                      return catalogue::PublishedSigma(key, {method.first, method.second});
                    }));
                  })
      .def("described",
           [](const PreimageSampler& sampler) { return catalogue::Sampler(sampler.lattice_sampler()); })
      .def("expected_norm", &PreimageSampler::expected_norm)
      .def("draw", DrawPreimages);
}

}  // namespace offcenter::python
