// All that a derandomized preimage depends on, beside the key, the seed, the target and the matrix.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "offcenter/peikert/lattice/algorithm.h"
#include "offcenter/sampler/core/security.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

// A key records its own, so that it answers each message in one way for life.
struct PreimageParameters {
  // Words of the form name=value, for what differs from the defaults. Parse throws ParseError.
  std::string ToString() const;
  static PreimageParameters Parse(std::string_view text);

  friend bool operator==(const PreimageParameters&, const PreimageParameters&) = default;

  std::optional<Width> width = std::nullopt;  // the published one by default
  int security = kDefaultSecurity;
  std::optional<Rational> smoothing = std::nullopt;
  // For an NTRU key.
  LatticeAlgorithm algorithm = LatticeAlgorithm::kHybrid;
  std::optional<Width> r = std::nullopt;
  bool constant_time = false;
  // For a gadget key.
  std::optional<Width> bottom_width = std::nullopt;
  std::optional<Width> first_width = std::nullopt;  // under dropped digits
};

}  // namespace offcenter
