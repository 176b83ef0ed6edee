// Short (s₁, s₂) with s₁ + s₂·h = u mod q, each with weight exp(-‖s‖²/2σ²): the trapdoor sampling of Gentry,
// Peikert and Vaikuntanathan over an NTRU lattice. Not constant time, unless lattice.constant_time is set and
// the targets come as int64: docs/timing.md.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "offcenter/peikert/lattice_sampler.h"
#include "offcenter/peikert/ntru/ntru_key.h"

namespace offcenter {

struct PreimageOptions {
  // The hybrid sampler suits generated keys. Klein's takes a smaller width, and for Falcon's keys a far
  // smaller one. Peikert's needs a width several times larger.
  LatticeAlgorithm algorithm = LatticeAlgorithm::kHybrid;
  // Its center_bits follows from q, whatever is given.
  LatticeOptions lattice = {};
};

// A target is N integers, taken mod q. A preimage is 2N integers: s₁, then s₂.
//
// Each target must be the output of a hash. The preimage of one that somebody chose, such as 0 or the image
// of a short vector, gives them a short vector of the secret lattice. In an IBE, preimages are secret keys.
class PreimageSampler {
 public:
  // Throws InvalidArgument if f has no inverse mod q, and OutOfRange if the width is below the least.
  PreimageSampler(const NtruKey& key, const Width& width, const PreimageOptions& options = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  PreimageSampler(const PreimageSampler&) = default;
  PreimageSampler& operator=(const PreimageSampler&) = default;

  // The least σ that the constructor accepts. It depends on the secret key, so a scheme should publish one
  // width for all of its keys.
  static Rational LeastSigma(const NtruKey& key, const PreimageOptions& options = {});

  // A new preimage on each call. Two preimages of one target differ by a short vector of the secret lattice,
  // so never hand out both: salt the target, or use SampleDerandomized.
  void Sample(std::span<const Integer> target, Rng& rng, IntegerVector& out) const;
  void Sample(std::span<const int64_t> target, Rng& rng, IntegerVector& out) const;

  // The one answer to this target under `seed`, which is as secret as the key. Targets that agree mod q are
  // one target. Another width, algorithm, r, ε or security level gives another answer, and so does constant
  // time.
  void SampleDerandomized(std::span<const Integer> target, const Key& seed, IntegerVector& out) const;
  void SampleDerandomized(std::span<const int64_t> target, const Key& seed, IntegerVector& out) const;

  // The same preimages as one call each would give, faster, and on any number of threads. `targets` holds N
  // integers for each element of `out`, one target after another.
  void SampleEach(std::span<const Integer> targets, Rng& rng, std::span<IntegerVector> out,
                  int threads = 1) const;
  void SampleEach(std::span<const int64_t> targets, Rng& rng, std::span<IntegerVector> out,
                  int threads = 1) const;
  void SampleEachDerandomized(std::span<const Integer> targets, const Key& seed, std::span<IntegerVector> out,
                              int threads = 1) const;
  void SampleEachDerandomized(std::span<const int64_t> targets, const Key& seed, std::span<IntegerVector> out,
                              int threads = 1) const;

  size_t degree() const { return public_key_->degree(); }
  const NtruPublicKey& public_key() const { return *public_key_; }
  const Width& width() const { return sampler_.width(); }
  // σ·√(2N), the root mean square of ‖s‖.
  double expected_norm() const;
  // Whether a preimage fits int64, but for a chance below 2^-λ.
  bool FitsInt64() const;
  // For the distance bound, the memory and the counters.
  const LatticeSampler& lattice_sampler() const { return sampler_; }

 private:
  std::shared_ptr<const NtruPublicKey> public_key_;
  LatticeSampler sampler_;
};

}  // namespace offcenter
