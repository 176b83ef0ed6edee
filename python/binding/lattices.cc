// Bases, centers and the samplers over lattices.
#include "offcenter/python/binding/lattices.h"

#include <nanobind/stl/string.h>

#include <algorithm>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/peikert/table1.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter::python {
namespace {

// None is the origin.
Center ReadCenter(nb::handle given, bool coset) {
  if (given.is_none()) return {};
  const View view(given);
  if (view.holds_doubles()) return Center::Around(view.As<const double>());
  if (!view.holds_objects())
    return coset ? Center::Coset(view.As<const int64_t>()) : Center::Around(view.As<const int64_t>());
  if (coset) return Center::Coset(view.Integers(0, view.size()));
  std::vector<Rational> values;
  for (size_t i = 0; i < view.size(); ++i) values.push_back(view.At(i));
  return Center::Around(values);
}

// `source` is an Rng, the key of a derandomized draw, or a Perturbation.
void Draw(const LatticeSampler& sampler, nb::handle source, nb::handle given, bool coset,
          nb::handle given_threads, Output& output) {
  const int threads = ReadInt(given_threads, "threads");
  const Center center = ReadCenter(given, coset);
  if (!sampler.FitsInt64(center)) output.MayNotFit();
  Rng* rng = nb::isinstance<Rng>(source) ? nb::cast<Rng*>(source) : nullptr;
  std::optional<Key> key;
  std::optional<Perturbation> perturbation;
  if (nb::isinstance<nb::bytes>(source)) key = ReadKey(nb::borrow<nb::bytes>(source));
  // Taken while the GIL is held, so that only one thread gets it.
  if (rng == nullptr && !key) perturbation = std::move(nb::cast<Perturbation&>(source));
  DrawVectors(output, sampler.basis().dimension(), threads, [&](size_t, std::span<IntegerVector> vectors) {
    if (rng != nullptr) return sampler.SampleEach({&center, 1}, *rng, {vectors}, threads);
    if (key) return sampler.SampleEachDerandomized({&center, 1}, *key, {vectors}, threads);
    sampler.Complete(center, *std::move(perturbation), {vectors});
  });
}

void BindBasis(nb::module_& module) {
  nb::class_<Basis>(module, "Basis")
      .def_static("build",
                  [](nb::handle given) {
                    std::vector<std::vector<Polynomial>> rows;
                    for (const nb::handle row : given) {
                      rows.emplace_back();
                      for (const nb::handle entry : row) {
                        rows.back().push_back(PyLong_Check(entry.ptr()) ? Polynomial{ReadInteger(entry)}
                                                                        : ReadIntegers(entry));
                      }
                    }
                    return Await([all = std::move(rows)] { return Basis(all); });
                  })
      .def("degree", &Basis::degree)
      .def("rank", &Basis::rank)
      .def("columns", &Basis::columns)
      .def("coefficients",
           [](const Basis& basis) {
             std::vector<Integer> all;
             for (size_t i = 0; i < basis.rank(); ++i) {
               for (size_t j = 0; j < basis.columns(); ++j)
                 all.insert(all.end(), basis.at(i, j).begin(), basis.at(i, j).end());
             }
             return Write(all);
           })
      .def("combine", [](const Basis& basis, nb::handle z) { return Write(basis.Combine(ReadIntegers(z))); });
  module.def("table1", [](Rng& rng, nb::handle n) {
    const Table1Instance instance = Await([degree = ReadDegree(n), key = rng.key()] {
      Rng own(key);
      return MakeTable1Instance(degree, own);
    });
    return nb::make_tuple(Basis(instance.basis), Write(instance.width.value()),
                          Write(instance.paper_r.value()));
  });
}

}  // namespace

void DrawVectors(Output& output, size_t dimension, int threads,
                 const std::function<void(size_t, std::span<IntegerVector>)>& draw) {
  // One thread works within its cache. Several need pieces that are worth starting them for.
  const size_t least = std::clamp(threads, 1, 1024);
  const size_t coefficients = threads == 1 ? size_t{1} << 12 : size_t{1} << 19;
  const size_t greatest = least * std::max<size_t>(1, coefficients / (dimension + 16));
  std::vector<IntegerVector> vectors;
  InPieces(output.size() / dimension, least, greatest, [&](size_t first, size_t count) {
    vectors.resize(std::max(vectors.size(), count));
    draw(first, std::span(vectors).first(count));
    for (size_t i = 0; i < count; ++i) output.Append(vectors[i]);
  });
}

std::pair<LatticeAlgorithm, LatticeOptions> ReadMethod(const std::string& name, const nb::dict& options) {
  const catalogue::Entry& entry = catalogue::EntryNamed(name, catalogue::Domain::kLattice);
  return {LatticeAlgorithmOf(entry), LatticeOptionsOf(entry, ReadOptions(options))};
}

void BindLattices(nb::module_& module) {
  BindBasis(module);
  nb::class_<Perturbation>(module, "Perturbation");  // NOLINT(bugprone-unused-raii): registers the type
  nb::class_<LatticeSampler>(module, "LatticeSampler")
      .def_static("build",
                  [](const Basis& basis, nb::handle width, const std::string& name, const nb::dict& options) {
                    return Await([basis, chosen = ReadWidth(width), method = ReadMethod(name, options)] {
                      return catalogue::Sampler(LatticeSampler(method.first, basis, chosen, method.second));
                    });
                  })
      .def_static("inside",
                  [](const catalogue::Sampler& sampler) { return std::get<LatticeSampler>(sampler.ToAny()); })
      .def_static("least_sigma",
                  [](const Basis& basis, const std::string& name, const nb::dict& options) {
                    return Write(Await([basis, method = ReadMethod(name, options)] {
                      return LatticeSampler::LeastSigma(method.first, basis, method.second);
                    }));
                  })
      .def("basis", [](const LatticeSampler& sampler) { return Basis(sampler.basis()); })
      .def("r", [](const LatticeSampler& sampler) { return Write(sampler.r()); })
      .def("draw", Draw, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def("perturb", [](const LatticeSampler& sampler, Rng& rng) {
        std::optional<Perturbation> perturbation;
        WithoutGil([&] { perturbation = sampler.Perturb(rng); });
        return *std::move(perturbation);
      });
}

}  // namespace offcenter::python
