// Centers over the integers, read piece by piece in constant memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "offcenter/cli/input/document.h"
#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/vectors.h"
#include "offcenter/sampler/core/rational.h"

namespace offcenter::cli {

// Exact centers, each with a double beside it for the samplers' fast paths.
class Centers {
 public:
  size_t size() const { return numbers_.size(); }
  Rational operator[](size_t i) const;
  uint64_t line(size_t i) const { return lines_[i]; }

  // A center beyond the range of doubles has an infinity.
  const std::vector<double>& doubles() const { return doubles_; }
  bool doubles_are_exact() const { return doubles_are_exact_; }
  double greatest_size() const { return greatest_size_; }
  // Bounds each double's error: one part in 2^51 of its center, so in 2^50 of itself, plus any underflow.
  double radius() const { return greatest_size_ * 0x1p-50 + 0x1p-1000; }

 private:
  friend class CenterReader;

  std::vector<Number> numbers_;  // with kOther, `digits` is an index into others_
  std::vector<Rational> others_;
  std::vector<double> doubles_;
  std::vector<uint64_t> lines_;
  bool doubles_are_exact_ = true;
  double greatest_size_ = 0;
};

// One row or one column of numbers.
class CenterReader {
 public:
  explicit CenterReader(InputFile& file, Table table = Table::kSamples)
      : document_(file, Content::kScalars, table) {}

  // Reads about `wanted` centers, or fewer if they are long or the writer pauses. False at the end.
  bool Next(size_t wanted, Centers& out);
  uint64_t count() const { return count_; }

 private:
  void CheckShape();
  void Append(const Field& field, Centers& out);

  Document document_;
  Row row_;
  uint64_t rows_ = 0;
  uint64_t count_ = 0;
  bool in_long_row_ = false;
  std::optional<uint64_t> announced_;
  std::optional<Row> wide_first_row_;
};

}  // namespace offcenter::cli
