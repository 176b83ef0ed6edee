// The two kinds of number in Klein's fast routes. Internal.
#pragma once

namespace offcenter::internal::klein {

// Doubles, or pairs of doubles with |low| ≤ 2^-53·|high|.
enum class Arithmetic { kPlain, kPaired };

// The u for which a sum is off by at most u·(|a| + |b|), a product by at most u·|ab|, and a·b + c by at most
// the two together. It also bounds the relative error of a constant or a center. lanes-inl.h shows it for
// pairs.
constexpr double Roundoff(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::kPlain ? 0x1p-53 : 0x1p-103;
}

// Each bound is raised by this factor, for its own rounding and for products of errors.
inline constexpr double kPadding = 1.01;

}  // namespace offcenter::internal::klein
