// Seeded bases and centers for the lattice tests.
#pragma once

#include <random>
#include <vector>

#include "offcenter/peikert/lattice_sampler.h"

namespace offcenter::testing {

inline constexpr LatticeAlgorithm kAlgorithms[] = {LatticeAlgorithm::kPeikert, LatticeAlgorithm::kHybrid};

inline std::vector<int64_t> RandomIntegers(size_t count, int bits, std::mt19937_64& random) {
  std::vector<int64_t> values(count);
  for (int64_t& value : values) value = static_cast<int64_t>(random()) >> (63 - bits);
  return values;
}

inline Basis RandomBasis(size_t degree, size_t rank, int bits, uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<std::vector<Polynomial>> rows(rank);
  for (auto& row : rows) {
    for (size_t j = 0; j < rank; ++j) {
      const std::vector<int64_t> entry = RandomIntegers(degree, bits, random);
      row.emplace_back(entry.begin(), entry.end());
    }
  }
  return Basis(rows);
}

inline Integer PowerOfTwo(int exponent) { return Integer(1) << exponent; }

inline Basis RandomRows(size_t degree, size_t rank, size_t columns, int bits) {
  gmp_randclass random(gmp_randinit_mt);
  std::vector rows(rank, std::vector(columns, Polynomial(degree)));
  for (auto& row : rows) {
    for (Polynomial& entry : row) {
      for (Integer& coefficient : entry) coefficient = random.get_z_bits(bits + 1) - PowerOfTwo(bits);
    }
  }
  return Basis(rows);
}

inline Basis IntegerBasis(long a, long b, long c, long d) {
  return Basis({{Polynomial{a}, Polynomial{b}}, {Polynomial{c}, Polynomial{d}}});
}

// `factor` times the least σ.
inline Width TimesLeast(LatticeAlgorithm algorithm, const Basis& basis, const Rational& factor) {
  return Width::Sigma(LatticeSampler::LeastSigma(algorithm, basis).mpq() * factor.mpq());
}

inline std::vector<IntegerVector> Draw(const LatticeSampler& sampler, const Center& center, size_t count,
                                       int threads = 1) {
  Rng rng = Rng::FromSeed(1);
  std::vector<IntegerVector> vectors(count);
  sampler.Sample(center, rng, vectors, threads);
  return vectors;
}

struct Drawn {
  friend bool operator==(const Drawn&, const Drawn&) = default;

  std::vector<IntegerVector> vectors;
  std::vector<IntegerVector> coordinates;
};

inline Drawn DrawEach(const LatticeSampler& sampler, std::span<const Center> centers, int threads = 1) {
  Rng rng = Rng::FromSeed(1);
  Drawn drawn = {std::vector<IntegerVector>(centers.size()), std::vector<IntegerVector>(centers.size())};
  sampler.SampleEach(centers, rng, {drawn.vectors, drawn.coordinates}, threads);
  return drawn;
}

}  // namespace offcenter::testing
