// A gadget preimage in integers of any size, with FLINT's products: slow, and the reference for the fast
// route. Internal.
#pragma once

#include <vector>

#include "offcenter/peikert/gadget/plan.h"

namespace offcenter::internal {

std::vector<Integer> ExactPreimage(const PreimagePlan& plan, const PreimageRequest& request,
                                   bool by_arb_alone);

}  // namespace offcenter::internal
