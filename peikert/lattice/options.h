// The choices that a lattice sampler offers.
#pragma once

#include <optional>

#include "offcenter/peikert/lattice/algorithm.h"
#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

struct LatticeOptions {
  int security = kDefaultSecurity;
  // Which CDT rounds the coordinates. The output is the same for each.
  Resolver rounding = Resolver::kLazy;
  // The rounding width, at least the smoothing parameter η. By default the least multiple of 1/64 above it.
  std::optional<Width> r = std::nullopt;
  // The rounding CDT's knobs. Its security follows from the one above.
  CdtOptions tables = {};
  // For cross-checks: added to the fast route's error bound, so that more vectors are settled in ball
  // arithmetic, and all of them at 1. The output is the same for each value.
  double extra_radius = 0;
  // The ε of the smoothing parameter η, from 2^-512 to 2^-4; by default 2^-(λ+4). A larger one allows a
  // smaller σ, and the distance is then near ε and not below 2^-λ. Seeded output depends on it.
  std::optional<Rational> smoothing = std::nullopt;
  // The sampler's constant-time form, which has a stream of its own and no CDT.
  // docs/reference/timing.md has the promise and the limits. Any extra_radius sends each of its vectors to
  // Arb.
  bool constant_time = false;
  // In constant time, the public limit on centers: no coordinate is above 2^center_bits in size. From 0
  // to 62, or 48 for Klein's sampler. A lower one may be faster. The output is the same for each value.
  int center_bits = 32;
};

}  // namespace offcenter
