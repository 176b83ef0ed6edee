// The stack of rectangles over the curve. Internal.
//
// It departs from the paper in two ways. A row spans both signs, so zero is an integer like any other, and no
// trial is lost to halving it. And a row of n columns is as high as the number of positions that each of its
// columns gets, floor(2^position_bits / n). So heights are exact integers, and a position left over may void
// the whole trial without a bias: each x has weight peak·ρ(x), exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <vector>

#include "offcenter/sampler/core/width.h"
#include "offcenter/sampler/ziggurat/curve.h"
#include "offcenter/sampler/ziggurat/layout.h"

namespace offcenter::internal::ziggurat {

struct Cell {
  uint32_t row;
  int64_t column;
};

// A number for each row, of two bytes or four. One load also reads that of the row above.
struct RowTable {
  uint32_t operator[](size_t row) const { return LoadQuad(bytes + row * stride) & mask; }

  const uint8_t* bytes;
  size_t stride;
  uint32_t mask;
};

class Partition {
 public:
  Partition(const Width& width, int security, int rectangles);

  static size_t TableBytes(int rectangles);
  // The width of row 0, which is the tail cut.
  static uint32_t BaseColumns(const Width& width, int security, int offset_bits);

  const Width& width() const { return curve_.width(); }
  int security() const { return security_; }
  const Layout& layout() const { return layout_; }
  const Curve& curve() const { return curve_; }
  // The curve's height at 0. It is below 2^36.
  uint64_t peak() const { return peak_; }

  // No x of the base row is larger in magnitude, and so many words hold each.
  Integer MaxMagnitude() const { return (Integer(columns()[0]) << layout_.offset_bits) / 2; }
  size_t words() const { return words_; }

  // For each row from the base up, and then 0. A row has the columns c with 2|c| < columns()[row]: an odd
  // number below 2^27, or none if it lies above the peak.
  RowTable columns() const { return {columns_.data(), stride_, mask_}; }
  // Whether a trial has four bytes and its columns two, so that a kernel can take lanes of 32 bits.
  bool is_short() const { return stride_ == 2; }
  uint64_t Bottom(uint32_t row) const;
  uint64_t Height(uint32_t row) const { return HeightOf(columns()[row]); }

  // Nothing if the trial is void.
  std::optional<Cell> Locate(const uint8_t* trial) const;
  // True only if the cell lies wholly under the curve.
  bool InCore(const Cell& cell) const;

 private:
  // Storing one bottom in eight saves more than half of the table, for a few divisions in a rare step.
  static constexpr uint32_t kRowsPerMark = 8;

  uint64_t HeightOf(uint32_t count) const {
    return count == 0 ? 0 : (uint64_t{1} << layout_.position_bits) / count;
  }
  uint32_t ColumnsAbove(uint64_t level) const;
  void SetColumns(uint32_t row, uint32_t count) { std::memcpy(&columns_[row * stride_], &count, stride_); }
  bool Stack();

  int security_;
  Layout layout_;
  Curve curve_;
  uint64_t peak_;
  size_t words_;
  size_t stride_ = sizeof(uint32_t);
  uint32_t mask_ = UINT32_MAX;
  std::vector<uint8_t> columns_;
  std::vector<uint64_t> marks_;
};

inline std::optional<Cell> Partition::Locate(const uint8_t* trial) const {
  // Lemire's rule, from "Fast Random Integer Generation in an Interval": each of the n results has exactly
  // floor(2^bits / n) values of the field.
  const auto choose = [](uint64_t field, int bits, uint64_t n) -> std::optional<uint32_t> {
    const uint64_t product = LowBits(field, bits) * n;
    const uint64_t rest = LowBits(product, bits);
    if (n == 0 || (rest < n && rest < (uint64_t{1} << bits) % n)) return std::nullopt;
    return static_cast<uint32_t>(product >> bits);
  };
  const uint64_t head = layout_.Head(trial);
  const auto row = choose(head >> layout_.position_bits, layout_.row_bits, layout_.rows);
  if (!row) return std::nullopt;
  const auto index = choose(head, layout_.position_bits, columns()[*row]);
  if (!index) return std::nullopt;
  return Cell{*row, int64_t{*index} - columns()[*row] / 2};
}

inline bool Partition::InCore(const Cell& cell) const {
  // The curve leaves the row above within its last column, which only counts if it is a single integer.
  return 2 * std::abs(cell.column) + (layout_.offset_bits > 0 ? 2 : 0) < columns()[cell.row + 1];
}

}  // namespace offcenter::internal::ziggurat
