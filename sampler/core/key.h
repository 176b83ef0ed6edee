// Secret 256-bit keys.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "offcenter/sampler/core/hasher.h"

namespace offcenter {

inline constexpr int kStreamVersion = 1;

// Wipes itself.
class Key {
 public:
  explicit Key(std::span<const uint8_t, 32> bytes);
  Key(const Key&) = default;
  Key& operator=(const Key&) = default;
  ~Key();

  // A seed is a number below 2^256, and its key is that number's 32 bytes, most significant first.
  static Key FromNumber(uint64_t seed);
  // 1 to 64 hex digits, with or without 0x in front.
  static Key FromHex(std::string_view seed);
  // Throws SystemError if the operating system gives no entropy.
  static Key FromSystem();

  // An independent key for each purpose, context and index.
  Key Derive(std::string_view purpose, std::span<const uint8_t> context, uint64_t index) const;

  const Digest& bytes() const { return bytes_; }

 private:
  Key() = default;  // all zeros, which no caller should get unasked

  Digest bytes_{};
};

}  // namespace offcenter
