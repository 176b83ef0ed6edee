// One gadget preimage that is to be drawn. Internal.
#pragma once

#include <cstdint>
#include <span>

#include "offcenter/peikert/trapdoor/variant.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter::internal {

// Its two keys are one, unless it is drawn in two halves.
struct PreimageRequest {
  // p₂ is read from the start of the first key's stream, so the others lie far on.
  Rng ExtensionStream() const { return StreamAt(uint64_t{1} << 61); }
  Rng DigitStream() const { return StreamAt(uint64_t{1} << 62); }
  Rng StreamAt(uint64_t position) const {
    Rng rng(*target_key);
    rng.Seek(position);
    return rng;
  }

  std::span<const int64_t> target;  // residues
  const GadgetVariant* variant;
  const Key* perturbation_key;  // may be derived without the target
  const Key* target_key;        // never is
};

// The digest of each request, from its target's residues. There is one variant, or one each.
void HashRequests(const Digest& parameters, const Moduli& moduli, std::span<const int64_t> targets,
                  std::span<const GadgetVariant> variants, std::span<Digest> out);

// Whether it has one other than 1.
inline bool HasTag(const GadgetVariant& variant) { return variant.tag && !variant.tag->is_one(); }

}  // namespace offcenter::internal
