// Klein's sampler in constant time: docs/internals/stream/constant-klein.md. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/lattice/method.h"

namespace offcenter::internal::constant_klein {

// Throws OutOfRange, naming the limit, for what does not fit. For the basis of an NTRU key it takes constant
// time, unless it refuses the key or needs Arb for it.
std::unique_ptr<LatticeMethod> Build(const LatticeParameters& parameters);

// The limits that need no factors.
void RequireSizes(const BasisShape& shape, const LatticeOptions& options);

// What stands for the basis in this stream. Its time depends on the shape, and the words of a coefficient.
Digest DigestOf(const Basis& basis);

}  // namespace offcenter::internal::constant_klein
