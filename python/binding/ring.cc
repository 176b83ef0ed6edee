// The ring mod q, with its tags and extensions. Arrays come and go flat, as int64.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/python/binding/arrays.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::python {

void BindRing(nb::module_& module) {
  nb::class_<ModularRing>(module, "ModularRing")
      .def_static("build",
                  [](nb::handle n, nb::handle q) { return ModularRing(ReadDegree(n), ReadModuli(q)); })
      .def("degree", &ModularRing::degree)
      .def("q", [](const ModularRing& ring) { return Write(ring.moduli()); })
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
               throw InvalidArgument("this is not invertible mod q = " + ring.moduli().ToString());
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

}  // namespace offcenter::python
