// The uniform number p that one draw inverts, read only as far as a step needs it. Internal.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "offcenter/sampler/core/rng.h"
#include "offcenter/sampler/core/salsa20.h"
#include "offcenter/sampler/quantile/probability.h"

namespace offcenter::internal::quantile {

// A drawn p is 32 digits from the main stream, SideBytes from the side stream, and a 1. For σ ≤ 2^e with
// e ≥ 512, that is L ≥ e + 288 digits before the 1.
//
// Against a uniform real, that moves each value of the cdf by at most 2^-(L+1). At most 68σ + 3 values lie
// within 34σ + 1 of the center, and the rest weigh less than 2·exp(-34²/2) < 2^-832, so the statistical
// distance is below (68·2^e + 4)·2^-L + 2^-832 < 2^-281. Up to σ = 2^512 no draw lies farther out than that,
// as p ≥ 2^-801.
//
// Klein's sampler reads on for as long as a draw needs, so its p is a uniform real.
class Uniform {
 public:
  static constexpr size_t kLeadingBytes = 4;
  static constexpr size_t kSideBytes = 96;
  static constexpr size_t kEndless = SIZE_MAX;
  static constexpr int kDistanceLog2 = -281;

  // For the least e with σ ≤ 2^e.
  static constexpr size_t SideBytes(long e) {
    return kSideBytes + static_cast<size_t>(std::max(0L, e - 505) / 8);
  }

  static uint32_t ReadLeading(const uint8_t* bytes) {
    uint32_t word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }
  // Digits 33 to 96, from the start of the side stream.
  static uint64_t ReadFollowing(const uint8_t* bytes) {
    uint64_t word;
    std::memcpy(&word, bytes, sizeof word);
    return __builtin_bswap64(word);
  }

  // The draw whose leading bytes were at `position` of the key's main stream.
  Uniform(const Key& key, uint64_t position, uint32_t leading)
      : leading_(leading), key_(&key), position_(position) {}
  // Draw `index` among the ones just taken from `rng`.
  Uniform(const Rng& rng, const Rng::Leading& taken, size_t index)
      : Uniform(rng.side_key(), taken.position + index * kLeadingBytes,
                ReadLeading(taken.bytes + index * kLeadingBytes)) {}
  // Uses up the next draw.
  explicit Uniform(Rng& rng) : Uniform(rng, rng.Take(kLeadingBytes, 1), 0) {}
  explicit Uniform(const Probability& p) : leading_(p.LeadingWord() >> 32), given_(&p) {}

  // Digits 1 to 32.
  uint32_t Leading() const { return leading_; }
  const uint8_t* leading_bytes() const { return reinterpret_cast<const uint8_t*>(&leading_); }
  // Digits 33 to 96.
  uint64_t Following() const;
  // The digits from 33 on, eight to a byte, and then zeros.
  void ReadRest(size_t side_bytes, std::span<uint8_t> out) const;
  Probability All(size_t side_bytes) const;

 private:
  uint32_t leading_;
  const Key* key_ = nullptr;
  uint64_t position_ = 0;
  const Probability* given_ = nullptr;
};

// Those of consecutive draws.
class Uniforms {
 public:
  static constexpr size_t kMaxSize = 256;
  // How much of the rest of each p ReadRests gives.
  static constexpr size_t kRestBytes = kSalsa20Block;

  // Uses up 1 to min(count, kMaxSize) draws.
  Uniforms(Rng& rng, size_t count)
      : rng_(&rng), taken_(rng.Take(Uniform::kLeadingBytes, std::min(count, kMaxSize))) {}
  // The first kMaxSize, or all.
  explicit Uniforms(std::span<const Probability> given);
  Uniforms(const Uniforms&) = delete;
  Uniforms& operator=(const Uniforms&) = delete;

  size_t size() const { return taken_.draws; }
  const uint8_t* leading() const { return taken_.bytes; }
  Uniform operator[](size_t i) const {
    return rng_ != nullptr ? Uniform(*rng_, taken_, i) : Uniform(given_[i]);
  }
  // Uniform::ReadRest for each of the draws listed, in vector code.
  void ReadRests(std::span<const uint32_t> draws, uint8_t* out) const;
  // Gives the draws from i on back to the source.
  void GiveBack(size_t i) const;

 private:
  Rng* rng_ = nullptr;
  Rng::Leading taken_;
  const Probability* given_ = nullptr;
  std::array<uint32_t, kMaxSize> given_leading_;
};

}  // namespace offcenter::internal::quantile
