// The baselines' randomness: the library's keystream, handed out a few bits at a time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "offcenter/sampler/core/rng.h"

namespace offcenter::baselines {

class Bits {
 public:
  explicit Bits(uint64_t seed) : rng_(Rng::FromSeed(seed)) {}

  uint64_t Word() {
    if (next_ == words_.size()) [[unlikely]] {
      rng_.Fill({reinterpret_cast<uint8_t*>(words_.data()), sizeof words_});
      next_ = 0;
    }
    return words_[next_++];
  }

  // Up to 63 bits.
  uint64_t Take(int count) {
    if (left_ < count) {
      pool_ = Word();
      left_ = 64;
    }
    const uint64_t bits = pool_ & ((uint64_t{1} << count) - 1);
    pool_ >>= count;
    left_ -= count;
    return bits;
  }

  // Exactly uniform on [0, n), for n < 2^28. Six spare bits make a retry rare.
  uint64_t Below(uint64_t n) {
    const int count = static_cast<int>(std::bit_width(n)) + 6;
    for (;;) {
      const uint64_t product = Take(count) * n;
      const uint64_t rest = product & ((uint64_t{1} << count) - 1);
      if (rest >= n || rest >= (uint64_t{1} << count) % n) return product >> count;
    }
  }

  // Uniform on (0, 1], with 53 bits.
  double Uniform() { return static_cast<double>((Word() >> 11) + 1) * 0x1p-53; }

  int64_t Signed(int64_t magnitude) { return magnitude * (1 - 2 * static_cast<int64_t>(Take(1))); }

 private:
  Rng rng_;
  std::array<uint64_t, 1024> words_;
  size_t next_ = words_.size();
  uint64_t pool_ = 0;
  int left_ = 0;
};

}  // namespace offcenter::baselines
