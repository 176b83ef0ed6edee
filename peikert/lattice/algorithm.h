// The ways to draw from a lattice.
#pragma once

#include <span>
#include <string_view>

namespace offcenter {

enum class LatticeAlgorithm {
  // Peikert, "An Efficient and Parallel Gaussian Sampler for Lattices". σ must exceed r times the basis's
  // largest singular value.
  kPeikert,
  // Ducas and Prest's hybrid sampler, which at N = 1 is Klein's. σ must exceed r times the largest slot norm
  // of an orthogonalised row.
  kHybrid,
  // Klein's, after Gentry, Peikert and Vaikuntanathan, in the fast Fourier form of Ducas and Prest; at rank 2
  // it is Falcon's. σ must exceed η times the longest Gram-Schmidt norm, which is the least of the three.
  kKlein,
};

// All of them, in the order above.
std::span<const LatticeAlgorithm> LatticeAlgorithms();

// Such as "peikert": its name in the command, in saved files and in the keys of its vectors.
std::string_view NameOf(LatticeAlgorithm algorithm);

// Whether it rounds with a CDT at a width r. Only then do the options `r`, `rounding` and `tables` apply.
bool HasRounding(LatticeAlgorithm algorithm);

}  // namespace offcenter
