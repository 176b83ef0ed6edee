// Arithmetic modulo one word, with no division for each number. A list of words is a list of these, as in
// IntegerVector::Residues. Internal.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "offcenter/sampler/core/error.h"
#include "offcenter/sampler/core/key.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// Residues are in [0, q).
class Modulus {
 public:
  // That of a ring: throws OutOfRange unless 2 ≤ q ≤ 2^62.
  explicit Modulus(int64_t q) : Modulus(Checked(q), Unchecked()) {}
  // For 1 ≤ q ≤ 2^63.
  static Modulus OfWord(uint64_t q) { return {q, Unchecked()}; }

  int64_t q() const { return static_cast<int64_t>(q_); }

  // A residue with the quotient and the remainder of 2^64·value by q, which spare its products a division.
  struct Factor {
    uint64_t value;
    uint64_t quotient;
    uint64_t remainder;
  };
  Factor Prepare(int64_t residue) const {
    const auto value = static_cast<uint64_t>(residue);
    const auto quotient = static_cast<uint64_t>((Uint128{value} << 64) / q_);
    return {value, quotient, 0 - quotient * q_};
  }

  // Read as unsigned, a negative x is 2^64 too large.
  int64_t Times(int64_t x, Factor factor) const {
    return Subtract(WordTimes(x, factor), static_cast<int64_t>(factor.remainder & SignWord(x)));
  }
  // A negative x is -1 - ~x. Constant-time code gives a `hide` that keeps the compiler from branching on a
  // mask.
  template <typename Hide = std::identity>
  int64_t Reduce(int64_t x, Hide hide = {}) const {
    const uint64_t sign = hide(SignWord(x));
    return static_cast<int64_t>((WordTimes(x ^ sign, one(), hide) ^ sign) + (q_ & sign));
  }
  int64_t Reduce(Int128 x) const {
    return Add(Times(static_cast<int64_t>(x >> 64), radix_), WordTimes(static_cast<uint64_t>(x), one()));
  }
  // One integer, in the form of words.h.
  int64_t Reduce(std::span<const uint64_t> words) const {
    size_t i = words.size() - 1;
    const auto top = static_cast<int64_t>(words[i]);
    if (i == 0) return Reduce(top);
    int64_t residue = Reduce(Int128{top} << 64 | words[--i]);
    while (i-- > 0) residue = Add(WordTimes(residue, radix_), WordTimes(words[i], one()));
    return residue;
  }
  // As many integers of `width` words as `out` has room for.
  void Reduce(const uint64_t* words, size_t width, std::span<int64_t> out) const {
    const Modulus own = *this;  // a copy, which no store can change
    for (size_t i = 0; i < out.size(); ++i) out[i] = own.Reduce(std::span(words + i * width, width));
  }

  int64_t Multiply(int64_t a, int64_t b) const { return Reduce(Int128{a} * b); }
  int64_t Add(int64_t a, int64_t b) const { return Lift(a + static_cast<int64_t>(b - q_)); }
  int64_t Subtract(int64_t a, int64_t b) const { return Lift(a - b); }
  // For -q ≤ x < q.
  int64_t Lift(int64_t x) const { return static_cast<int64_t>(x + (q_ & SignWord(x))); }
  // The integer of least size with this residue.
  int64_t Centered(int64_t residue) const { return residue > q() / 2 ? residue - q() : residue; }

  // Each residue as 4 bytes if q ≤ 2^32, and otherwise as 8.
  bool HashesHalves() const { return q_ <= uint64_t{1} << 32; }
  void Hash(std::span<const int64_t> residues, Hasher& hasher) const;

 private:
  struct Unchecked {};
  Modulus(uint64_t q, Unchecked /*tag*/)
      : q_(q), reciprocal_(UINT64_MAX / q), radix_(Prepare(static_cast<int64_t>(-q % q))) {}

  static uint64_t Checked(int64_t q) {
    if (q >= 2 && q <= int64_t{1} << 62) return q;
    throw OutOfRange("q must be from 2 to 2^62, got " + std::to_string(q));
  }

  // For WordTimes alone.
  Factor one() const { return {1, reciprocal_, 0}; }
  // Shoup's product. The factor's quotient is at most 1 below 2^64·value/q, so that of x·value by q is at
  // most 1 too small, and `rest` is from -q to q - 1.
  template <typename Hide = std::identity>
  int64_t WordTimes(uint64_t x, Factor factor, Hide hide = {}) const {
    const uint64_t rest =
        x * factor.value - q_ - static_cast<uint64_t>(Uint128{x} * factor.quotient >> 64) * q_;
    return static_cast<int64_t>(rest + (q_ & hide(SignWord(rest))));
  }

  uint64_t q_;
  uint64_t reciprocal_;
  Factor radix_;  // 2^64
};

inline void Modulus::Hash(std::span<const int64_t> residues, Hasher& hasher) const {
  if (!HashesHalves()) {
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
