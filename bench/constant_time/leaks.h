// Fixed against random targets and keys, for NTRU preimages.
#pragma once

#include "offcenter/bench/harness.h"

namespace offcenter::bench {

// Adds a table to the suite. Returns false if the constant-time sampler leaks, or the ordinary one is missed.
bool AddLatticeLeakTests(Suite& suite);

}  // namespace offcenter::bench
