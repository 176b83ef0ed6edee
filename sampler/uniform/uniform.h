// Exactly uniform draws: integers in a range, and vectors of a fixed weight. They read a varying number of
// bytes from the main stream, and do not run in constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "offcenter/sampler/core/integer_vector.h"
#include "offcenter/sampler/core/rng.h"

namespace offcenter {

// A source that is a public function of the purpose and the message: a random oracle, for challenges and
// tags. Anyone who knows the two knows its draws.
Rng RngFromHash(std::string_view purpose, std::string_view message);

// Both ends are included. These throw InvalidArgument if the range is empty, and agree where both apply.
void SampleUniform(int64_t least, int64_t greatest, Rng& rng, std::span<int64_t> out);
void SampleUniform(const Integer& least, const Integer& greatest, Rng& rng, size_t count, IntegerVector& out);

inline void SampleTernary(Rng& rng, std::span<int64_t> out) { SampleUniform(-1, 1, rng, out); }

enum class Signs { kRandom, kPositive };

// One vector with exactly `weight` entries of ±1, or of 1, and the rest 0. Throws InvalidArgument if it has
// fewer entries than that.
void SampleFixedWeight(size_t weight, Signs signs, Rng& rng, std::span<int64_t> out);

namespace internal {

// least + x, for the first x ≤ top among trials of so many bytes, which are at most 8 and hold `top`.
void FillUniform(int64_t least, uint64_t top, size_t trial_bytes, Rng& rng, std::span<int64_t> out);

}  // namespace internal
}  // namespace offcenter
