// Hermite forms of lattices that contain q·Z^m, by elimination mod q in matrix products. Internal.
#pragma once

#include "offcenter/ring/flint_matrix.h"

namespace offcenter::internal {

// Of the lattice that q·I and these rows generate, whose entries are in [0, q). It is upper triangular.
FmpzMatrix HermiteForm(const FmpzMatrix& rows, const Integer& q);

// From such a form H, that of the x with H·x = 0 mod q. It is upper triangular too, with the basis in its
// columns, and each entry is reduced by the diagonal entry of its row.
FmpzMatrix KernelForm(FmpzMatrix form, const Integer& q);

}  // namespace offcenter::internal
