// Klein's sampler on the dense route. Internal.
#pragma once

#include <memory>

#include "offcenter/peikert/lattice/dense_route.h"
#include "offcenter/peikert/methods/klein/leaves.h"

namespace offcenter::internal::klein {

struct DenseParts {
  std::shared_ptr<const Leaves> leaves;
  std::unique_ptr<const DenseRoute> route;  // null if the factors would take too much precision
};

// For a basis that IsDense. Throws as ComputeSetUp does.
DenseParts MakeDenseParts(const LatticeParameters& parameters, const Tables& saved);

}  // namespace offcenter::internal::klein
