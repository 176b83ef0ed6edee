// The ideals and widths of Table 1 in Aguilar-Melchor, Albrecht and Ricosset, "Sampling from Arbitrary
// Centered Discrete Gaussians for Lattice-Based Cryptography".
#pragma once

#include <cstddef>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

struct Table1Instance {
  // (g), whose coefficients are drawn at σ_g = 4πN·√(e·ln(8N)/π)/√(2π).
  Basis basis;
  // σ = 7·N^2.5·(ln N)^1.5·σ_g.
  Width width;
  // The paper's rounding width, 2⌈√ln N⌉.
  Width paper_r;
};

// N is a power of two from 2 on. g depends on the source's key alone, and the source does not advance.
Table1Instance MakeTable1Instance(size_t degree, Rng& rng);

}  // namespace offcenter
