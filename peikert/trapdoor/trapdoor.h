// What a kind of trapdoor must offer. TrapdoorSampler checks the arguments and runs the threads. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/peikert/lattice/driver.h"
#include "offcenter/peikert/trapdoor/sampler.h"
#include "offcenter/sampler/core/fork.h"

namespace offcenter::internal {

// Immutable, and shared by threads.
class Trapdoor {
 public:
  virtual ~Trapdoor() = default;

  virtual TrapdoorShape shape() const = 0;
  virtual size_t degree() const = 0;
  virtual size_t target_size() const = 0;
  virtual const Moduli& moduli() const = 0;
  // These throw InvalidArgument if the variant does not fit.
  virtual size_t preimage_size(const GadgetVariant& variant) const = 0;
  // Also OutOfRange, if it fits the key but cannot be drawn under.
  virtual void RequireVariant(const GadgetVariant& variant) const { preimage_size(variant); }
  virtual double expected_norm(const GadgetVariant& variant) const = 0;
  virtual std::vector<int64_t> Target(std::string_view message, const GadgetVariant& variant) const = 0;

  // With the width filled in, and no bottom width that equals it: this sampler's, and its key's own.
  virtual const PreimageParameters& parameters() const = 0;
  virtual PreimageParameters KeyParameters() const = 0;
  // Of the secret key's values.
  virtual Digest SecretDigest() const = 0;
  // Of those and the parameters.
  virtual const Digest& digest() const = 0;

  // From one to batch_size() preimages, in the rounding mode "to nearest". There is one variant, or one each.
  virtual void Draw(std::span<const int64_t> targets, std::span<const GadgetVariant> variants,
                    const DrawKeys& keys, std::span<IntegerVector> out) const = 0;
  virtual size_t batch_size() const = 0;
  virtual Perturbation Perturb(Rng& rng) const = 0;

  virtual Guarantee guarantee() const = 0;
  virtual double fallback_log2() const { return 0; }
  virtual bool FitsInt64() const = 0;
  virtual size_t table_bytes() const = 0;

  Lazy<Key> seed;
  Lazy<PreimageParameters> key_parameters;
};

// Adds what sets the variant's matrix apart from the key's own.
template <typename AnyHasher>
void HashVariant(const GadgetVariant& variant, AnyHasher& hasher) {
  if (variant.tag && !variant.tag->is_one()) hasher.Text("tag").Bytes(variant.tag->digest());
  if (variant.extension) hasher.Text("extension").Bytes(variant.extension->digest());
}

// A message's target under the public key with this digest. Each matrix has targets of its own, since two
// that differ little would otherwise give one target two answers.
std::vector<int64_t> HashToTarget(const ModularRing& ring, size_t rank, const Digest& public_key,
                                  const GadgetVariant& variant, std::string_view message);

}  // namespace offcenter::internal
