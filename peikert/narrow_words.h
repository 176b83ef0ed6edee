// The loops behind convert.h's narrow integers. No branch or address depends on a value. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/modulus.h"

namespace offcenter::internal {

// Whether each integer of `width` words fits a signed one of `bits` ≤ 64. Only that is made public.
bool FitBits(std::span<const uint64_t> words, size_t width, int bits);

// Lifts residues to (-q/2, q/2] in place, and returns whether all were below q. Only that is made public.
bool CenterResidues(std::span<uint64_t> residues, uint64_t q);

// Takes integers to [0, q) in place.
void ReduceHidden(std::span<int64_t> values, const Modulus& q);

}  // namespace offcenter::internal
