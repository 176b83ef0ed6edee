// Seeded bases for the tests of Klein's sampler.
#pragma once

#include <cmath>
#include <vector>

#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/ntru/ntru_key.h"
#include "offcenter/peikert/ntru/tower.h"
#include "offcenter/sampler/dynamic/dynamic.h"

namespace offcenter::testing {

inline constexpr LatticeAlgorithm kKlein = LatticeAlgorithm::kKlein;

inline Polynomial RandomPolynomial(size_t degree, int bits, gmp_randclass& random) {
  Polynomial polynomial(degree);
  for (Integer& a : polynomial) a = random.get_z_bits(bits + 1) - (Integer(1) << bits);
  return polynomial;
}

// With `skew`, each row then gets a multiple of that many bits of the one before, and the first one of the
// last.
inline Basis RandomBasis(size_t degree, size_t rank, size_t columns, int bits, int skew = 0) {
  gmp_randclass random(gmp_randinit_default);
  std::vector<std::vector<Polynomial>> rows(rank);
  for (auto& row : rows) {
    for (size_t j = 0; j < columns; ++j) row.push_back(RandomPolynomial(degree, bits, random));
  }
  for (size_t i = 1; skew > 0 && i <= rank; ++i) {
    const Polynomial multiple = RandomPolynomial(degree, skew, random);
    for (size_t j = 0; j < columns; ++j) {
      const Polynomial term = Multiply(multiple, rows[i - 1][j]);
      for (size_t t = 0; t < degree; ++t) rows[i % rank][j][t] += term[t];
    }
  }
  return Basis(rows);
}

// Drawn as Falcon draws its keys, but for the test of their Gram-Schmidt norm.
inline Basis FalconShapedBasis(size_t degree) {
  const Width width = Width::Sigma(1.17 * std::sqrt(12289.0 / 2 / static_cast<double>(degree)));
  Rng rng = Rng::FromSeed(1);
  Polynomial f(degree);
  Polynomial g(degree);
  for (;;) {
    Dynamic().Sample(width, 0, rng, f);
    Dynamic().Sample(width, 0, rng, g);
    if (const auto solution = internal::SolveNtru(f, g, 12289)) {
      return NtruKey(12289, f, g, solution->big_f, solution->big_g).ToBasis();
    }
  }
}

inline Width Least(const Basis& basis, const LatticeOptions& options = {}, const Rational& factor = 1) {
  return Width::Sigma(LatticeSampler::LeastSigma(kKlein, basis, options).mpq() * factor.mpq());
}

}  // namespace offcenter::testing
