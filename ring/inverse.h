// Inverses over Z_q[x]/(x^N+1), where q need not be prime. Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/ring/modular_ring.h"
#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal {

// Both take residues, and give nothing if there is no inverse.
std::optional<SecretArray<int64_t>> InvertPolynomial(std::span<const int64_t> a, const Modulus& modulus);
std::optional<PolyMatrix> InvertMatrix(const PolyMatrix& square, const ModularRing& ring);

// a/b mod q, with coefficients in [0, q), if b has an inverse.
std::optional<Polynomial> QuotientMod(const Polynomial& a, const Polynomial& b, int64_t q);

}  // namespace offcenter::internal
