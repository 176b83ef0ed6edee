// Short (s₁, s₂) with s₁ + s₂·h = u mod q, each with weight exp(-‖s‖²/2σ²): the trapdoor sampling of Gentry,
// Peikert and Vaikuntanathan over an NTRU lattice. Not constant time, unless lattice.constant_time is set and
// the targets come as int64: docs/reference/timing.md.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/ntru/ntru_key.h"
#include "offcenter/peikert/trapdoor/sampler.h"

namespace offcenter {

struct PreimageOptions {
  // The hybrid sampler suits generated keys. Klein's takes a smaller width, and for Falcon's keys a far
  // smaller one. Peikert's needs a width several times larger.
  LatticeAlgorithm algorithm = LatticeAlgorithm::kHybrid;
  // Its center_bits follows from q, whatever is given.
  LatticeOptions lattice = {};
};

// A target is N integers. A preimage is 2N integers: s₁, then s₂.
class PreimageSampler : public TrapdoorSampler {
 public:
  // Each throws InvalidArgument if f has no inverse mod q, and OutOfRange if the width is below the least.
  // The first takes the key's own parameters, as Extract needs. Without a width, the second takes the
  // published one.
  explicit PreimageSampler(const NtruKey& key);
  PreimageSampler(const NtruKey& key, const std::optional<Width>& width, const PreimageOptions& options = {});

  // The least σ that the constructor accepts, which is a function of the secret key.
  static Rational LeastSigma(const NtruKey& key, const PreimageOptions& options = {});
  // The first σ that suffices from a short list, which depends only on N, q and the options. The list starts
  // with the widths that serve all keys of Falcon, under Klein's sampler, and all keys of GenerateNtruKey,
  // under the hybrid; then it doubles.
  static Rational PublishedSigma(const NtruKey& key, const PreimageOptions& options = {});

  // The batches, without variants.
  using TrapdoorSampler::SampleEach;
  using TrapdoorSampler::SampleEachDerandomized;
  void SampleEach(std::span<const int64_t> targets, Rng& rng, std::span<IntegerVector> out,
                  int threads) const {
    SampleEach(targets, rng, out, std::span<const GadgetVariant>(), threads);
  }
  void SampleEach(std::span<const Integer> targets, Rng& rng, std::span<IntegerVector> out,
                  int threads = 1) const {
    SampleEach(Residues(targets), rng, out, threads);
  }
  void SampleEachDerandomized(std::span<const int64_t> targets, const Key& seed, std::span<IntegerVector> out,
                              int threads) const {
    SampleEachDerandomized(targets, seed, out, std::span<const GadgetVariant>(), threads);
  }
  void SampleEachDerandomized(std::span<const Integer> targets, const Key& seed, std::span<IntegerVector> out,
                              int threads = 1) const {
    SampleEachDerandomized(Residues(targets), seed, out, threads);
  }

  const NtruKey& key() const;
  const NtruPublicKey& public_key() const;
  // For the memory and the counters.
  const LatticeSampler& lattice_sampler() const;

  // For store/store.h. It takes the tables that it finds, and computes the rest.
  PreimageSampler(const internal::Tables& saved, const NtruKey& key, const std::optional<Width>& width,
                  const PreimageOptions& options);
  void SaveTables(internal::Tables& tables) const { lattice_sampler().SaveTables(tables); }
};

}  // namespace offcenter
