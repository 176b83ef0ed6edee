// The hybrid sampler. With B·B* = L·D·L* and L unit lower triangular, C = B⁻¹·L, A = √(σ²/D - r²) and K = I -
// L. Internal.
#pragma once

#include "offcenter/peikert/methods/method.h"

namespace offcenter::internal {

const MethodKind& HybridKind();

}  // namespace offcenter::internal
