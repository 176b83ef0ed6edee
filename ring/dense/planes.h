// The form of a real matrix in the dense layer. Internal.
//
// With R = 2^20, an entry at the precision t is 2^e·Σ d_i/R^(i+1), for i from 0 to t. All entries share e,
// and their digits d_i make up plane i. The first t digits are integers, whose products add up exactly in
// doubles. The last is any double. So t = 0 is plain floating point, and each further plane adds 20 bits to
// its 53.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "offcenter/ring/fourier/words.h"
#include "offcenter/sampler/core/double_pair.h"
#include "offcenter/sampler/core/words.h"

namespace offcenter::internal::dense {

inline constexpr long kDigitBits = 20;
inline constexpr double kRadix = 0x1p20;
// No digit is greater in size.
inline constexpr double kGreatestDigit = kRadix / 2 + 1;
// Past this precision, Arb is faster.
inline constexpr size_t kMaxPrecision = 400;

constexpr long BitsOfDigits(size_t count) { return kDigitBits * static_cast<long>(count); }
constexpr size_t DigitsOfBits(long bits) { return std::max(bits + kDigitBits - 1, 0L) / kDigitBits; }
// The precision that serves where Arb would work at these bits. It grows more slowly, as it costs more.
constexpr size_t PrecisionFor(long bits) { return std::max(bits / 53 - 1, 0L); }

struct Range {
  size_t size() const { return end > first ? end - first : 0; }
  friend Range operator&(Range a, Range b) { return {std::max(a.first, b.first), std::min(a.end, b.end)}; }

  size_t first = 0;
  size_t end = 0;
};

// A plane lies in panels of eight columns, each row by row, and is padded with zeros.
inline constexpr size_t kPanel = 8;

struct Shape {
  // An odd number of cache lines lets a row spread over the whole cache.
  size_t panel_size() const { return (rows | 1) * kPanel; }
  size_t panels() const { return (columns + kPanel - 1) / kPanel; }
  size_t size() const { return panels() * panel_size(); }
  size_t Index(size_t row, size_t column) const {
    return column / kPanel * panel_size() + row * kPanel + column % kPanel;
  }

  size_t rows = 0;
  size_t columns = 0;
};

// For a number below 2^51 in size, in the rounding mode "to nearest".
inline double Nearest(double value) { return (value + kUnitMagic) - kUnitMagic; }
inline int64_t NearestInteger(double value) {
  return std::bit_cast<int64_t>(value + kUnitMagic) - std::bit_cast<int64_t>(kUnitMagic);
}

// The 64 bits of one integer below the place `top`. Read with a sign, they are what the digits above that
// place leave of it, and give the next digit.
struct Window {
  Window(Words value, long top) {
    if (top <= 64) {
      bits = top <= 0 ? 0 : static_cast<int64_t>(value.data[0] << (64 - top));
      return;
    }
    const auto word = [&](size_t i) {
      return i < value.width ? value.data[i] : SignWord(value.data[value.width - 1]);
    };
    const auto low = static_cast<size_t>(top - 64);
    bits = static_cast<int64_t>(word(low / 64) >> low % 64 | word(low / 64 + 1) << 1 << (63 - low % 64));
  }

  double digit() const { return static_cast<double>(((bits >> (63 - kDigitBits)) + 1) >> 1); }
  // The digit with all those after it. It lacks less than 2^-44 before it is rounded.
  double remainder() const { return static_cast<double>(bits) * (kRadix * 0x1p-64); }

  int64_t bits;
};

}  // namespace offcenter::internal::dense
