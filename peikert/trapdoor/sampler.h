// Short preimages mod q under either kind of trapdoor. PreimageSampler makes one from an NTRU key, and
// GadgetPreimageSampler from a gadget key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/peikert/lattice/guarantee.h"
#include "offcenter/peikert/lattice/perturbation.h"
#include "offcenter/peikert/trapdoor/hardness.h"
#include "offcenter/peikert/trapdoor/parameters.h"
#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter {

namespace internal {
class Trapdoor;
}

// A target is target_size() integers, taken mod q in its residue form. Only a gadget key takes a variant.
// Refilling an `out` allocates nothing. Immutable, cheap to copy, and safe to share between threads.
class TrapdoorSampler {
 public:
  // Copies share their data. A move is a copy, so that none is ever empty.
  TrapdoorSampler(const TrapdoorSampler&) = default;
  TrapdoorSampler& operator=(const TrapdoorSampler&) = default;

  // The one preimage of the message's Target, with nothing to keep but the key: a signature, or an identity's
  // secret key. Throws InvalidArgument unless the sampler has the key's own parameters, since others would
  // give a second answer.
  IntegerVector Extract(std::string_view message, const GadgetVariant& variant = {}) const;
  // The same for many, faster. There is no variant, one for all, or one for each.
  void ExtractEach(std::span<const std::string_view> messages, std::span<IntegerVector> out,
                   std::span<const GadgetVariant> variants = {}, int threads = 1) const;
  void RequireKeyParameters() const;
  // That of the public key.
  std::vector<int64_t> Target(std::string_view message, const GadgetVariant& variant = {}) const;

  // The calls below are for a scheme with targets of its own, which must keep two rules. Each target is the
  // output of a hash, or is fixed before the tags are chosen. And no target gets two preimages under one
  // matrix. A breach of either gives away a short vector of the secret lattice.

  // A new preimage on each call, for a salted target. It uses up one of the source's vector indices.
  void Sample(std::span<const int64_t> target, Rng& rng, IntegerVector& out,
              const GadgetVariant& variant = {}) const;
  void Sample(std::span<const Integer> target, Rng& rng, IntegerVector& out,
              const GadgetVariant& variant = {}) const;
  // The one answer under a secret seed, such as seed(). Other parameters() give another.
  void SampleDerandomized(std::span<const int64_t> target, const Key& seed, IntegerVector& out,
                          const GadgetVariant& variant = {}) const;
  void SampleDerandomized(std::span<const Integer> target, const Key& seed, IntegerVector& out,
                          const GadgetVariant& variant = {}) const;

  // The same preimages as one call each would give, faster, and on any number of threads. `targets` holds one
  // target for each element of `out`. There is no variant, one for all, or one for each.
  void SampleEach(std::span<const int64_t> targets, Rng& rng, std::span<IntegerVector> out,
                  std::span<const GadgetVariant> variants = {}, int threads = 1) const;
  void SampleEachDerandomized(std::span<const int64_t> targets, const Key& seed, std::span<IntegerVector> out,
                              std::span<const GadgetVariant> variants = {}, int threads = 1) const;

  // A preimage in two halves, which no seed replays.
  Perturbation Perturb(Rng& rng) const;
  void Complete(std::span<const int64_t> target, Perturbation perturbation, IntegerVector& out,
                const GadgetVariant& variant = {}) const;

  // The key's own seed, which follows from its secret values.
  const Key& seed() const;
  // With the width filled in.
  const PreimageParameters& parameters() const;
  const Width& width() const { return *parameters().width; }
  int security() const { return parameters().security; }
  const Moduli& moduli() const;
  // Throws InvalidArgument if there are several.
  int64_t q() const { return moduli().word(); }
  size_t degree() const;
  size_t target_size() const;
  // Throws InvalidArgument if the variant does not fit.
  size_t preimage_size(const GadgetVariant& variant = {}) const;
  // The root mean square of a preimage's norm.
  double expected_norm(const GadgetVariant& variant = {}) const;
  // Whether a preimage fits int64, but for a chance below 2^-λ.
  bool FitsInt64() const;
  // The distance is at most 2^-λ at the default smoothing.
  Guarantee guarantee() const;
  double distance_log2() const { return guarantee().distance_log2; }
  double ratio_log2() const { return guarantee().ratio_log2; }
  // As LatticeSampler's.
  double fallback_log2() const;
  size_t table_bytes() const;
  // Of the key at this width. λ bounds the sampler's distance, and says nothing of this.
  Hardness EstimateHardness() const;
  // Of the key and the parameters: all that a seeded preimage depends on, but for its own arguments.
  const Digest& digest() const;

 protected:
  explicit TrapdoorSampler(std::shared_ptr<const internal::Trapdoor> trapdoor);
  const internal::Trapdoor& trapdoor() const { return *trapdoor_; }
  std::vector<int64_t> Residues(std::span<const Integer> targets) const;

 private:
  void Check(size_t coefficients, size_t count, std::span<const GadgetVariant> variants, int threads) const;
  void Draw(std::span<const int64_t> targets, std::span<const GadgetVariant> variants,
            const internal::DrawKeys& keys, std::span<IntegerVector> out, int threads) const;

  std::shared_ptr<const internal::Trapdoor> trapdoor_;
};

// Whether the target is so small mod q that a uniform one is as small with a chance below 2^-80, by its
// largest coefficient or by its norm. That catches an accident, and no adversary.
bool IsPlainlyNoHash(std::span<const int64_t> target, const Moduli& q);

}  // namespace offcenter
