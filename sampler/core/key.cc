#include "offcenter/sampler/core/key.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "offcenter/sampler/core/batch_hasher.h"
#include "offcenter/sampler/core/entropy.h"
#include "offcenter/sampler/core/error.h"

namespace offcenter {

static_assert(std::endian::native == std::endian::little,
              "words are read from the stream as they lie in memory");

Key::Key(std::span<const uint8_t, 32> bytes) { std::copy(bytes.begin(), bytes.end(), bytes_.begin()); }

Key::~Key() { internal::Wipe(bytes_.data(), bytes_.size()); }

Key Key::FromNumber(uint64_t seed) {
  Key key;
  for (int i = 0; i < 8; ++i) key.bytes_[31 - i] = static_cast<uint8_t>(seed >> (8 * i));
  return key;
}

Key Key::FromHex(std::string_view seed) {
  const size_t prefix = seed.starts_with("0x") || seed.starts_with("0X") ? 2 : 0;
  seed.remove_prefix(prefix);
  if (seed.empty() || seed.size() > 64) {
    throw ParseError("a seed has 1 to 64 hex digits, got " + std::to_string(seed.size()) + " characters");
  }
  Key key;
  for (size_t i = 0; i < seed.size(); ++i) {
    const size_t place = seed.size() - 1 - i;
    unsigned digit = 0;
    if (std::from_chars(&seed[i], &seed[i] + 1, digit, 16).ec != std::errc()) {
      throw ParseError("a seed has 1 to 64 hex digits, and character " + std::to_string(prefix + i + 1) +
                       " is not one");
    }
    key.bytes_[31 - place / 2] |= digit << (4 * (place % 2));
  }
  return key;
}

Key Key::FromSystem() {
  Key key;
  if (const std::error_code error = internal::ReadEntropy(key.bytes_)) {
    throw SystemError("the operating system gave no random bytes: " + error.message());
  }
  return key;
}

Key Key::Derive(std::string_view purpose, std::span<const uint8_t> context, uint64_t index) const {
  std::optional<Key> key;
  internal::DeriveEach(*this, purpose, context.data(), context.size(), index, 0, {&key, 1});
  return key.value();
}

void internal::DeriveEach(const Key& key, std::string_view purpose, const void* contexts, size_t context_size,
                          uint64_t first, uint64_t step, std::span<std::optional<Key>> out) {
  for (size_t done = 0; done < out.size(); done += BatchHasher::kMaxCount) {
    const size_t count = std::min(BatchHasher::kMaxCount, out.size() - done);
    std::array<uint64_t, BatchHasher::kMaxCount> indices;
    for (size_t i = 0; i < count; ++i) indices[i] = first + (done + i) * step;
    BatchHasher hasher(count, &key);
    hasher.Word(kStreamVersion).Text(purpose);
    hasher.Each(static_cast<const uint8_t*>(contexts) + done * context_size, context_size, context_size);
    hasher.Each(indices.data(), sizeof(uint64_t), sizeof(uint64_t)).Finish();
    for (size_t i = 0; i < count; ++i) out[done + i].emplace(hasher.digest(i));
  }
}

}  // namespace offcenter
