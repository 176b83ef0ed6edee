// What the bindings of all samplers over lattices share.
#pragma once

#include <functional>

#include "offcenter/check/report.h"
#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/python/binding/output.h"

namespace offcenter::python {

// Where a call's randomness comes from: an Rng, the bytes of a seed, a Perturbation, or None for a key's own
// seed.
struct Source {
  // It takes a perturbation while the GIL is held, so that only one thread gets it.
  explicit Source(nb::handle given);

  Rng* rng = nullptr;
  std::optional<Key> seed;
  std::optional<Perturbation> perturbation;
};

// From `count` numbers of an array. It needs the GIL if that holds objects.
Center ReadCenter(const View& view, size_t first, size_t count, bool coset);

// What the package's Report is made of.
nb::dict Write(const CheckReport& report);

// Fills the output with vectors of `dimension` integers, and `coordinates` with as many of
// `coordinate_count`. Either may be null. Without the GIL, draw(first, draws) gives them piece by piece.
void DrawVectors(Output* output, size_t dimension, int threads,
                 const std::function<void(size_t, LatticeDraws)>& draw, Output* coordinates = nullptr,
                 size_t coordinate_count = 0);

// From the name of a method, and the catalogue's options.
std::pair<LatticeAlgorithm, LatticeOptions> ReadMethod(const std::string& name, const nb::dict& options);

}  // namespace offcenter::python
