// Hasher for several messages of one length, with a message in each lane. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "offcenter/sampler/core/key.h"

namespace offcenter::internal {

// No branch or address depends on the key or the messages.
class BatchHasher {
 public:
  static constexpr size_t kMaxCount = 8;
  static constexpr size_t kBlockBytes = 128;

  struct Lanes {
    uint64_t state[8][kMaxCount];  // word by word, as the kernel needs it
    uint64_t blocks[kMaxCount][kBlockBytes / 8];
  };

  // For 1 to kMaxCount messages, under one key or none.
  explicit BatchHasher(size_t count, const Key* key = nullptr);
  BatchHasher(const BatchHasher&) = delete;
  BatchHasher& operator=(const BatchHasher&) = delete;
  ~BatchHasher() { Wipe(&lanes_, sizeof lanes_.state + count_ * kBlockBytes); }

  // Message i gets the `size` bytes from first + i·stride on.
  BatchHasher& Each(const void* first, size_t stride, size_t size);
  // All messages get these, as from Hasher.
  BatchHasher& Bytes(std::span<const uint8_t> bytes) { return Each(bytes.data(), 0, bytes.size()); }
  BatchHasher& Word(uint64_t word) { return Each(&word, 0, sizeof word); }
  BatchHasher& Text(std::string_view text) { return Word(text.size()).Each(text.data(), 0, text.size()); }

  void Finish();
  // After Finish, and while the hasher lives.
  std::span<const uint8_t, sizeof(Digest)> digest(size_t i) const {
    return std::span<const uint8_t, sizeof(Digest)>(reinterpret_cast<const uint8_t*>(lanes_.blocks[i]),
                                                    sizeof(Digest));
  }

 private:
  uint8_t* Block(size_t i) { return reinterpret_cast<uint8_t*>(lanes_.blocks[i]); }
  void Pad();
  void Compress(bool is_last);

  size_t count_;
  size_t filled_ = 0;    // of each block
  uint64_t length_ = 0;  // of what is compressed
  alignas(64) Lanes lanes_;
};

// Key::Derive for each of `out`. Key i has the `context_size` bytes from contexts + i·context_size on, and
// the index first + i·step.
void DeriveEach(const Key& key, std::string_view purpose, const void* contexts, size_t context_size,
                uint64_t first, uint64_t step, std::span<std::optional<Key>> out);

}  // namespace offcenter::internal
