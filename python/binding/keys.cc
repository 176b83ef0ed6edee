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
      .def("to_bytes",
           [](const TrapdoorKey& key) {
             internal::SecretArray<char> bytes;
             WithoutGil([&] {
               WriteKey(key,
                        [&](std::string_view more) { bytes.insert(bytes.end(), more.begin(), more.end()); });
             });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("save",
           [](const TrapdoorKey& key, const nb::bytes& path, bool overwrite) {
             WithoutGil([&, name = std::string(path.c_str())] { SaveKey(key, name, overwrite); });
           })
      .def("equals", [](const TrapdoorKey& key, const TrapdoorKey& other) { return key == other; })
      .def("degree", &TrapdoorKey::degree)
      .def("q", [](const TrapdoorKey& key) { return Write(key.moduli()); })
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

// The tuple of _gadget_keys.py's `form`.
Gadget ReadGadget(nb::handle form) {
  const int drop = ReadInt(form[2], "drop");
  if (drop < 0) throw OutOfRange("drop cannot be negative");
  return {ReadModuli(form[0]), ReadInt64(form[1], "base"), static_cast<size_t>(drop),
          GadgetOrderNamed(nb::cast<std::string>(form[3]))};
}

GadgetTerms ReadTerms(nb::handle form) {
  return {form[5].is_none() ? std::nullopt : std::optional(ReadInt64(form[5], "singular_bound")),
          ReadRational(form[4])};
}

TrapdoorKey GenerateGadget(Rng& rng, nb::handle n, nb::handle rank, nb::handle form,
                           nb::handle trapdoor_width, nb::handle width, const nb::dict& options) {
  const Gadget gadget = ReadGadget(form);
  GadgetParameters parameters = {
      .q = gadget.moduli(),
      .base = gadget.base(),
      .drop = gadget.drop(),
      .tag_bound = ReadTerms(form).tag_bound,
      .order = gadget.order(),
      .preimages = GadgetParametersOf(ReadOptionalWidth(width), ReadOptions(options))};
  if (!n.is_none()) parameters.degree = ReadDegree(n);
  parameters.rank = std::max(0, ReadInt(rank, "rank"));
  parameters.trapdoor_width = ReadOptionalWidth(trapdoor_width).value_or(parameters.trapdoor_width);
  return Generate(rng, [parameters](Rng& own) { return GenerateGadgetKey(parameters, own); });
}

// `identity` is "first" or "last" beside Â, or empty if the matrix is all of Ā.
TrapdoorKey MakeGadgetKey(nb::handle form, nb::handle left, const std::string& identity, nb::handle r) {
  return Await([gadget = ReadGadget(form), terms = ReadTerms(form), matrix = ReadMatrix(left), identity,
                trapdoor = ReadMatrix(r)] {
    if (identity.empty()) return GadgetKey(gadget, matrix, trapdoor, terms);
    const auto beside = identity == "first" ? WithIdentityFirst : WithIdentityLast;
    return GadgetKey(gadget, beside(gadget.moduli(), matrix), trapdoor, terms);
  });
}

const GadgetMatrix& MatrixOf(const TrapdoorKey& key) { return key.As<GadgetMatrix>(); }

void BindGadgetKeys(KeyClass& keys) {
  keys.def_static("gadget_public",
                  [](nb::handle form, nb::handle a) -> TrapdoorKey {
                    return GadgetPublicKey(ReadGadget(form), ReadMatrix(a), ReadTerms(form));
                  })
      .def_static("gadget", MakeGadgetKey)
      .def_static("generate_gadget", GenerateGadget, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
                  nb::arg().none(), nb::arg().none(), nb::arg())
      .def_static("default_gadget_q", [] { return GadgetParameters().q.word(); })
      .def("base", [](const TrapdoorKey& key) { return MatrixOf(key).base(); })
      .def("digits", [](const TrapdoorKey& key) { return MatrixOf(key).digits(); })
      .def("drop", [](const TrapdoorKey& key) { return MatrixOf(key).gadget().drop(); })
      .def("order", [](const TrapdoorKey& key) { return NameOf(MatrixOf(key).gadget().order()); })
      .def("tag_bound", [](const TrapdoorKey& key) { return Write(MatrixOf(key).terms().tag_bound); })
      .def("rank", [](const TrapdoorKey& key) { return MatrixOf(key).rank(); })
      .def("singular_bound", [](const TrapdoorKey& key) { return MatrixOf(key).singular_bound(); })
      .def("matrix",
           [](const TrapdoorKey& key, const GadgetVariant& variant) {
             return WriteWords(Unlocked([&] { return MatrixOf(key).Matrix(variant); }).coefficients());
           })
      .def("restore",
           [](const TrapdoorKey& key, nb::handle given, nb::handle x, const GadgetVariant& variant) {
             const View target(given);
             return Write(
                 MatrixOf(key).Restore(target.As<const int64_t>(), ReadVector(x), variant).ToIntegers());
           })
      .def("delegate",
           [](const TrapdoorKey& key, const nb::bytes& identity, const GadgetVariant& variant) {
             return Await([key, name = std::string(identity.c_str(), identity.size()), variant] {
               return catalogue::Delegate(key, name, variant.extension);
             });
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
