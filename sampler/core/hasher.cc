#include "offcenter/sampler/core/hasher.h"

#include <sodium.h>

#include <bit>
#include <utility>

#include "offcenter/sampler/core/entropy.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter::internal {
namespace {

crypto_generichash_state* AsState(std::array<uint8_t, 384>& bytes) {
  static_assert(sizeof(crypto_generichash_state) <= 384 && alignof(crypto_generichash_state) <= 64);
  return reinterpret_cast<crypto_generichash_state*>(bytes.data());
}

constinit const Lazy<bool> sodium_ready;
constinit bool sodium_called = false;

// libsodium picks its vector code here, and gives the same output without. It aborts if it finds no entropy,
// and its own lock may be held for ever in a child that was forked during the call.
bool StartSodium() {
  std::array<uint8_t, 16> probe;
  return !std::exchange(sodium_called, true) && !ReadEntropy(probe) && sodium_init() >= 0;
}

}  // namespace

void InitializeSodium() { sodium_ready.Get(StartSodium); }

Hasher::Hasher() {
  InitializeSodium();
  crypto_generichash_init(AsState(state_), nullptr, 0, sizeof(Digest));
}

Hasher::Hasher(const Key& key) {
  InitializeSodium();
  crypto_generichash_init(AsState(state_), key.bytes().data(), key.bytes().size(), sizeof(Digest));
}

Hasher& Hasher::Bytes(std::span<const uint8_t> bytes) {
  if (!bytes.empty()) crypto_generichash_update(AsState(state_), bytes.data(), bytes.size());
  return *this;
}

Hasher& Hasher::Word(uint64_t word) { return Bytes(std::bit_cast<std::array<uint8_t, 8>>(word)); }

Hasher& Hasher::Text(std::string_view text) {
  return Word(text.size()).Bytes({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

Digest Hasher::Finish() {
  Digest digest;
  crypto_generichash_final(AsState(state_), digest.data(), digest.size());
  return digest;
}

}  // namespace offcenter::internal
