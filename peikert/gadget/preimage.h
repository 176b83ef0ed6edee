// Short x with A·x = u mod q, each with weight exp(-‖x‖²/2σ²), from a gadget trapdoor. With two widths the
// weight is exp(-‖x₁‖²/2σ₁² - ‖x₂‖²/2σ₂²), where x₁ is the top t polynomials and x₂ the rest. Not constant
// time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "offcenter/peikert/gadget/coset/gadget_options.h"
#include "offcenter/peikert/gadget/gadget_key.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

struct GadgetWidths {
  GadgetWidths(const Width& both) : top(both), bottom(both) {}
  GadgetWidths(Width top_width, Width bottom_width)
      : top(std::move(top_width)), bottom(std::move(bottom_width)) {}

  Width top;
  Width bottom;  // an extension's too
};

// The half of a preimage that needs no target and no tag. One preimage uses it up, since two under one
// perturbation reveal the trapdoor; for the same reason a forked child cannot use its parent's.
class GadgetPerturbation {
 public:
  GadgetPerturbation(GadgetPerturbation&&) noexcept;
  GadgetPerturbation& operator=(GadgetPerturbation&&) noexcept;
  ~GadgetPerturbation();

 private:
  friend class GadgetPreimageSampler;
  struct State;
  explicit GadgetPerturbation(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// A target is dN integers, taken mod q. A preimage is mN integers, and then those of the variant's extension.
// Immutable, cheap to copy, and safe to share between threads.
//
// Each target must be the output of a hash, or be fixed before the tags are chosen. The preimage of one that
// somebody chose, such as 0, gives them a short vector of A's lattice.
class GadgetPreimageSampler {
 public:
  // Throws OutOfRange, naming the least σ, if a width is too small for the key. σ is at most 2^128.
  GadgetPreimageSampler(const GadgetKey& key, const GadgetWidths& widths, const GadgetOptions& options = {});
  // Copies share their data. A move is a copy, so that none is ever empty.
  GadgetPreimageSampler(const GadgetPreimageSampler&) = default;
  GadgetPreimageSampler& operator=(const GadgetPreimageSampler&) = default;

  // These two give σ to six significant digits: for both blocks or, beside a `bottom` width, for the top one.
  // The least that the constructor accepts, which says something about the secret key.
  static Rational LeastSigma(const GadgetKey& key, const GadgetOptions& options = {},
                             const std::optional<Width>& bottom = std::nullopt);
  // One that serves every trapdoor within the key's singular_bound(). Throws InvalidArgument if it has none.
  static Rational PublishedSigma(const GadgetPublicKey& key, const GadgetOptions& options = {},
                                 const std::optional<Width>& bottom = std::nullopt);

  // A new preimage on each call, which uses up one of the source's vector indices. Two preimages of one
  // target under one matrix differ by a short vector of its lattice, so never hand out both: salt the target,
  // or use SampleDerandomized. Refilling an `out` allocates nothing.
  void Sample(std::span<const int64_t> target, Rng& rng, IntegerVector& out,
              const GadgetVariant& variant = {}) const;
  // The one answer to this target and variant under `seed`, which is as secret as the key. Whatever agrees
  // mod q is the same. Other widths or options give another answer.
  void SampleDerandomized(std::span<const int64_t> target, const Key& seed, IntegerVector& out,
                          const GadgetVariant& variant = {}) const;

  // The same preimages as one call each would give, on any number of threads. `targets` holds one target for
  // each element of `out`. There is no variant, one for all, or one for each.
  void SampleEach(std::span<const int64_t> targets, Rng& rng, std::span<IntegerVector> out,
                  std::span<const GadgetVariant> variants = {}, int threads = 1) const;
  void SampleEachDerandomized(std::span<const int64_t> targets, const Key& seed, std::span<IntegerVector> out,
                              std::span<const GadgetVariant> variants = {}, int threads = 1) const;

  // A preimage in two halves. Never replay a seed's perturbations with other targets, and never store one.
  GadgetPerturbation Perturb(Rng& rng) const;
  void Complete(std::span<const int64_t> target, GadgetPerturbation perturbation, IntegerVector& out,
                const GadgetVariant& variant = {}) const;

  const GadgetKey& key() const;
  const GadgetPublicKey& public_key() const { return key().public_key(); }
  const GadgetWidths& widths() const;
  const GadgetOptions& options() const;
  // The root mean square of ‖x‖.
  double expected_norm(const GadgetVariant& variant = {}) const;
  // Whether a preimage fits int64, but for a chance below 2^-λ.
  bool FitsInt64() const;
  // log₂ of the bound on one preimage's statistical distance; at most -λ at the default smoothing.
  double distance_log2() const;
  // log₂ δ: with ideal integer draws, which are within 2^-(λ+1) of ours in all, each preimage's probability
  // is within a factor 1 ± δ of the true one.
  double ratio_log2() const;
  size_t table_bytes() const;
  // How many preimages have taken the slow route, over all copies of this sampler.
  uint64_t slow_preimages() const;
  // Of the key, the widths and the options: all that a seeded preimage depends on, but for its own arguments.
  const Digest& digest() const;

 private:
  class Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace offcenter
