#include "offcenter/cli/input/labels.h"

#include <algorithm>

namespace offcenter::cli {
namespace {

bool IsCount(const Field& field) {
  return field.number.form == Number::Form::kInteger && !field.number.negative;
}

}  // namespace

bool Holds(const Row& row, size_t column, uint64_t value) {
  return row.depth == 0 && column < row.size() && IsCount(row.fields[column]) &&
         row.fields[column].number.digits == value;
}

bool MayBeColumnNumbers(const Row& row) {
  size_t column = 0;
  while (Holds(row, column, column)) ++column;
  return column > 0 && column == row.size();
}

bool SpacedLikeFlint(const Row& row, size_t wide) {
  if (row.size() <= wide || !IsCount(row.fields[0])) return false;
  for (size_t i = 1; i < row.size(); ++i) {
    if (row.fields[i].separator != ' ' || row.fields[i].spaces != (i == wide ? 2 : 1)) return false;
  }
  return true;
}

bool IsAligned(const Row& row) {
  const uint32_t width = row.fields[0].spaces + row.fields[0].size + 1;
  return std::all_of(row.fields.begin() + 1, row.fields.end(),
                     [&](const Field& field) { return field.spaces + field.size == width; });
}

bool MayBeFlintPolynomial(const Row& row) {
  const size_t first = SpacedLikeFlint(row, 2) ? 2 : 1;
  // [1  5] is how PARI and SymPy print a row of two numbers.
  if (!SpacedLikeFlint(row, first) || IsAligned(row) || (row.size() == 2 && row.depth < 2)) return false;
  const uint64_t length = row.fields[0].number.digits;
  return row.partial ? length > row.size() - first : length == row.size() - first;
}

void RefuseFlintPolynomial(const InputFile& file, const Row& row) {
  file.Refuse(row.place(),
              "two spaces mark the first number as the length of a polynomial in FLINT's form, which is read "
              "only on a line of its own, with no modulus and in no matrix; give a polynomial as a list like "
              "[5, 1] or as x + 5, and part plain numbers by commas");
}

}  // namespace offcenter::cli
