// The argument of a quantile function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "offcenter/sampler/core/rational.h"

namespace offcenter {

// A number strictly between 0 and 1 with finitely many binary digits.
class Probability {
 public:
  static constexpr size_t kMaxBytes = 1024;

  // The hex digits after the point: "8" is 1/2. Throws ParseError for other text, InvalidArgument for 0, and
  // OutOfRange for more than 2·kMaxBytes digits.
  static Probability FromHex(std::string_view digits);
  // The base-256 digits after the point, likewise.
  static Probability FromBytes(std::span<const uint8_t> digits);

  // The base-256 digits. The last is not 0.
  std::span<const uint8_t> bytes() const { return bytes_; }
  // floor(p·2^64).
  uint64_t LeadingWord() const;
  Rational ToRational() const;

 private:
  explicit Probability(std::span<const uint8_t> bytes) : bytes_(bytes.begin(), bytes.end()) {}

  std::vector<uint8_t> bytes_;
};

}  // namespace offcenter
