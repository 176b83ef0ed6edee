// NTRU keys that suit the hybrid sampler. The Fourier slots of (f, g) are drawn in an annulus and the result
// is rounded, after Espitau, Nguyen, Sun, Tibouchi and Wallet, "Antrag: Annular NTRU Trapdoor Generation".
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/peikert/ntru/ntru_key.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter {

inline constexpr size_t kMaxKeygenDegree = 4096;
inline constexpr int kMaxKeygenModulusBits = 40;
// Far above 120 bits, by the estimate of hardness.h.
inline constexpr size_t kDefaultNtruDegree = 1024;
inline constexpr int64_t kDefaultNtruModulus = 12289;

// A key for N a power of two up to 4096 and 2 ≤ q ≤ 2^40, prime or not, with f invertible mod q. It takes one
// vector index from `rng`, and one seed gives one key on every machine. N = 4096 takes 3 to 10 s.
//
// For q ≥ N no orthogonalised slot norm is much above √q / (0.95 - √(N/q)/2). At q = 12289 none is above
// 1.18·√q for N = 512, or 1.25·√q for N = 1024. A sampler's EstimateHardness() says
// roughly how hard the key is.
NtruKey GenerateNtruKey(size_t degree, int64_t q, Rng& rng);
inline NtruKey GenerateNtruKey(Rng& rng) {
  return GenerateNtruKey(kDefaultNtruDegree, kDefaultNtruModulus, rng);
}

}  // namespace offcenter
