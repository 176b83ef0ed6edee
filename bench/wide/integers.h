// The samplers over Z across their whole range of σ.
#pragma once

#include "offcenter/bench/harness.h"

namespace offcenter::bench {

void AddWideIntegerRows(Suite& suite);

}  // namespace offcenter::bench
