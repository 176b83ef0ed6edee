// Bases of lattices, and the ways to make one.
#include "offcenter/peikert/lattice/fractions.h"
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/output.h"

namespace offcenter::python {
namespace {

// From an array of three axes.
std::pair<BasisShape, Fractions> ReadFractions(nb::handle array) {
  const auto length = [lengths = nb::object(array.attr("shape"))](int axis) {
    return nb::cast<size_t>(lengths[axis]);
  };
  const View view(array);
  Fractions all;
  for (size_t i = 0; i < view.size(); ++i) {
    if (i % 65536 == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
    view.holds_doubles() || view.holds_objects() ? all.Append(view.At(i)) : all.Append(view.As<int64_t>()[i]);
  }
  return {BasisShape{length(0), length(1), length(2)}, std::move(all)};
}

// Returns make(the shape, the numbers), which may take long.
template <typename Make>
Basis FromArray(nb::handle array, const Make& make) {
  return Await([read = std::make_shared<const std::pair<BasisShape, Fractions>>(ReadFractions(array)), make] {
    return make(read->first, read->second);
  });
}

}  // namespace

void BindBases(nb::module_& module) {
  nb::class_<Basis>(module, "Basis")
      .def_static(
          "build",
          [](nb::handle given) {
            return FromArray(given, [](const BasisShape& shape, const Fractions& all) {
              return Basis(shape, all.Numerators(), all.denominator());
            });
          },
          Guarded())
      .def_static(
          "from_gram",
          [](nb::handle given) {
            return FromArray(given, [](const BasisShape& shape, const Fractions& all) {
              return Basis::FromGram(shape.rank, all.Numerators(), all.denominator());
            });
          },
          Guarded())
      .def_static(
          "from_generators",
          [](nb::handle given) {
            return FromArray(given, [](const BasisShape& shape, const Fractions& all) {
              return ReduceGenerators(all.NumeratorRows(shape.columns), all.denominator());
            });
          },
          Guarded())
      .def_static(
          "qary",
          [](nb::handle given, nb::handle modulus, bool kernel) {
            return FromArray(
                given, [q = ReadInteger(modulus), kernel](const BasisShape& shape, const Fractions& all) {
                  return (kernel ? QaryKernelBasis : QaryBasis)(all.NumeratorRows(shape.columns), q);
                });
          },
          Guarded())
      .def("reduce", [](const Basis& basis) { return Await([basis] { return ReduceBasis(basis); }); })
      .def("degree", &Basis::degree)
      .def("rank", &Basis::rank)
      .def("columns", &Basis::columns)
      .def(
          "coefficients", [](const Basis& basis) { return Write(basis.Coefficients()); }, Guarded())
      .def("denominator", [](const Basis& basis) { return Write(basis.denominator()); })
      .def("is_gram", [](const Basis& basis) { return basis.gram() != nullptr; })
      .def(
          "given",
          [](const Basis& basis) {
            return nb::make_tuple(Write(basis.GivenNumerators()), Write(basis.given_denominator()));
          },
          Guarded())
      .def("equals", [](const Basis& basis, const Basis& other) { return basis == other; })
      .def(
          "combine", [](const Basis& basis, nb::handle z) { return Write(basis.Combine(ReadIntegers(z))); },
          Guarded());
  module.def("table1", [](Rng& rng, nb::handle n) {
    const Table1Instance instance = Await([degree = ReadDegree(n), key = rng.key()] {
      Rng own(key);
      return MakeTable1Instance(degree, own);
    });
    return nb::make_tuple(Basis(instance.basis), Write(instance.width.value()),
                          Write(instance.paper_r.value()));
  });
}

}  // namespace offcenter::python
