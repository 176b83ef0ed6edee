#include "offcenter/sampler/core/rng.h"

#include <bit>
#include <cstring>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/fork.h"
#include "offcenter/sampler/core/salsa20.h"

namespace offcenter {
namespace {

using internal::Salsa20;

constexpr size_t kBlockSize = internal::kSalsa20Block;
// Fewer than eight blocks cost the vector code as much as eight.
constexpr size_t kBulkSize = 8 * kBlockSize;
// Far below the point where a position, a side stream's nonce or a block counter would wrap.
constexpr uint64_t kMaxPosition = uint64_t{1} << 63;

template <typename Source>
uint64_t ReadWord(Source& source) {
  std::array<uint8_t, 8> bytes;
  source.Fill(bytes);
  return std::bit_cast<uint64_t>(bytes);
}

[[noreturn]] void RefuseInherited(const std::string& counter) {
  throw InvalidArgument(
      "this seeded source was inherited through fork, so it would repeat another process; use a source that "
      "the system keys, or seek to a " +
      counter + " that no other process reaches");
}

}  // namespace

SideStream::~SideStream() {
  if (offset_ > 0) internal::Wipe(block_.data(), block_.size());
}

void SideStream::Fill(std::span<uint8_t> out) {
  while (!out.empty()) {
    const size_t start = offset_ % kBlockSize;
    if (offset_ == 0 && first_block_ != nullptr) {
      std::memcpy(block_.data(), first_block_, kBlockSize);
    } else if (start == 0) {
      Salsa20(key_, nonce_, offset_ / kBlockSize, block_);
    }
    const size_t count = std::min(out.size(), kBlockSize - start);
    std::memcpy(out.data(), block_.data() + start, count);
    offset_ += count;
    out = out.subspan(count);
  }
}

uint64_t SideStream::Word() { return ReadWord(*this); }

Rng::Rng(const Key& key)
    : key_(key),
      generation_(&internal::GenerationMark()),
      stream_generation_(*generation_),
      vector_generation_(stream_generation_) {
  internal::InitializeSodium();
}

Rng Rng::FromSystem() { return FromGenerator(Key::FromSystem()); }

Rng Rng::FromGenerator(const Key& key) {
  Rng rng(key);
  rng.is_seeded_ = false;
  return rng;
}

Rng& Rng::operator=(Rng&& other) noexcept {
  if (this == &other) return *this;
  key_ = other.key_;
  usable_ = other.usable_;
  is_seeded_ = other.is_seeded_;
  generation_ = other.generation_;
  stream_generation_ = other.stream_generation_;
  vector_generation_ = other.vector_generation_;
  vector_index_ = other.vector_index_;
  DropBuffer(other.position());
  other.key_ = Key::FromNumber(0);
  other.usable_ = false;
  other.DropBuffer(0);
  return *this;
}

Rng::~Rng() { DropBuffer(0); }

Rng::result_type Rng::operator()() { return ReadWord(*this); }

void Rng::Fill(std::span<uint8_t> out) {
  while (!out.empty()) {
    const Leading leading = Take(1, out.size());
    std::memcpy(out.data(), leading.bytes, leading.draws);
    out = out.subspan(leading.draws);
  }
}

void Rng::Seek(uint64_t position) {
  if (position > kMaxPosition) throw OutOfRange("a stream position may be at most 2^63");
  DropBuffer(position);
  if (is_seeded_) stream_generation_ = internal::Generation();
}

uint64_t Rng::TakeVectors(uint64_t count) {
  if (is_seeded_ && vector_generation_ != internal::Generation()) RefuseInherited("vector index");
  if (count > UINT64_MAX - vector_index_) throw OutOfRange("one seed gives at most 2^64 - 1 vectors");
  vector_index_ += count;
  return vector_index_ - count;
}

void Rng::SeekVector(uint64_t index) {
  vector_index_ = index;
  vector_generation_ = internal::Generation();
}

const Key& Rng::key() {
  RequireFreshKey();
  return key_;
}

void Rng::RequireFreshKey() {
  if (!usable_) throw InvalidArgument("this random source was moved from");
  if (is_seeded_ || !Forked()) return;
  key_ = Key::FromSystem();
  stream_generation_ = internal::Generation();
  DropBuffer(position());
}

void Rng::Refill(size_t bytes_per_draw, size_t max_draws) {
  RequireFreshKey();
  if (Forked()) RefuseInherited("position");
  if (bytes_per_draw > kMaxLeadingBytes) {
    throw OutOfRange("a draw takes at most " + std::to_string(kMaxLeadingBytes) + " leading bytes");
  }
  const uint64_t start = position();
  if (start >= kMaxPosition) throw OutOfRange("one seed gives at most 2^63 bytes");
  // A draw that starts in the last block keeps it. Otherwise its few bytes could cost one more pass at the
  // end.
  const size_t kept = next_ < end_ && end_ - next_ < kBlockSize ? kBlockSize : 0;
  std::memmove(buffer_.data(), &buffer_[end_ - kept], kept);
  next_ = start % kBlockSize;
  buffer_position_ = start - next_;
  // A short-lived source computes little more than it is asked for; a busy one works up to the whole buffer.
  const uint64_t wanted = start + bytes_per_draw <= expected_end_
                              ? expected_end_ - buffer_position_
                              : std::max(next_ + bytes_per_draw * std::min(max_draws, kBufferSize), 2 * end_);
  end_ = kept + (std::min<uint64_t>(kBufferSize, wanted - kept) + kBulkSize - 1) / kBulkSize * kBulkSize;
  written_ = std::max(written_, end_);
  Salsa20(key_, 0, (buffer_position_ + kept) / kBlockSize, {&buffer_[kept], end_ - kept});
}

void Rng::DropBuffer(uint64_t position) {
  internal::Wipe(buffer_.data(), written_);
  if (ahead_.is_written) internal::Wipe(ahead_.words.data(), sizeof ahead_.words);
  ahead_.is_written = false;
  ahead_.owner = 0;
  buffer_position_ = position;
  next_ = end_ = written_ = expected_end_ = 0;
}

}  // namespace offcenter
