// The exact test of a preimage, under any kind of public key. Internal.
#pragma once

#include <cstdint>
#include <span>

#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::internal {

// Words with the residues of `values`: those themselves, which it then borrows, if they are words.
class Congruent {
 public:
  Congruent(const IntegerVector& values, int64_t q);

  std::span<const int64_t> words() const { return words_; }

 private:
  SecretArray<int64_t> residues_;
  std::span<const int64_t> words_;
};

// Throws InvalidArgument for a negative bound.
bool HasNormWithin(const IntegerVector& values, const Rational& max_norm);
bool AreCongruent(std::span<const int64_t> residues, std::span<const int64_t> values, const Moduli& q);

template <typename PublicKey>
bool IsPreimage(const PublicKey& key, std::span<const int64_t> target, const IntegerVector& preimage,
                const Rational& max_norm, const GadgetVariant& variant) {
  RequireCoefficients("a target", target.size(), key.target_size());
  const size_t size = key.preimage_size(variant);
  return HasNormWithin(preimage, max_norm) && preimage.size() == size &&
         AreCongruent(key.Image(preimage, variant), target, key.ring().moduli());
}

}  // namespace offcenter::internal
