// How many doubles, or limbs, a real number takes in the fast transform. Internal.
#pragma once

#include <bit>
#include <compare>
#include <cstddef>

namespace offcenter::internal {

struct Precision {
  static constexpr size_t kMaxLimbs = 128;

  // Up to two limbs are floating-point numbers, in doubles/. More are the integer digits of limbs/.
  constexpr bool has_digits() const { return limbs > 2; }
  // The bits in one digit: as many as keep the sums in limbs/number-inl.h exact.
  constexpr long digit_bits() const { return 51 - static_cast<long>(std::bit_width(limbs - 1)); }
  constexpr long total_bits() const { return static_cast<long>(limbs) * digit_bits(); }

  friend constexpr auto operator<=>(Precision, Precision) = default;

  size_t limbs;
};

inline constexpr Precision kPlain = {1};   // 53 bits, at a third of the next one's cost
inline constexpr Precision kPaired = {2};  // about 100 bits
inline constexpr Precision kLeastDigits = {3};

}  // namespace offcenter::internal
