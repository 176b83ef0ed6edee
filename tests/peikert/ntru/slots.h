// Fourier slots in plain doubles, independent of the library's transforms.
#pragma once

#include <complex>
#include <vector>

#include "offcenter/ring/polynomial.h"

namespace offcenter::testing {

using Slots = std::vector<std::complex<double>>;

// The values at exp(iπ(2j+1)/N) for j = 0, …, N-1. The second half mirrors the first.
Slots ToSlots(const Polynomial& polynomial);

}  // namespace offcenter::testing
