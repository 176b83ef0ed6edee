// The ring mod q, gadget keys and their samplers. Arrays come and go flat, as int64.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "offcenter/check/gadget/gadget_check.h"
#include "offcenter/peikert/gadget/coset/coset_sampler.h"
#include "offcenter/peikert/gadget/key_format.h"
#include "offcenter/peikert/gadget/keygen.h"
#include "offcenter/peikert/gadget/preimage.h"
#include "offcenter/python/binding/keys.h"
#include "offcenter/python/binding/lattices.h"
#include "offcenter/python/binding/long_call.h"

namespace offcenter::python {
namespace gadget {
namespace {

using Sampler = GadgetPreimageSampler;

// From an array of three axes.
PolyMatrix ReadMatrix(nb::handle array) {
  const auto length = [shape = nb::object(array.attr("shape"))](int axis) {
    return nb::cast<size_t>(shape[axis]);
  };
  return {length(0), length(1), length(2), View(array).As<const int64_t>()};
}

nb::bytearray WriteWords(std::span<const int64_t> words) {
  return nb::bytearray(words.data(), words.size_bytes());
}

// `make` runs without the GIL.
template <typename Make>
auto Unlocked(const Make& make) {
  std::optional<decltype(make())> made;
  WithoutGil([&] { made.emplace(make()); });
  return *std::move(made);
}

IntegerVector ReadVector(nb::handle array) {
  const View view(array);
  IntegerVector vector;
  view.holds_objects() ? vector.Assign(ReadIntegers(array)) : vector.Assign(view.As<const int64_t>());
  return vector;
}

// From the pair of λ and ε.
GadgetOptions ReadChoices(nb::handle options) {
  const nb::object smoothing = options[1];
  return {ReadInt(options[0], "security"),
          smoothing.is_none() ? std::nullopt : std::optional(ReadRational(smoothing))};
}

std::optional<Width> ReadBottom(nb::handle width) {
  return width.is_none() ? std::nullopt : std::optional(ReadWidth(width));
}

std::optional<int64_t> ReadBound(nb::handle bound) {
  return bound.is_none() ? std::nullopt : std::optional(ReadInt64(bound, "singular_bound"));
}

void BindRing(nb::module_& module) {
  nb::class_<ModularRing>(module, "ModularRing")
      .def_static("build",
                  [](nb::handle n, nb::handle q) { return ModularRing(ReadDegree(n), ReadInt64(q, "q")); })
      .def("degree", &ModularRing::degree)
      .def("q", &ModularRing::q)
      .def("scale",
           [](const ModularRing& ring, nb::handle given_a, nb::handle given_b) {
             const View a(given_a);
             const View b(given_b);
             return WriteWords(
                 Unlocked([&] { return ring.Multiply(a.As<const int64_t>(), b.As<const int64_t>()); }));
           })
      .def("multiply",
           [](const ModularRing& ring, nb::handle a, nb::handle b) {
             return WriteWords(Unlocked([&, left = ReadMatrix(a), right = ReadMatrix(b)] {
                                 return ring.Multiply(left, right);
                               }).coefficients());
           })
      .def("inverse",
           [](const ModularRing& ring, nb::handle a) {
             const std::optional<PolyMatrix> inverse =
                 Unlocked([&, matrix = ReadMatrix(a)] { return ring.Inverse(matrix); });
             if (!inverse)
               throw InvalidArgument("this is not invertible mod q = " + std::to_string(ring.q()));
             return WriteWords(inverse->coefficients());
           })
      .def("uniform", [](const ModularRing& ring, Rng& rng,
                         size_t count) { return WriteWords(ring.Uniform(rng, count)); })
      .def("hash",
           [](const ModularRing& ring, const std::string& purpose, const nb::bytes& message, size_t count) {
             return WriteWords(ring.Hash(purpose, {message.c_str(), message.size()}, count));
           });

  nb::class_<GadgetTag>(module, "GadgetTag")
      .def_static("build", [](const ModularRing& ring, nb::handle h, bool is_matrix) {
        return Unlocked([&, matrix = ReadMatrix(h)] {
          return is_matrix ? GadgetTag(ring, matrix) : GadgetTag(ring, matrix.coefficients());
        });
      });
  nb::class_<GadgetExtension>(module, "GadgetExtension")
      .def_static("build",
                  [](const ModularRing& ring, nb::handle b) { return GadgetExtension(ring, ReadMatrix(b)); });
  nb::class_<GadgetVariant>(module, "GadgetVariant")
      .def(nb::init<std::optional<GadgetTag>, std::optional<GadgetExtension>>(), nb::arg("tag").none(),
           nb::arg("extension").none());
}

void BindKeys(nb::module_& module) {
  BindKey(module, "GadgetPublicKey", GadgetPublicKeyFromJson)
      .def_static(
          "build",
          [](nb::handle q, nb::handle base, nb::handle a, nb::handle bound) {
            return GadgetPublicKey(ReadInt64(q, "q"), ReadInt64(base, "base"), ReadMatrix(a),
                                   ReadBound(bound));
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("degree", &GadgetPublicKey::degree)
      .def("q", &GadgetPublicKey::q)
      .def("ring", [](const GadgetPublicKey& key) { return key.ring(); })
      .def("base", &GadgetPublicKey::base)
      .def("digits", &GadgetPublicKey::digits)
      .def("rank", &GadgetPublicKey::rank)
      .def("singular_bound", &GadgetPublicKey::singular_bound)
      .def("preimage_size", &GadgetPublicKey::preimage_size)
      .def("matrix",
           [](const GadgetPublicKey& key, const GadgetVariant& variant) {
             return WriteWords(key.Matrix(variant).coefficients());
           })
      .def("image",
           [](const GadgetPublicKey& key, nb::handle x, const GadgetVariant& variant) {
             return WriteWords(Unlocked([&, vector = ReadVector(x)] { return key.Image(vector, variant); }));
           })
      .def("verify",
           [](const GadgetPublicKey& key, nb::handle given, nb::handle x, nb::handle max_norm,
              const GadgetVariant& variant) {
             const View target(given);
             return Unlocked([&, vector = ReadVector(x), bound = ReadRational(max_norm)] {
               return key.Verify(target.As<const int64_t>(), vector, bound, variant);
             });
           })
      .def(
          "published_sigma",
          [](const GadgetPublicKey& key, nb::handle options, nb::handle bottom) {
            return Write(Sampler::PublishedSigma(key, ReadChoices(options), ReadBottom(bottom)));
          },
          nb::arg(), nb::arg().none());

  BindKey(module, "GadgetKey", GadgetKeyFromJson)
      .def_static(
          "build",
          [](nb::handle q, nb::handle base, nb::handle a_hat, nb::handle r, nb::handle bound) {
            return Await([modulus = ReadInt64(q, "q"), b = ReadInt64(base, "base"), hat = ReadMatrix(a_hat),
                          trapdoor = ReadMatrix(r), singular = ReadBound(bound)] {
              return GadgetKey(modulus, b, hat, trapdoor, singular);
            });
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def_static(
          "generate",
          [](Rng& rng, nb::handle n, nb::handle q, nb::handle rank, nb::handle base, nb::handle width) {
            const GadgetParameters parameters = {ReadDegree(n), ReadInt64(q, "q"),
                                                 static_cast<size_t>(std::max(0, ReadInt(rank, "rank"))),
                                                 ReadInt64(base, "base"), ReadWidth(width)};
            const GadgetKey made = Await([parameters, key = rng.key(), index = rng.vector_index()] {
              Rng own(key);
              own.SeekVector(index);
              return GenerateGadgetKey(parameters, own);
            });
            rng.TakeVectors(1);
            return made;
          })
      .def("degree", [](const GadgetKey& key) { return key.public_key().degree(); })
      .def("q", [](const GadgetKey& key) { return key.public_key().q(); })
      .def("public_key", [](const GadgetKey& key) { return key.public_key(); })
      .def("r", [](const GadgetKey& key) { return WriteWords(key.r().coefficients()); })
      .def(
          "least_sigma",
          [](const GadgetKey& key, nb::handle options, nb::handle bottom) {
            return Write(Await([key, choices = ReadChoices(options), width = ReadBottom(bottom)] {
              return Sampler::LeastSigma(key, choices, width);
            }));
          },
          nb::arg(), nb::arg().none());
}

// `source` is an Rng, the key of a derandomized draw, or a perturbation. There is one variant, or one each.
void DrawPreimages(const Sampler& sampler, nb::handle source, nb::handle given,
                   const std::vector<GadgetVariant>& variants, nb::handle given_threads, Output& output) {
  const int threads = ReadInt(given_threads, "threads");
  const View targets(given);
  const size_t size = sampler.public_key().target_size();
  const size_t count = targets.size() / size;
  if (variants.size() != 1) RequireLength(variants.size(), count);
  if (count == 0) return;
  const size_t dimension = sampler.public_key().preimage_size(variants[0]);
  RequireLength(output.size(), count * dimension);
  if (!sampler.FitsInt64()) output.MayNotFit();
  Rng* rng = nb::isinstance<Rng>(source) ? nb::cast<Rng*>(source) : nullptr;
  const auto key =
      nb::isinstance<nb::bytes>(source) ? std::optional(ReadKey(nb::cast<nb::bytes>(source))) : std::nullopt;
  std::optional<GadgetPerturbation> perturbation;
  if (rng == nullptr && !key) perturbation = std::move(nb::cast<GadgetPerturbation&>(source));
  DrawVectors(&output, dimension, threads, [&](size_t first, LatticeDraws draws) {
    const std::span<IntegerVector> out = draws.vectors;
    const auto some = targets.As<const int64_t>().subspan(first * size, out.size() * size);
    const auto theirs =
        variants.size() == 1 ? std::span(variants) : std::span(variants).subspan(first, out.size());
    if (key) return sampler.SampleEachDerandomized(some, *key, out, theirs, threads);
    if (rng != nullptr) return sampler.SampleEach(some, *rng, out, theirs, threads);
    sampler.Complete(some, *std::move(perturbation), out[0], variants[0]);
  });
}

void DrawDigits(const GadgetCosetSampler& sampler, Rng& rng, nb::handle given, Output& output) {
  const View values(given);
  RequireLength(output.size(), values.size() * sampler.digits());
  if (sampler.width().CompareSigma(0x1p56) > 0) output.MayNotFit();
  IntegerVector digits;
  InPieces(values.size(), 1, 1024, [&](size_t first, size_t count) {
    sampler.Sample(values.As<const int64_t>().subspan(first, count), rng, digits);
    output.Append(digits);
  });
}

// `key` is a secret or a public one. There is one variant, or one for each preimage.
nb::dict CheckPreimages(nb::handle key, nb::handle top, nb::handle bottom, nb::handle given_targets,
                        nb::handle preimages, const std::vector<GadgetVariant>& variants, double alpha) {
  RequireFalseAlarmRate(alpha);
  const GadgetWidths widths(ReadWidth(top), ReadWidth(bottom));
  const auto start = [&](const auto& own) {
    return Await([own, widths] { return GadgetCheck(own, widths); });
  };
  GadgetCheck check = nb::isinstance<GadgetKey>(key) ? start(nb::cast<GadgetKey>(key))
                                                     : start(nb::cast<GadgetPublicKey>(key));
  const size_t count = nb::len(preimages);
  const View targets(given_targets);
  if (variants.size() != 1) RequireLength(variants.size(), count);
  for (size_t i = 0; i < count; ++i) {
    const IntegerVector x = ReadVector(preimages[i]);
    const size_t size = targets.size() / count;
    WithoutGil([&] {
      check.Add(targets.As<const int64_t>().subspan(i * size, size), x, variants[i % variants.size()]);
    });
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return Write(Unlocked([&] { return check.Report(alpha); }));
}

void BindSamplers(nb::module_& module) {
  // NOLINTNEXTLINE(bugprone-unused-raii): registers the type
  nb::class_<GadgetPerturbation>(module, "GadgetPerturbation");
  nb::class_<Sampler>(module, "GadgetPreimageSampler")
      .def_static("build",
                  [](const GadgetKey& key, nb::handle top, nb::handle bottom, nb::handle options) {
                    return Await([key, widths = GadgetWidths(ReadWidth(top), ReadWidth(bottom)),
                                  choices = ReadChoices(options)] { return Sampler(key, widths, choices); });
                  })
      .def("sigma", [](const Sampler& sampler) { return sampler.widths().top.ApproximateSigma(); })
      .def("bottom_sigma", [](const Sampler& sampler) { return sampler.widths().bottom.ApproximateSigma(); })
      .def("expected_norm", [](const Sampler& sampler) { return sampler.expected_norm(); })
      .def("distance_log2", &Sampler::distance_log2)
      .def("ratio_log2", &Sampler::ratio_log2)
      .def("perturb",
           [](const Sampler& sampler, Rng& rng) { return Unlocked([&] { return sampler.Perturb(rng); }); })
      .def("draw", DrawPreimages);

  nb::class_<GadgetCosetSampler>(module, "GadgetCosetSampler")
      .def_static("build",
                  [](nb::handle q, nb::handle base, nb::handle width, nb::handle options) {
                    return GadgetCosetSampler(ReadInt64(q, "q"), ReadInt64(base, "base"), ReadWidth(width),
                                              ReadChoices(options));
                  })
      .def_static("least_sigma",
                  [](nb::handle q, nb::handle base, nb::handle options) {
                    return Write(GadgetCosetSampler::LeastSigma(ReadInt64(q, "q"), ReadInt64(base, "base"),
                                                                ReadChoices(options)));
                  })
      .def("q", &GadgetCosetSampler::q)
      .def("digits", &GadgetCosetSampler::digits)
      .def("sigma", [](const GadgetCosetSampler& sampler) { return sampler.width().ApproximateSigma(); })
      .def("distance_log2", &GadgetCosetSampler::distance_log2)
      .def("ratio_log2", &GadgetCosetSampler::ratio_log2)
      .def("draw", DrawDigits);
}

}  // namespace
}  // namespace gadget

void BindGadget(nb::module_& module) {
  module.attr("MAX_GADGET_KEY_BYTES") = kMaxGadgetKeyBytes;
  module.def("check_gadget", gadget::CheckPreimages);
  gadget::BindRing(module);
  gadget::BindKeys(module);
  gadget::BindSamplers(module);
}

}  // namespace offcenter::python
