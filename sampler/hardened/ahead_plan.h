// Builds the isochronous sampler's AheadTable, and bounds how near its kernel comes. Internal.
#pragma once

#include <cstdint>
#include <memory>

#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/hardened/isochronous_table.h"

namespace offcenter::internal {

// The polynomials are within `fit_error` units of H, and wide_horner-inl.h gives H to within `tail_error`.
// The result takes the fewest steps that leave at most 2^-security of the draws undecided, or is null.
std::shared_ptr<const AheadTable> PlanAhead(const Width& width, int security, const TailTable& table,
                                            const Polynomials& polynomials, uint64_t fit_error,
                                            uint64_t tail_error);

}  // namespace offcenter::internal
