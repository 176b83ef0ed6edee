// What the fast and the exact route of a gadget preimage share. docs/stream/gadget.md has the steps.
// Internal.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "offcenter/peikert/gadget/coset/digit_steps.h"
#include "offcenter/peikert/gadget/widths.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

#include "offcenter/peikert/lattice/method.h"

namespace offcenter::internal {

// One preimage. Its two keys are one, unless it is drawn in two halves.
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

struct PreimagePlan {
  PreimagePlan(const GadgetKey& given_key, const Width& top, const Width& bottom,
               const GadgetOptions& options);

  // Draws each p₁ around -γ times its center, which is R·p₂.
  void DrawTop(std::span<const Center> centers, std::span<const PreimageRequest> preimages,
               std::span<IntegerVector> out) const;

  GadgetKey key;
  Gadget gadget;
  PreimageWidths widths;
  std::vector<DigitStep> steps;
  Ziggurat bottom_perturbation;  // at w
  Ziggurat extension;            // at σ₂
  std::unique_ptr<const LatticeMethod> top_perturbation;
  Guarantee guarantee;
};

// Slow, and the reference for the fast route.
void ExactPreimage(const PreimagePlan& plan, const PreimageRequest& request, bool by_arb_alone,
                   IntegerVector& out);

}  // namespace offcenter::internal
