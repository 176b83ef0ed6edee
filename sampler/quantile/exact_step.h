// The last step, and the rest of what the dynamic sampler asks of Arb. Internal.
#pragma once

#include "offcenter/sampler/core/ball.h"
#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/quantile/double_pair.h"
#include "offcenter/sampler/quantile/probability.h"

namespace offcenter::internal::dynamic {

// The least v with p < cdf(v). It searches outward from the normal quantile, so it mostly takes two cdfs.
Integer SearchQuantile(const Width& width, const Rational& center, const Probability& p);

// Encloses -Φ⁻¹(q).
Ball NormalDeviation(const Ball& q, long precision);

// The ball's midpoint, to one part in 2^105.
DoublePair NearestPair(const Ball& value);

}  // namespace offcenter::internal::dynamic
