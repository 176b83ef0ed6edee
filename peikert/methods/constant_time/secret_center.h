// How a constant-time sampler reads a center. Nothing here depends on the values of a secret one. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/peikert/lattice/center.h"

namespace offcenter::internal {

// A modulus from 2 to 2^62. Its division is done here, before any secret comes near.
struct PublicModulus {
  explicit PublicModulus(uint64_t modulus) : q(modulus), inverse(UINT64_MAX / modulus) {}

  uint64_t q;
  uint64_t inverse;
};

// Each value's residue in [0, q).
void SecretResidues(std::span<const int64_t> values, PublicModulus modulus, int64_t* out);

// Below, `point` is center.ToFixedPoint(...).

// Whether some coordinate is above 2^bits in size. That alone is made public.
bool ExceedsLimit(const Center& center, const Center::FixedPoint& point, int bits);

// The digest of docs/stream/constant-time.md, for a center within that limit. It does not depend on `bits`.
Digest ConstantTimeDigest(const Center& center, const Center::FixedPoint& point, size_t dimension, int bits);

}  // namespace offcenter::internal
