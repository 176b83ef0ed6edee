// Keys of either kind, secret or public.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>

#include "offcenter/catalogue/schemes.h"
#include "offcenter/catalogue/trapdoors.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/ntru/keygen.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/output.h"

namespace offcenter::python {
namespace {

using KeyClass = nb::class_<TrapdoorKey>;

// An abandoned call must not touch the caller's source, so it works on a copy.
template <typename Make>
TrapdoorKey Generate(Rng& rng, const Make& make) {
  const TrapdoorKey made = Await([make, key = rng.key(), index = rng.vector_index()] {
    Rng own(key);
    own.SeekVector(index);
    return make(own);
  });
  rng.TakeVectors(1);
  return made;
}

template <Rational (*kFind)(const TrapdoorKey&, const catalogue::Options&)>
nb::object FindSigma(const TrapdoorKey& key, const nb::dict& given) {
  return Write(Await([key, options = ReadOptions(given)] { return kFind(key, options); }));
}

void BindEitherKind(KeyClass& keys) {
  keys.def_static("parse",
                  [](const nb::bytes& data) {
                    return Await([bytes = std::string(data.c_str(), data.size())] { return ReadKey(bytes); });
                  })
      .def_static("load",
                  [](const nb::bytes& path) {
                    return Await([name = std::string(path.c_str())] { return ReadKey(OpenFile(name)); });
                  })
      .def_static("generate_named",
                  [](Rng& rng, const std::string& name, const std::string& kind) {
                    const catalogue::Scheme scheme = catalogue::SchemeNamed(name);
                    if (scheme.kind != kind) {
                      throw InvalidArgument("for the scheme " + std::string(scheme.name) + ", call " +
                                            (scheme.kind == "ntru" ? "NtruKey" : "GadgetKey") + ".generate");
                    }
                    return Generate(rng, [scheme](Rng& own) { return GenerateKey(scheme, own); });
                  })
      .def("expect",
           [](const TrapdoorKey& key, const std::string& kind, bool secret) {
             return Await([key, kind, secret] { return key.Expect(kind, secret); });
           })
      .def("kind", &TrapdoorKey::kind)
      .def("is_secret", &TrapdoorKey::is_secret)
      .def("to_json", [](const TrapdoorKey& key) { return ToJson(key); })
      .def("degree", &TrapdoorKey::degree)
      .def("q", &TrapdoorKey::q)
      .def("ring", [](const TrapdoorKey& key) { return key.ring(); })
      .def("parameters", [](const TrapdoorKey& key) { return key.parameters().ToString(); })
      .def("target_size", &TrapdoorKey::target_size)
      .def("preimage_size", &TrapdoorKey::preimage_size)
      .def(
          "with_parameters",
          [](const TrapdoorKey& key, nb::handle given, const nb::dict& named) {
            return Await([key, width = ReadOptionalWidth(given), options = ReadOptions(named)] {
              return WithParameters(key, width, options);
            });
          },
          nb::arg().none(), nb::arg())
      .def("least_sigma", FindSigma<catalogue::LeastSigma>)
      .def("published_sigma", FindSigma<catalogue::PublishedSigma>)
      .def("target",
           [](const TrapdoorKey& key, const nb::bytes& message, const GadgetVariant& variant) {
             return WriteWords(key.Target({message.c_str(), message.size()}, variant));
           })
      .def("image",
           [](const TrapdoorKey& key, nb::handle x, const GadgetVariant& variant) {
             return WriteWords(Unlocked([&, vector = ReadVector(x)] { return key.Image(vector, variant); }));
           })
      .def("verify", [](const TrapdoorKey& key, nb::handle given, nb::handle x, nb::handle max_norm,
                        const GadgetVariant& variant) {
        const View target(given);
        return Unlocked([&, vector = ReadVector(x), bound = ReadRational(max_norm)] {
          return key.Verify(target.As<const int64_t>(), vector, bound, variant);
        });
      });
}

void BindNtruKeys(KeyClass& keys) {
  keys.def_static("ntru_public",
                  [](nb::handle q, nb::handle h) -> TrapdoorKey {
                    return NtruPublicKey(ReadInt64(q, "q"), ReadIntegers(h));
                  })
      .def_static(
          "ntru",
          [](nb::handle q, nb::handle all) -> TrapdoorKey {
            return NtruKey(ReadInt64(q, "q"), ReadIntegers(all[0]), ReadIntegers(all[1]),
                           ReadIntegers(all[2]), ReadIntegers(all[3]));
          },
          Guarded())
      .def_static(
          "generate_ntru",
          [](Rng& rng, nb::handle n, nb::handle modulus) {
            const size_t degree = n.is_none() ? kDefaultNtruDegree : ReadDegree(n);
            const int64_t q =
                modulus.is_none() ? kDefaultNtruModulus : ReadInt64(modulus, "q", kMaxKeygenModulusBits);
            return Generate(rng, [=](Rng& own) { return GenerateNtruKey(degree, q, own); });
          },
          nb::arg(), nb::arg().none(), nb::arg().none())
      .def("h", [](const TrapdoorKey& key) { return Write(key.As<NtruPublicKey>().h()); })
      .def("f", [](const TrapdoorKey& key) { return Write(key.As<NtruKey>().f()); })
      .def("g", [](const TrapdoorKey& key) { return Write(key.As<NtruKey>().g()); })
      .def("F", [](const TrapdoorKey& key) { return Write(key.As<NtruKey>().big_f()); })
      .def("G", [](const TrapdoorKey& key) { return Write(key.As<NtruKey>().big_g()); })
      .def("basis", [](const TrapdoorKey& key) { return key.As<NtruKey>().ToBasis(); });
}

std::optional<int64_t> ReadBound(nb::handle bound) {
  return bound.is_none() ? std::nullopt : std::optional(ReadInt64(bound, "singular_bound"));
}

// None leaves a parameter at its default.
TrapdoorKey GenerateGadget(Rng& rng, nb::handle n, nb::handle q, nb::handle rank, nb::handle base,
                           nb::handle width) {
  GadgetParameters parameters;
  if (!n.is_none()) parameters.degree = ReadDegree(n);
  if (!q.is_none()) parameters.q = ReadInt64(q, "q");
  parameters.rank = std::max(0, ReadInt(rank, "rank"));
  parameters.base = ReadInt64(base, "base");
  parameters.trapdoor_width = ReadOptionalWidth(width).value_or(parameters.trapdoor_width);
  return Generate(rng, [parameters](Rng& own) { return GenerateGadgetKey(parameters, own); });
}

void BindGadgetKeys(KeyClass& keys) {
  keys.def_static(
          "gadget_public",
          [](nb::handle q, nb::handle base, nb::handle a, nb::handle bound) -> TrapdoorKey {
            return GadgetPublicKey(ReadInt64(q, "q"), ReadInt64(base, "base"), ReadMatrix(a),
                                   ReadBound(bound));
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def_static(
          "gadget",
          [](nb::handle q, nb::handle base, nb::handle a_hat, nb::handle r, nb::handle bound) -> TrapdoorKey {
            return Await([modulus = ReadInt64(q, "q"), b = ReadInt64(base, "base"), hat = ReadMatrix(a_hat),
                          trapdoor = ReadMatrix(r), singular = ReadBound(bound)] {
              return GadgetKey(modulus, b, hat, trapdoor, singular);
            });
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def_static("generate_gadget", GenerateGadget, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(),
                  nb::arg(), nb::arg().none())
      .def("base", [](const TrapdoorKey& key) { return key.As<GadgetPublicKey>().base(); })
      .def("digits", [](const TrapdoorKey& key) { return key.As<GadgetPublicKey>().digits(); })
      .def("rank", [](const TrapdoorKey& key) { return key.As<GadgetPublicKey>().rank(); })
      .def("singular_bound",
           [](const TrapdoorKey& key) { return key.As<GadgetPublicKey>().singular_bound(); })
      .def("matrix",
           [](const TrapdoorKey& key, const GadgetVariant& variant) {
             const auto& gadget = key.As<GadgetPublicKey>();
             if (!variant.tag && !variant.extension) return WriteWords(gadget.a().coefficients());
             return WriteWords(gadget.Matrix(variant).coefficients());
           })
      .def("r", [](const TrapdoorKey& key) { return WriteWords(key.As<GadgetKey>().r().coefficients()); });
}

}  // namespace

void BindKeys(nb::module_& module) {
  KeyClass keys(module, "Key");
  BindEitherKind(keys);
  BindNtruKeys(keys);
  BindGadgetKeys(keys);
}

}  // namespace offcenter::python
