// Products with the gadget matrix G. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/ring/fourier/words.h"
#include "offcenter/ring/gadget.h"
#include "offcenter/ring/poly_matrix.h"

namespace offcenter::internal {

// G·x in residue form. The size of `out` gives the rank.
void GadgetTimes(const Gadget& gadget, size_t degree, Words x, std::span<int64_t> out);

// Adds factor·G to the last columns of `a`, which is residues mod the modulus `index`. A 1×1 factor stands
// for that multiple of I.
void AddGadget(const PolyMatrix& factor, const Gadget& gadget, size_t index, PolyMatrix& a);

// The 1×1 matrix (1).
PolyMatrix One(size_t degree);

}  // namespace offcenter::internal
