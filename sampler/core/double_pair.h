// Sums and products of doubles without rounding error. Internal.
#pragma once

namespace offcenter::internal {

// Adding it rounds a number below 2^51 to an integer, which then stands in the sum's last bits.
inline constexpr double kUnitMagic = 0x1.8p52;

// The number high + low.
struct DoublePair {
  double high;
  double low;
};

// Knuth's sum: exactly a + b, with |low| ≤ 2^-53·|high|.
inline DoublePair ExactSum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// Dekker's product: exactly a·b, likewise, where nothing overflows or underflows.
inline DoublePair ExactProduct(double a, double b) {
  const auto halves = [](double x) {
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return DoublePair{high, x - high};
  };
  const auto [a1, a0] = halves(a);
  const auto [b1, b0] = halves(b);
  const double product = a * b;
  return {product, a1 * b1 - product + a1 * b0 + a0 * b1 + a0 * b0};
}

}  // namespace offcenter::internal
