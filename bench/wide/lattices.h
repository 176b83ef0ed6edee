// Peikert's sampler past Table 1: wide widths, centers and bases.
#pragma once

#include "offcenter/bench/harness.h"

namespace offcenter::bench {

// Table 1 at N = 1024, which the column `ratio` compares with. Returns its units, or 0 if it is filtered out.
double AddReferenceRow(Suite& suite);

void AddWideLatticeRows(Suite& suite, double reference_units);

}  // namespace offcenter::bench
