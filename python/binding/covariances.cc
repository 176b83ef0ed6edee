// Peikert's sampler with a covariance in place of a width.
#include "offcenter/catalogue/sampler.h"
#include "offcenter/python/binding/lattices.h"
#include "offcenter/python/binding/long_call.h"

namespace offcenter::python {
namespace {

Covariance ReadCovariance(nb::handle given, size_t size, size_t degree) {
  Covariance::RequireSize(size, degree);
  const View view(given);
  RequireLength(view.size(), size * size * degree);
  std::vector rows(size, std::vector<Covariance::Entry>(size));
  for (size_t i = 0; i < view.size(); ++i) rows[i / degree / size][i / degree % size].push_back(view.At(i));
  return Await(
      [all = std::make_shared<decltype(rows)>(std::move(rows))] { return Covariance(std::move(*all)); });
}

nb::object WriteCovariance(const catalogue::Sampler& sampler) {
  const std::optional<Covariance> covariance = std::get<LatticeSampler>(sampler.ToAny()).covariance();
  if (!covariance) return nb::none();
  nb::list rows;
  for (size_t i = 0; i < covariance->size(); ++i) {
    nb::list row;
    for (size_t j = 0; j < covariance->size(); ++j) {
      nb::list entry;
      for (const Rational& value : covariance->at(i, j)) entry.append(Write(value));
      row.append(entry);
    }
    rows.append(row);
  }
  return std::move(rows);
}

}  // namespace

void BindCovariances(nb::module_& module) {
  nb::class_<Covariance>(module, "Covariance")
      .def_static("build", ReadCovariance, Guarded())
      .def_static("inside", WriteCovariance)
      .def("integer_basis",
           [](const Covariance& covariance) {
             return Await([covariance] { return covariance.IntegerBasis(); });
           })
      .def("sampler",
           [](const Covariance& covariance, const Basis& basis, const nb::dict& given) {
             return Await([basis, covariance, options = ReadMethod("peikert", given).second] {
               return catalogue::Sampler(LatticeSampler(basis, covariance, options));
             });
           })
      .def("least_scale", [](const Covariance& covariance, const Basis& basis, const nb::dict& given) {
        return Write(Await([basis, covariance, options = ReadMethod("peikert", given).second] {
          return LatticeSampler::LeastScale(basis, covariance, options);
        }));
      });
}

}  // namespace offcenter::python
