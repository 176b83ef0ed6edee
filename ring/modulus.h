// Arithmetic on residues modulo any q from 2 to 2^62. Internal.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/key.h"

namespace offcenter::internal {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// Residues are in [0, q).
class Modulus {
 public:
  explicit Modulus(int64_t q)
      : q_(Checked(q)), one_(Prepare(1)), word_(Prepare(PowerOfTwo(64))), half_word_(PowerOfTwo(63)) {}

  int64_t q() const { return q_; }

  // A residue with ⌊2^64·value/q⌋, which spares its products a division (Shoup).
  struct Factor {
    uint64_t value;
    uint64_t quotient;
  };
  Factor Prepare(int64_t residue) const {
    const auto value = static_cast<uint64_t>(residue);
    return {value, static_cast<uint64_t>((Uint128{value} << 64) / static_cast<uint64_t>(q_))};
  }

  // The estimate of the quotient is at most 1 too low for x ≥ 0, and at most 1 too high for x < 0.
  int64_t Times(int64_t x, Factor factor) const {
    const auto estimate = static_cast<uint64_t>(Int128{x} * Int128{factor.quotient} >> 64);
    const auto rest =
        static_cast<int64_t>(static_cast<uint64_t>(x) * factor.value - estimate * static_cast<uint64_t>(q_));
    return Lift(Lift(rest) - q_);
  }
  int64_t Reduce(int64_t x) const { return Times(x, one_); }
  // With its top bit flipped, the low word is 2^63 too small.
  int64_t Reduce(Int128 x) const {
    const int64_t low = Add(Reduce(static_cast<int64_t>(x) ^ INT64_MIN), half_word_);
    return Add(Times(static_cast<int64_t>(x >> 64), word_), low);
  }
  int64_t Multiply(int64_t a, int64_t b) const { return Reduce(Int128{a} * b); }
  int64_t Add(int64_t a, int64_t b) const { return Lift(a + b - q_); }
  int64_t Subtract(int64_t a, int64_t b) const { return Lift(a - b); }
  // For -q ≤ x < q.
  int64_t Lift(int64_t x) const { return x + (q_ & x >> 63); }
  // The integer of least size with this residue.
  int64_t Centered(int64_t residue) const { return residue > q_ / 2 ? residue - q_ : residue; }

  // Each residue as 4 bytes if q ≤ 2^32, and otherwise as 8.
  void Hash(std::span<const int64_t> residues, Hasher& hasher) const;

 private:
  static int64_t Checked(int64_t q) {
    if (q >= 2 && q <= int64_t{1} << 62) return q;
    throw OutOfRange("q must be from 2 to 2^62, got " + std::to_string(q));
  }
  int64_t PowerOfTwo(int exponent) const { return static_cast<int64_t>((Int128{1} << exponent) % q_); }

  int64_t q_;
  Factor one_;
  Factor word_;        // 2^64
  int64_t half_word_;  // 2^63
};

inline void Modulus::Hash(std::span<const int64_t> residues, Hasher& hasher) const {
  if (q_ > int64_t{1} << 32) {
    hasher.Bytes({reinterpret_cast<const uint8_t*>(residues.data()), residues.size_bytes()});
    return;
  }
  uint32_t halves[256];
  for (size_t done = 0; done < residues.size();) {
    size_t count = 0;
    while (count < std::size(halves) && done < residues.size())
      halves[count++] = static_cast<uint32_t>(residues[done++]);
    hasher.Bytes({reinterpret_cast<const uint8_t*>(halves), count * sizeof(uint32_t)});
  }
}

}  // namespace offcenter::internal
