// How a constant-time sampler reads a center. Nothing here depends on the values of a secret one. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/peikert/lattice/center.h"
#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal {

// Each value's residue. The modulus is public, and did its divisions when it was made.
void SecretResidues(std::span<const int64_t> values, Modulus modulus, int64_t* out);

// Below, `point` is center.ToFixedPoint(...).

// Whether some coordinate is above 2^bits in size. That alone is made public.
bool ExceedsLimit(const Center& center, const Center::FixedPoint& point, int bits);

// The digest of docs/internals/stream/constant-time.md, for a center within that limit. It does not depend on
// `bits`.
Digest ConstantTimeDigest(const Center& center, const Center::FixedPoint& point, size_t dimension, int bits);
// The same for 1 to BatchHasher::kMaxCount centers of integers, each `size` words and then zeros.
void ConstantTimeDigests(std::span<const uint64_t* const> centers, size_t size, size_t dimension, int bits,
                         Digest* out);

}  // namespace offcenter::internal
