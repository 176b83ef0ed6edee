// The BLAKE2b hash that derives keys and names parameters.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "offcenter/sampler/core/secret_array.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter {

using Digest = std::array<uint8_t, 32>;

class Key;

namespace internal {

void InitializeSodium();

// BLAKE2b with 32 bytes of output, over a sequence of fields.
class Hasher {
 public:
  Hasher();
  explicit Hasher(const Key& key);
  Hasher(const Hasher&) = delete;
  Hasher& operator=(const Hasher&) = delete;
  ~Hasher() { Wipe(state_.data(), state_.size()); }

  Hasher& Bytes(std::span<const uint8_t> bytes);
  // Eight bytes, least significant first.
  Hasher& Word(uint64_t word);
  // The length as a Word, then the characters.
  Hasher& Text(std::string_view text);
  // Its name and its value, as two Texts.
  Hasher& Width(const offcenter::Width& width) { return Text(width.name()).Text(width.value().ToString()); }
  Digest Finish();

 private:
  alignas(64) std::array<uint8_t, 384> state_;
};

}  // namespace internal
}  // namespace offcenter
