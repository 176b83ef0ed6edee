// One vector in each row, or a single one as a column, read piece by piece: targets, centers and cosets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "offcenter/cli/input/cursor.h"
#include "offcenter/peikert/lattice/center.h"
#include "offcenter/sampler/core/integer_vector.h"

namespace offcenter::cli {

// Exact coordinates in the form that was cheapest to read, since only one thread reads at a time.
class Point {
 public:
  Center ToCenter() const;

 private:
  friend class VectorReader;

  std::variant<std::vector<int64_t>, std::vector<double>, std::vector<Number>, std::vector<Rational>> values_;
};

class VectorReader {
 public:
  // Among samples, each row is a whole vector.
  VectorReader(InputFile& file, const RowKind& kind);

  // False at the end.
  bool Next(IntegerVector& out);
  bool Next(Point& out);

  // How many there are in all, if the file says so at its start.
  std::optional<uint64_t> count() const { return document_.CountVectors(shape_.degree, size()); }
  bool Ready() const { return row_in_hand_ || document_.Ready(); }
  // What the last vector's numbers take beyond a machine word each.
  size_t long_bytes() const { return document_.held_bytes(); }
  // Of the last vector; 0 in an array.
  uint64_t line() const { return line_; }

 private:
  size_t size() const { return shape_.rank * shape_.degree; }
  template <typename T>
  bool TakeFromArray(std::span<T> out);
  // Fetches the first row of the next vector. If that is cut, the rest of the vector is in `words`.
  bool Start(std::span<int64_t> words);
  // Whether that row is the whole vector, in short numbers.
  bool IsPlainRow();
  bool IsNested() const;
  // The rows of a vector whose polynomials are lists of their own, and those of a column.
  std::vector<Row> TakeGroup();
  std::vector<Row> TakeColumn();
  template <typename T>
  void Convert(std::vector<T>& out);

  Document document_;
  const VectorShape shape_;
  const std::string noun_;
  const bool are_samples_;
  Row row_;
  std::vector<Integer> integers_;
  std::vector<int64_t> words_;
  bool row_in_hand_ = false;
  uint64_t count_ = 0;
  uint64_t line_ = 0;
  bool nested_ = false;  // each polynomial is a list of its own
  uint64_t last_group_ = 0;
  bool any_trimmed_ = false;
  uint64_t lone_variable_line_ = 0;  // of a first row such as x, until the second is seen
};

using IntegerRows = Rows<VectorReader, IntegerVector>;
using Points = Rows<VectorReader, Point>;

// The coset, or the center, that row i names.
inline Center CenterAt(const IntegerRows& rows, size_t i) {
  return rows.AtRow(i, [&] { return Center::Coset(rows[i]); });
}
inline Center CenterAt(const Points& rows, size_t i) {
  return rows.AtRow(i, [&] { return rows[i].ToCenter(); });
}

}  // namespace offcenter::cli
