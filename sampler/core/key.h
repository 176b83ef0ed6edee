// Secret 256-bit keys, and the BLAKE2b hash that derives them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace offcenter {

inline constexpr int kStreamVersion = 1;

using Digest = std::array<uint8_t, 32>;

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

namespace internal {

void InitializeSodium();

// Clears memory in a way that the compiler may not remove.
void Wipe(void* data, size_t size);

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
  Digest Finish();

 private:
  alignas(64) std::array<uint8_t, 384> state_;
};

}  // namespace internal
}  // namespace offcenter
