// What the fast and the exact route of a gadget preimage share. docs/internals/stream/gadget.md has the
// steps. Internal.
#pragma once

#include <vector>

#include "offcenter/peikert/gadget/coset/digit_steps.h"
#include "offcenter/peikert/gadget/top_sampler.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter::internal {

struct PreimagePlan {
  PreimagePlan(const GadgetKey& given_key, const GadgetWidths& given_widths, const GadgetOptions& options);

  GadgetKey key;
  PreimageWidths widths;
  std::vector<std::vector<DigitStep>> steps;  // for each modulus
  Ziggurat bottom_perturbation;               // at w
  Ziggurat extension;                         // at σ₂
  TopSampler top_perturbation;
  Guarantee guarantee;
};

// Slow, and the reference for the fast route.
void ExactPreimage(const PreimagePlan& plan, const PreimageRequest& request, bool by_arb_alone,
                   IntegerVector& out);

}  // namespace offcenter::internal
