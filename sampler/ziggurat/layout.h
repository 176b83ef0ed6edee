// How the bytes of one trial name a row, a column and an integer in that column. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "offcenter/sampler/core/rational.h"
#include "offcenter/sampler/core/width.h"

namespace offcenter::internal::ziggurat {

constexpr uint64_t LowBits(uint64_t value, int count) { return value & ((uint64_t{1} << count) - 1); }

inline uint64_t LoadWord(const void* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

inline uint32_t LoadQuad(const void* bytes) {
  uint32_t quad = 0;
  std::memcpy(&quad, bytes, sizeof quad);
  return quad;
}

// The integer in 1 to 8 bytes, least significant first. It reads no byte past them.
inline uint64_t LoadBytes(const uint8_t* bytes, size_t count) {
  if (count < 4) {
    return uint64_t{bytes[0]} | uint64_t{bytes[count / 2]} << (count / 2 * 8) |
           uint64_t{bytes[count - 1]} << ((count - 1) * 8);
  }
  return LoadQuad(bytes) | uint64_t{LoadQuad(bytes + count - 4)} << ((count - 4) * 8);
}

// A trial is an integer of `bytes` bytes with three fields, from the least significant: position, row and
// offset. A column is 2^offset_bits consecutive integers, so that the tables have 32-bit entries at every σ.
// Column c starts at c·2^offset_bits - floor(2^offset_bits / 2).
struct Layout {
  static constexpr int kMaxPositionBits = 32;

  // For σ ≤ 2^8192 and at most 2^16 rectangles. σ then spans 2^13 to 2^21 columns, unless offset_bits is 0.
  Layout(const Width& width, int rectangles);

  // The first min(bytes, 8) bytes, which hold the position and the row.
  uint64_t Head(const uint8_t* trial) const { return LoadBytes(trial, bytes < 8 ? bytes : 8); }
  // The leading `count` bits of the offset, for 1 ≤ count ≤ min(offset_bits, 63).
  uint64_t LeadingOffset(const uint8_t* trial, int count) const {
    const size_t size = bytes < 8 ? bytes : 8;
    return LoadBytes(trial + bytes - size, size) >> (8 * size - count);
  }

  // The integer that a trial names in `column`. It must fit `x`, and in the last form need two words or
  // more, and all of them in some column.
  void Value(const uint8_t* trial, int64_t column, int64_t& x) const;
  void Value(const uint8_t* trial, int64_t column, Integer& x) const;
  void Value(const uint8_t* trial, int64_t column, std::span<uint64_t> x) const;
  // |x| / 2^offset_bits, with the offset cut to 52 bits and then one rounding.
  double Distance(const uint8_t* trial, int64_t column) const;

  uint32_t rows;
  size_t bytes;
  int position_bits;
  int row_bits;  // at most 26
  int offset_bits;
};

inline void Layout::Value(const uint8_t* trial, int64_t column, int64_t& x) const {
  x = column;
  if (offset_bits == 0) return;
  x = (2 * column - 1) * (int64_t{1} << (offset_bits - 1)) +
      static_cast<int64_t>(LeadingOffset(trial, offset_bits));
}

// The low words are bits of the offset. Its last 1 to 64 bits and the column make the one or two others.
inline void Layout::Value(const uint8_t* trial, int64_t column, std::span<uint64_t> x) const {
  const size_t low_words = static_cast<size_t>(offset_bits - 1) / 64;
  const int last_bit = (offset_bits - 1) & 63;
  const uint64_t last = LoadWord(trial + bytes - 8) >> (63 - last_bit);
  const int64_t halves = 2 * column - 1 + static_cast<int64_t>(last >> last_bit);
  const uint8_t* offset = trial + ((kMaxPositionBits + row_bits) >> 3);
  const int shift = row_bits & 7;
  for (size_t i = 0; i < low_words; ++i, offset += 8) {
    x[i] = LoadWord(offset) >> shift | LoadWord(offset + 1) << (8 - shift);
  }
  // Where there is no second word, the next line overwrites it.
  x.back() = static_cast<uint64_t>(halves >> 1 >> (63 - last_bit));
  x[low_words] = static_cast<uint64_t>(halves) << last_bit | LowBits(last, last_bit);
}

}  // namespace offcenter::internal::ziggurat
