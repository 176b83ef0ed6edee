// Salsa20/20 with a 64-bit nonce and block counter. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "offcenter/sampler/core/key.h"

namespace offcenter::internal {

inline constexpr size_t kSalsa20Block = 64;

// Fills `out`, a whole number of blocks, with the keystream from `first_block` on. The vector kernels hold
// one block in each lane. libsodium does a lone block, what they leave, and all of it without them.
void Salsa20(const Key& key, uint64_t nonce, uint64_t first_block, std::span<uint8_t> out);

// Block 0 of the stream of each nonce, one after the other. The side streams of a batch start so.
void Salsa20FirstBlocks(const Key& key, std::span<const uint64_t> nonces, uint8_t* out);

}  // namespace offcenter::internal
