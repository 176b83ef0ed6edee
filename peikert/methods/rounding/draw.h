// What the fast and the ball route of a draw share: its keys and its two integer samplers. Internal.
#pragma once

#include <cstdint>

#include "offcenter/sampler/cdt/cdt.h"
#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/ziggurat/ziggurat.h"

namespace offcenter::internal {

struct IntegerSamplers {
  Ziggurat perturbation;  // at W
  Cdt rounding;           // at r
};

// The perturbation reads its key's stream from the start, row by row. The rounding reads from position 2^62,
// so that one key can serve both.
inline Rng RoundingStream(const Key& key) {
  Rng rng(key);
  rng.Seek(uint64_t{1} << 62);
  return rng;
}

}  // namespace offcenter::internal
