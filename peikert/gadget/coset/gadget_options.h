// The choices that the gadget's samplers offer.
#pragma once

#include <optional>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/security.h"

namespace offcenter {

struct GadgetOptions {
  int security = kDefaultSecurity;
  // The ε of the smoothing parameter η, from 2^-512 to 2^-4; by default 2^-(λ+4). A larger one allows a
  // smaller σ, and the distance is then near ε and not below 2^-λ.
  std::optional<Rational> smoothing = std::nullopt;
  // For cross-checks: Arb settles every inversion, and FLINT makes every product. The output is the same.
  bool slow_route = false;
};

}  // namespace offcenter
