// Draws v from a lattice, or from one of its cosets, with weight exp(-‖v-c‖²/2σ²), or with any covariance.
// Not constant time, unless LatticeOptions::constant_time says so.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "offcenter/peikert/lattice/basis.h"
#include "offcenter/peikert/lattice/center.h"
#include "offcenter/peikert/lattice/covariance.h"
#include "offcenter/peikert/lattice/guarantee.h"
#include "offcenter/peikert/lattice/options.h"
#include "offcenter/peikert/lattice/perturbation.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter {

namespace internal {
class Tables;
}

// Where the draws of a batch go: the vectors, their coordinates in the basis, or both. A lattice vector is
// z·B for its coordinates z, and a vector of the coset c is c + z·B. Leaving the vectors out saves their
// product.
struct LatticeDraws {
  std::span<IntegerVector> vectors = {};
  std::span<IntegerVector> coordinates = {};
  // A rational basis fills `vectors` only if this is set, and then with the numerators over its
  // denominator().
  bool numerators = false;
};

// Immutable, cheap to copy, and safe to share between threads.
class LatticeSampler {
 public:
  // Throws OutOfRange, naming the least σ, if the width is too small for the basis. σ is at most 2^4096.
  LatticeSampler(LatticeAlgorithm algorithm, const Basis& basis, const Width& width,
                 const LatticeOptions& options = {});
  // Peikert's sampler with a covariance S in place of σ²I. S has a row for each column of the basis, or for
  // each coordinate of a vector. Throws OutOfRange, naming the factor, if it is too narrow for the basis.
  LatticeSampler(const Basis& basis, const Covariance& covariance, const LatticeOptions& options = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  LatticeSampler(const LatticeSampler&) = default;
  LatticeSampler& operator=(const LatticeSampler&) = default;

  // Throws what the constructor would for every basis of this shape, or without a width what LeastSigma
  // would. Call it before a reduction.
  static void RequireLimits(LatticeAlgorithm algorithm, const BasisShape& shape,
                            const std::optional<Width>& width, const LatticeOptions& options = {});
  // The least safe σ, rounded up to six significant digits.
  static Rational LeastSigma(LatticeAlgorithm algorithm, const Basis& basis,
                             const LatticeOptions& options = {});
  // The least factor of six significant digits that makes the covariance safe. It may be below 1.
  static Rational LeastScale(const Basis& basis, const Covariance& covariance,
                             const LatticeOptions& options = {});

  // Each vector uses up one of the source's vector indices. Refilling an `out` allocates nothing.
  void Sample(const Center& center, Rng& rng, IntegerVector& out) const;
  IntegerVector Sample(const Center& center, Rng& rng) const;
  IntegerVector Sample(Rng& rng) const { return Sample(Center(), rng); }
  // The calls that give integers refuse a rational basis. This takes any.
  std::vector<Rational> SampleRational(const Center& center, Rng& rng) const;
  // The same vectors as one call each would give, on any number of threads.
  void Sample(const Center& center, Rng& rng, std::span<IntegerVector> out, int threads = 1) const;

  // The same with a center for each draw, or one for all.
  void SampleEach(std::span<const Center> centers, Rng& rng, LatticeDraws out, int threads = 1) const;

  // One key and one center always give one vector, and other centers give independent ones. They throw
  // InvalidArgument for a coset, which would have an answer for each of its representatives.
  void SampleDerandomized(const Center& center, const Key& key, IntegerVector& out) const;
  void SampleEachDerandomized(std::span<const Center> centers, const Key& key, LatticeDraws out,
                              int threads = 1) const;
  // The one vector of a coset under this key, whichever representative is given. It costs two draws.
  void SampleCosetDerandomized(const Center& coset, const Key& key, IntegerVector& out) const;
  void SampleEachCosetDerandomized(std::span<const Center> cosets, const Key& key, LatticeDraws out,
                                   int threads = 1) const;

  // A draw in two halves, which no seed replays.
  Perturbation Perturb(Rng& rng) const;
  void Sample(const Center& center, Perturbation perturbation, IntegerVector& out) const;
  void Complete(const Center& center, Perturbation perturbation, LatticeDraws out) const;

  // Whether each coefficient of a vector, or its numerator, fits in 64 bits, but for a chance below 2^-λ.
  bool FitsInt64(const Center& center) const;

  LatticeAlgorithm algorithm() const;
  const Basis& basis() const;
  // With a covariance, its widest().
  const Width& width() const;
  const std::optional<Covariance>& covariance() const;
  // As given, with r and the tables' knobs filled in if HasRounding(algorithm()).
  const LatticeOptions& options() const;
  int security() const;
  // The width and the CDT that round the coordinates. They throw InvalidArgument unless
  // HasRounding(algorithm()). A constant-time sampler has the width and no CDT.
  const Width& r() const;
  const Cdt& rounding() const;
  // Computed on each call.
  Rational least_sigma() const;
  // The distance is at most 2^-λ at the default smoothing.
  Guarantee guarantee() const;
  double distance_log2() const { return guarantee().distance_log2; }
  double ratio_log2() const { return guarantee().ratio_log2; }
  // log₂ of the bound on the chance that a vector takes variable time: at most -40 in constant time, whatever
  // the basis and the center, and otherwise 0.
  double fallback_log2() const;
  // log₂ W, the width at which the perturbation's integers are drawn; 0 if there are none.
  int perturbation_log2() const;
  size_t table_bytes() const;

  // How often the slow steps have run, over all copies of this sampler.
  struct SlowSteps {
    uint64_t ball_roundings;
    uint64_t flint_products;
  };
  SlowSteps slow_steps() const;

  // For store/store.h. The constructor takes the tables that it finds, and computes the rest.
  LatticeSampler(const internal::Tables& saved, LatticeAlgorithm algorithm, const Basis& basis,
                 const Width& width, const LatticeOptions& options);
  LatticeSampler(const internal::Tables& saved, const Basis& basis, const Covariance& covariance,
                 const LatticeOptions& options);
  void SaveTables(internal::Tables& tables) const;

  // For the samplers that are built on this one. The digest is of all that its draws depend on.
  const Digest& digest() const;
  Digest basis_digest() const;
  void Draw(std::span<const Center> centers, const internal::DrawKeys& keys, LatticeDraws out) const;

 private:
  class Impl;
  std::shared_ptr<const Impl> impl_;
};

class PeikertSampler : public LatticeSampler {
 public:
  PeikertSampler(const Basis& basis, const Width& width, const LatticeOptions& options = {})
      : LatticeSampler(LatticeAlgorithm::kPeikert, basis, width, options) {}
  PeikertSampler(const Basis& basis, const Covariance& covariance, const LatticeOptions& options = {})
      : LatticeSampler(basis, covariance, options) {}
  // Over Z^n.
  explicit PeikertSampler(const Covariance& covariance, const LatticeOptions& options = {})
      : LatticeSampler(covariance.IntegerBasis(), covariance, options) {}
};

class HybridSampler : public LatticeSampler {
 public:
  HybridSampler(const Basis& basis, const Width& width, const LatticeOptions& options = {})
      : LatticeSampler(LatticeAlgorithm::kHybrid, basis, width, options) {}
};

class KleinSampler : public LatticeSampler {
 public:
  KleinSampler(const Basis& basis, const Width& width, const LatticeOptions& options = {})
      : LatticeSampler(LatticeAlgorithm::kKlein, basis, width, options) {}
};

}  // namespace offcenter
