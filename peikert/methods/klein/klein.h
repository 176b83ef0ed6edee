// Klein's sampler, in the fast Fourier form of Ducas and Prest. docs/internals/stream/klein.md defines its
// output. Internal.
#pragma once

#include "offcenter/peikert/lattice/method.h"

namespace offcenter::internal {

const MethodKind& KleinKind();

}  // namespace offcenter::internal
