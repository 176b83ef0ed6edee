// The ring mod q, with its tags and extensions. Arrays come and go flat, as int64.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/python/binding/arrays.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/output.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::python {
namespace {

using Int64s = std::span<const int64_t>;

// A new array of one axis, which fill(out) writes without the GIL.
template <typename Fill>
nb::object Filled(size_t size, const Fill& fill) {
  nb::object array = Empty(nb::int_(size), "int64");
  const View out(array, true);
  WithoutGil([&] { fill(out.As<int64_t>()); });
  return array;
}

template <void (ModularRing::*kOperation)(Int64s, Int64s, std::span<int64_t>) const>
nb::object Combine(const ModularRing& ring, nb::handle given_a, nb::handle given_b, size_t size) {
  const View a(given_a);
  const View b(given_b);
  return Filled(size, [&](std::span<int64_t> out) {
    (ring.*kOperation)(a.As<const int64_t>(), b.As<const int64_t>(), out);
  });
}

Gadget ReadRingGadget(const Moduli& moduli, nb::handle base, nb::handle drop, const std::string& order) {
  const int dropped = ReadInt(drop, "drop");
  if (dropped < 0) throw OutOfRange("drop must not be negative, got " + std::to_string(dropped));
  return {moduli, ReadInt64(base, "base"), static_cast<size_t>(dropped), GadgetOrderNamed(order)};
}

nb::object Decompose(const ModularRing& ring, nb::handle base, nb::handle drop, const std::string& order,
                     bool is_balanced, size_t rows, nb::handle given) {
  const Gadget gadget = ReadRingGadget(ring.moduli(), base, drop, order);
  const View a(given);
  return Filled(a.size() / ring.moduli().size() * gadget.kept(), [&](std::span<int64_t> out) {
    ring.Decompose(gadget, rows, a.As<const int64_t>(), out,
                   is_balanced ? DigitRange::kBalanced : DigitRange::kUnsigned);
  });
}

}  // namespace

void BindRing(nb::module_& module) {
  nb::class_<ModularRing>(module, "ModularRing")
      .def_static("build",
                  [](nb::handle n, nb::handle q) { return ModularRing(ReadDegree(n), ReadModuli(q)); })
      .def("degree", &ModularRing::degree)
      .def("q", [](const ModularRing& ring) { return Write(ring.moduli()); })
      .def(
          "residues",
          [](const ModularRing& ring, nb::handle given) {
            const IntegerVector integers = ReadVector(given);
            return Filled(ring.moduli().size() * integers.size(),
                          [&](std::span<int64_t> out) { ring.Residues(integers, out); });
          },
          Guarded())
      .def("centered",
           [](const ModularRing& ring, nb::handle given) {
             const View a(given);
             return Write(Unlocked([&] { return ring.Centered(a.As<const int64_t>()); }));
           })
      .def("add", Combine<&ModularRing::Add>)
      .def("subtract", Combine<&ModularRing::Subtract>)
      .def("conjugate",
           [](const ModularRing& ring, nb::handle given) {
             const View a(given);
             return Filled(a.size(),
                           [&](std::span<int64_t> out) { ring.Conjugate(a.As<const int64_t>(), out); });
           })
      .def("gadget",
           [](const ModularRing& ring, nb::handle base, nb::handle drop, const std::string& order,
              nb::handle rank) {
             const Gadget gadget = ReadRingGadget(ring.moduli(), base, drop, order);
             return WriteWords(ring.MatrixOf(gadget, ReadInt64(rank, "rank")).coefficients());
           })
      .def("decompose", Decompose)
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
