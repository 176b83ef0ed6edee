// What the bindings of all samplers over lattices share.
#pragma once

#include <functional>

#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/python/binding/arrays.h"

namespace offcenter::python {

// Fills the output with vectors of `dimension` integers. Without the GIL, draw(first, vectors) gives them
// piece by piece.
void DrawVectors(Output& output, size_t dimension, int threads,
                 const std::function<void(size_t, std::span<IntegerVector>)>& draw);

// From the name of a method, and the catalogue's options.
std::pair<LatticeAlgorithm, LatticeOptions> ReadMethod(const std::string& name, const nb::dict& options);

}  // namespace offcenter::python
