// Inverts the cdf around 0 in constant time, by a binary search inside registers. Internal.
//
// Around 0 the cdf has few values, so they are all tabulated to the last digit of p, and no draw is ever in
// doubt. Let A be p's L digits, complemented if p > 1/2, and T_k the integer nearest to 2^L·P(X < -k). The
// magnitude of the draw is the number of T_k above A.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "offcenter/sampler/core/width.h"

namespace offcenter::internal {

struct CenteredTable {
  static constexpr int kMaxLimbs = 10;
  static constexpr size_t kRowSize = 16;

  // One limb of consecutive thresholds, less 2^31 so that a signed comparison serves.
  struct alignas(64) Row {
    std::array<uint32_t, kRowSize> entries;
  };

  // For σ from 1.2 to 64, and 8 to 4·kMaxLimbs bytes. Not constant time.
  CenteredTable(const Width& width, int bytes);

  int limbs() const { return (draw_bytes + 3) / 4; }
  // Limb i of a number is the four bytes from here. The lowest two may overlap, which changes no comparison.
  int FirstByte(int limb) const { return std::max(0, draw_bytes - 4 * (limbs() - limb)); }
  size_t bytes() const { return sizeof(*this) + sizeof(Row) * rows.size() + sizeof(size_t) * sizes.size(); }

  int draw_bytes;
  int64_t max_magnitude = 0;
  // Each step of the search finds one bit of the magnitude, from the top. Entry j of a step is its threshold
  // if the bits so far are j. A step has sizes[step] entries, in groups of kRowSize with one row for each
  // limb.
  std::vector<size_t> sizes;
  std::vector<Row> rows;
};

// Draws `count` times from table.draw_bytes each. No branch or address depends on the bytes.
using CenteredKernel = void (*)(const CenteredTable& table, const uint8_t* bytes, size_t count, int32_t* out);

CenteredKernel ChooseCenteredKernel(const CenteredTable& table);

}  // namespace offcenter::internal
