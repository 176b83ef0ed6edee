// A width for preimages that can be made public.
#pragma once

#include "offcenter/peikert/ntru/preimage.h"

namespace offcenter::catalogue {

// The least σ is a function of the secret key. This is the first one that suffices from a short list, which
// depends only on N, q and the options. The list starts with the widths that serve all keys of Falcon, under
// Klein's sampler, and all keys of GenerateNtruKey, under the hybrid; then it doubles.
Rational PublishedSigma(const NtruKey& key, const PreimageOptions& options = {});

}  // namespace offcenter::catalogue
