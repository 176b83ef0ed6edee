// The step that settles nearly every draw of a batch, in vector code. Internal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/ziggurat/partition.h"

namespace offcenter::internal::ziggurat {

// The kernel may read this many bytes from the start of a trial, whatever its length.
inline constexpr size_t kKernelReach = 64;
// A count is a positive multiple of this, which is the most 32-bit lanes of any target.
inline constexpr size_t kKernelStep = 16;

inline constexpr size_t kKernelBatch = 2048;

// For count ≤ kKernelBatch. Writes the value of each trial that is clearly valid and in the core, as
// partition.words() words. Lists the other indices in `unsettled`, which has room for `count`, and returns
// how many they are.
using CoreKernel = size_t (*)(const Partition& partition, const uint8_t* trials, size_t count, uint64_t* out,
                              uint16_t* unsettled);

CoreKernel ChooseCoreKernel(const Partition& partition);

}  // namespace offcenter::internal::ziggurat
