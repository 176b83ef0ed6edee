// One row or one column of numbers, of any length: centers over the integers, or samples.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "offcenter/cli/input/cursor.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

// Exact numbers, each with a double beside it for the samplers' fast paths.
class Scalars : public Piece {
 public:
  class Reader;

  void Fill(Reader& reader, size_t wanted);

  Rational operator[](size_t i) const;
  bool IsInteger(size_t i) const {
    return doubles_are_exact_ ? doubles_[i] == std::floor(doubles_[i]) : (*this)[i].IsInteger();
  }

  // A number beyond the range of doubles has an infinity.
  const std::vector<double>& doubles() const { return doubles_; }
  bool doubles_are_exact() const { return doubles_are_exact_; }
  double greatest_size() const { return greatest_size_; }
  // Bounds each double's error: one part in 2^51 of its number, so in 2^50 of itself, plus any underflow.
  double radius() const { return doubles_are_exact_ ? 0 : greatest_size_ * 0x1p-50 + 0x1p-1000; }

 private:
  void Append(Reader& reader, const Field& field);

  std::vector<Number> numbers_;  // with kOther, `digits` is an index into others_
  std::vector<Rational> others_;
  std::vector<double> doubles_;
  bool doubles_are_exact_ = true;
  double greatest_size_ = 0;
};

class Scalars::Reader {
 public:
  Reader(InputFile& file, const RowKind& kind) : document_(file, Content::kScalars, kind.table) {}

 private:
  friend class Scalars;

  // False at the end.
  bool NextRow();
  void CheckShape();

  Document document_;
  Row row_;
  size_t used_ = 0;  // of its fields
  uint64_t rows_ = 0;
  uint64_t count_ = 0;
  bool in_long_row_ = false;
  std::optional<uint64_t> announced_;
  std::optional<Row> wide_first_row_;
};

}  // namespace offcenter::cli
