// The last step of every sampler that inverts the cdf: exact, and slow. Internal.
#pragma once

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/quantile/probability.h"

namespace offcenter::internal {

// Whether p < F(t), for the F of cdf.h. Throws PrecisionExhausted if the two agree to kMaxDrawPrecision bits,
// except at p = 1/2, which is settled by symmetry.
bool IsBelowCdf(const Width& width, const Probability& p, const Rational& t);

// The least v with p < F(v - center), given that it lies in [least, greatest].
Integer ExactQuantile(const Width& width, const Rational& center, const Probability& p, Integer least,
                      Integer greatest);

// The same with no hint. It evaluates F about log₂(σ) + 6 times.
Integer ExactQuantile(const Width& width, const Rational& center, const Probability& p);

}  // namespace offcenter::internal
