// Bases of lattices, and the ways to make one.
#include "offcenter/peikert/plain/plain.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/output.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::python {
namespace {

// An entry is an int, or a list of coefficients.
Polynomial ReadEntry(nb::handle entry) {
  if (PyLong_Check(entry.ptr())) return {ReadInteger(entry)};
  Polynomial coefficients;
  for (const nb::handle value : entry) coefficients.push_back(ReadInteger(value));
  return coefficients;
}

Integer ReadConstant(nb::handle entry) {
  Polynomial polynomial = ReadEntry(entry);
  if (polynomial.size() != 1) throw InvalidArgument("this matrix must hold integers, and not polynomials");
  return std::move(polynomial[0]);
}

template <typename T>
std::vector<std::vector<T>> ReadRows(nb::handle given, T (*read)(nb::handle)) {
  std::vector<std::vector<T>> rows;
  for (const nb::handle row : given) {
    rows.emplace_back();
    for (const nb::handle entry : row) rows.back().push_back(read(entry));
  }
  return rows;
}

nb::object WriteCoefficients(const Basis& basis) {
  std::vector<Integer> all;
  for (size_t i = 0; i < basis.rank(); ++i) {
    for (size_t j = 0; j < basis.columns(); ++j)
      all.insert(all.end(), basis.at(i, j).begin(), basis.at(i, j).end());
  }
  return Write(all);
}

}  // namespace

void BindBases(nb::module_& module) {
  nb::class_<Basis>(module, "Basis")
      .def_static(
          "build",
          [](nb::handle given) { return Await([rows = ReadRows(given, ReadEntry)] { return Basis(rows); }); },
          Guarded())
      .def_static(
          "from_generators",
          [](nb::handle given) {
            return Await([rows = ReadRows(given, ReadConstant)] { return ReduceGenerators(rows); });
          },
          Guarded())
      .def_static(
          "qary",
          [](nb::handle given, nb::handle modulus, bool kernel) {
            return Await([a = ReadRows(given, ReadConstant), q = ReadInteger(modulus), kernel] {
              return kernel ? QaryKernelBasis(a, q) : QaryBasis(a, q);
            });
          },
          Guarded())
      .def("reduce", [](const Basis& basis) { return Await([basis] { return ReduceBasis(basis); }); })
      .def("degree", &Basis::degree)
      .def("rank", &Basis::rank)
      .def("columns", &Basis::columns)
      .def("coefficients", WriteCoefficients, Guarded())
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
