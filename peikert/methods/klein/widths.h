// The widths σ/‖b*‖ of Klein's integer draws, and whether they are all above η. Internal.
#pragma once

#include <optional>
#include <vector>

#include "offcenter/peikert/lattice/method.h"
#include "offcenter/peikert/methods/klein/pair_matrix.h"
#include "offcenter/sampler/core/secret_array.h"

namespace offcenter::internal::klein {

// η times the greatest Gram-Schmidt norm, which σ must exceed.
Ball WidthLimit(const std::vector<Ball>& squared_norms, const LatticeOptions& options, long precision);

std::vector<Ball> BallWidths(const Width& width, const std::vector<Ball>& squared_norms, long precision);

// Nothing unless the steps in doubles take every one of them.
std::optional<SecretArray<PairWidth>> PairWidths(const std::vector<Ball>& widths);

}  // namespace offcenter::internal::klein
