// NTRU keys and preimages.
#include <nanobind/stl/string.h>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/peikert/ntru/key_format.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/peikert/ntru/preimage.h"
#include "offcenter/python/binding/lattices.h"
#include "offcenter/python/binding/long_call.h"

namespace offcenter::python {
namespace {

// `source` is an Rng, or the key of a derandomized draw.
void DrawPreimages(const PreimageSampler& sampler, nb::handle source, nb::handle given, Output& output) {
  const View targets(given);
  const size_t n = sampler.degree();
  RequireLength(output.size(), 2 * targets.size());
  if (!sampler.FitsInt64()) output.MayNotFit();
  Rng* rng = nb::isinstance<Rng>(source) ? nb::cast<Rng*>(source) : nullptr;
  const auto key = rng == nullptr ? std::optional(ReadKey(nb::cast<nb::bytes>(source))) : std::nullopt;
  DrawVectors(output, 2 * n, 1, [&](size_t first, std::span<IntegerVector> vectors) {
    for (size_t i = 0; i < vectors.size(); ++i) {
      const auto target = targets.As<const int64_t>().subspan((first + i) * n, n);
      key ? sampler.SampleDerandomized(target, *key, vectors[i]) : sampler.Sample(target, *rng, vectors[i]);
    }
  });
}

// The calls that both kinds of key have.
template <typename T>
nb::class_<T> BindKey(nb::module_& module, const char* name, T (*parse)(std::string_view)) {
  return nb::class_<T>(module, name)
      .def_static(
          "parse",
          [parse](const nb::bytes& data) {
            return Await([parse, bytes = std::string(data.c_str(), data.size())] { return parse(bytes); });
          })
      .def("to_json", [](const T& key) { return ToJson(key); })
      .def("degree", &T::degree)
      .def("q", &T::q);
}

void BindKeys(nb::module_& module) {
  BindKey(module, "NtruPublicKey", NtruPublicKeyFromJson)
      .def_static("build", [](nb::handle q,
                              nb::handle h) { return NtruPublicKey(ReadInt64(q, "q"), ReadIntegers(h)); })
      .def("h", [](const NtruPublicKey& key) { return Write(key.h()); })
      .def("image", [](const NtruPublicKey& key,
                       nb::handle preimage) { return Write(key.Image(ReadIntegers(preimage))); })
      .def("verify",
           [](const NtruPublicKey& key, nb::handle target, nb::handle preimage, nb::handle max_norm) {
             return key.Verify(ReadIntegers(target), ReadIntegers(preimage), ReadRational(max_norm));
           });

  BindKey(module, "NtruKey", ParseNtruKey)
      .def_static("build",
                  [](nb::handle q, nb::handle all) {
                    return NtruKey(ReadInt64(q, "q"), ReadIntegers(all[0]), ReadIntegers(all[1]),
                                   ReadIntegers(all[2]), ReadIntegers(all[3]));
                  })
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
      .def("described",
           [](const PreimageSampler& sampler) { return catalogue::Sampler(sampler.lattice_sampler()); })
      .def("expected_norm", &PreimageSampler::expected_norm)
      .def("draw", DrawPreimages);
}

}  // namespace offcenter::python
