// The offsets of one vector's wide leaves, each as an integer and a rest. Internal.
#pragma once

#include <cstdint>

#include "offcenter/peikert/methods/klein/leaves.h"
#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/quantile/ladder.h"

namespace offcenter::internal::klein {

// Refilling it allocates nothing, unless Arb is needed.
struct WideOffsets {
  // `leading` has the first digits of each step.
  void Find(const Leaves& leaves, const quantile::Kernels& kernels, const Key& key, const uint32_t* leading);
  // As quantile::Settle, less the step's integer.
  quantile::Settled Settle(const Leaves& leaves, const quantile::Kernels& kernels, size_t step, double center,
                           const quantile::Uniform& p) const;

  IntegerVector wholes;                         // 0 for the other steps
  SecretArray<quantile::WideStep::Rest> rests;  // the radius is NaN where there is no enclosure
};

}  // namespace offcenter::internal::klein
