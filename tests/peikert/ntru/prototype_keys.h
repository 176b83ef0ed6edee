// The polynomials f and g of NTRU keys, drawn as published prototypes draw them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "offcenter/peikert/ntru/ntru_key.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter::testing {

struct HalfKey {
  // Nothing unless it has an F, a G and a public key.
  std::optional<NtruKey> Completed() const;
  // The greatest Gram-Schmidt norm of the 2N rows, and the greatest in any slot, both over √q.
  double LongestRow() const;
  double LongestSlot() const;

  int64_t q;
  Polynomial f, g;
};

// Gaussian, with no test of the norms.
HalfKey DrawAsLatticeIbe(size_t degree, int64_t q, Rng& rng);
// Gaussian, until LongestRow() is at most 1.17.
HalfKey DrawAsFalcon(size_t degree, int64_t q, Rng& rng);
// From the middle third of an annulus, until LongestSlot() is at most α.
HalfKey DrawAsAntrag(size_t degree, int64_t q, double alpha, Rng& rng);
// By a search among sums of two Gaussians, and the conjugates of g, until LongestSlot() is at most α ≥ 2.
HalfKey DrawAsMitaka(size_t degree, int64_t q, double alpha, Rng& rng);

}  // namespace offcenter::testing
