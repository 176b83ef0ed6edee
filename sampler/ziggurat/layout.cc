#include "offcenter/sampler/ziggurat/layout.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace offcenter::internal::ziggurat {
namespace {

// A field that picks one of n values has about this many bits more than log₂ n, so that it is void, and
// costs a block of the side stream, about once in a thousand trials at most.
constexpr int kSpareBits = 10;

}  // namespace

Layout::Layout(const Width& width, int rectangles) : rows(rectangles) {
  row_bits = static_cast<int>(std::bit_width(rows - 1)) + (std::has_single_bit(rows) ? 0 : kSpareBits);
  const auto sigma_bits = static_cast<int>(std::max(0L, width.CeilLog2Sigma()));
  const int size = (row_bits + sigma_bits + 1 + kSpareBits + 7) / 8;
  bytes = size;
  position_bits = std::min(8 * size - row_bits, kMaxPositionBits);
  offset_bits = 8 * size - row_bits - position_bits;
}

void Layout::Value(const uint8_t* trial, int64_t column, Integer& x) const {
  x = column;
  if (offset_bits == 0) return;
  Integer offset;
  mpz_import(offset.get_mpz_t(), bytes, -1, 1, 0, 0, trial);
  offset >>= position_bits + row_bits;
  x = 2 * column - 1;
  x <<= offset_bits - 1;
  x += offset;
}

double Layout::Distance(const uint8_t* trial, int64_t column) const {
  if (offset_bits == 0) return std::abs(static_cast<double>(column));
  const int count = std::min(offset_bits, 52);
  const double fraction =
      static_cast<double>(LeadingOffset(trial, count)) / static_cast<double>(uint64_t{1} << count);
  return std::abs(static_cast<double>(column) + (fraction - 0.5));  // only the outer sum rounds
}

}  // namespace offcenter::internal::ziggurat
