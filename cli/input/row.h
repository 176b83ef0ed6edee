// What every format is reduced to: a sequence of rows, each a line or an innermost list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "offcenter/cli/input/input_file.h"
#include "offcenter/cli/input/number.h"

namespace offcenter::cli {

struct Field {
  Number number;
  Place place = {};
  uint32_t offset = 0;  // of its text in the row's
  uint32_t size = 0;
  uint32_t spaces = 0;  // in front of it; a tab or a line end counts as several
  char separator = 0;   // in front of it: one of ",;|", a space, or 0 at the start of a row
};

struct Row {
  std::string_view Text(const Field& field) const { return {text.data() + field.offset, field.size}; }
  size_t size() const { return fields.size(); }
  Place place() const { return fields.empty() ? Place{line} : fields[0].place; }

  std::vector<Field> fields;
  std::string text;
  uint64_t line = 0;
  size_t depth = 0;      // brackets around it; the same for all rows of a file
  uint64_t group = 0;    // shared by the rows of one outer list or, without one, of one line
  bool partial = false;  // the next row goes on with this one
  bool is_cut = false;   // only its first fields are here, and the rest went straight to words
};

enum class Content {
  kPolynomials,  // whole rows, in which a field may be a polynomial
  kScalars,      // a long row comes in parts
};

// How many fields make a part.
inline constexpr size_t kPartSize = 4096;

class RowSource {
 public:
  virtual ~RowSource() = default;
  // False at the end.
  virtual bool Next(Row& row) = 0;
  // Whether Next can start without waiting for a writer.
  virtual bool Ready() const = 0;
  // Whether a list so far was marked as a column, as by PARI's ~.
  virtual bool SawColumnMark() const { return false; }
};

}  // namespace offcenter::cli
