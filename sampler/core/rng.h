// The random source: Salsa20 under one key. docs/internals/stream.md defines every byte that a sampler takes
// from it.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "offcenter/sampler/core/key.h"

namespace offcenter {

// The further digits of one draw. It borrows the source's key, and computes a block only when one is read.
class SideStream {
 public:
  SideStream(const Key& key, uint64_t position) : key_(key), nonce_(position + 1) {}
  // With its first block at hand, from Salsa20FirstBlocks. It borrows that too.
  SideStream(const Key& key, uint64_t position, const uint8_t* first_block)
      : key_(key), nonce_(position + 1), first_block_(first_block) {}
  SideStream(const SideStream&) = delete;
  SideStream& operator=(const SideStream&) = delete;
  ~SideStream();

  void Fill(std::span<uint8_t> out);
  // The next eight bytes, least significant first.
  uint64_t Word();

 private:
  const Key& key_;
  uint64_t nonce_;
  const uint8_t* first_block_ = nullptr;
  uint64_t offset_ = 0;
  std::array<uint8_t, 64> block_;
};

// One source serves one thread at a time. It cannot be copied, since two copies would repeat each other, and
// it wipes its key. It is also a std::uniform_random_bit_generator.
class Rng {
 public:
  // Keyed by the operating system, or throws SystemError. A forked child takes a new key before its first
  // draw.
  static Rng FromSystem();
  // The same with a first key from the caller's own generator.
  static Rng FromGenerator(const Key& key);
  // Seeded, and so replayable. A forked child would repeat its parent, so there it throws InvalidArgument:
  // for bytes and integers until Seek is called, and for vectors and keys until SeekVector is.
  static Rng FromSeed(uint64_t seed) { return Rng(Key::FromNumber(seed)); }
  static Rng FromHex(std::string_view seed) { return Rng(Key::FromHex(seed)); }
  explicit Rng(const Key& key);

  // A source that was moved from throws InvalidArgument when it is used.
  Rng(Rng&& other) noexcept { *this = std::move(other); }
  Rng& operator=(Rng&& other) noexcept;
  ~Rng();

  using result_type = uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  // The next eight bytes of the main stream, least significant first.
  result_type operator()();
  void Fill(std::span<uint8_t> out);

  // Bytes of the main stream used so far. Integer samplers advance it by a fixed amount for each draw.
  uint64_t position() const { return buffer_position_ + next_; }
  void Seek(uint64_t position);

  // Lattice vectors drawn so far. Each has a key of its own, so a run can start at any index.
  uint64_t vector_index() const { return vector_index_; }
  void SeekVector(uint64_t index);

  // The rest is for samplers.

  static constexpr size_t kMaxLeadingBytes = 2048;
  // Vector code may load this many bytes past the leading ones, and must not let them count.
  static constexpr size_t kSpareBytes = 64;

  // Says that just so many more bytes will be taken, so that no others are computed. It affects speed alone.
  void Expect(uint64_t bytes) { expected_end_ = position() + bytes; }

  struct Leading {
    const uint8_t* bytes;  // valid until the source is next used
    size_t draws;
    uint64_t position;  // of bytes[0] in the main stream
  };

  // Uses up the leading bytes of 1 to max_draws draws: as many as lie ready.
  Leading Take(size_t bytes_per_draw, size_t max_draws) {
    if (end_ - next_ < bytes_per_draw || Forked()) [[unlikely]]
      Refill(bytes_per_draw, max_draws);
    const size_t draws = max_draws == 1 ? 1 : std::min(max_draws, (end_ - next_) / bytes_per_draw);
    const Leading leading{buffer_.data() + next_, draws, position()};
    next_ += draws * bytes_per_draw;
    return leading;
  }

  // How many bytes lie ready behind those last taken.
  size_t ready_bytes() const { return end_ - next_; }

  // What one sampler has worked out from those bytes, for draws that are yet to be taken. It is wiped with
  // them, so look at it only after Take.
  struct Ahead {
    uint64_t owner = 0;     // no sampler is 0
    uint64_t position = 0;  // of the draw that would go on with the owner's run
    size_t run = 0;         // how many draws that has had
    size_t next = 0;
    size_t end = 0;
    bool is_written = false;
    std::array<uint64_t, 256> words;
  };
  Ahead& ahead() { return ahead_; }

  // The side stream of the draw whose leading bytes start at `position`.
  SideStream Side(uint64_t position) const { return {key_, position}; }
  // The key of those streams, for draws that were just taken.
  const Key& side_key() const { return key_; }

  // Uses up `count` vector indices, and returns the first.
  uint64_t TakeVectors(uint64_t count);

  // The key, from which the keys of lattice vectors are derived.
  const Key& key();

 private:
  static constexpr size_t kBufferSize = 8192;

  bool Forked() const { return stream_generation_ != generation_->load(std::memory_order_relaxed); }
  void RequireFreshKey();
  void Refill(size_t bytes_per_draw, size_t max_draws);
  void DropBuffer(uint64_t position);

  Key key_ = Key::FromNumber(0);
  bool usable_ = true;
  bool is_seeded_ = true;
  const std::atomic<uint64_t>* generation_ = nullptr;  // this process's; see fork.h
  // Those of the processes that last chose the key, or a seeded source's position and vector index.
  uint64_t stream_generation_ = 0;
  uint64_t vector_generation_ = 0;
  uint64_t vector_index_ = 0;
  uint64_t buffer_position_ = 0;  // of buffer_[0] in the main stream
  uint64_t expected_end_ = 0;
  size_t next_ = 0;
  size_t end_ = 0;
  size_t written_ = 0;  // how much of the buffer there is to wipe
  // With room for one block that is kept from the last refill.
  std::array<uint8_t, kBufferSize + 64 + kSpareBytes> buffer_;
  Ahead ahead_;
};

}  // namespace offcenter
