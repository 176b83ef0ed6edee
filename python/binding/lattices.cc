// Centers, and the samplers over lattices.
#include "offcenter/python/binding/lattices.h"

#include <nanobind/stl/string.h>

#include <algorithm>

#include "offcenter/catalogue/sampler.h"
#include "offcenter/python/binding/long_call.h"
#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/parallel.h"

namespace offcenter::python {
namespace {

// `given` is None for the origin, or an array of one center for all vectors or of one for each. With
// `whole_cosets`, a seed gives each coset one answer.
void Draw(const LatticeSampler& sampler, nb::handle given_source, nb::handle given, bool coset,
          bool whole_cosets, nb::handle given_threads, Output* vectors, Output* coordinates) {
  const int threads = ReadInt(given_threads, "threads");
  const size_t dimension = sampler.basis().dimension();
  const auto points = given.is_none() ? std::nullopt : std::optional<View>(given);
  const bool is_secret =
      sampler.options().constant_time && points && !points->holds_doubles() && !points->holds_objects();
  std::vector<Center> centers;
  const auto read = [&](size_t first, size_t count) {
    centers.clear();
    for (size_t i = first; i < first + count; ++i) {
      if (is_secret) {
        const auto values = points->As<const int64_t>().subspan(i * dimension, dimension);
        centers.push_back(coset ? Center::SecretCoset(values) : Center::SecretAround(values));
      } else {
        centers.push_back(points ? ReadCenter(*points, i * dimension, dimension, coset) : Center());
      }
      if (vectors != nullptr && !sampler.FitsInt64(centers.back())) vectors->MayNotFit();
    }
  };
  const bool one_for_all = !points || points->size() == dimension;
  if (one_for_all) read(0, 1);

  Source source(given_source);
  const auto draw = [&](size_t first, LatticeDraws draws) {
    draws.numerators = true;  // the package divides them
    if (!one_for_all) {
      const auto read_piece = [&] { read(first, std::max(draws.vectors.size(), draws.coordinates.size())); };
      points->holds_objects() ? WithGil(read_piece) : read_piece();
    }
    if (source.rng != nullptr) return sampler.SampleEach(centers, *source.rng, draws, threads);
    if (source.perturbation) return sampler.Complete(centers[0], *std::move(source.perturbation), draws);
    if (whole_cosets)
      return sampler.SampleEachCosetDerandomized(centers, source.seed.value(), draws, threads);
    sampler.SampleEachDerandomized(centers, source.seed.value(), draws, threads);
  };
  DrawVectors(vectors, dimension, threads, draw, coordinates, sampler.basis().coordinate_count());
}

}  // namespace

Source::Source(nb::handle given) {
  if (nb::isinstance<Rng>(given)) {
    rng = nb::cast<Rng*>(given);
  } else if (nb::isinstance<nb::bytes>(given)) {
    seed = ReadSeed(nb::borrow<nb::bytes>(given));
  } else if (!given.is_none()) {
    perturbation = std::move(nb::cast<Perturbation&>(given));
  }
}

Center ReadCenter(const View& view, size_t first, size_t count, bool coset) {
  const auto point = [coset](const auto& values) {
    return coset ? Center::Coset(values) : Center::Around(values);
  };
  if (view.holds_doubles()) return Center::Around(view.As<const double>().subspan(first, count));
  if (!view.holds_objects()) return point(view.As<const int64_t>().subspan(first, count));
  if (IntegerVector words; view.Words(first, count, words)) return point(words);
  if (coset) return Center::Coset(view.Integers(first, count));
  CenterFractions fractions(count);
  Ratio ratio;
  for (size_t i = first; i < first + count; ++i) {
    if (!ratio.Read(nb::borrow(view.As<PyObject*>()[i]))) {
      fractions.Append(view.At(i));
    } else if (ratio.is_small) {
      fractions.AppendReduced(ratio.small_numerator, ratio.small_denominator);
    } else {
      fractions.AppendReduced(ratio.numerator, ratio.denominator);
    }
  }
  return Center::Around(std::move(fractions));
}

void DrawVectors(Output* output, size_t dimension, int threads,
                 const std::function<void(size_t, LatticeDraws)>& draw, Output* coordinates,
                 size_t coordinate_count) {
  // One thread works within its cache, but on enough vectors for the methods that draw many side by side.
  // Several threads need pieces that are worth starting them for.
  const size_t least = std::clamp(threads, 1, kMaxThreads);
  const size_t side_by_side = std::clamp<size_t>((size_t{1} << 17) / dimension, 1, 64);
  const size_t coefficients = threads == 1 ? size_t{1} << 12 : size_t{1} << 19;
  const size_t greatest = least * std::max(side_by_side, coefficients / (dimension + 16));
  const size_t total =
      output != nullptr ? output->size() / dimension : coordinates->size() / coordinate_count;
  std::vector<IntegerVector> vectors;
  std::vector<IntegerVector> z;
  InPieces(total, least, greatest, [&](size_t first, size_t count) {
    const auto room = [count](const Output* wanted, std::vector<IntegerVector>& all) {
      if (wanted == nullptr) return std::span<IntegerVector>();
      all.resize(std::max(all.size(), count));
      return std::span(all).first(count);
    };
    const LatticeDraws draws = {room(output, vectors), room(coordinates, z)};
    draw(first, draws);
    for (const IntegerVector& one : draws.vectors) output->Append(one);
    for (const IntegerVector& one : draws.coordinates) coordinates->Append(one);
  });
}

std::pair<LatticeAlgorithm, LatticeOptions> ReadMethod(const std::string& name, const nb::dict& options) {
  const catalogue::Entry& entry = catalogue::EntryNamed(name, catalogue::Domain::kLattice);
  return {LatticeAlgorithmOf(entry), LatticeOptionsOf(entry, ReadOptions(options))};
}

void BindLattices(nb::module_& module) {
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
      .def("draw", Draw, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg().none())
      .def("perturb", [](const LatticeSampler& sampler, Rng& rng) {
        return Unlocked([&] { return sampler.Perturb(rng); });
      });
}

}  // namespace offcenter::python
