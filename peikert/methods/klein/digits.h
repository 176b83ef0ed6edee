// The uniform real number p that one of Klein's integer draws inverts. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/rng.h"

namespace offcenter::internal::klein {

// Its first 32 binary digits come from the key's main stream, and all the others from the draw's side stream.
struct Digits {
  static constexpr size_t kLeadingBytes = 4;

  SideStream Side() const { return {*key, kLeadingBytes * step}; }

  const Key* key;
  size_t step;  // the number of draws of this vector that come before
  uint32_t leading;
};

}  // namespace offcenter::internal::klein
